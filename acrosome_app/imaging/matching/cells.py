"""Gather the views of each cell across the fields of a sample."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from acrosome_app.domain.calls import HeadKey
from acrosome_app.domain.features import REAR_DETAIL, SHARPNESS
from acrosome_app.domain.heads import Field, Head
from acrosome_app.imaging.matching import proposals
from acrosome_app.imaging.matching.constellation import Constellation
from acrosome_app.imaging.matching.overlap import shared_heads

_RECENT_FIELDS = 3
"""A burst or a sweep repeats its last few fields, even where the focus hides the likeness."""
_TRIES_FOR_A_PAIR_OF_FIELDS = 3

_View = tuple[int, int]
"""The number of a constellation, and a row in it."""


def repeated_cells(fields: Sequence[Field]) -> tuple[tuple[HeadKey, ...], ...]:
    """For each cell that several fields show, its views from the sharpest down."""
    fields = [field for field in fields if field.accepted]
    if len(fields) < 2:
        return ()
    matcher = _Matcher([Constellation.of(field) for field in fields])
    matcher.join_recent_fields()
    matcher.join_distant_fields()

    def ordered(views: list[_View]) -> tuple[HeadKey, ...]:
        found = [(fields[k], int(matcher.fields[k].places[row])) for k, row in sorted(views)]
        found.sort(key=lambda view: -_sharpness(view[0].heads[view[1]]))
        return tuple((field.digest, place) for field, place in found)

    return tuple(ordered(views) for views in matcher.cells() if len(views) > 1)


def _sharpness(head: Head) -> float:
    """Of the edge and the detail behind the acrosome, so the choice owes nothing to damage."""
    return float(head.features[SHARPNESS] * np.exp(head.features[REAR_DETAIL].mean()))


class _Matcher:
    def __init__(self, fields: list[Constellation]) -> None:
        self.fields = fields
        self._cell_of = {
            (k, row): [(k, row)] for k, field in enumerate(fields) for row in range(len(field))
        }
        self._usual = proposals.usual_distance(np.vstack([field.textures for field in fields]))

    def cells(self) -> list[list[_View]]:
        return [views for view, views in self._cell_of.items() if views[0] == view]

    def join_recent_fields(self) -> None:
        for k, field in enumerate(self.fields):
            for earlier in range(max(0, k - _RECENT_FIELDS), k):
                if rows := proposals.by_stage_shift(self.fields[earlier], field, self._usual):
                    self._try((earlier, rows[0]), (k, rows[1]), _RECENT_FIELDS * len(field))

    def join_distant_fields(self) -> None:
        """One view stands for each cell, or a burst would fill every list of neighbours."""
        views = [cell[len(cell) // 2] for cell in self.cells()]
        chosen = [(self.fields[k], row) for k, row in views]
        textures = np.array([field.textures[row] for field, row in chosen])
        places = np.array([field.centres[row] / abs(field.size) for field, row in chosen])
        axes = np.array([field.axes[row] for field, row in chosen])
        tries: Counter[tuple[int, int]] = Counter()
        for pair in proposals.by_texture(textures, self._usual) + proposals.by_place(places, axes):
            first, second = sorted(views[row] for row in pair)
            if first[0] == second[0] or self._cell_of[first] is self._cell_of[second]:
                continue
            tries[first[0], second[0]] += 1
            if tries[first[0], second[0]] <= _TRIES_FOR_A_PAIR_OF_FIELDS:
                self._try(first, second, len(views))

    def _try(self, first: _View, second: _View, rivals: int) -> None:
        (k, row), (other, other_row) = first, second
        for one, two in shared_heads(
            self.fields[k],
            self.fields[other],
            (row, other_row),
            rivals=rivals,
            usual_distance=self._usual,
        ):
            self._join(self._cell_of[k, one], self._cell_of[other, two])

    def _join(self, first: list[_View], second: list[_View]) -> None:
        """No field shows a cell twice."""
        smaller, larger = sorted((first, second), key=len)
        if first is not second and {k for k, _ in smaller}.isdisjoint(k for k, _ in larger):
            larger += smaller
            self._cell_of.update(dict.fromkeys(smaller, larger))
