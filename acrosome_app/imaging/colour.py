"""Views of a colour image that show heads which its grey levels hide."""

import numpy as np

from acrosome_app.domain.arrays import Array

_SAMPLING_STRIDE_PX = 4  # the colours are judged on a sample of the pixels, for speed
_BRIGHTEST_QUANTILE = 0.9999  # not the maximum, which one hot pixel would set
_LIT_SHARE = 0.25
"""A pixel is lit beyond this share of the way from the dark field to the brightest glow."""
_NOISE_FLOOR = 0.02  # or the square root would magnify the noise of the dark field
_OTHER_HUE_RATIO = 1.5
"""A pixel has another colour when a channel outshines the main one by this factor."""
_OTHER_HUE_SHARE = 0.1
"""The share of lit pixels that must glow in another colour for there to be a second dye."""
_DARK_FIELD, _BLACK_FIELD = 0.3, 0.15
"""The ground's brightness, as a share of the heads'. Nigrosin may be dark, but is never black."""
_WHITE = 0.6
"""The least that a white head's faintest channel has of its brightest."""


def glows(pixels: Array) -> bool:
    """Whether it is a fluorescence image: a black field, or a dark one with coloured heads."""
    sparse = np.atleast_3d(pixels)[::_SAMPLING_STRIDE_PX, ::_SAMPLING_STRIDE_PX]
    channels = np.moveaxis(sparse, 2, 0).astype(np.float32, "C")
    light = channels.max(0)
    peak = np.quantile(light, _BRIGHTEST_QUANTILE)
    colour, ground = channels[:, light >= peak].mean(1), np.median(light)
    is_white = colour.min() > _WHITE * colour.max() and not is_grey(pixels)
    return bool(ground < (_BLACK_FIELD if is_white else _DARK_FIELD) * peak)


def is_grey(pixels: Array) -> bool:
    """Whether it has no colour, even if it is stored with three channels."""
    sparse = np.atleast_3d(pixels)[::_SAMPLING_STRIDE_PX, ::_SAMPLING_STRIDE_PX]
    return all(np.array_equal(sparse[..., 0], channel) for channel in np.moveaxis(sparse, 2, 0))


def any_dye(pixels: Array) -> Array | None:
    """A fluorescence image in which every dye is as bright; None if it has only one.

    In grey, a blue nucleus has a fifth of the brightness of a green acrosome. The square root
    also brings a dim nucleus near to a head that carries both dyes.
    """
    if pixels.ndim == 2:
        return None
    sparse = pixels[::_SAMPLING_STRIDE_PX, ::_SAMPLING_STRIDE_PX].reshape(-1, 3).astype(np.float32)
    dark = np.median(sparse, axis=0)
    glow = sparse - dark
    lit = glow[glow.max(1) > _LIT_SHARE * np.quantile(glow, _BRIGHTEST_QUANTILE)]
    if not len(lit):
        return None
    main = lit.mean(0).argmax()
    if np.mean(lit.max(1) > _OTHER_HUE_RATIO * lit[:, main]) < _OTHER_HUE_SHARE:
        return None
    brightest = np.maximum((pixels - dark).max(2), 0) / glow.max()
    return (glow.max() * np.sqrt(brightest + _NOISE_FLOOR)).astype(np.float32)


def without_eosin(pixels: Array) -> Array:
    """Green over red, in which a head that has taken up eosin is dark and a white one is not."""
    red, green = (pixels[..., channel].astype(np.float32) for channel in (0, 1))
    return (green + 1) / (red + 1)
