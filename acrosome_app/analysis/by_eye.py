"""Results that rest on a person's calls: a guided count, a full review or a tally."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from acrosome_app import __version__
from acrosome_app.analysis.estimating import Z_WHEN_EXTENDED
from acrosome_app.analysis.grades import with_counted_grades
from acrosome_app.analysis.guided_count import CountSession
from acrosome_app.analysis.verdict import Decision, against_limit, decide_by_eye
from acrosome_app.domain.messages import Message, NoResult, VerdictReason, WarningCode
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.results import (
    Analysis,
    Basis,
    Criteria,
    Curves,
    HandCount,
    Result,
    Verdict,
)
from acrosome_app.domain.samples import CLASSES, HeadKey, Mark, Sample
from acrosome_app.quantification import Estimate
from acrosome_app.quantification.interval import Z95, count_interval, design_effect

_MANY_UNCLEAR = 0.25
"""At 100x, one real head in six is too blurred to tell."""
_FEWEST_UNCLEAR_TO_MENTION = 5


@dataclass(frozen=True)
class ByEye:
    basis: Basis
    count: HandCount
    estimate: Estimate
    decision: Decision
    calls: Mapping[HeadKey, Mark]
    design_effect: float = 1
    warnings: tuple[Message, ...] = ()

    def applied_to(self, result: Result, warnings: Iterable[Message]) -> Result:
        """The result with this figure and verdict as its own."""
        count = self.count
        shown, share = count.called + count.unclear, (count.damaged + 1) / (count.called + 2)
        if count.unclear >= max(_FEWEST_UNCLEAR_TO_MENTION, _MANY_UNCLEAR * shown):
            unclear = Message(WarningCode.MANY_UNCLEAR, {"heads": count.unclear, "shown": shown})
            warnings = (unclear, *warnings)
        return replace(
            result,
            damaged_fraction=self.estimate.prevalence,
            interval=self.estimate.interval,
            variance=self.design_effect * share * (1 - share) / count.called,
            reliable=True,
            verdict=self.decision.verdict,
            verdict_reason=self.decision.reason,
            more_heads=self.decision.more_heads,
            warnings=(*self.warnings, *warnings),
            marks_unused=0,
            basis=self.basis,
            count=count,
        )


def by_eye(sample: Sample, scores: Mapping[HeadKey, float], criteria: Criteria) -> ByEye | None:
    """None while the figure is still the model's."""
    session = None
    if sample.review.labels and CountSession.is_possible(sample):
        session = CountSession(sample, scores, criteria)
    guided = _guided(session, sample, criteria) if session and session.is_over else None
    full = _full_review(sample, criteria, tested_before=sample.extended or guided is not None)
    if guided and session:
        more_to_go_on = full and full.count.called > max(
            guided.count.called, criteria.minimum_heads - 1
        )
        return full if more_to_go_on else guided
    return full


def tally_analysis(sample: Sample, criteria: Criteria, model: ModelStamp) -> Analysis:
    marks = [label.mark for label in sample.review.tally or ()]
    calls = np.array([mark is Mark.DAMAGED for mark in marks if mark in CLASSES])
    if not len(calls):
        return Analysis(sample, no_result=Message(NoResult.NOTHING_TALLIED))
    target = tally_target(criteria)
    at_target = count_interval(float(calls[:target].mean()), target)
    tested_before = len(calls) > target and not against_limit(at_target, criteria.limit_fraction)
    share = float(calls.mean())
    interval = count_interval(share, len(calls), z=Z_WHEN_EXTENDED if tested_before else Z95)
    estimate = Estimate(share, interval)
    decision = decide_by_eye(estimate, len(calls), 1, criteria.limit_fraction, target)
    tally = ByEye(Basis.TALLY, _totals(sample, marks), estimate, decision, {})
    blank = Result(
        damaged_fraction=share,
        interval=interval,
        variance=0,
        automatic_fraction=share,
        hdy_fraction=share,
        heads_counted=len(calls),
        heads_reviewed=len(calls),
        heads_flagged=int(calls.sum()),
        rejections={},
        fields_counted=0,
        head_length_px=0,
        head_length_um=None,
        methods={},
        committee={},
        reliable=True,
        verdict=decision.verdict,
        verdict_reason=decision.reason,
        more_heads=decision.more_heads,
        criteria=criteria,
        model=model,
        warnings=(),
        skipped_files=(),
        curves=Curves((), (), (), (), (), (), (), 0),
        program_version=__version__,
    )
    return Analysis(
        sample, with_counted_grades(tally.applied_to(blank, ()), sample.review.tally or ())
    )


def tally_target(criteria: Criteria) -> int:
    return criteria.fixed_count or criteria.minimum_heads


def _guided(session: CountSession, sample: Sample, criteria: Criteria) -> ByEye | None:
    count, calls, limit = session.count, session.counted_calls, criteria.limit_fraction
    totals = _totals(sample, calls.values())
    if not totals.called:
        return None
    decision = None
    if count.verdict is not Verdict.COUNT_MORE:
        decision = against_limit(count.estimate.interval, limit)
    if decision is None and count.out_of_heads:
        more = count.most_calls - totals.called
        decision = Decision(
            Verdict.COUNT_MORE, Message(VerdictReason.OUT_OF_HEADS, {"heads": more}), more
        )
    if decision is None:
        values = {"heads": totals.called, "limit": limit}
        decision = Decision(Verdict.COUNT_MORE, Message(VerdictReason.COUNT_UNDECIDED, values))
    late = session.fields_added_later()
    warnings = (Message(WarningCode.ADDED_AFTER_COUNT, {"fields": late}),) if late else ()
    return ByEye(
        Basis.GUIDED_COUNT, totals, count.estimate, decision, calls, count.design_effect, warnings
    )


def _full_review(sample: Sample, criteria: Criteria, *, tested_before: bool) -> ByEye | None:
    marks, counted = sample.review.marks, sample.counted()
    if not marks or any(marks.get(key) in (None, Mark.RESTORED) for key in counted):
        return None
    calls = {key: marks[key] for key in counted}
    judged = [key for key in calls if calls[key] in CLASSES]
    if not judged:
        return None
    damaged = np.array([calls[key] is Mark.DAMAGED for key in judged], float)
    effect = design_effect(damaged, np.array([sample.neighbourhoods[key[0]] for key in judged]))
    share, z = float(damaged.mean()), Z_WHEN_EXTENDED if tested_before else Z95
    estimate = Estimate(share, count_interval(share, len(judged) / effect, z=z))
    decision = decide_by_eye(
        estimate, len(judged), effect, criteria.limit_fraction, criteria.minimum_heads
    )
    totals = _totals(sample, calls.values())
    return ByEye(Basis.FULL_REVIEW, totals, estimate, decision, calls, effect)


def _totals(sample: Sample, marks: Iterable[Mark]) -> HandCount:
    totals = Counter(marks)
    return HandCount(
        sample.review.counted_by, totals[Mark.INTACT], totals[Mark.DAMAGED], totals[Mark.UNCLEAR]
    )
