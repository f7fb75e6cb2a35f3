"""Grey levels, and moving between resolutions. Coordinates name pixel centres throughout."""

import numpy as np
from PIL import Image
from scipy import ndimage as ndi

from acrosome_app.domain.arrays import Array

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def to_grey(pixels: Array) -> Array:
    """Luminance, (height, width) float32, in the units of `pixels`."""
    if pixels.ndim == 2:
        return np.asarray(pixels, np.float32)
    if pixels.dtype == np.uint8:
        return np.asarray(Image.fromarray(pixels).convert("F"))
    return np.asarray(pixels, np.float32) @ _LUMA


def resize(image: Array, shape: tuple[int, ...]) -> Array:
    """Resample a float32 image to `shape`, averaging when it shrinks."""
    if image.shape == shape:
        return image
    resized = Image.fromarray(image).resize(shape[::-1], Image.Resampling.BILINEAR, reducing_gap=2)
    return np.asarray(resized)


def shrink(image: Array, factor: float) -> Array:
    """The image `factor` times smaller, and never larger."""
    return resize(image, tuple(max(1, round(side / max(factor, 1))) for side in image.shape))


def rescale(points: Array, source: tuple[int, ...], target: tuple[int, ...]) -> Array:
    """Complex points (x + iy) of an image of shape `source`, in the same image at `target`."""
    x = (points.real + 0.5) * target[1] / source[1] - 0.5
    y = (points.imag + 0.5) * target[0] / source[0] - 0.5
    return x + 1j * y


def sample(image: Array, points: Array) -> Array:
    """Interpolate at complex points of any shape. The border is repeated outwards."""
    return ndi.map_coordinates(image, [points.imag, points.real], order=1, mode="nearest")
