"""Learn how heads look from the images themselves: how long, and whether dark or bright."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection.detector import detect
from acrosome_app.imaging.detection.sperm_check import convincing, sperm_count
from acrosome_app.imaging.resampling import shrink

_LADDER_PX = (480, 330, 230, 160, 110, 76, 52, 36, 25, 17)
"""Head lengths to try. Each is about 0.7 of the last, so that any head is near to one of them."""
_NEXT_RUNG_SHARE = 0.7
"""Once heads convince, rungs under this share of their length could only find parts of them."""
_CONVINCING_HEADS = 4  # ends the search; more would be surer but slower

# A trial looks at a small copy of the middle of an image, for speed.
_TRIAL_LENGTH_PX = 30
_MOST_TRIAL_EXCESS = 2  # a copy serves the next rung too, until its heads are this much too long
_TRIAL_SIDE_HEADS = 20
_SMALLEST_TRIAL_SIDE_PX = 500

# Any picture holds a small oval or two by chance.
_MOST_CHANCE_HEADS = 2
_LONGEST_CHANCE_HEAD_PX = 45


@dataclass(frozen=True)
class _Trial:
    params: DetectionParams
    """With the median length of the heads found."""
    heads: int
    merit: float


def estimate_params(
    greys: Iterable[Array], optics: Optics, *, length_px: float | None = None
) -> DetectionParams | None:
    """Try a ladder of head lengths on images until one convinces. None if none shows sperm.

    With `length_px`, only the polarity is left to find.
    """
    rungs = [length_px] if length_px else _LADDER_PX
    trials: defaultdict[DetectionParams, list[_Trial]] = defaultdict(list)
    best: list[_Trial] = []
    for grey in greys:
        pyramid = _pyramid(grey, rungs)
        for rung in rungs:
            convinced = _heads(best) >= _CONVINCING_HEADS
            if convinced and rung < _NEXT_RUNG_SHARE * best[0].params.length_px:
                break
            zoom = grey.shape[1] / pyramid[rung].shape[1]
            for bright in optics.polarities:
                params = DetectionParams(optics, rung, bright)
                trials[params] += _try(pyramid[rung], params, zoom)
            best = max(trials.values(), key=lambda found: sum(trial.merit for trial in found))
        if _heads(best) >= _CONVINCING_HEADS:
            break
    if not best:
        return None
    few = _heads(best) <= _MOST_CHANCE_HEADS
    small = best[0].params.length_px < _LONGEST_CHANCE_HEAD_PX
    if few and small and not length_px:
        return None
    lengths = np.repeat([trial.params.length_px for trial in best], [trial.heads for trial in best])
    return replace(best[0].params, length_px=length_px or float(np.median(lengths)))


def _heads(trials: list[_Trial]) -> int:
    return sum(trial.heads for trial in trials)


def _pyramid(grey: Array, rungs: Sequence[float]) -> dict[float, Array]:
    """For each rung, a copy of the image that is small enough for a trial."""
    levels = {}
    small = grey
    for rung in sorted(rungs):
        excess = rung * small.shape[1] / grey.shape[1] / _TRIAL_LENGTH_PX
        if excess > _MOST_TRIAL_EXCESS:
            small = shrink(small, excess)
        levels[rung] = small
    return levels


def _try(image: Array, params: DetectionParams, zoom: float) -> list[_Trial]:
    """Look for heads in the middle of an image that is `zoom` times smaller than the original."""
    length = params.length_px / zoom
    if length > max(image.shape):
        return []
    reach = round(max(_TRIAL_SIDE_HEADS * length, _SMALLEST_TRIAL_SIDE_PX) / 2)
    top, left = (max(0, side // 2 - reach) for side in image.shape)
    window = np.ascontiguousarray(image[top : top + 2 * reach, left : left + 2 * reach])
    found = detect(window, replace(params, length_px=length))
    heads = sperm_count(found, params.optics)
    if not heads:
        return []
    sure = convincing(found, params.optics) | found.accepted
    measured = float(np.median(found.shapes.length[sure])) * zoom
    body = float(np.median(found.metrics.body[sure]))
    # Weighting by size keeps many droplets from outvoting the few heads that they lie beside.
    return [_Trial(replace(params, length_px=measured), heads, heads * body * measured)]
