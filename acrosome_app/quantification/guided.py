"""The guided count: a person calls heads in an order that spreads evenly over their scores.

The result holds whatever the scores are worth. Good scores only make it come sooner.
"""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from acrosome_app.domain.errors import QuantificationError
from acrosome_app.domain.results import Verdict
from acrosome_app.quantification.base import Estimate
from acrosome_app.quantification.checks import as_names, as_ranking
from acrosome_app.quantification.interval import Z95, count_interval, design_effect

LOOKS = range(40, 201, 20)
"""The numbers of calls after which the count may stop."""
Z_WITH_LOOKS = 2.5
"""With 1.96, stopping at the first clear look would cover the truth only 81% of the time."""
_Z_SKIPPED = 1.645
"""The share of skipped heads is itself drawn by chance."""
_GOLDEN_STEP = (math.sqrt(5) - 1) / 2


def skips_bar_a_pass(damaged: int, judged: int, skipped: int, limit: float) -> bool:
    """Whether the figure could be above the limit, were every skipped head damaged."""
    if not skipped:
        return False
    shown = judged + skipped
    margin = _Z_SKIPPED * math.sqrt(skipped * judged / shown**3)
    return (damaged + skipped) / shown + margin > limit


class GuidedCount:
    """Ask `next_head`, and answer with `call`, until it gives None.

    Parameters
    ----------
    scores
        (heads,) numbers that rise with damage.
    limit
        The damaged fraction that a sample must not exceed.
    seed
        The same seed and scores give the same order.
    fields
        Each head's image. The interval widens if the images disagree.
    fixed
        Call exactly this many heads, and never stop early.
    blurred
        The heads that a program has found too blurred to judge. Skipping any other head counts
        against a pass.
    """

    def __init__(
        self,
        scores: ArrayLike,
        limit: float = 0.2,
        seed: int | None = None,
        *,
        fields: ArrayLike | None = None,
        fixed: int | None = None,
        blurred: Collection[int] = (),
    ) -> None:
        values, rng = as_ranking(scores), np.random.default_rng(seed)
        if not 0 < limit < 1:
            raise QuantificationError("The limit is a fraction between 0 and 1, such as 0.2.")
        if fixed is not None and fixed < 1:
            raise QuantificationError("A fixed count needs at least one head.")
        self._limit, self._fixed, self._blurred = limit, fixed, frozenset(blurred)
        self._fields = None if fields is None else as_names(fields, len(values))
        self._ranks = np.lexsort((rng.random(len(values)), values)).argsort()
        self.order: list[int] = np.argsort((rng.random() + _GOLDEN_STEP * self._ranks) % 1).tolist()
        """Every head, in the order of showing."""
        self._calls: dict[int, bool | None] = {}
        self._judged = 0
        self._stopped = False

    def next_head(self) -> int | None:
        """An index into the scores, or None when the count is over."""
        if self._stopped:
            return None
        return next((head for head in self.order if head not in self._calls), None)

    def call(self, head: int, damaged: bool | None) -> None:
        """None means that the head cannot be told. It is skipped."""
        if self._stopped:
            raise QuantificationError("The count is over.")
        if head in self._calls or not 0 <= head < len(self.order):
            raise QuantificationError("The head {head} is not waiting to be called.", head=head)
        if damaged not in (True, False, None):
            raise QuantificationError("A call is True, False or None.")
        self._calls[int(head)] = None if damaged is None else bool(damaged)
        self._judged += damaged is not None
        at_a_look = damaged is not None and self._fixed is None and self._judged in LOOKS
        settled = at_a_look and self._side_of_limit() is not Verdict.COUNT_MORE
        self._stopped = settled or self._judged == self.most_calls

    def undo(self) -> None:
        """Take back the last call."""
        if self._calls:
            self._judged -= self._calls.popitem()[1] is not None
            self._stopped = False

    @property
    def most_calls(self) -> int:
        return self._fixed or LOOKS[-1]

    @property
    def out_of_heads(self) -> bool:
        """Whether it ended only because no head was left."""
        return not self._stopped and len(self._calls) == len(self.order)

    @property
    def verdict(self) -> Verdict:
        """It equals "pass" or "fail", or else "undecided", as it always does before the end."""
        enough = self._fixed is None and self._judged >= LOOKS[0]
        if self._stopped or (self.out_of_heads and enough):
            return self._side_of_limit()
        return Verdict.COUNT_MORE

    @property
    def estimate(self) -> Estimate:
        """The share of the calls that were damaged, with an interval that allows for stopping."""
        heads = [head for head, damaged in self._calls.items() if damaged is not None]
        if not heads:
            return Estimate.of_two_classes(0.0, (0.0, 1.0))
        heads.sort(key=self._ranks.__getitem__)
        calls = np.array([self._calls[head] for head in heads], float)
        count, share, shown = len(calls), float(calls.mean()), len(self._calls)
        saving = 0.0
        if self._calls.keys() == set(self.order[:shown]):  # else they are not spread evenly
            unexplained = np.count_nonzero(np.diff(calls)) / (2 * count)
            explained = max(share * (1 - share) - unexplained, 0)
            saving = (1 - shown / len(self.order)) / count * explained
        z = Z95 if self._fixed else Z_WITH_LOOKS
        return Estimate.of_two_classes(
            share, count_interval(share, count / self.design_effect, z=z, saving=saving)
        )

    @property
    def design_effect(self) -> float:
        """How many times the differences between fields multiply the variance of the calls."""
        heads = [head for head, damaged in self._calls.items() if damaged is not None]
        if self._fields is None or not heads:
            return 1.0
        calls = np.array([self._calls[head] for head in heads], float)
        return design_effect(calls, self._fields[heads])

    def _side_of_limit(self) -> Verdict:
        low, high = self.estimate.interval
        if high <= self._limit:
            return Verdict.COUNT_MORE if self._skips_bar_a_pass() else Verdict.PASS
        return Verdict.FAIL if low > self._limit else Verdict.COUNT_MORE

    def _skips_bar_a_pass(self) -> bool:
        answers = [answer for head, answer in self._calls.items() if head not in self._blurred]
        damaged = sum(map(bool, self._calls.values()))
        return skips_bar_a_pass(damaged, self._judged, answers.count(None), self._limit)
