"""Tables 12 and 13 and Figure 8 of González-Castro et al. (2013), on simulated heads."""

import numpy as np
from matplotlib.figure import Figure
from sklearn.preprocessing import StandardScaler

from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.optics import Optics
from acrosome_app.quantification import HDx
from acrosome_app.simulation.microscope import Microscope
from benchmarks.common import ROOT, drawn, on_all_cores, table
from benchmarks.protocol import METHODS, Experiment, network

HEADS, REPEATS = 1849, 50
FRACTIONS = np.linspace(0.05, 0.5, 10)
CYCLES = (5, 10, 25, 60, 400)  # this network learns in fewer cycles than the paper's 75 to 400
PUBLISHED_HDY = {
    "MAE": (0.007, 0.008, 0.007, 0.008, 0.008, 0.008, 0.008, 0.009, 0.008, 0.008),
    "MRE": (13.92, 7.48, 4.88, 4.20, 3.22, 2.72, 2.41, 2.24, 1.76, 1.55),
}


def repeat(x: Array, y: Array, cycles: int, seed: int) -> tuple[float, Array]:
    """The network's error rate, and (fractions, methods) absolute errors."""
    rng = np.random.default_rng(seed)
    known = drawn(y, 0.5, 2 * round(0.7 * min(y.sum(), (~y).sum())), rng)
    rest = np.setdiff1d(np.arange(len(y)), known)
    x = StandardScaler().fit(x[known]).transform(x)
    experiment = Experiment(network(3, cycles, seed), x[known], y[known], rng)
    hdx, rows = HDx().fit(x[known], y[known]), []
    for fraction in FRACTIONS:
        test = x[rest[drawn(y[rest], fraction, 280, rng)]]
        rows.append(abs(experiment.estimates(test, hdx.prevalence(test)) - fraction))
    return float(np.mean((experiment.scores(x[rest]) > 0.5) != y[rest])), np.array(rows)


def study(x: Array, y: Array, cycles: int) -> tuple[float, Array]:
    rates, errors = zip(*(repeat(x, y, cycles, seed) for seed in range(REPEATS)), strict=True)
    return float(np.mean(rates)), np.nanmean(errors, 0)


def draw_robustness(studies: list[tuple[float, Array]]) -> None:
    figure = Figure((9, 3.2), layout="constrained")
    labels = [f"{cycles}\n{rate:.0%}" for cycles, (rate, _) in zip(CYCLES, studies, strict=True)]
    for axes, row in zip(figure.subplots(1, 3, sharey=True), (1, 3, 5), strict=True):
        for m, marker in zip((0, 1, 2, 3, 5), "s^vdo", strict=True):
            axes.semilogy(
                labels,
                [100 * errors[row, m] / FRACTIONS[row] for _, errors in studies],
                marker=marker,
                label=METHODS[m],
            )
        axes.set(
            title=f"{FRACTIONS[row]:.0%} damaged (simulated)",
            xlabel="Training cycles, and error rate",
        )
    figure.axes[0].set_ylabel("Mean relative error (%)")
    figure.axes[-1].legend(frameon=False)
    figure.savefig(ROOT / "docs/images/robustness.png", dpi=90)


def main() -> None:
    slides = on_all_cores(labelled_slide, [Microscope(Optics.PHASE)] * 2, [950] * 2, range(2))
    heads = (slides[0] + slides[1])[:HEADS]
    x, y = (
        np.array([head.head.features for head in heads]),
        np.array([head.damaged for head in heads]),
    )
    tables = [x[:, FeatureSet.PAPER.columns]] * len(CYCLES)
    studies = on_all_cores(study, tables, [y] * len(CYCLES), CYCLES)
    rate, errors = studies[-1]
    for name, values, digits in (("MAE", errors, 3), ("MRE", 100 * errors / FRACTIONS[:, None], 1)):
        rows = [
            (f"{p:.2f}", *(f"{v:.{digits}f}" for v in (*row, theirs)))
            for p, row, theirs in zip(FRACTIONS, values, PUBLISHED_HDY[name], strict=True)
        ]
        table(
            f"{name} on simulated heads; network error {rate:.1%}",
            ("damaged", *METHODS, "published HDy (real heads)"),
            rows,
        )
    draw_robustness(studies)


if __name__ == "__main__":
    main()
