"""Whole fields and whole samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.simulation.light import photograph
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.slide import TrueHead, lay_out


@dataclass(frozen=True)
class SimulatedField:
    pixels: Array
    """(height, width, 3) bytes."""
    truth: tuple[TrueHead, ...]

    def head_at(self, x: float, y: float) -> TrueHead | None:
        """The true head whose centre is within a third of a head of the point."""
        distances = [np.hypot(t.cell.x - x, t.cell.y - y) / t.cell.length_px for t in self.truth]
        return self.truth[np.argmin(distances)] if min(distances, default=1) < 1 / 3 else None


def simulate_field(
    scope: Microscope, damaged: Sequence[bool], rng: np.random.Generator
) -> SimulatedField:
    slide = lay_out(scope, damaged, rng)
    return SimulatedField(photograph(slide, scope, rng), slide.truth)


def simulate_sample(
    scope: Microscope, *, heads: int, damaged_fraction: float, seed: int
) -> Iterator[SimulatedField]:
    """Fields with exactly `heads` whole heads, the nearest possible share of them damaged."""
    rng = np.random.default_rng(seed)
    states = rng.permutation(np.arange(heads) < round(heads * damaged_fraction))
    for part in np.array_split(states, -(-heads // scope.cells_per_field)):
        yield simulate_field(scope, part.tolist(), rng)
