"""Labelling heads for training, with no window: the order, the labels and undo."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from acrosome_app.analysis.analyser import Analyser
from acrosome_app.analysis.crops import crops_of
from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure
from acrosome_app.domain.calls import HeadKey, Mark, Selection
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import Job
from acrosome_app.domain.labels import Label
from acrosome_app.domain.samples import Sample
from acrosome_app.readings.warnings import why_no_result
from acrosome_app.storage.database.labels import Labels
from acrosome_app.storage.library import Library
from acrosome_app.text.reasons import no_result

_LEAST_LABELLED_SHARE = 0.9
"""A stretch of the draw with more gaps than this has been picked from."""


class Labelling:
    """Every head has a fixed place in a random order.

    The labelled start of that order is a random draw whichever heads the technician went for,
    so only those heads serve for reference and validation. The others just teach the networks.
    """

    def __init__(
        self,
        store: Labels,
        sample: Sample,
        scores: Mapping[HeadKey, float],
        options: MeasureOptions,
    ) -> None:
        self.sample, self.scores, self._store, self._options = sample, scores, store, options
        heads = {key: head for key, head in sample.heads() if not sample.rejection(key, head)}
        self._draw = sorted(heads, key=lambda key: hashlib.sha256(repr(key).encode()).digest())
        self.labels = {
            key: label for key, label in store.load(sample.fields).items() if key in heads
        }
        self._undo: list[dict[HeadKey, Label]] = []

    def order(self) -> list[HeadKey]:
        """The least certain head first, then in turn one of the draw and the next least certain."""
        uncertain = sorted(self._draw, key=lambda key: abs(self.scores[key] - 0.5))
        return list(
            dict.fromkeys(key for pair in zip(uncertain, self._draw, strict=True) for key in pair)
        )

    def mark(self, keys: Iterable[HeadKey], mark: Mark | None, grade: str = "") -> None:
        marks = self.labels | dict.fromkeys(keys, Label(mark, grade=grade) if mark else None)
        totals = accumulate(bool(marks.get(key)) for key in self._draw)
        ends = (n for n, total in enumerate(totals, 1) if total >= _LEAST_LABELLED_SHARE * n)
        drawn = set(self._draw[: max(ends, default=0)]) | {
            key for key, old in self.labels.items() if old.random
        }
        before = self.labels
        self._save(
            {
                key: replace(new, selection=Selection.RANDOM if key in drawn else Selection.PICKED)
                for key, new in marks.items()
                if new
            }
        )
        self._undo.append(before)

    def undo(self) -> None:
        if self._undo:
            self._save(self._undo[-1])
            self._undo.pop()

    def _save(self, labels: dict[HeadKey, Label]) -> None:
        changed = {
            key: labels.get(key)
            for key in labels | self.labels
            if labels.get(key) != self.labels.get(key)
        }
        crops = crops_of(self.sample.fields, [key for key, label in changed.items() if label])
        optics, species = self._options.optics, self._options.setup.species
        self._store.save(self.sample.fields, changed, optics, species, crops)
        self.labels = labels


def start_labelling(
    folder: Path, options: MeasureOptions, library: Library, store: Labels
) -> Job[Labelling]:
    sample = yield from measure([folder], options)
    if not sample.shows_sperm:
        raise AcrosomeError("{path}: {cause}", path=folder, cause=no_result(why_no_result(sample)))
    scores = Analyser(library.best_for(options.optics) or library.load()).score(sample).by_head()
    return Labelling(store, sample, scores, options)
