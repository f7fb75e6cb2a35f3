import numpy as np
import pytest

from acrosome_app.domain.features import FEATURE_COUNTS, GRAIN, HALO, LOG_CONTRAST, SHARPNESS
from acrosome_app.learning.novelty import NoveltyDetector

SLIDES, HEADS = 30, 40


@pytest.mark.parametrize(
    ("condition", "change", "is_new"),
    [
        (HALO, 0, False),
        (HALO, -0.1, False),
        (HALO, 0.1, True),
        (LOG_CONTRAST, -0.5, True),
        (SHARPNESS, -0.1, True),
        (GRAIN, 1, True),
    ],
)
def test_which_changes_from_slides_with_no_halo_are_a_new_set_up(condition, change, is_new):
    features = np.random.default_rng(0).normal(0, 0.01, (SLIDES * HEADS, FEATURE_COUNTS[1]))
    detector = NoveltyDetector(features, np.arange(len(features)) // HEADS)
    sample = features[:HEADS].copy()
    sample[:, condition] += change
    assert detector.is_outlier(sample) is is_new
