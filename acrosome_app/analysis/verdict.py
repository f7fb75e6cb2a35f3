"""The decision rule."""

import math
from dataclasses import dataclass

from acrosome_app.analysis.estimating import Z_WHEN_EXTENDED, Figure
from acrosome_app.domain.messages import Message, VerdictReason
from acrosome_app.domain.results import Criteria, Verdict
from acrosome_app.quantification import Estimate
from acrosome_app.quantification.interval import Uncertainty

_MOST_HEADS_WORTH_COUNTING = 5000
_ADVICE_STEP = 10
"""More heads are asked for in round numbers."""


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: Message
    more_heads: int | None = None
    """The number that the reason asks for: 0 once it is settled, None if none would help."""


def against_limit(interval: tuple[float, float], limit: float) -> Decision | None:
    """Guarded acceptance. None while the interval includes the limit."""
    if interval[1] <= limit:
        return Decision(Verdict.PASS, Message(VerdictReason.WITHIN_LIMIT, {"limit": limit}), 0)
    if interval[0] > limit:
        return Decision(Verdict.FAIL, Message(VerdictReason.ABOVE_LIMIT, {"limit": limit}), 0)
    return None


def below_minimum(heads: int, minimum: int) -> Decision | None:
    if heads >= minimum:
        return None
    missing = {"heads": minimum - heads, "minimum": minimum}
    return Decision(
        Verdict.COUNT_MORE, Message(VerdictReason.BELOW_MINIMUM, missing), minimum - heads
    )


def decide(figure: Figure, heads: int, criteria: Criteria, uncertainty: Uncertainty) -> Decision:
    """For a model that is trusted."""
    return (
        below_minimum(heads, criteria.minimum_heads)
        or against_limit(figure.estimate.interval, criteria.limit_fraction)
        or _what_would_help(figure, heads, criteria.limit_fraction, uncertainty)
    )


def decide_by_eye(
    estimate: Estimate, heads: int, design_effect: float, limit: float, minimum: int
) -> Decision:
    """For heads that were all judged by a person."""
    if decision := below_minimum(heads, minimum) or against_limit(estimate.interval, limit):
        return decision
    for_one_head = design_effect * limit * (1 - limit) * Z_WHEN_EXTENDED**2
    room = (estimate.prevalence - limit) ** 2
    if for_one_head < room * _MOST_HEADS_WORTH_COUNTING:
        return _count_more(for_one_head / room - heads, limit)
    return Decision(Verdict.COUNT_MORE, Message(VerdictReason.TOO_CLOSE, {"limit": limit}))


def _count_more(missing: float, limit: float) -> Decision:
    more = _ADVICE_STEP * max(1, math.ceil(missing / _ADVICE_STEP))
    reason = Message(VerdictReason.MORE_HEADS, {"limit": limit, "heads": more})
    return Decision(Verdict.COUNT_MORE, reason, more)


def _what_would_help(
    figure: Figure, heads: int, limit: float, uncertainty: Uncertainty
) -> Decision:
    def heads_needed(doubt: float) -> float:
        return figure.design_effect * uncertainty.heads_to_settle(
            figure.estimate.prevalence, limit, doubt=doubt, z=Z_WHEN_EXTENDED
        )

    if (needed := heads_needed(figure.doubt)) < _MOST_HEADS_WORTH_COUNTING:
        return _count_more(needed - heads, limit)
    floor, now = (
        uncertainty.variance(limit, size, doubt=figure.doubt)
        for size in (math.inf, heads / figure.design_effect)
    )
    if heads_needed(doubt=0) < _MOST_HEADS_WORTH_COUNTING or floor > now / 2:
        return Decision(Verdict.WITHHELD, Message(VerdictReason.MODEL_ERROR, {"limit": limit}))
    return Decision(Verdict.COUNT_MORE, Message(VerdictReason.TOO_CLOSE, {"limit": limit}))
