"""The one rule by which readings become a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from acrosome_app.domain.messages import Message, VerdictReason
from acrosome_app.domain.results import Reading, Verdict
from acrosome_app.quantification.interval import Uncertainty

Z_WHEN_EXTENDED = 2.8
"""Each further look at a growing sample is another chance of a false pass. The first look has
2.5% at the limit, and this holds all the later ones together to about 1% more."""
_MOST_HEADS_WORTH_COUNTING = 5000
_ADVICE_STEP = 10
"""More heads are asked for in round numbers."""


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: Message
    more_heads: int | None = None
    """The number that the reason asks for: 0 once it is settled, None if none would help."""


@dataclass(frozen=True)
class Evidence:
    """The reading that gives the figure, with what its basis has to say about a verdict."""

    reading: Reading
    obstacle: Ruling | None
    """Why it can give no verdict, whatever its interval."""
    advice: Ruling
    """For an interval that includes the limit."""
    warnings: tuple[Message, ...] = ()
    objections: tuple[Message, ...] = ()
    """What its own calls hold against a pass."""


def judge(evidence: Evidence, objections: Sequence[Message], limit: float) -> Ruling:
    """`objections` are what the rest of the evidence holds against a pass."""
    ruling = evidence.obstacle or against_limit(evidence.reading.interval, limit) or evidence.advice
    against = (*evidence.objections, *objections)
    return withheld(against[0]) if against and ruling.verdict is Verdict.PASS else ruling


def against_limit(interval: tuple[float, float], limit: float) -> Ruling | None:
    """Guarded acceptance. None while the interval includes the limit."""
    if interval[1] <= limit:
        return Ruling(Verdict.PASS, Message(VerdictReason.WITHIN_LIMIT, {"limit": limit}), 0)
    if interval[0] > limit:
        return Ruling(Verdict.FAIL, Message(VerdictReason.ABOVE_LIMIT, {"limit": limit}), 0)
    return None


def withheld(reason: Message) -> Ruling:
    return Ruling(Verdict.WITHHELD, reason)


def undecided(reason: VerdictReason, more_heads: int | None = None, **values: float) -> Ruling:
    return Ruling(Verdict.COUNT_MORE, Message(reason, values), more_heads)


def below_minimum(heads: int, minimum: int) -> Ruling | None:
    if (missing := minimum - heads) <= 0:
        return None
    return undecided(VerdictReason.BELOW_MINIMUM, missing, heads=missing, minimum=minimum)


def more_by_eye(share: float, heads: int, design_effect: float, limit: float) -> Ruling:
    """What would settle heads that were all judged by a person."""
    for_one_head = design_effect * limit * (1 - limit) * Z_WHEN_EXTENDED**2
    room = (share - limit) ** 2
    if for_one_head < room * _MOST_HEADS_WORTH_COUNTING:
        return _count_more(for_one_head / room - heads, limit)
    return undecided(VerdictReason.TOO_CLOSE, limit=limit)


def more_for_a_model(
    uncertainty: Uncertainty,
    share: float,
    heads: int,
    limit: float,
    *,
    design_effect: float,
    doubt: float,
) -> Ruling:
    """What would settle a trusted model's figure."""

    def heads_needed(doubt: float) -> float:
        return design_effect * uncertainty.heads_to_settle(
            share, limit, doubt=doubt, z=Z_WHEN_EXTENDED
        )

    if (needed := heads_needed(doubt)) < _MOST_HEADS_WORTH_COUNTING:
        return _count_more(needed - heads, limit)
    floor, now = (
        uncertainty.variance(limit, size, doubt=doubt) for size in (math.inf, heads / design_effect)
    )
    if heads_needed(doubt=0) < _MOST_HEADS_WORTH_COUNTING or floor > now / 2:
        return withheld(Message(VerdictReason.MODEL_ERROR, {"limit": limit}))
    return undecided(VerdictReason.TOO_CLOSE, limit=limit)


def _count_more(missing: float, limit: float) -> Ruling:
    more = _ADVICE_STEP * max(1, math.ceil(missing / _ADVICE_STEP))
    return undecided(VerdictReason.MORE_HEADS, more, limit=limit, heads=more)
