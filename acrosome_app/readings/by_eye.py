"""Readings that rest on a person's calls: a guided count, a full review and a tally."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from acrosome_app.assays.assay import Assay
from acrosome_app.domain.calls import UNDONE, Answer, Call, HeadKey, Mark, Selection, callers
from acrosome_app.domain.grades import UNGRADED, Share, intact_share
from acrosome_app.domain.messages import Message, VerdictReason, WarningCode
from acrosome_app.domain.records import now
from acrosome_app.domain.results import (
    Correction,
    Count,
    Criteria,
    GuidedReading,
    ReviewReading,
    SecondReading,
    TallyReading,
    Verdict,
)
from acrosome_app.domain.samples import Sample
from acrosome_app.quantification.guided import skips_bar_a_pass
from acrosome_app.quantification.interval import Z95, count_interval, design_effect
from acrosome_app.readings.guided_count import CountSession
from acrosome_app.readings.scored_heads import left_out
from acrosome_app.readings.verdict import (
    Z_WHEN_EXTENDED,
    Evidence,
    against_limit,
    below_minimum,
    more_by_eye,
    undecided,
)

C = TypeVar("C", bound=Count)

_SKIPS = (Mark.UNCLEAR, Mark.NOT_A_HEAD)
_MANY_UNCLEAR = 0.25
"""At 100x, one real head in six is too blurred to tell."""
_FEWEST_UNCLEAR_TO_MENTION = 5


class ByEye:
    """Each method gives None where no cell has been given a class."""

    def __init__(self, sample: Sample, assay: Assay, criteria: Criteria) -> None:
        self._sample, self._assay, self._criteria = sample, assay, criteria

    def guided(self, session: CountSession) -> Evidence | None:
        count, calls, limit = session.count, session.counted_calls, self._criteria.limit_fraction
        if not self._judged(calls.values()):
            return None
        reading = self._of_heads(GuidedReading, calls, count.estimate.interval, count.design_effect)
        if count.out_of_heads:
            more = count.most_calls - reading.cells
            advice = undecided(VerdictReason.OUT_OF_HEADS, more, heads=more)
        else:
            advice = undecided(VerdictReason.COUNT_UNDECIDED, heads=reading.cells, limit=limit)
        late = session.fields_added_later()
        warnings = (Message(WarningCode.ADDED_AFTER_COUNT, {"fields": late}),) if late else ()
        skips = self._about_skips(reading, self._skipped(calls))
        barred = skips and reading.interval[1] <= limit
        obstacle = advice if count.verdict is Verdict.COUNT_MORE and not barred else None
        reading = replace(reading, fraction=count.estimate.prevalence)
        return Evidence(reading, obstacle, advice, (*warnings, *_about_unclear(reading)), skips)

    def full_review(self, calls: Mapping[HeadKey, Call], *, tested_before: bool) -> Evidence | None:
        """From a call on every head."""
        judged = [key for key, call in calls.items() if call.mark in self._assay.classes]
        if not judged:
            return None
        against = np.array([calls[key].mark in self._assay.against for key in judged], float)
        patches = np.array([self._sample.neighbourhoods[digest] for digest, _ in judged])
        effect, z = design_effect(against, patches), Z_WHEN_EXTENDED if tested_before else Z95
        interval = count_interval(float(against.mean()), len(judged) / effect, z=z)
        reading = self._of_heads(ReviewReading, calls, interval, effect)
        evidence = self._evidence(reading, self._criteria.minimum_heads, reading.cells, effect)
        skipped = self._skipped(self._sample.review.marked | dict(calls))
        return replace(evidence, objections=self._about_skips(reading, skipped))

    def second_count(self) -> SecondReading | None:
        calls = list(self._sample.review.second.values())
        if not (judged := self._judged(calls)):
            return None
        return self._reading(
            SecondReading, calls, count_interval(sum(judged) / len(judged), len(judged))
        )

    def tally(self) -> Evidence | None:
        """Once its result has been seen, a call against the sample cannot be taken back."""
        review, target = self._sample.review, self._criteria.tally_target
        put_back = [call for call in review.untallied if call.mark in self._assay.against]
        calls, standing = [*review.tally, *put_back], self._judged(review.tally)
        if not (judged := self._judged(calls)):
            return None
        at_target = count_interval(float(np.mean(judged[:target])), target)
        is_open = against_limit(at_target, self._criteria.limit_fraction) is None
        z = Z_WHEN_EXTENDED if len(judged) > target and is_open else Z95
        interval = count_interval(float(np.mean(judged)), len(judged), z=z)
        reading = self._reading(TallyReading, calls, interval)
        if put_back:
            undoers = callers(call for call in self._sample.calls if call.mark == UNDONE)
            correction = Correction(undoers, len(put_back), sum(standing), len(standing))
            reading = replace(reading, correction=correction)
        skips = self._about_skips(reading, len(review.tally) - len(standing))
        return replace(self._evidence(reading, target, len(standing), 1), objections=skips)

    def _skipped(self, calls: Mapping[HeadKey, Call]) -> int:
        """The heads that the program would have counted, and a person would not."""
        sample = self._sample
        return sum(
            call.mark in _SKIPS and sample.rejection(key, sample.head(key)) is None
            for key, call in calls.items()
        )

    def _about_skips(self, count: Count, skipped: int) -> tuple[Message, ...]:
        limit = self._criteria.limit_fraction
        if not skips_bar_a_pass(count.against, count.cells, skipped, limit):
            return ()
        values = {"heads": skipped, "shown": count.cells + skipped, "limit": limit}
        return (Message(VerdictReason.SKIPPED_HEADS, values),)

    def _evidence(self, reading: Count, minimum: int, heads: int, effect: float) -> Evidence:
        advice = more_by_eye(reading.fraction, heads, effect, self._criteria.limit_fraction)
        return Evidence(reading, below_minimum(heads, minimum), advice, _about_unclear(reading))

    def _judged(self, calls: Collection[Call]) -> list[bool]:
        """For each call that gave a class, whether it counts against the limit."""
        assay = self._assay
        return [call.mark in assay.against for call in calls if call.mark in assay.classes]

    def _of_heads(
        self,
        kind: type[C],
        calls: Mapping[HeadKey, Call],
        interval: tuple[float, float],
        effect: float,
    ) -> C:
        latest, classes = self._sample.review.latest, self._assay.classes
        skipped = {key for key, call in calls.items() if call.mark not in classes}
        missing = (left_out(self._sample) - calls.keys()) | skipped
        reading = self._reading(kind, calls.values(), interval, effect)
        changed = [latest[key] for key, call in calls.items() if latest[key].mark != call.mark]
        changed = [call for call in changed if call.mark != Mark.RESTORED]
        correction = None
        if changed:
            now_said = self._judged([latest[key] for key in calls])
            correction = Correction(callers(changed), len(changed), sum(now_said), len(now_said))
        return replace(reading, left_out=len(missing), correction=correction)

    def _reading(
        self,
        kind: type[C],
        calls: Collection[Call],
        interval: tuple[float, float],
        effect: float = 1,
    ) -> C:
        judged, totals = self._judged(calls), Counter(call.mark for call in calls)
        cells, against, (low, high) = len(judged), sum(judged), interval
        smoothed = (against + 1) / (cells + 2)
        classes = tuple(_share(name, totals[name], cells) for name in self._assay.classes)
        if len(classes) == 2:  # the figure's own interval also allows for how it was counted
            sound, faulty = classes
            classes = (
                replace(sound, interval=(1 - high, 1 - low)),
                replace(faulty, interval=interval),
            )
        return kind(
            fraction=against / cells,
            interval=(float(low), float(high)),
            variance=effect * smoothed * (1 - smoothed) / cells,
            cells=cells,
            left_out=len(calls) - cells,
            classes=classes,
            grades=self._grades(calls, interval, cells),
            by=callers(calls),
            against=against,
            unclear=totals[Mark.UNCLEAR],
            blind=all(call.blind for call in calls),
            defects=self._defects(calls),
        )

    def _grades(
        self, calls: Collection[Call], interval: tuple[float, float], cells: int
    ) -> tuple[Share, ...]:
        graded = Counter(
            call.grade or UNGRADED for call in calls if call.mark in self._assay.against
        )
        names = tuple(dict.fromkeys((*self._criteria.grades, *graded)))
        if not set(names) - {UNGRADED}:
            return ()
        intact = intact_share(names, graded.total() / cells, interval, cells)
        return (intact, *(_share(name, graded[name], cells) for name in names))

    def _defects(self, calls: Collection[Call]) -> tuple[Share, ...]:
        looked_at = [
            call.defects
            for call in calls
            if call.defects is not None and call.mark != Mark.NOT_A_HEAD
        ]
        noted = Counter(defect for defects in looked_at for defect in defects)
        kinds = dict.fromkeys((*self._criteria.defects, *noted)) if looked_at else {}
        return tuple(_share(kind, noted[kind], len(looked_at)) for kind in kinds)


class TallySession:
    """Makes the calls of a tally, each of which is to be added to the record."""

    def __init__(self, sample: Sample, assay: Assay, criteria: Criteria) -> None:
        self._assay, self.target = assay, criteria.tally_target
        self.calls = list(sample.review.tally)

    @property
    def called(self) -> int:
        return sum(call.mark in self._assay.classes for call in self.calls)

    def call(self, answer: Answer, by: str) -> Call:
        reaches_target = self.called + (answer.mark in self._assay.classes) >= self.target
        self.calls.append(replace(self._entry(answer, by), shows_result=reaches_target))
        return self.calls[-1]

    def undo(self, by: str) -> Call:
        self.calls.pop()
        return self._entry(Answer(UNDONE), by)

    def _entry(self, answer: Answer, by: str) -> Call:
        return Call(
            answer.mark,
            answer.grade,
            answer.defects,
            cell=None,
            selection=Selection.EYEPIECE,
            blind=True,
            by=by,
            at=now(),
            assay=self._assay.name,
        )


def _share(name: str, found: int, cells: int) -> Share:
    return Share(name, found / cells, count_interval(found / cells, cells), cells)


def _about_unclear(count: Count) -> tuple[Message, ...]:
    shown = count.cells + count.unclear
    if count.unclear < max(_FEWEST_UNCLEAR_TO_MENTION, _MANY_UNCLEAR * shown):
        return ()
    return (Message(WarningCode.MANY_UNCLEAR, {"heads": count.unclear, "shown": shown}),)
