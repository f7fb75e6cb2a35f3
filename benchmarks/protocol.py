"""The first paper's experiment: a classifier on a balanced subset, and all six quantifiers."""

import warnings

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.quantification import AC, CC, MS, PP, HDy, Quantifier

METHODS = ("CC", "AC", "MS", "PP", "HDx", "HDy")
warnings.filterwarnings("ignore", module="sklearn")


def network(hidden_units: int, cycles: int, seed: int) -> MLPClassifier:
    """Logistic units and one momentum step on the whole set a cycle, as in the paper."""
    return MLPClassifier(
        (hidden_units,), activation="logistic", solver="sgd", batch_size=10**6,
        learning_rate_init=0.1,
        max_iter=cycles, n_iter_no_change=cycles, shuffle=False, random_state=seed,
    )  # fmt: skip


def fit_balanced(
    classifier: ClassifierMixin, x: Array, y: Array, rng: np.random.Generator
) -> ClassifierMixin:
    size = min(y.sum(), (~y).sum())
    rows = np.concatenate([rng.choice(np.flatnonzero(y == c), size, replace=False) for c in (0, 1)])
    return clone(classifier).fit(x[rows], y[rows])


def cross_fit(
    classifier: ClassifierMixin, x: Array, y: Array, rng: np.random.Generator
) -> tuple[Array, list[ClassifierMixin]]:
    """Out-of-fold scores from five folds (the paper has 50), and the folds' classifiers."""
    scores, fitted = np.empty(len(y)), []
    for known, held in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
        fitted.append(fit_balanced(classifier, x[known], y[known], rng))
        scores[held] = fitted[-1].predict_proba(x[held])[:, 1]
    return scores, fitted


def published_quantifiers(own: Array, out_of_fold: Array, y: Array) -> dict[str, Quantifier | None]:
    """HDy and PP use the training set's own scores; AC and MS use cross-validated error rates."""
    fitted: dict[str, Quantifier | None] = {}
    for name, quantifier in zip(METHODS, (CC(), AC(), MS(), PP(), None, HDy.paper()), strict=True):
        try:
            fitted[name] = quantifier and quantifier.fit(
                out_of_fold if name in ("AC", "MS") else own, y
            )
        except QuantificationError:
            fitted[name] = None
    return fitted


def estimates(fitted: dict[str, Quantifier | None], scores: Array, hdx: float) -> list[float]:
    """In the order of `METHODS`; NaN where a method has no answer."""
    return [
        hdx if name == "HDx" else one.estimate(scores).prevalence if one else np.nan
        for name, one in fitted.items()
    ]
