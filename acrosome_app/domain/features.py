"""The columns of a head's feature vector. Stored models and records rely on this order."""

from collections.abc import Sequence
from enum import StrEnum

FEATURE_VERSION = 4
"""It adds the network's columns to version 1. A change to what any measures needs a new version."""

TEXTURE = range(20)
"""The wavelet co-occurrence features of González-Castro et al. (2013)."""
CONTOUR = range(TEXTURE.stop, TEXTURE.stop + 18)
RIDGE = range(CONTOUR.stop, CONTOUR.stop + 60)
"""Brightness in bands that follow the outline, from the apex to the neck."""
BODY = range(RIDGE.stop, RIDGE.stop + 24)
"""Front against back."""
REAR_DETAIL = BODY[-4:]
"""The logarithm of the fine detail in each slice of the head's rear half."""
CURVATURE = range(BODY.stop, BODY.stop + 162)
"""Ridges and valleys of the signal, along, across and aslant the head, on a coarse grid."""
CONDITIONS = range(CURVATURE.stop, CURVATURE.stop + 5)
"""How the head was photographed: for the quality gate and the misfit alarm, never for scoring."""
LOG_CONTRAST, SHARPNESS, GRAIN, HALO, BRIGHT = CONDITIONS
LEARNED = range(CONDITIONS.stop, CONDITIONS.stop + 32)
"""From a convolutional network that has learnt acrosomes on simulated heads."""
BLUR = LEARNED.stop
"""That network's log odds that the head is out of focus."""
FEATURE_COUNTS = {1: CONDITIONS.stop, 4: BLUR + 1}
"""By version. A head is measured in version 1, and gains the rest when a model needs it.
Versions 2 and 3 were other networks', which no release had."""


class FeatureSet(StrEnum):
    LEARNED = "learned"
    """The paper's, and the network's."""
    PAPER = "paper"
    EXTENDED = "extended"

    @property
    def columns(self) -> Sequence[int]:
        if self is FeatureSet.LEARNED:
            return (*TEXTURE, *LEARNED)
        return TEXTURE if self is FeatureSet.PAPER else range(CURVATURE.stop)


ALL_FEATURES = (*FeatureSet.EXTENDED.columns, *LEARNED)
"""The columns of every feature set together."""
