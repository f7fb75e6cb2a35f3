"""The model's reading of a sample, corrected by those marks that cannot bias it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from acrosome_app.assays.scorer import Graded, Scorer
from acrosome_app.domain.calls import ACROSOME, HeadKey, Mark, Selection
from acrosome_app.domain.grades import Share
from acrosome_app.domain.heads import Fault
from acrosome_app.domain.messages import Message, VerdictReason, WarningCode
from acrosome_app.domain.optics import Species
from acrosome_app.domain.results import Criteria, Method, ModelReading, Verdict
from acrosome_app.domain.samples import Sample
from acrosome_app.quantification import Estimate
from acrosome_app.quantification.base import estimate_around
from acrosome_app.quantification.interval import Z95, design_effect
from acrosome_app.quantification.review import corrected
from acrosome_app.quantification.soft_bins import soft_bins
from acrosome_app.readings.scored_heads import ScoredHeads, ScoredSample, left_out
from acrosome_app.readings.verdict import (
    Z_WHEN_EXTENDED,
    Evidence,
    Ruling,
    against_limit,
    below_minimum,
    more_for_a_model,
    withheld,
)

_FEWEST_IN_A_WHOLE_FIELD = 5
_FEWEST_LEAST_CERTAIN = 10
"""A shorter run of marks, or a smaller field, can be complete by chance."""
_FIELDS_DISAGREE = 2.5
"""A design effect that chance seldom gives, and that widens the interval by more than half."""
_MANY_BLURRED = 0.25
"""At 100x, one real head in six is usual."""
_FEWEST_BLURRED_TO_MENTION = 5
_MOSTLY_BLURRED = 0.5
"""The heads that pass are then the ones that the gate has missed."""
_NOT_FITTING = {
    WarningCode.MISFIT,
    WarningCode.WRONG_OPTICS,
    WarningCode.WEAK_MODEL,
    WarningCode.OTHER_SPECIES,
}


@dataclass(frozen=True)
class _Figure:
    estimate: Estimate
    unreviewed: float
    """The quantifier's own answer."""
    design_effect: float
    doubt: float
    """The share of the classifier's noise that the review has left."""


class ModelOpinion:
    """All that a model makes of one sample."""

    def __init__(
        self,
        scored: ScoredSample,
        heads: ScoredHeads,
        scorer: Scorer,
        criteria: Criteria,
        species: Species | None,
    ) -> None:
        self._scored, self._heads, self._scorer, self._criteria = scored, heads, scorer, criteria
        sample = scored.sample
        self._unmarked = scored.with_marks_on(())
        self.untouched = (self._unmarked.heads() if sample.marks else None) or heads
        """The heads as the model alone would count them."""
        self._own = self._figure(self.untouched, ())
        self._explanation = scorer.explain(self.untouched.cells, self._own.unreviewed, criteria)
        self.distrust, self._cautions = self._doubts(species)

    @property
    def fits(self) -> bool:
        """Whatever its standing in the laboratory."""
        return not any(doubt.code in _NOT_FITTING for doubt in self.distrust)

    @property
    def is_trusted(self) -> bool:
        return self._scorer.stamp.approval is not None and not self.distrust

    def flagged(self) -> frozenset[HeadKey]:
        """The heads shown as counting against the limit. A person's word goes first."""
        heads, flags = self._heads, self._explanation.flags
        by_model = {key for key, flag in zip(self.untouched.keys, flags, strict=True) if flag}
        if unseen := set(heads.keys) - set(self.untouched.keys):
            by_model |= unseen & {heads.keys[k] for k in np.flatnonzero(heads.scores.mean(1) > 0.5)}
        shown = np.where(np.isnan(heads.labels), heads.among(by_model), heads.labels == 1)
        return frozenset(heads.keys[row] for row in np.flatnonzero(shown))

    def beside_a_count(self) -> ModelReading:
        """Its own reading, which no call has touched."""
        return self._reading(self._own, self.untouched, Graded(), reliable=self.fits)

    def evidence(self) -> tuple[Evidence, dict[HeadKey, str]]:
        """For a sample whose figure it gives, with the likeliest grade of each head."""
        sample, criteria = self._scored.sample, self._criteria
        scored = self._scored.with_marks_on(sample.review.marked.keys() - sample.review.counted)
        heads = (scored.heads() if sample.review.counted else None) or self._heads
        fair = _fairly_chosen(scored.sample, heads)
        figure, size = self._figure(heads, fair), len(heads.keys)
        graded = Graded()
        if not self.distrust:
            graded = self._scorer.graded(heads.cells, heads.fields, figure.estimate)
        unused = ~np.isnan(heads.labels) & ~heads.restored & ~heads.among(fair)
        reading = self._reading(
            figure, heads, graded, reliable=not self.distrust, marks_unused=int(unused.sum())
        )
        warnings = [*self.distrust, *self._cautions]
        if size < criteria.minimum_heads:
            counts = {"heads": size, "minimum": criteria.minimum_heads}
            warnings.append(Message(WarningCode.TOO_FEW_HEADS, counts))
        if figure.design_effect > _FIELDS_DISAGREE:
            warnings.append(Message(WarningCode.FIELDS_DISAGREE))
        if self.is_trusted:
            obstacle = below_minimum(size, criteria.minimum_heads) or self._steering(
                scored, figure, fair
            )
        else:
            obstacle = withheld((*self.distrust, Message(WarningCode.NOT_VALIDATED))[0])
        advice = more_for_a_model(
            self._scorer.quantifier(Method.HDY).uncertainty,
            figure.estimate.prevalence,
            size,
            criteria,
            design_effect=figure.design_effect,
            doubt=figure.doubt,
        )
        grades = dict(zip(heads.keys, graded.cells, strict=False))
        return Evidence(reading, obstacle, advice, tuple(warnings)), grades

    def _reading(
        self,
        figure: _Figure,
        heads: ScoredHeads,
        graded: Graded,
        *,
        reliable: bool,
        marks_unused: int = 0,
    ) -> ModelReading:
        share, (low, high) = figure.estimate.prevalence, figure.estimate.interval
        size, automatic = len(heads.keys), self.untouched
        if self._scored.sample.excluded_fields:
            automatic = self._unmarked.with_every_field().heads() or automatic
        sound, *_others, faulty = self._scored.assay.classes
        return ModelReading(
            fraction=share,
            interval=(low, high),
            variance=self._scorer.quantifier(Method.HDY).uncertainty.variance(
                share, size / figure.design_effect, doubt=figure.doubt
            ),
            cells=size,
            left_out=len(left_out(self._scored.sample)),
            classes=(
                Share(sound, 1 - share, (1 - high, 1 - low), size),
                Share(faulty, share, (low, high), size),
            ),
            grades=graded.shares,
            model=self._scorer.stamp,
            reliable=reliable,
            automatic_fraction=self._scorer.quantifier(self._criteria.method).prevalence(
                automatic.scores
            ),
            hdy_fraction=self._own.unreviewed,
            curves=self._explanation.curves,
            methods=self._explanation.methods,
            committee=self._explanation.committee,
            marks_unused=marks_unused,
            rare_grades=graded.rare,
            defects=graded.defects,
            unproven_defects=graded.unproven_defects,
        )

    def _figure(self, heads: ScoredHeads, usable: Collection[HeadKey]) -> _Figure:
        """Only the `usable` heads' labels count. One that cannot be scored goes by its label."""
        hdy = self._scorer.quantifier(Method.HDY)
        by_eye = heads.restored & ~np.isnan(heads.labels)
        labels = np.where(heads.among(usable) | by_eye, heads.labels, np.nan)
        scored = np.ones_like(by_eye) if by_eye.all() else ~by_eye
        scores = heads.scores[scored]

        def reviewed(prevalence: float) -> tuple[float, float]:
            probabilities = np.zeros(len(labels))
            probabilities[scored] = self._scorer.calibration.probabilities(scores, prevalence)
            return corrected(probabilities, labels)

        own = self._scorer.quantifier(self._criteria.method).prevalence(scores)
        centre, unbiased, doubt = own, hdy.plain_prevalence(scores), 1.0
        values = hdy.uncertainty.head_values(soft_bins(heads.scores), unbiased)
        if not np.isnan(labels).all():
            (centre, doubt), (unbiased, _) = reviewed(own), reviewed(unbiased)
        # Marks that agree with the scores must not change how much the fields seem to differ.
        effect = design_effect(labels if doubt == 0 else values, heads.fields)
        z = Z_WHEN_EXTENDED if self._scored.sample.extended else Z95
        estimate = estimate_around(
            centre, unbiased, hdy.uncertainty, len(labels) / effect, doubt=doubt, z=z
        )
        return _Figure(estimate, own, effect, doubt)

    def _steering(
        self, scored: ScoredSample, figure: _Figure, fair: frozenset[HeadKey]
    ) -> Ruling | None:
        """A verdict must stand whether or not what a person has picked out is believed."""
        sample, limit = scored.sample, self._criteria.limit_fraction
        ruling, marked = against_limit(figure.estimate.interval, limit), frozenset(sample.marks)
        if ruling is None:
            return None
        trials = [] if marked <= fair else [(scored, marked), (scored.with_marks_on(fair), fair)]
        if sample.excluded_fields and ruling.verdict is Verdict.PASS:
            trials.append((scored.with_every_field(), fair))
        for trial, usable in trials:
            heads = trial.heads()
            interval = self._figure(heads, usable).estimate.interval if heads else (0, 1)
            if against_limit(interval, limit) != ruling:
                return withheld(Message(VerdictReason.STEERED))
        return None

    def _doubts(self, species: Species | None) -> tuple[list[Message], list[Message]]:
        sample, cells = self._scored.sample, self.untouched.cells
        distrust, cautions = self._scorer.doubts(cells, self._own.unreviewed, species)
        distrust += filter(None, [self._scored.assay.refusal(cells)])
        cautions += filter(None, [self._scored.assay.caution(cells)])
        faults = {fault for field in sample.included_fields for fault in field.faults}
        blurred = sum(
            key[0] not in sample.excluded_fields and key not in sample.repeats
            for key in sample.blurred
        )
        share, misfit = blurred / (blurred + len(cells)), Message(WarningCode.MISFIT)
        spoilt = share > _MOSTLY_BLURRED or faults & self._scored.assay.spoilt_by
        if spoilt and misfit not in distrust:
            distrust.append(misfit)
        stamp, optics = self._scorer.stamp, sample.optics
        if stamp.assay != ACROSOME and stamp.approval and optics not in (None, stamp.optics):
            distrust += [] if misfit in distrust else [misfit]
        if Fault.SWIMMING in faults:
            distrust.append(Message(WarningCode.NOT_FIXED))
        if self._scorer.stamp.suspended:
            distrust.append(Message(WarningCode.MODEL_DRIFTED))
        if share > _MANY_BLURRED and blurred >= _FEWEST_BLURRED_TO_MENTION:
            cautions.append(Message(WarningCode.MANY_BLURRED, {"heads": blurred, "share": share}))
        return distrust, cautions


def _fairly_chosen(sample: Sample, heads: ScoredHeads) -> frozenset[HeadKey]:
    """The marked heads that were not chosen for their class.

    They are those of confirmed pages, of fields that are marked throughout, and of an unbroken
    run from the least certain head.
    """
    marked = sample.review.marked
    fair = {key for key, call in marked.items() if call.selection is Selection.PAGE}
    judged = {key for key, call in marked.items() if call.mark != Mark.RESTORED}
    if judged.issuperset(heads.keys):
        return frozenset(marked)
    sizes = Counter(digest for digest, _ in heads.keys)
    unfinished = {key[0] for key in heads.keys if key not in judged}
    fair |= {
        key
        for key in judged
        if key[0] not in unfinished and sizes[key[0]] >= _FEWEST_IN_A_WHOLE_FIELD
    }
    by_certainty = (heads.keys[row] for row in np.argsort(abs(heads.scores.mean(1) - 0.5)))
    run = list(takewhile(judged.__contains__, by_certainty))
    return frozenset(fair | set(run if len(run) >= _FEWEST_LEAST_CERTAIN else ()))
