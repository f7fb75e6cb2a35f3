"""A model: all that is needed to turn heads' features into a percentage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from acrosome_app.domain import features
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.features import FEATURE_COUNTS
from acrosome_app.domain.heads import Head
from acrosome_app.domain.models import Card, Classifier
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.results import Criteria
from acrosome_app.imaging.features.learned import feature_table
from acrosome_app.learning.ensembles import Rules
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grader import GradedReference, Grader
from acrosome_app.learning.network import Networks
from acrosome_app.quantification import HDy
from acrosome_app.quantification.interval import Z95
from acrosome_app.quantification.shifted import ShiftedHDy

SPECIALISTS = {
    Classifier.TEXTURE: features.TEXTURE,
    Classifier.CONTOUR: features.CONTOUR,
    Classifier.APICAL_RIDGE: features.RIDGE,
}
CLASSIFIERS = (Classifier.NETWORK, *SPECIALISTS)
"""In the order of the columns of scores."""


@dataclass(frozen=True, eq=False)
class Reference:
    """The training heads, each scored by the one fold's networks that never saw it."""

    damaged: Array
    groups: Array
    scores: Array
    """(heads, classifiers)."""
    features: Array


@dataclass(frozen=True, eq=False)
class DefectModel:
    """Tells one defect from all other cells."""

    networks: Networks
    reference: GradedReference
    """Its labels are 1 for the defect, and its probabilities have that one column."""

    @cached_property
    def quantifier(self) -> HDy:
        known = self.reference
        return HDy().fit(known.probabilities[:, 0], known.labels, groups=known.groups)


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    classifiers: tuple[Networks, ...]
    reference: Reference
    tolerances: dict[str, float]
    """For each check, how much the training animals or slides differed beyond chance."""
    ensembles: dict[float, Rules]
    """By design skew."""
    gate: FocusGate | None
    """None in models of format 1, which score every head."""
    grader: Grader | None = None
    defects: Mapping[str, DefectModel] = field(default_factory=dict)

    @cached_property
    def quantifier(self) -> HDy:
        known = self.reference
        hdy = self._kind_of_hdy().fit(known.scores[:, 0], known.damaged, groups=known.groups)
        if counts := self.card.validation.from_counts:
            hdy.uncertainty.allow_for(counts.slide_variance)
        return hdy

    def _kind_of_hdy(self) -> HDy:
        """A starter's reference is of other microscopes. Earlier releases' keep their figures.

        In a stain the scores shift less, and allowing for it made real samples read worse.
        """
        is_starter = self.card.only_simulated and self.features_version > 1
        return ShiftedHDy() if is_starter and self.card.optics is Optics.PHASE else HDy()

    def margin(self, criteria: Criteria) -> float:
        """Half the 95% interval on a new slide, at the laboratory's limit and minimum count."""
        variance = self.quantifier.uncertainty.variance(
            criteria.limit_of(self.card.assay), criteria.minimum_heads
        )
        return min(Z95 * variance**0.5, 1)

    @property
    def features_version(self) -> int:
        """Another assay's features have had one version."""
        if self.card.assay != ACROSOME:
            return 1
        count = self.reference.features.shape[1]
        return next(version for version, size in FEATURE_COUNTS.items() if size == count)

    def features_of(self, heads: Sequence[Head]) -> Array:
        """Of another assay's cells, once it has described them."""
        if self.card.assay != ACROSOME:
            rows = np.array([head.features for head in heads], np.float32)
            return rows.reshape(-1, self.reference.features.shape[1])
        return feature_table(heads, self.features_version)

    def has_seen(self, heads: Sequence[Head]) -> Array:
        """Which of these heads are in its reference."""
        known = self.reference.features[:, : FEATURE_COUNTS[1]].astype(np.float16)
        seen = {row.tobytes() for row in known}
        rows = (head.features[: FEATURE_COUNTS[1]].astype(np.float16) for head in heads)
        return np.array([row.tobytes() in seen for row in rows], bool)

    def score(self, head_features: Array) -> Array:
        """(heads, folds, classifiers)."""
        return np.stack([classifier.score(head_features) for classifier in self.classifiers], 2)
