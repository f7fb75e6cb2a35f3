"""The decision rule, and whether two replicates agree."""

from dataclasses import dataclass

from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.results import Criteria, Result, Verdict
from acrosome_app.quantification.interval import Z95


def decide(
    interval: tuple[float, float],
    heads: int,
    criteria: Criteria,
    model: ModelStamp,
    *,
    distrust: str | None,
    more_heads: int | None,
) -> tuple[Verdict, str]:
    """Guarded acceptance, with its reason. `distrust` says why the figure cannot be believed."""
    limit = f"{100 * criteria.limit_fraction:g}%"
    if distrust:
        return Verdict.WITHHELD, distrust
    if model.approval is None:
        return Verdict.WITHHELD, "The model is not validated."
    if heads < criteria.minimum_heads:
        return (
            Verdict.COUNT_MORE,
            f"Count at least {criteria.minimum_heads - heads} more heads to reach the minimum of {criteria.minimum_heads}.",
        )
    if interval[1] <= criteria.limit_fraction:
        return Verdict.PASS, f"The whole interval is within the {limit} limit."
    if interval[0] > criteria.limit_fraction:
        return Verdict.FAIL, f"The whole interval is above the {limit} limit."
    if more_heads is None:
        return (
            Verdict.COUNT_MORE,
            f"The interval includes the {limit} limit, and the result is so close to it that more heads are unlikely to settle it.",
        )
    return (
        Verdict.COUNT_MORE,
        f"The interval includes the {limit} limit. About {more_heads} more heads would settle it.",
    )


@dataclass(frozen=True)
class Replicates:
    difference: float
    allowed: float

    @property
    def agree(self) -> bool:
        return self.difference <= self.allowed


def compare_replicates(first: Result, second: Result) -> Replicates:
    return Replicates(
        abs(first.damaged_fraction - second.damaged_fraction),
        Z95 * (first.variance + second.variance) ** 0.5,
    )
