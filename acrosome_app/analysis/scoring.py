"""The heads that count in a sample, as arrays."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.features import FEATURE_COUNT, FEATURE_VERSION
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.samples import HeadKey, Mark, Sample
from acrosome_app.learning.model import Model

_LABELS = {Mark.INTACT: 0.0, Mark.DAMAGED: 1.0}


@dataclass(frozen=True)
class ScoredHeads:
    keys: list[HeadKey]
    scores: Array
    """(heads, folds, classifiers)."""
    features: Array
    fields: Array
    """Fields that overlap have one number."""
    labels: Array
    """0 or 1 where a person has said so, else NaN."""
    left_out: Array
    """Which heads count only because a person has said so."""
    length_px: float
    length_um: float | None
    rejections: dict[Rejection, int]

    @property
    def network(self) -> Array:
        return self.scores[..., 0]


def score_all(sample: Sample, model: Model) -> Array:
    """(objects, folds, classifiers) in the order of `Sample.heads`."""
    return model.score(_features(sample))


def gated(sample: Sample, model: Model) -> Sample:
    """The sample with the heads noted that this model cannot judge."""
    if model.gate is None:
        return replace(sample, blurred=frozenset())
    left_out = zip(sample.heads(), model.gate.leaves_out(_features(sample)), strict=True)
    blurred = (key for (key, head), out in left_out if out and head.rejection is None)
    return replace(sample, blurred=frozenset(blurred))


def _features(sample: Sample) -> Array:
    if any(head.features_version != FEATURE_VERSION for _, head in sample.heads()):
        raise AcrosomeError(
            "These heads were measured with other features than the model reads. Analyse the "
            "sample again."
        )
    return np.array([head.features for _, head in sample.heads()]).reshape(-1, FEATURE_COUNT)


def score_by_head(sample: Sample, scores: Array) -> dict[HeadKey, float]:
    """From `score_all`: the network's score for each object, as the mean of the folds."""
    keys = (key for key, _ in sample.heads())
    return dict(zip(keys, scores[..., 0].mean(1).tolist(), strict=True))


def scored_heads(sample: Sample, scores: Array) -> ScoredHeads | None:
    """The heads that count, with their rows of `score_all`. None when there are none."""
    if not sample.shows_sperm and not sample.review.marks:
        return None
    review, heads = sample.review, list(sample.heads())
    rows = [row for row, (key, head) in enumerate(heads) if sample.counts(key, head)]
    if not rows:
        return None
    keys, counted = [heads[row][0] for row in rows], [heads[row][1] for row in rows]
    numbers = {field.digest: number for number, field in enumerate(sample.fields)}
    fields = np.array([numbers[digest] for digest, _ in keys])
    lengths = np.array([head.length_px for head in counted])
    microns = lengths * np.array([field.um_per_px or np.nan for field in sample.fields])[fields]
    rejections: Counter[Rejection] = Counter(
        reason
        for key, head in heads
        if (reason := sample.why_not_counted(key, head)) and reason is not Rejection.FIELD_EXCLUDED
    )
    return ScoredHeads(
        keys=keys,
        scores=scores[rows],
        features=np.array([head.features for head in counted]),
        fields=np.array([numbers[sample.neighbourhoods[digest]] for digest, _ in keys]),
        labels=np.array(
            [_LABELS.get(review.marks.get(key, Mark.RESTORED), np.nan) for key in keys]
        ),
        left_out=np.array([sample.rejection(*heads[row]) is not None for row in rows]),
        length_px=float(np.median(lengths)),
        length_um=None if np.isnan(microns).any() else float(np.median(microns)),
        rejections=dict(rejections),
    )
