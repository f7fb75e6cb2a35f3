"""Simulated heads for the convolutional network, cut out at their true places."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import SIMULATED_SPECIES, Optics
from acrosome_app.imaging.features.patches import network_patch
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.files import replacing
from acrosome_app.simulation.cells import Acrosome, Cell
from acrosome_app.simulation.forms import Forms, HeadShape, Tail
from acrosome_app.simulation.microscope import (
    Microscope,
    Preparation,
    random_laboratory,
    random_whole_cells,
)
from acrosome_app.simulation.samples import simulate_field

MARGIN_PX = 8
"""Round each patch, so that training can shift, turn and scale it as the head finder errs."""
MICROSCOPES_A_SHARD = 100
_STAINED_SHARE = 0.27  # a stain shows damage plainly, and needs fewer examples
_WHOLE_CELL_SHARE = 0.5  # of microscopes; the others draw normal heads on release 2's tails
_FORMS: Forms = (
    dict.fromkeys(list(Tail)[1:], 0.06)
    | dict.fromkeys(list(HeadShape)[1:], 0.06)
    | {HeadShape.KNOBBED: 0.2}
)
"""Far commoner than in semen. A knob looks most like a damaged ridge, so it is drawn most."""
_FIELDS, _CELLS = 3, 3
_FIELD_LENGTHS = (4.5, 3.5)  # twice as crowded as a usual field, so that tails often cross heads
_LONGEST_HEAD_PX = 90  # a patch holds no more detail
_BLURRED_SHARE = 0.17
_MOST_SMEAR_LENGTHS = 0.07  # as the stage moves during one exposure
_VIDEO_QUALITY = (35, 80)  # JPEG's, whose blocks stand in for a video codec's
_SOFT_DEPTH_UM, _SOFT_DEPTH_SPREAD_UM = 0.62, 0.1
"""A head that is drawn as sharp is half way to being blurred at this depth."""


def write_shard(folder: Path, first_seed: int) -> Path:
    """Unless it is there already."""
    if not (path := folder / f"heads-{first_seed}.npz").exists():
        seeds = range(first_seed, first_seed + MICROSCOPES_A_SHARD)
        patches, states, blur = zip(*(head for seed in seeds for head in _heads(seed)), strict=True)
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, patches=patches, states=states, blur=blur)
    return path


def as_video(pixels: Array, head_length_px: float, rng: np.random.Generator) -> Array:
    """Smeared along one direction, and compressed."""
    smear_px = rng.uniform(0, _MOST_SMEAR_LENGTHS) * head_length_px
    steps = np.linspace(-0.5, 0.5, 5) * smear_px * np.exp(2j * np.pi * rng.random())
    shifts = (np.array([[1, 0, step.real], [0, 1, step.imag]]) for step in steps)
    size, border = pixels.shape[1::-1], cv2.BORDER_REFLECT
    smeared = np.mean([cv2.warpAffine(pixels, by, size, borderMode=border) for by in shifts], 0)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(*_VIDEO_QUALITY))]
    encoded = cv2.imencode(".jpg", smeared.round().astype(np.uint8), quality)[1]
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR)


def _heads(seed: int) -> list[tuple[Array, int, float]]:
    """Each head has two patches: one from a still, and one from a video."""
    rng = np.random.default_rng(seed)
    stained = rng.random() < _STAINED_SHARE
    scope, heads = _small(_microscope(stained, rng)), []
    for _ in range(_FIELDS):
        field = simulate_field(scope, rng.random(_CELLS) < 0.5, rng)
        greys = to_grey(field.pixels), to_grey(as_video(field.pixels, scope.head_length_px, rng))
        for cell in (true.cell for true in field.truth if true.visibility != "edge"):
            centre, axis = complex(cell.x, cell.y), cell.length_px * np.exp(1j * cell.angle)
            views = [
                network_patch(
                    grey, centre, axis, bright=scope.heads_are_bright, margin_px=MARGIN_PX
                )
                for grey in greys
            ]
            state = list(Acrosome).index(cell.acrosome)
            heads.append((np.array(views), state, _blur(cell, stained)))
    return heads


def _microscope(stained: bool, rng: np.random.Generator) -> Microscope:
    if rng.random() >= _WHOLE_CELL_SHARE:
        return random_laboratory(Optics.STAINED if stained else Optics.PHASE, rng)
    species = SIMULATED_SPECIES[rng.integers(len(SIMULATED_SPECIES))]
    preparation = Preparation.STAINED if stained else Preparation.WET
    return replace(random_whole_cells(preparation, species, rng), forms=_FORMS)


def _small(scope: Microscope) -> Microscope:
    length_px = min(scope.head_length_px, _LONGEST_HEAD_PX)
    width, height = (round(side * length_px) for side in _FIELD_LENGTHS)
    return replace(
        scope,
        head_length_px=length_px,
        size_px=(width, height),
        cells_per_field=_CELLS,
        debris_per_field=0.7,
        blurred_share=_BLURRED_SHARE,
        noise=scope.noise * length_px / scope.head_length_px,  # as if the camera had binned
    )


def _blur(cell: Cell, stained: bool) -> float:
    """From 0 for a head in focus to 1 for one that nobody could judge."""
    if cell.focus.blurred or stained:
        return float(cell.focus.blurred)
    return float(
        0.5
        + 0.5 * np.tanh((abs(cell.focus.depth_um) - _SOFT_DEPTH_UM) / (2 * _SOFT_DEPTH_SPREAD_UM))
    )
