"""Lay cells and debris out on a field, and keep the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw

from acrosome_app.domain.arrays import Array
from acrosome_app.simulation.cells import Anatomy, Cell, anatomy, tail
from acrosome_app.simulation.microscope import Microscope

Visibility = Literal["clear", "hard", "edge"]


@dataclass(frozen=True)
class TrueHead:
    cell: Cell
    visibility: Visibility
    """`hard` heads are touched or crossed; `edge` heads are cut and must not be counted."""


@dataclass(frozen=True)
class Slide:
    truth: tuple[TrueHead, ...]
    heads: tuple[Anatomy, ...]
    tails: Array
    debris: Array


def lay_out(scope: Microscope, damaged: Sequence[bool], rng: np.random.Generator) -> Slide:
    """One whole cell for each of `damaged`, and sometimes more that the frame cuts."""
    cells: list[Cell] = []
    for state in damaged:
        cells.append(_place(scope, bool(state), cells, rng))
    whole = len(cells)
    cells += [_on_edge(scope, rng) for _ in range(rng.poisson(0.15 * whole))]
    tails = [tail(cell, rng) for cell in cells]
    specks = [_speck(scope, rng) for _ in range(rng.poisson(scope.debris_per_field))]
    truth = []
    for index, cell in enumerate(cells):
        others = [line for k, (line, _) in enumerate(tails) if k != index]
        others += [other.rim() for other in cells if other is not cell]
        others += [tails[index][0][8:], *specks]
        crossed = cell.contains(np.concatenate(others), margin=1.2).any()
        truth.append(TrueHead(cell, "edge" if index >= whole else "hard" if crossed else "clear"))
    parts = (anatomy(cell, scope.size_px, rng) for cell in cells)
    return Slide(
        tuple(truth), tuple(part for part in parts if part), *_draw(scope, tails, specks, rng)
    )


def _cell(scope: Microscope, x: float, y: float, damaged: bool, rng: np.random.Generator) -> Cell:
    length = scope.head_length_px * rng.normal(1, 0.04)
    width = scope.head_length_px / scope.slenderness * rng.normal(1, 0.05)
    return Cell(float(x), float(y), rng.uniform(0, 2 * np.pi), length, width, damaged)


def _place(scope: Microscope, damaged: bool, placed: list[Cell], rng: np.random.Generator) -> Cell:
    """Somewhere whole in the frame: mostly apart, at times touching, rarely overlapping."""
    margin = np.minimum(0.72 * scope.head_length_px, np.array(scope.size_px) / 2)
    low, high = margin, np.array(scope.size_px) - margin
    beside = placed[-1] if placed and rng.random() < 0.07 else None
    clearance = 0.6 if rng.random() < 0.1 else 1.0
    for _ in range(60):
        centre = rng.uniform(low, high)
        if beside:
            shift = rng.uniform(-0.8, 0.8, 2) * scope.head_length_px
            centre = np.clip(np.add(shift, (beside.x, beside.y)), low, high)
        cell = _cell(scope, centre[0], centre[1], damaged, rng)
        if not any(other.contains(cell.rim(), margin=clearance).any() for other in placed):
            break
    return cell


def _on_edge(scope: Microscope, rng: np.random.Generator) -> Cell:
    centre = rng.uniform((0, 0), scope.size_px)
    axis = rng.integers(2)
    inset = rng.uniform(-0.2, 0.15) * scope.head_length_px
    centre[axis] = inset if rng.random() < 0.5 else scope.size_px[axis] - inset
    return _cell(scope, centre[0], centre[1], rng.random() < 0.3, rng)


def _speck(scope: Microscope, rng: np.random.Generator) -> Array:
    radius = scope.head_length_px * min(0.03 + rng.exponential(0.06), 0.45)
    turn = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    radii = radius * (1 + rng.choice([0.03, 0.3]) * rng.standard_normal(14))
    ring = np.column_stack([np.cos(turn), np.sin(turn)]) * radii[:, None]
    return ring + rng.uniform((0, 0), scope.size_px)


def _draw(
    scope: Microscope,
    tails: list[tuple[Array, Array]],
    specks: list[Array],
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    zoom = int(np.ceil(100 / scope.head_length_px))
    canvases = [Image.new("L", (scope.size_px[0] * zoom, scope.size_px[1] * zoom)) for _ in "td"]
    pen, brush = (ImageDraw.Draw(canvas) for canvas in canvases)
    for line, widths in tails:
        points = (line + 0.5) * zoom
        for k in reversed(range(len(points) - 1)):
            ink = 255 if k < 19 else 235 - k
            stroke = round(min(widths[k], widths[k + 1]) * zoom)
            pen.line(points[k : k + 2].ravel().tolist(), ink, max(1, stroke))
            pen.circle(points[k].tolist(), widths[k] * zoom / 2 - 0.5, ink)
    for speck in specks:
        brush.polygon(((speck + 0.5) * zoom).ravel().tolist(), int(rng.uniform(70, 255)))
    drawn = [np.asarray(canvas.reduce(zoom), np.float32) / 255 for canvas in canvases]
    return drawn[0], drawn[1]
