"""From a measured sample to its result."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from acrosome_app import __version__
from acrosome_app.analysis import warnings
from acrosome_app.analysis.by_eye import ByEye, by_eye
from acrosome_app.analysis.curves import curves_and_flags
from acrosome_app.analysis.estimating import Estimator, Figure, fairly_chosen, with_only
from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.grades import with_counted_grades, with_model_grades
from acrosome_app.analysis.measuring import Images, measure
from acrosome_app.analysis.repeats import with_repeats_found
from acrosome_app.analysis.scoring import (
    ScoredHeads,
    gated,
    score_all,
    score_by_head,
    scored_heads,
)
from acrosome_app.analysis.trust import Trust
from acrosome_app.analysis.verdict import Decision, against_limit, decide
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.domain.features import TEXTURE
from acrosome_app.domain.jobs import Job
from acrosome_app.domain.messages import Message, VerdictReason, WarningCode
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.domain.results import (
    Analysis,
    Criteria,
    Method,
    ModelReading,
    Result,
    Verdict,
)
from acrosome_app.domain.samples import CLASSES, HeadKey, Mark, Review, Sample, Selection
from acrosome_app.learning.model import CLASSIFIERS
from acrosome_app.quantification import AC, CC, MS, PP, HDx, HDy, Quantifier
from acrosome_app.quantification.drift import disagreement
from acrosome_app.storage.library import StoredModel

_FIELDS_DISAGREE = 2.5
"""A design effect that chance seldom gives, and that widens the interval by more than half."""
_NOT_FITTING = {WarningCode.MISFIT, WarningCode.WRONG_OPTICS, WarningCode.WEAK_MODEL}
_FEWEST_CALLS_TO_CHECK_A_MODEL = 20


class Analyser:
    """One model, with its quantifiers fitted once."""

    def __init__(self, stored: StoredModel) -> None:
        self.stamp, self.model = stored.stamp, stored.model
        reference = self.model.reference
        scores, damaged = reference.scores[:, 0], reference.damaged
        self._estimator, self._trust = Estimator(self.model), Trust(self.model, self.stamp)
        self._hdys = {
            Method.HDY: self.model.quantifier,
            Method.PUBLISHED_HDY: HDy.paper().fit(scores, damaged),
        }
        self._hdx = HDx().fit(reference.features[:, TEXTURE], damaged)
        self._others: dict[Method, Quantifier | None] = {}
        others = {Method.CC: CC(), Method.AC: AC(), Method.MS: MS(), Method.PP: PP()}
        for method, quantifier in others.items():
            self._others[method] = None
            with suppress(QuantificationError):  # shown as having no answer
                self._others[method] = quantifier.fit(scores, damaged)

    def measure(
        self,
        images: Images,
        setup: Setup,
        *,
        crops: bool = False,
        thumbnails: bool = True,
        into: Sample | None = None,
    ) -> Job[Sample]:
        options = MeasureOptions(self.model.card.optics, setup, crops, thumbnails=thumbnails)
        return measure(images, options, into=into, any_optics=True)

    def analyse(
        self, sample: Sample, criteria: Criteria, species: Species | None = None
    ) -> Analysis:
        sample = with_repeats_found(sample)
        scores = score_all(sample, self.model)
        means = score_by_head(sample, scores)
        sample = replace(sample, blurred=frozenset())
        heads = scored_heads(sample, scores)
        other_optics = self._trust.other_optics(heads) if heads else None
        if other_optics is None:  # under other optics the gate's opinion means nothing
            sample = gated(sample, self.model)
            heads = scored_heads(sample, scores)
        if heads is None:
            return Analysis(sample, None, warnings.why_no_result(sample), means)

        hdy, size, fair = self._hdys[criteria.method], len(heads.keys), fairly_chosen(sample, heads)
        figure = self._figure(sample, heads, fair, criteria)
        untouched = automatic = heads
        if sample.review.labels or sample.review.excluded_fields:
            untouched = scored_heads(with_only(sample, frozenset()), scores) or heads
            automatic = scored_heads(replace(sample, review=Review()), scores) or heads
        distrust, cautions = self._trust.judge(
            sample, untouched, figure.unreviewed, other_optics, species
        )
        if distrust or self.stamp.approval is None:
            decision = Decision(
                Verdict.WITHHELD, (*distrust, Message(WarningCode.NOT_VALIDATED))[0]
            )
        else:
            decision = decide(figure, size, criteria, self.model.quantifier.uncertainty)
            if self._hangs_on_picked_marks(decision, sample, scores, fair, criteria):
                decision = Decision(Verdict.WITHHELD, Message(VerdictReason.PICKED_MARKS))
        if size < criteria.minimum_heads:
            counts = {"heads": size, "minimum": criteria.minimum_heads}
            cautions.append(Message(WarningCode.TOO_FEW_HEADS, counts))
        if figure.design_effect > _FIELDS_DISAGREE:
            cautions.append(Message(WarningCode.FIELDS_DISAGREE))
        curves, flags = curves_and_flags(
            self.model, hdy, self._hdx, heads, figure.unreviewed, criteria.false_alarm_rate
        )
        reviewed = ~np.isnan(heads.labels)
        flags = np.where(reviewed, heads.labels == 1, flags)
        prevalence = figure.estimate.prevalence
        members = self._trust.checks.committee.members(heads.scores).tolist()
        result = Result(
            damaged_fraction=prevalence,
            interval=figure.estimate.interval,
            variance=self.model.quantifier.uncertainty.variance(
                prevalence, size / figure.design_effect, doubt=figure.doubt
            ),
            automatic_fraction=hdy.prevalence(automatic.network),
            hdy_fraction=figure.unreviewed,
            heads_counted=size,
            heads_reviewed=int(reviewed.sum()),
            heads_flagged=int(flags.sum()),
            rejections=heads.rejections,
            fields_counted=len({digest for digest, _ in heads.keys}),
            head_length_px=heads.length_px,
            head_length_um=heads.length_um,
            methods=self._all_methods(heads),
            committee=dict(zip(CLASSIFIERS, members, strict=True)),
            reliable=not distrust,
            verdict=decision.verdict,
            verdict_reason=decision.reason,
            more_heads=decision.more_heads,
            criteria=criteria,
            model=self.stamp,
            warnings=(*distrust, *cautions, *warnings.about_images(sample)),
            skipped_files=sample.skipped,
            curves=curves,
            program_version=__version__,
            marks_unused=int((reviewed & ~heads.left_out & ~_among(heads, fair)).sum()),
        )
        if person := by_eye(sample, means, criteria):
            calls = [sample.review.labels[key] for key in person.calls]
            result = with_counted_grades(self._beside(person, result, sample, untouched), calls)
        flagged = frozenset(key for key, flag in zip(heads.keys, flags, strict=True) if flag)
        return with_model_grades(Analysis(sample, result, None, means, flagged), self.model, heads)

    def _beside(
        self, person: ByEye, result: Result, sample: Sample, untouched: ScoredHeads
    ) -> Result:
        """The person's figure takes the place of the model's, which is kept beside it."""
        own = self._figure(sample, untouched, frozenset(), result.criteria).estimate
        doubts = {warning.code for warning in result.warnings} & _NOT_FITTING
        checks_model = self.stamp.approval and not doubts
        if checks_model and not self.model.has_seen(untouched.features).any():
            rows = [
                row
                for row, key in enumerate(untouched.keys)
                if person.calls.get(key) in CLASSES
                and sample.review.labels[key].selection is Selection.BLIND
            ]
            calls = np.array([person.calls[untouched.keys[row]] is Mark.DAMAGED for row in rows])
            if len(rows) >= _FEWEST_CALLS_TO_CHECK_A_MODEL:
                found = disagreement(
                    self.model.quantifier.uncertainty, untouched.network[rows], calls
                )
                person = replace(person, count=replace(person.count, disagreement=found))
        reading = ModelReading(own.prevalence, own.interval, reliable=not doubts)
        return person.applied_to(
            replace(result, model_reading=reading), warnings.about_images(sample)
        )

    def _figure(
        self, sample: Sample, heads: ScoredHeads, usable: frozenset[HeadKey], criteria: Criteria
    ) -> Figure:
        quantifier = self._hdys[criteria.method]
        return self._estimator.figure(
            heads, _among(heads, usable), quantifier, extended=sample.extended
        )

    def _hangs_on_picked_marks(
        self,
        decision: Decision,
        sample: Sample,
        scores: Array,
        fair: frozenset[HeadKey],
        criteria: Criteria,
    ) -> bool:
        """A pass or a fail must stand both if every picked mark is believed and if none is."""
        marked = frozenset(sample.review.labels)
        if decision.verdict not in (Verdict.PASS, Verdict.FAIL) or marked <= fair:
            return False
        for usable in (marked, fair):
            if (heads := scored_heads(with_only(sample, usable), scores)) is None:
                return True
            interval = self._figure(sample, heads, usable, criteria).estimate.interval
            if against_limit(interval, criteria.limit_fraction) != decision:
                return True
        return False

    def _all_methods(self, heads: ScoredHeads) -> dict[Method, float | None]:
        return {
            method: quantifier.prevalence(heads.network) if quantifier else None
            for method, quantifier in {**self._hdys, **self._others}.items()
        } | {
            Method.HDX: self._hdx.prevalence(heads.features[:, TEXTURE]),
            Method.COMMITTEE: self._trust.checks.committee.combined(heads.scores),
        }


def _among(heads: ScoredHeads, keys: frozenset[HeadKey]) -> Array:
    return np.array([key in keys for key in heads.keys], bool)
