"""Binned class distributions, and the Hellinger distance of a sample from their mixtures."""

from collections.abc import Sequence

import numpy as np

from acrosome_app.domain.arrays import Array


class Mixtures:
    """Several views of the same heads, each a column of values with its own bin edges."""

    def __init__(
        self, intact: Array, damaged: Array, edges: Sequence[Array], *, steps: int
    ) -> None:
        """`intact` and `damaged` are (heads, views), or (heads, 1) to share one column.

        `edges` are each view's inner edges; a value on an edge belongs to the bin above.
        """
        self.edges = np.full((len(edges), max(map(len, edges)) + 1), np.inf)
        for row, inner in zip(self.edges, edges, strict=True):
            row[: len(inner)] = inner
        self._distinct = np.unique(self.edges)
        self._places = self._distinct.searchsorted(self.edges)
        self.grid = np.arange(steps + 1) / steps
        self.intact, self.damaged = self.histograms(intact), self.histograms(damaged)
        self._roots = self.intact[..., None] * (1 - self.grid)
        for view, damaged_shares in zip(self._roots, self.damaged, strict=True):
            np.sqrt(view + damaged_shares[:, None] * self.grid, out=view)

    def histograms(self, values: Array) -> Array:
        """(views, bins) shares."""
        ordered = np.sort(values, 0)
        if values.shape[1] == 1:
            below = ordered[:, 0].searchsorted(self._distinct).take(self._places)
        else:
            pairs = zip(ordered.T, self.edges, strict=True)
            below = np.array([column.searchsorted(edges) for column, edges in pairs])
        below[:, 1:] -= below[:, :-1].copy()
        return below / len(values)

    def indicators(self, values: Array) -> Array:
        """(heads, views, bins): 1 in the bin that each value falls in."""
        bins = (values[..., None] >= self.edges).sum(2)
        return (bins[..., None] == np.arange(self.edges.shape[1])).astype(np.float32)

    def squared_distances(self, histograms: Array) -> Array:
        """From (samples, views, bins) histograms to (views, samples, grid) squared distances."""
        distances = self._overlaps(histograms)
        distances *= -2
        distances += 2
        return np.maximum(distances, 0, out=distances)

    def mean_squared_distances(self, histograms: Array) -> Array:
        """(samples, grid): their mean over the views, which needs no table for each view."""
        overlaps = np.tensordot(np.sqrt(histograms), self._roots) / len(self.edges)
        return np.maximum(2 - 2 * overlaps, 0)

    def nearest(self, histograms: Array) -> Array:
        """(views, samples): the prevalence of the nearest mixture."""
        return self.grid[self._overlaps(histograms).argmax(2)]

    def _overlaps(self, histograms: Array) -> Array:
        return np.sqrt(histograms).swapaxes(0, 1) @ self._roots


def balanced_edges(intact: Array, damaged: Array, shares: Array) -> Array:
    """Edges that cut an equal mixture of two 1-D classes at `shares`, midway between values."""
    ordered = np.sort(np.concatenate([intact, damaged]))
    is_last = np.append(ordered[1:] != ordered[:-1], True)
    values = ordered[is_last]
    if len(values) == 1:
        return np.empty(0)
    intact_so_far = np.sort(intact).searchsorted(values, side="right")
    damaged_so_far = np.flatnonzero(is_last) + 1 - intact_so_far
    cumulative = (intact_so_far / len(intact) + damaged_so_far / len(damaged)) / 2
    last = np.minimum(cumulative.searchsorted(shares - 1e-9), len(values) - 2)
    return np.unique((values[last] + values[last + 1]) / 2)


def equal_shares(bins: int) -> Array:
    return np.arange(1, bins) / bins
