"""Bias and coverage of HDy on simulated scores, with a fresh reference of 650 heads a class."""

from itertools import product

import numpy as np

from acrosome_app.quantification import HDy
from acrosome_app.quantification.interval import Z95
from acrosome_app.readings.verdict import Z_WHEN_EXTENDED
from benchmarks.common import on_all_cores, table
from tests.scores import gaussian_scores

HEADS = (100, 280, 1000)
FRACTIONS = (0, 0.02, 0.05, 0.1, 0.2, 0.5, 0.8)
REFERENCES, SAMPLES_EACH = 800, 4
REFERENCE_SIZES = ((3, 40), (5, 60), (5, 120), (10, 120))
"""Slides, and heads on each."""
SLIDE_SPREADS = (0, 0.15, 0.3, 0.6)
FIELD_SIZE, FIELD_CORRELATION = 8, 0.15


def cell(error_rate: float, heads: int) -> np.ndarray:
    """(fractions, 5): two biases, and coverage with independent heads and with alike ones."""
    rng, rows = np.random.default_rng(heads), []
    labels, fields = np.arange(1300) % 2, np.arange(heads) // FIELD_SIZE
    for _ in range(REFERENCES):
        reference = gaussian_scores(labels, error_rate, rng)
        default, paper = HDy().fit(reference, labels), HDy.paper().fit(reference, labels)
        for _, p in product(range(SAMPLES_EACH), FRACTIONS):
            scores = gaussian_scores(rng.random(heads) < p, error_rate, rng)
            spread = 1 / FIELD_CORRELATION - 1
            local = rng.beta(p * spread + 1e-9, (1 - p) * spread, fields[-1] + 1)[fields]
            alike = gaussian_scores(rng.random(heads) < local, error_rate, rng)
            estimates = (
                default.estimate(scores, fields=fields),
                default.estimate(alike, fields=fields),
                default.estimate(alike),
            )
            covered = [one.interval[0] <= p <= one.interval[1] for one in estimates]
            rows.append([estimates[0].prevalence - p, paper.prevalence(scores) - p, *covered])
    return 100 * np.reshape(rows, (-1, len(FRACTIONS), 5)).mean(0)


def few_slides(slides: int, heads_each: int) -> list[str]:
    """Coverage at 20% damaged with 250 and 1,000 heads, when each slide shifts both classes."""
    rng = np.random.default_rng(1000 + slides)  # not the draws that the interval was set on
    groups, found = np.arange(heads_each * slides) // heads_each, []
    labels = np.arange(len(groups)) % 3 == 0
    for spread in SLIDE_SPREADS:
        held = []
        for _ in range(1000):
            shifts = rng.normal(0, spread, slides)
            hdy = HDy().fit(
                gaussian_scores(labels, 0.07, rng, shifts[groups]), labels, groups=groups
            )
            for heads in (250, 1000) * 2:
                scores = gaussian_scores(rng.random(heads) < 0.2, 0.07, rng, rng.normal(0, spread))
                low, high = hdy.estimate(scores).interval
                held.append(low <= 0.2 <= high)
        found.append(", ".join(f"{share:.1%}" for share in np.reshape(held, (-1, 2)).mean(0)))
    return found


def false_passes(seed: int) -> tuple[bool, bool, bool]:
    """At the limit: at the first look, and over a look after every 40 more heads up to 2,000."""
    rng, labels = np.random.default_rng(seed), np.arange(1300) % 2
    hdy = HDy().fit(gaussian_scores(labels, 0.07, rng), labels)
    scores = gaussian_scores(rng.random(2000) < 0.2, 0.07, rng)
    first = hdy.estimate(scores[:200]).interval[1] <= 0.2
    later = [(hdy.prevalence(scores[:heads]), heads) for heads in range(240, 2001, 40)]
    plain, guarded = (
        any(hdy.uncertainty.interval(*look, z=z)[1] <= 0.2 for look in later if look[0] < 0.2)
        for z in (Z95, Z_WHEN_EXTENDED)
    )
    return first, first or plain, first or guarded


def main() -> None:
    covered = on_all_cores(few_slides, *zip(*REFERENCE_SIZES, strict=True))
    rows = [(*size, *row) for size, row in zip(REFERENCE_SIZES, covered, strict=True)]
    header = ("training slides", "heads each", *(f"shift SD {spread}" for spread in SLIDE_SPREADS))
    table("Coverage on a new slide (simulated)", header, rows)
    rates = np.mean(on_all_cores(false_passes, range(6000)), 0)
    header = ("one look", "counting on at 95%", "counting on as the program does")
    table("Passes at the limit (simulated)", header, [[f"{rate:.1%}" for rate in rates]])
    grid = list(product((0.04, 0.2), HEADS))
    cells = np.array(on_all_cores(cell, *zip(*grid, strict=True)))
    titles = (
        "Bias of the default HDy, points",
        "Bias of the published HDy, points",
        "Coverage, %",
        "Coverage with heads alike within fields, %",
        "The same if fields were ignored, %",
    )
    for k, title in enumerate(titles):
        rows = [
            (f"{error:.0%}", heads, *(f"{v:.1f}" for v in values[:, k]))
            for (error, heads), values in zip(grid, cells, strict=True)
        ]
        table(
            f"{title} (simulated)",
            ("classifier error", "heads", *(f"{p:.0%}" for p in FRACTIONS)),
            rows,
        )


if __name__ == "__main__":
    main()
