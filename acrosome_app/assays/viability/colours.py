"""How the two stains are seen: the picture in which heads are found, and each head's colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Head
from acrosome_app.imaging.colour import glows, is_grey

_RED, _GREEN = 0, 1
_EOSIN_IN_RED = 1 / 3
"""What eosin takes from red light, against how much more it takes from green."""
_GROUND_CELLS, _GROUND_WINDOW = 40, 5  # an eighth of the picture, which no head half fills
_GLANCE_PX = 320
_LEAST_CLEARING, _LEAST_PINK = 0.05, 0.05  # in log units; less is the camera's noise
_EXTREME_SHARE = 1e-3
_POOLED_STAIN = 0.8
"""Stain pools around a cell, and darkens the film about as much as the cell clears it."""
_COLOUR_SMOOTHING_PX = 1.5  # JPEG keeps colour coarsely
_FAINTEST_DYE = 0.3
"""A channel is not raised further than this, or an empty one would show only its noise."""
_FULL_GLOW = 0.5
"""Heads beyond this share of their dye's brightest all look alike."""
_DARK_QUANTILE, _PEAK_QUANTILE = 0.75, 0.9999  # most of the ground's noise counts as black
_INSIDE, _AROUND = (0.15, 0.4, 0.65), (1.9, 2.3, 2.7)
"""Rings, in radii of the head. The outer ones lie clear of its glow, and of the pooled stain."""


def may_be_eosin(pixels: Array) -> bool:
    """Whether cells have pushed a film aside. In other stains, and in phase, they are darker."""
    if glows(pixels) or is_grey(pixels):
        return False
    zoom = min(_GLANCE_PX / max(pixels.shape), 1)
    small = cv2.resize(
        pixels.astype(np.float32), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA
    )
    clearing, _pink = _against_the_ground(small)
    darkest, brightest = np.quantile(clearing, (_EXTREME_SHARE, 1 - _EXTREME_SHARE))
    return bool(brightest > max(_LEAST_CLEARING, -_POOLED_STAIN * darkest))


def may_be_fluorescence(pixels: Array) -> bool:
    return glows(pixels) and not is_grey(pixels)


def without_eosin(pixels: Array) -> Array:
    """A smear as if no head had taken up eosin, or brighter where one holds little else."""
    clearing, pink = _against_the_ground(pixels.astype(np.float32))
    pink = cv2.GaussianBlur(pink, (0, 0), _COLOUR_SMOOTHING_PX)
    np.maximum(clearing, pink - _LEAST_PINK, where=pink > _LEAST_PINK, out=clearing)
    return np.float32(pixels[::16, ::16].mean()) * np.exp(clearing)


def every_dye_alike(pixels: Array) -> Array:
    """Dead heads often glow a third as brightly as live ones, and would be lost first."""
    sparse = pixels[::2, ::2].reshape(-1, 3)
    dark, peaks = (
        np.quantile(sparse[::16], _DARK_QUANTILE, 0),
        np.quantile(sparse, _PEAK_QUANTILE, 0),
    )
    spans = np.maximum(peaks - dark, _FAINTEST_DYE * (peaks - dark).max() + 1e-9)
    red, green, blue = (
        (channel.astype(np.float32) - np.float32(level)) / np.float32(span)
        for channel, level, span in zip(cv2.split(pixels), dark, spans, strict=True)
    )
    glow = np.maximum(np.maximum(red, green), np.maximum(blue, 0))
    return np.float32(spans.max()) * (1 + np.tanh(glow / _FULL_GLOW))


def colours(pixels: Array, heads: Sequence[Head], *, glowing: bool) -> Array:
    """(heads, 3): the redness of each head's redder half and of its other half, and its strength.

    Redness runs from 0 for green or blue to 1 for red in fluorescence. In a smear it is about 0
    for white, and nearly 1 for pink that is no brighter than the film.
    """
    around = np.median(_on_rings(pixels, heads, _AROUND), (1, 2))
    inside, rays = _on_rings(pixels, heads, _INSIDE), len(heads[0].outline)
    is_front = abs(np.arange(rays) - rays / 2) > rays / 4
    halves = np.stack([inside[:, :, part].mean((1, 2)) for part in (is_front, ~is_front)], 1)
    if glowing:
        glow = np.maximum(halves - around[:, None], 0) + 1e-9
        glow = glow.mean(1, keepdims=True).repeat(2, 1)  # a midpiece's glow tints the base
        strength = glow[..., _RED] + glow[..., _GREEN:].max(2)
        redness = glow[..., _RED] / strength
    else:
        floor = 1e-3 * around.max()
        clearing, pink = _stains(np.log((halves + floor) / (around[:, None] + floor)))
        strength = np.hypot(clearing, pink) + 1e-9
        redness = pink / strength
    return np.column_stack([redness.max(1), redness.min(1), strength.mean(1)]).astype(np.float32)


def _on_rings(pixels: Array, heads: Sequence[Head], radii: Sequence[float]) -> Array:
    """(heads, rings, rays, 3). The rays start at the apex."""
    centres = np.array([(head.x, head.y) for head in heads])[:, None, None]
    spokes = np.array([head.outline for head in heads])[:, None] - centres
    x, y = np.moveaxis(
        (centres + spokes * np.array(radii)[:, None, None]).round().astype(int), 3, 0
    )
    return pixels[y.clip(0, pixels.shape[0] - 1), x.clip(0, pixels.shape[1] - 1)].astype(float)


def _against_the_ground(light: Array) -> tuple[Array, Array]:
    height, width = light.shape[:2]
    cells = _GROUND_CELLS, max(round(_GROUND_CELLS * height / width), 1)
    logs = np.log(light + np.float32(1e-3 * light.max() + 1e-9))
    ground = cv2.medianBlur(cv2.resize(logs, cells, interpolation=cv2.INTER_AREA), _GROUND_WINDOW)
    return _stains(logs - cv2.resize(ground, (width, height)))


def _stains(log_ratios: Array) -> tuple[Array, Array]:
    """How much nigrosin is missing, and how much eosin there is. No lamp or gain moves either."""
    pink = log_ratios[..., _RED] - log_ratios[..., _GREEN]
    return log_ratios[..., _RED] + _EOSIN_IN_RED * pink, pink
