"""Was any training slide photographed as this sample was?

A model trained on many set-ups must tolerate slides far from their average, which blinds the
Hellinger tests to a set-up that lies outside them all.
"""

from functools import cached_property

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import GRAIN, HALO, LOG_CONTRAST, SHARPNESS

_DAILY_CHANGE = {LOG_CONTRAST: 0.18, SHARPNESS: 0.035, GRAIN: 0.45, HALO: 0.05}
"""A change in each condition that is taken to be ordinary. No condition's unit is smaller."""
_COLUMNS = list(_DAILY_CHANGE)
_FEWEST_SLIDES = 20  # fewer say too little about how far apart neighbours lie
_FEWEST_HEADS = 10  # for a slide's median to be steady
_NEIGHBOUR_QUANTILE = 0.99  # nearly the loneliest training slide sets the limit
_MARGIN = 1.25  # tuned: higher gives fewer false alarms, and misses nearer set-ups
_COUNTING_STANDARD_ERRORS = 2  # the allowance for a sample with few heads


class NoveltyDetector:
    """Built from (heads, all features) of the training heads, and the slide that each is from."""

    def __init__(self, features: Array, groups: Array) -> None:
        names, sizes = np.unique(groups, return_counts=True)
        conditions = _conditions(features)
        self._slides = np.array(
            [np.median(conditions[groups == name], 0) for name in names[sizes >= _FEWEST_HEADS]]
        )

    def is_outlier(self, features: Array) -> bool:
        """Whether these heads lie further from every slide than slides do from their neighbours."""
        if len(self._slides) < _FEWEST_SLIDES:
            return False
        unit, slides, usual = self._spacing
        heads = _conditions(features) / unit
        counting_noise = _COUNTING_STANDARD_ERRORS * np.sqrt(heads.var(0).sum() / len(heads))
        nearest = np.linalg.norm(slides - np.median(heads, 0), axis=1).min()
        return bool(nearest > np.hypot(usual, counting_noise))

    @cached_property
    def _spacing(self) -> tuple[Array, Array, float]:
        """Each condition's unit, the slides in those units, and how far a neighbour may lie."""
        unit = np.maximum(self._slides.std(0), list(_DAILY_CHANGE.values()))
        slides = self._slides / unit
        distances = np.linalg.norm(slides[:, None] - slides, axis=2)
        to_neighbour = np.sort(distances, 1)[:, 1]  # the nearest of all is the slide itself
        usual = max(float(np.quantile(to_neighbour, _NEIGHBOUR_QUANTILE)), 1)
        return unit, slides, _MARGIN * usual


def _conditions(features: Array) -> Array:
    """A halo below zero is none: JPEG's blocks can bias the background by that much."""
    conditions = features[:, _COLUMNS]
    halo = _COLUMNS.index(HALO)
    conditions[:, halo] = np.maximum(conditions[:, halo], 0)
    return conditions
