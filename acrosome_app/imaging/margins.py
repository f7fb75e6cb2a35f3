"""Find the photograph inside a margin, a slide of a talk or a screenshot of a program's window.

A camera's pixels differ from their neighbours even on empty slide. Those of a margin do not.
"""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.imaging.resampling import to_grey

_SAMPLES_PER_LINE = 64  # enough to estimate a share, and quick on a large picture
_LAG_SAMPLES = 3  # pixels are compared this many samples apart, past JPEG's flat blocks

# A line's texture is its share of differing pixels, relative to that of the photograph's lines.
_PHOTOGRAPH_QUANTILE = 0.8  # high, so that it falls on the photograph even when margins are wide
_LEAST_PHOTOGRAPH_TEXTURE = 0.3  # so that a picture that is flat all over is not scaled up
_MOST_MARGIN_TEXTURE = 0.2  # leaves room for a caption
_LEAST_TEXTURE_AT_EDGE = 0.5  # a photograph starts abruptly, whereas a clipped region fades out

_LEAST_SHARE = 0.3
"""Of the picture's width or height. Anything smaller is an inset, not the field."""
_JPEG_RINGING_PX = 16  # compression spreads an edge over its block, which is up to this wide
_EVIDENT_STEP_RATIO = 3  # an edge is a step between rows this many times the usual one


def photograph_area(picture: Array) -> tuple[slice, slice]:
    """The rows and columns that the camera took: all of them, unless a margin is evident."""
    rows = _photographed_rows(picture)
    columns = _photographed_rows(picture[rows].swapaxes(0, 1))
    if columns.stop - columns.start < picture.shape[1]:
        rows = _photographed_rows(picture[:, columns])
    return rows, columns


def _photographed_rows(picture: Array) -> slice:
    samples = to_grey(picture[:, :: max(1, picture.shape[1] // _SAMPLES_PER_LINE)])
    texture = np.mean(samples[:, _LAG_SAMPLES:] != samples[:, :-_LAG_SAMPLES], axis=1)
    texture /= max(np.quantile(texture, _PHOTOGRAPH_QUANTILE), _LEAST_PHOTOGRAPH_TEXTURE)
    changes = np.flatnonzero(np.diff(texture > _MOST_MARGIN_TEXTURE, prepend=False, append=False))
    runs = changes.reshape(-1, 2)
    if not len(runs):
        return slice(0, len(picture))
    start, stop = runs[np.diff(runs).argmax()].tolist()
    if stop - start < _LEAST_SHARE * len(picture):
        return slice(0, len(picture))
    top = _edge(samples, texture, start)
    bottom = _edge(samples[::-1], texture[::-1], len(picture) - stop)
    return slice(top, len(picture) - bottom)


def _edge(samples: Array, texture: Array, start: int) -> int:
    """The first row of the photograph, near `start`; 0 if the texture only fades out there."""
    inside = slice(start, start + 2 * _JPEG_RINGING_PX)
    if start == 0 or np.median(texture[inside]) < _LEAST_TEXTURE_AT_EDGE:
        return 0
    steps = np.median(abs(np.diff(samples[start - 1 : start + _JPEG_RINGING_PX], axis=0)), axis=1)
    evident = steps.max() > _EVIDENT_STEP_RATIO * np.median(steps) + 1e-9
    # With no step to go by, giving up a few rows is safer than counting a head that is cut.
    return start + (int(steps.argmax()) if evident else _JPEG_RINGING_PX // 2)
