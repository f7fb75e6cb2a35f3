"""Checks on what other programs pass to the quantifiers. Each says what was expected."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError

ROUNDING = 0.02
"""How far from 1 a row of class probabilities may add up, after rounding."""
_MOST_NETWORKS = 10
_SUREST = 1e-9  # a score of exactly 0 or 1 has no log odds


def as_table(values: ArrayLike) -> Array:
    """Finite numbers with one row for each head."""
    table = np.asarray(values, float)
    if table.ndim not in (1, 2) or not table.size:
        raise QuantificationError("There must be at least one head, with one row for each.")
    if not np.isfinite(table).all():
        raise QuantificationError("Some values are missing or infinite.")
    return table.reshape(len(table), -1)


def as_scores(scores: ArrayLike) -> Array:
    """(heads, networks). Of two class probabilities, as from `predict_proba`, the second."""
    table = as_table(scores)
    heads, columns = table.shape
    if table.min() < 0 or table.max() > 1:
        raise QuantificationError("Scores must lie between 0 and 1.")
    if columns == 1:
        return table
    if columns > max(heads, _MOST_NETWORKS):
        raise QuantificationError("The scores lie in a row. Give one row for each head.")
    strays = abs(table.sum(1) - 1).max()
    if columns == 2 and strays <= ROUNDING:
        return table[:, 1:]
    if heads > 1 and strays <= ROUNDING / _MOST_NETWORKS:
        raise QuantificationError(
            "These are probabilities of {count} classes. Give the probability of damage.",
            count=columns,
        )
    return table


def as_ranking(scores: ArrayLike) -> Array:
    """(heads,) numbers of which only the order matters."""
    table = as_table(scores)
    return table[:, 0] if table.shape[1] == 1 else as_scores(table).mean(1)


def as_probabilities(probabilities: ArrayLike) -> Array:
    """(heads, networks, classes), each set adding up to 1."""
    table = np.asarray(probabilities, float)
    if table.ndim not in (2, 3) or not table.size or table.shape[-1] < 2:
        raise QuantificationError("Give a row for each head, with a probability for each class.")
    if not ((table >= 0).all() and (abs(table.sum(-1) - 1) <= ROUNDING).all()):
        raise QuantificationError("Each head's probabilities must add up to 1.")
    return (table / table.sum(-1, keepdims=True)).reshape(len(table), -1, table.shape[-1])


def as_labels(labels: ArrayLike, heads: int, *, classes: int) -> Array:
    """(heads,) integers, with every class present."""
    found = np.asarray(labels).ravel()
    if len(found) != heads:
        raise QuantificationError(
            "There are {heads} heads but {labels} labels.", heads=heads, labels=len(found)
        )
    if not np.isin(found, range(classes)).all():
        raise QuantificationError(
            "Labels must be whole numbers from 0 (intact) to {last}.", last=classes - 1
        )
    if len(np.unique(found)) < classes:
        raise QuantificationError(
            "The reference needs both intact and damaged heads, of every class."
        )
    return found.astype(int)


def as_names(names: ArrayLike, heads: int) -> Array:
    """One field or group for each head."""
    found = np.asarray(names)
    if found.size != heads or found.ndim > 2:
        raise QuantificationError(
            "There are {heads} heads but {names} names of fields or groups.",
            heads=heads,
            names=found.size,
        )
    return found.ravel().astype(str) if found.dtype == object else found.ravel()


def as_log_odds(scores: Array, least_doubt: float = _SUREST) -> Array:
    return logit(scores.clip(least_doubt, 1 - least_doubt))
