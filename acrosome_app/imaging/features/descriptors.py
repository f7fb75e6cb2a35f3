"""Describe upright heads by numbers that a mirror image shares. `domain.features` names them.

The values here define the features, so changing one needs a new `FEATURE_VERSION`. Pixels are
those of a patch.
"""

import cv2
import numpy as np
from scipy import ndimage as ndi

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import FEATURE_COUNTS
from acrosome_app.imaging.detection.ellipses import RAYS, TURNS
from acrosome_app.imaging.features.patches import CENTRE, HEAD_PX, PATCH_SHAPE, Patches
from acrosome_app.imaging.features.texture import wavelet_cooccurrence
from acrosome_app.imaging.resampling import interpolate_at

_OFFSETS_PX = np.array([-8, -5.5, -3.5, -2, -0.7, 0.7, 2, 4, 7])
"""Where the bands lie, from inside the outline to outside it."""
_DEEPEST_BAND = 0
_RIDGE_BANDS = slice(1, 4)  # where the apical ridge may lie
_INNER_BAND, _OUTER_BAND = 3, 6  # 2 px to each side of the outline, across the whole edge
_JUST_INSIDE_BAND, _JUST_OUTSIDE_BAND = 4, 5  # only a sharp edge falls much between these
_EDGE_BANDS = slice(2, 8)  # where a frayed acrosome shows
_HALO_BANDS = slice(6, None)

_SECTOR_ANGLES = np.radians([0, 25, 55, 100, 145])
"""From the apex, to the left and right alike. They lie closest at the front, where damage shows."""
_SECTOR_WIDTH_RADIANS = 0.3  # neighbouring sectors overlap, which forgives a small turn
_SIDE_SECTOR = 3  # behind the acrosome and clear of the tail
_FROM_APEX = np.minimum(TURNS, 2 * np.pi - TURNS)
_SECTORS = np.exp(-(((_FROM_APEX[:, None] - _SECTOR_ANGLES) / _SECTOR_WIDTH_RADIANS) ** 2))
_SECTORS /= _SECTORS.sum(0)

# Roughness is what a smoothing of this size removes.
_CONTOUR_SMOOTHING_RAYS = 1.5
_BAND_SMOOTHING_RAYS = 2
_BODY_WINDOW_PX = (5, 5)
_HARMONICS = slice(2, 6)  # the lower two only give the head's size and centre
_SLICES = 8
_LOG_FLOOR = 2e-3  # keeps differences between nearly smooth heads from looking large
_GRAIN_GAIN = 10  # lifts the faint grain of a clean image over that floor

_STRONGEST_SIGNAL = 2  # a speck, however dark, counts no more than this
_CURVATURE_SIGMA_PX = 2  # second derivatives would otherwise measure noise
_CURVATURE_WINDOW_PX = (13, 13)  # three sigmas to each side
_CELL_PX = 8
# Multiplying by these averages a patch over cells, and adds each column to its mirror image.
_ROW_CELLS = np.repeat(np.eye(PATCH_SHAPE[0] // _CELL_PX, dtype=np.float32), _CELL_PX, 1) / _CELL_PX
_MIRRORED_COLUMNS = np.eye(3, dtype=np.float32)[[0, 1, 2, 2, 1, 0]]
_FOLDED_CELLS = np.repeat(_MIRRORED_COLUMNS, _CELL_PX, 0) / (2 * _CELL_PX)
_OUTWARDS = np.sign(np.arange(PATCH_SHAPE[1]) - CENTRE.real).astype(np.float32)


def describe(patches: Patches, *, bright: bool) -> Array:
    """(n, features of version 1) float32. `bright` heads are brighter than the slide."""
    if not len(patches.signal):
        return np.empty((0, FEATURE_COUNTS[1]), np.float32)
    masks = patches.masks
    bands = _bands(patches)
    columns = [
        wavelet_cooccurrence(patches.signal, masks),
        _contour(patches.radii),
        _ridge(bands),
        _body(patches.signal, masks),
        _curvature(patches.signal),
        _conditions(patches, bands),
        np.full((len(masks), 1), bright),
    ]
    return np.nan_to_num(np.hstack(columns)).astype(np.float32)


def _bands(patches: Patches) -> Array:
    """The signal around the outline, (n, offsets, RAYS)."""
    reach = np.maximum(patches.radii[:, None] + _OFFSETS_PX[:, None], 0)
    points = CENTRE - 1j * reach * np.exp(1j * TURNS)
    # The patches are stacked into one tall image, so that one interpolation serves them all.
    rows = np.clip(points.imag, 0, PATCH_SHAPE[0] - 1)
    rows += PATCH_SHAPE[0] * np.arange(len(rows))[:, None, None]
    return interpolate_at(patches.signal.reshape(-1, PATCH_SHAPE[1]), points.real + 1j * rows)


def _contour(radii: Array) -> Array:
    """The outline's radius, roughness and asymmetry in each sector, and its harmonics."""
    radii = radii / HEAD_PX
    wobble = abs(radii - ndi.gaussian_filter1d(radii, _CONTOUR_SMOOTHING_RAYS, mode="wrap"))
    lopsided = abs(radii - radii[:, -np.arange(RAYS)])
    harmonics = np.fft.rfft(np.log(radii + 1e-3))[:, _HARMONICS].real / RAYS
    return np.hstack(
        [radii @ _SECTORS, _log(wobble @ _SECTORS), _log(lopsided @ _SECTORS[:, 1:]), harmonics]
    )


def _ridge(bands: Array) -> Array:
    """In each sector: the bands' levels, the edge's fall, the ridge's height, and roughness."""
    levels = (bands @ _SECTORS).reshape(len(bands), -1)
    fall = (bands[:, _INNER_BAND] - bands[:, _OUTER_BAND]) @ _SECTORS
    crest = (bands[:, _RIDGE_BANDS].max(1) - bands[:, _DEEPEST_BAND]) @ _SECTORS
    smooth = ndi.gaussian_filter1d(bands, _BAND_SMOOTHING_RAYS, mode="wrap")
    rough = abs(bands - smooth)[:, _EDGE_BANDS].mean(1) @ _SECTORS
    return np.hstack([levels, fall, crest, _log(rough)])


def _body(signal: Array, masks: Array) -> Array:
    """Mean, spread and curvature of the signal in slices from the apex to the neck."""
    top = (PATCH_SHAPE[0] - HEAD_PX) // 2
    smooth = [cv2.blur(one, _BODY_WINDOW_PX, borderType=cv2.BORDER_REFLECT) for one in signal]
    curvature = abs(signal - smooth)

    def sums(values: Array) -> Array:
        return values[:, top : top + HEAD_PX].reshape(len(values), _SLICES, -1).sum(2)

    area = np.maximum(sums(masks), 1)
    mean = sums(signal * masks) / area
    spread = np.sqrt(np.maximum(sums(signal**2 * masks) / area - mean**2, 0))
    return np.hstack([mean, spread, _log(sums(curvature * masks) / area)])


def _curvature(signal: Array) -> Array:
    """Rectified second derivatives, pooled over cells with left and right folded together.

    They are shares of the head's total, which says where the structure lies whatever the focus.
    """
    clipped = np.clip(signal, -_STRONGEST_SIGNAL, _STRONGEST_SIGNAL)
    window, sigma = _CURVATURE_WINDOW_PX, _CURVATURE_SIGMA_PX
    smooth = [
        cv2.GaussianBlur(one, window, sigma, borderType=cv2.BORDER_REFLECT) for one in clipped
    ]
    down, right = np.gradient(smooth, axis=(1, 2))
    along, aslant = np.gradient(down, axis=(1, 2))
    across = np.gradient(right, axis=2)
    pooled = [
        _ROW_CELLS @ np.maximum(sign * bend, 0) @ _FOLDED_CELLS
        for bend in (along, across, aslant * _OUTWARDS)
        for sign in (1, -1)
    ]
    cells = np.stack(pooled, 1).reshape(len(signal), -1)
    return np.sqrt(cells / (cells.mean(1, keepdims=True) + 1e-9))


def _conditions(patches: Patches, bands: Array) -> Array:
    """Measured on the head's rear and on the slide, which damage leaves alone."""
    side = bands @ _SECTORS[:, _SIDE_SECTOR]
    fall = side[:, _JUST_INSIDE_BAND] - side[:, _JUST_OUTSIDE_BAND]
    sharpness = fall / np.maximum(np.ptp(side, axis=1), 1e-3)
    rear = patches.signal[:, PATCH_SHAPE[0] // 2 :]
    steps = abs(np.diff(np.diff(rear, 2, axis=1), 2, axis=2)).reshape(len(rear), -1)
    grain = _log(_GRAIN_GAIN * np.median(steps, 1))
    halo = -side[:, _HALO_BANDS].min(1)
    return np.column_stack([np.log(patches.contrast), sharpness, grain, halo])


def _log(values: Array) -> Array:
    return np.log(values + _LOG_FLOOR)
