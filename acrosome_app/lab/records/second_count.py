"""A second reader calls the heads that the first one called, without seeing those calls."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping

from acrosome_app.domain.labels import Position
from acrosome_app.domain.records import Record
from acrosome_app.domain.results import Basis
from acrosome_app.domain.samples import CLASSES, HeadKey, Mark, Selection
from acrosome_app.quantification.comparisons import ReaderAgreement


def first_calls(record: Record) -> dict[HeadKey, Mark]:
    """Empty unless the result rests on a person's calls of heads in images."""
    result, labels = record.analysis.result, record.analysis.sample.review.labels
    if result is None or result.count is None:
        return {}
    return {
        key: label.mark
        for key, label in labels.items()
        if label.mark in CLASSES
        and (label.selection is Selection.BLIND or result.basis is Basis.FULL_REVIEW)
    }


class SecondCount:
    def __init__(self, record: Record, stored: Mapping[Position, Mark]) -> None:
        self.first = first_calls(record)
        # A review goes through the heads by their scores, an order that would give them away.
        self._order = random.Random(record.number).sample(sorted(self.first), len(self.first))
        fields = {field.digest: field for field in record.analysis.sample.fields}
        self.calls: dict[HeadKey, Mark] = {}
        for (digest, x, y), mark in stored.items():
            place = fields[digest].place_of(x, y) if digest in fields else None
            if place is not None and (digest, place) in self.first:
                self.calls[digest, place] = mark

    def waiting(self) -> Iterator[HeadKey]:
        return (key for key in self._order if key not in self.calls)

    def disputed(self) -> list[HeadKey]:
        return [
            key for key, mark in self.calls.items() if mark in CLASSES and mark != self.first[key]
        ]

    def agreement(self) -> ReaderAgreement:
        pairs = Counter((self.first[key], mark) for key, mark in self.calls.items())
        return ReaderAgreement(
            both_intact=pairs[Mark.INTACT, Mark.INTACT],
            both_damaged=pairs[Mark.DAMAGED, Mark.DAMAGED],
            only_first_damaged=pairs[Mark.DAMAGED, Mark.INTACT],
            only_second_damaged=pairs[Mark.INTACT, Mark.DAMAGED],
        )
