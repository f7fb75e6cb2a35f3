"""The 20 wavelet co-occurrence features, counted inside each head's mask."""

import numpy as np
import pywt

from acrosome_app.domain.arrays import Array

LEVELS = 16
"""Grey levels in a co-occurrence matrix. A head has too few pixels to fill a much larger one."""
_DIRECTIONS = 4
_PROPERTIES = 4
_I, _J = (index.ravel() for index in np.indices((LEVELS, LEVELS)))
_MOMENTS = np.array([(_I - _J) ** 2, 1 / (1 + (_I - _J) ** 2), _I, _I**2, _I * _J], np.float32)


def wavelet_cooccurrence(patches: Array, masks: Array) -> Array:
    """Describe (n, height, width) patches, of even sides, by (n, 20) features.

    For the patch and its four one-level Haar sub-bands in turn: energy, contrast, correlation
    and homogeneity, as `skimage.feature.graycoprops` defines them. The paper does not list
    its 20 features, so this is our reading of it.
    """
    approximation, details = pywt.dwt2(patches, "haar")
    whole = masks[:, ::2, ::2] & masks[:, 1::2, ::2] & masks[:, ::2, 1::2] & masks[:, 1::2, 1::2]
    bands = _statistics(np.stack([approximation, *details]), whole)
    return np.hstack([*_statistics(patches[None], masks), *bands])


def _statistics(images: Array, masks: Array) -> Array:
    """(bands, n, 4) statistics at distance 1, each the mean over four directions."""
    bands, count = images.shape[:2]
    padded = np.pad(masks, ((0, 0), (1, 1), (1, 1)))
    inside = np.flatnonzero(padded)
    if not len(inside):
        return np.zeros((bands, count, _PROPERTIES))
    sizes, stride = masks.sum((1, 2)), padded.shape[2]
    starts = np.minimum(np.cumsum(sizes) - sizes, len(inside) - 1)
    # Pixels outside the mask get one more level, whose column is then dropped.
    grid = np.full(padded.size, LEVELS, np.uint8)
    # The heads' matrices are stacked, so that one bincount fills them all.
    first_rows = np.repeat(LEVELS * np.arange(count), sizes)
    counts = np.empty((bands, _DIRECTIONS, count * LEVELS * (LEVELS + 1)), np.float32)
    for image, own_counts in zip(images, counts, strict=True):
        values = image[masks]
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        scale = (LEVELS - 1e-3) / np.maximum(high - low, 1e-9)
        levels = ((values - low.repeat(sizes)) * scale.repeat(sizes)).astype(np.uint8)
        grid[inside] = levels
        rows = (first_rows + levels) * (LEVELS + 1)
        for pairs, step in zip(own_counts, (1, stride + 1, stride, stride - 1), strict=True):
            pairs[:] = np.bincount(rows + grid[step:].take(inside), minlength=len(pairs))
    matrices = counts.reshape(-1, LEVELS, LEVELS + 1)[..., :LEVELS]
    properties = _properties(matrices + matrices.swapaxes(1, 2))
    return properties.reshape(bands, _DIRECTIONS, count, _PROPERTIES).mean(1)


def _properties(matrices: Array) -> Array:
    flat = matrices.reshape(len(matrices), -1)
    pairs = np.maximum(flat.sum(1), 1)
    contrast, homogeneity, mean, square, product = (_MOMENTS @ flat.T).astype(float) / pairs
    variance = square - mean**2
    correlation = np.where(variance > 1e-9, (product - mean**2) / np.maximum(variance, 1e-9), 1)
    energy = np.sqrt(np.einsum("ij,ij->i", flat, flat)) / pairs
    return np.column_stack([energy, contrast, correlation, homogeneity])
