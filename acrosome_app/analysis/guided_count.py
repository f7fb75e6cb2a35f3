"""A sample's guided count, as its blind calls have left it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping

from acrosome_app.domain.results import Criteria
from acrosome_app.domain.samples import HeadKey, Mark, Sample, Selection
from acrosome_app.quantification import GuidedCount

_DAMAGED = {Mark.INTACT: False, Mark.DAMAGED: True}
_CHANCE_OF_NO_CALL = 1e-4
"""The last fields came after the count if it would so seldom have missed them all."""


class CountSession:
    """It draws from every head that was found. What the model thinks too blurred is shown too."""

    def __init__(self, sample: Sample, scores: Mapping[HeadKey, float], criteria: Criteria) -> None:
        excluded = sample.review.excluded_fields
        self._keys = sorted(
            key
            for key, head in sample.heads()
            if head.rejection is None and key[0] not in excluded and key not in sample.repeats
        )
        self._digests = [field.digest for field in sample.fields]
        self._rows = {key: row for row, key in enumerate(self._keys)}
        # The images fix the draw, so starting again, even as a new sample, gives no second one.
        images = "".join(sorted(field.digest for field in sample.fields))
        self.count = GuidedCount(
            [scores[key] for key in self._keys],
            criteria.limit_fraction,
            seed=int.from_bytes(hashlib.sha256(images.encode()).digest()[:8]),
            fields=[sample.neighbourhoods[digest] for digest, _ in self._keys],
            fixed=criteria.fixed_count,
        )
        self.calls: dict[HeadKey, Mark] = {}
        self._within_count = 0
        self.counting_on = False
        """Whether heads are still shown after the count has stopped, towards a full review."""
        for key, label in sample.review.labels.items():
            if label.selection is Selection.BLIND and key in self._rows:
                self.call(key, label.mark)

    @staticmethod
    def is_possible(sample: Sample) -> bool:
        return any(field.accepted for field in sample.included_fields)

    @property
    def is_over(self) -> bool:
        return self.count.next_head() is None

    @property
    def counted_calls(self) -> dict[HeadKey, Mark]:
        """Those on which the count's figure rests."""
        return dict(list(self.calls.items())[: self._within_count])

    def fields_added_later(self) -> int:
        """The number of fields, at the sample's end, from which the count cannot have drawn."""
        called = [digest for digest, _ in self.counted_calls]
        later = set(self._digests[1 + max(map(self._digests.index, set(called)), default=-1) :])
        earlier_share = sum(digest not in later for digest, _ in self._keys) / len(self._keys)
        return len(later) if earlier_share ** len(called) < _CHANCE_OF_NO_CALL else 0

    def totals(self) -> Counter[Mark]:
        return Counter(self.calls.values())

    def waiting(self) -> Iterator[HeadKey]:
        """The heads not called yet, in the order of showing."""
        return (self._keys[row] for row in self.count.order if self._keys[row] not in self.calls)

    def next_head(self) -> HeadKey | None:
        return next(self.waiting(), None) if self.counting_on or not self.is_over else None

    def call(self, key: HeadKey, mark: Mark) -> None:
        if not self.is_over:
            self.count.call(self._rows[key], _DAMAGED.get(mark))
            self._within_count += 1
        self.calls[key] = mark

    def undo(self) -> HeadKey:
        """Gives the head whose call it has taken back."""
        if self._within_count == len(self.calls):
            self.count.undo()
            self._within_count -= 1
        return self.calls.popitem()[0]
