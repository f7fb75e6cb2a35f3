"""The instrument and the preparation: everything that one slide's fields share."""

from dataclasses import dataclass

import numpy as np

from acrosome_app.domain.optics import Optics

Colour = tuple[float, float, float]

_PHASE_LAMPS = ((0.42, 0.60, 0.36), (0.55, 0.55, 0.55), (0.64, 0.52, 0.56), (0.56, 0.53, 0.48))
_STAINS = ((1.3, 1.1, 0.1), (1.0, 1.2, 0.5), (0.5, 1.3, 0.7), (1.0, 1.0, 1.0))
_DYES = ((0.15, 0.7, 1.0), (0.1, 0.25, 1.0), (0.2, 1.0, 0.25))


@dataclass(frozen=True)
class Microscope:
    """Lengths without a unit are shares of the head's length."""

    optics: Optics
    head_length_px: float = 80.0
    size_px: tuple[int, int] = (780, 580)
    cells_per_field: int = 8
    slenderness: float = 2.0
    """A head's length over its width."""
    blur: float = 0.012
    noise: float = 0.008
    contrast: float = 1.0
    unevenness: float = 0.1
    debris_per_field: float = 3.0
    lamp: Colour = (0.55, 0.55, 0.55)
    dye: Colour = (1.3, 1.1, 0.1)
    """Absorption of a stain, or emission of a fluorescent dye."""
    ridge: float = 1.0
    """How strongly an intact apical ridge shows."""
    halo: float = 0.36
    solid: float = 0.0
    """Phase contrast: 0 is the thin ring of a 100x objective, 1 the solid head of low power."""
    bright: bool = False
    """Negative phase contrast."""
    fringe: float = 0.01
    """Lateral colour error."""


def random_microscope(
    optics: Optics, rng: np.random.Generator, *, head_length_px: float | None = None
) -> Microscope:
    """Draw a usable instrument from the wide range that laboratories own."""
    shortest = 55 if optics is Optics.PHASE else 34
    length = head_length_px or float(np.exp(rng.uniform(np.log(shortest), np.log(125))))
    across = max(8.0, min(20.0, 760 / length)) * rng.uniform(1, 1.15)
    lamp = np.array(_PHASE_LAMPS[rng.integers(4)]) * rng.uniform(0.75, 1.05)
    if optics is Optics.STAINED:
        lamp = rng.uniform(0.45, 0.85) * rng.uniform(0.95, 1.05, 3)
    dyes = _DYES if optics is Optics.FLUORESCENCE else _STAINS
    low_power = length < 50 or (length < 110 and rng.random() < 0.25)
    return Microscope(
        optics=optics,
        head_length_px=length,
        size_px=(round(across * length), round(0.75 * across * length)),
        cells_per_field=round(across**2 * rng.uniform(0.07, 0.11)),
        slenderness=rng.uniform(1.8, 2.2),
        blur=max(0.5 / length, rng.uniform(0.006, 0.02)) * (1 if optics is Optics.PHASE else 1.3),
        noise=rng.uniform(0.002, 0.014),
        contrast=rng.uniform(0.8, 1.2) if optics is Optics.PHASE else rng.uniform(0.6, 1.4),
        unevenness=rng.uniform(0, 0.25),
        debris_per_field=across**2 * rng.uniform(0.01, 0.05),
        lamp=(lamp[0], lamp[1], lamp[2]),
        dye=dyes[rng.integers(len(dyes))],
        ridge=rng.uniform(0.8, 1.25),
        halo=rng.uniform(0.27, 0.46),
        solid=rng.uniform(0.5, 1) if low_power else 0.0,
        bright=optics is Optics.PHASE and low_power and rng.random() < 0.3,
        fringe=rng.uniform(0, 0.015),
    )
