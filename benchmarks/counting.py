"""The guided count, the watch on a model, and a laboratory's first samples. All simulated."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from acrosome_app.quantification import GuidedCount, HDy
from acrosome_app.quantification.drift import disagreement, has_drifted
from benchmarks.common import on_all_cores, table
from tests.laboratory import first_samples
from tests.scores import gaussian_scores

SCORES = {"good (AUC 0.99)": 1, "useless": 0, "inverted": -1}
FRACTIONS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4)
HEADS, FIELD_SIZE, REPEATS = 1000, 8, 2000
COUNTS_A_YEAR = 50


def counts(quality: int, fraction: float) -> tuple[float, float, float]:
    """Coverage, the share of passes at a limit of 20%, and the mean number of calls."""
    rng, found = np.random.default_rng(0), []
    for seed in range(REPEATS):
        truth, calls = rng.random(HEADS) < fraction, 0
        scores = quality * gaussian_scores(truth, 0.05, rng)
        count = GuidedCount(scores, 0.2, seed, fields=np.arange(HEADS) // FIELD_SIZE)
        while (head := count.next_head()) is not None:
            count.call(head, truth[head])
            calls += 1
        low, high = count.estimate.interval
        found.append((low <= fraction <= high, count.verdict == "pass", calls))
    return tuple(np.mean(found, 0))


def counts_until_alarm(drift: float, seed: int) -> int | None:
    """For a model from ten slides that errs on 5% of heads, and a person who errs on 1%."""
    rng, labels, slides = np.random.default_rng(seed), np.arange(1000) % 2, np.arange(1000) // 100
    reference = gaussian_scores(labels, 0.05, rng, rng.normal(0, 0.1, 10)[slides])
    uncertainty, checks = HDy().fit(reference, labels, groups=slides).uncertainty, []
    for count in range(1, COUNTS_A_YEAR + 1):
        truth = rng.random(80) < 0.15
        seen = truth | (rng.random(80) < drift / 0.85)
        scores = gaussian_scores(seen, 0.05, rng, rng.normal(0, 0.1))
        checks.append(disagreement(uncertainty, scores[:, None], truth ^ (rng.random(80) < 0.01)))
        if has_drifted(checks):
            return count
    return None


def laboratory(seed: int) -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as folder:
        found = first_samples(Path(folder), seed, new_samples=10)
    errors = (f"{100 * error:.1f}" for error in (found.starter_error, found.own_error))
    return found.samples, f"{found.verdicts} of {found.samples}", found.calls, *errors


def main() -> None:
    grid = list(product(SCORES.values(), FRACTIONS))
    found = np.reshape(on_all_cores(counts, *zip(*grid, strict=True)), (len(SCORES), -1, 3))
    rows = [
        (
            name,
            f"{row[:, 0].min():.1%}",
            f"{row[3, 1]:.1%}",
            *(f"{calls:.0f}" for calls in row[:, 2]),
        )
        for name, row in zip(SCORES, found, strict=True)
    ]
    header = (
        "scores",
        "least coverage",
        "passes at the limit",
        *(f"calls at {p:.0%}" for p in FRACTIONS),
    )
    table("The guided count, at a limit of 20% (simulated)", header, rows)
    sound, drifted = (
        on_all_cores(counts_until_alarm, [drift] * 500, range(500)) for drift in (0, 0.08)
    )
    delays = np.quantile([count or COUNTS_A_YEAR for count in drifted], [0.5, 0.9])
    header = (
        f"false alarms in {COUNTS_A_YEAR} counts",
        "counts to catch 8 points: median",
        "9 in 10",
    )
    table(
        "Watching a model (simulated)",
        header,
        [(f"{np.mean([bool(n) for n in sound]):.1%}", *map(round, delays))],
    )
    header = (
        "samples until a model",
        "with a verdict",
        "calls",
        "starter's error, points",
        "its own model's",
    )
    table(
        "A laboratory whose microscope defeats the starter (simulated)",
        header,
        on_all_cores(laboratory, range(4)),
    )


if __name__ == "__main__":
    main()
