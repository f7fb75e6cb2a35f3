"""The starters against release 2's, from images, on simulated microscopes that neither has seen."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.simulated import measure_simulated
from acrosome_app.domain.heads import Head
from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.features.learned import with_learned_features
from acrosome_app.learning.model import Model
from acrosome_app.simulation.cells import Cell
from acrosome_app.simulation.microscope import random_laboratory, random_microscope
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.simulation.slide import TrueHead
from acrosome_app.storage.model_file import load_model
from benchmarks.common import ROOT, on_all_cores, seconds, table

SIMULATORS = {"today's": random_laboratory, "release 2's": random_microscope}
STARTERS = {"today's": ROOT / "models", "release 2's": ROOT / "models/release-2"}
MICROSCOPES, HEADS_EACH, BLURRED_SHARE = 50, 24, 1 / 6
FRACTIONS, SAMPLE_HEADS = np.tile(np.linspace(0.05, 0.5, 12), 4), 280
"""A few microscopes make most of the error, so a dozen samples would hide it."""
Slide = list[tuple[Head | None, TrueHead]]


@cache
def starter(release: str, optics: Optics) -> Model:
    return load_model(STARTERS[release] / f"boar-{optics}.acromodel")


def slide(
    simulator: str, optics: Optics, heads: int, blurred: float, fraction: float, seed: int
) -> Slide:
    """Every cell that lies whole in a field, with its head if one was accepted."""
    scope, cells = SIMULATORS[simulator](optics, np.random.default_rng(seed)), []
    scope = replace(scope, blurred_share=blurred)
    for field in simulate_sample(scope, heads=heads, damaged_fraction=fraction, seed=seed):
        accepted = measure_simulated(scope, field).accepted
        found = {id(field.head_at(head.x, head.y)): head for head in accepted}
        cells += [(found.get(id(t)), t) for t in field.truth if t.visibility != "edge"]
    return cells


def scored(model: Model, cells: Slide) -> tuple[np.ndarray, list[Cell]]:
    """The scores of the heads that the model would count, and their cells."""
    heads, found = zip(*((head, cell) for head, cell in cells if head), strict=True)
    features = model.features_of(heads)
    kept = np.flatnonzero(~model.gate.leaves_out(features))
    return model.classifiers[0].score(features[kept]), [found[k].cell for k in kept]


def on_heads(model: Model, cells: Slide) -> list[object]:
    def judged(some: Slide) -> tuple[float, np.ndarray, np.ndarray]:
        scores, found = scored(model, some)
        return len(found) / len(some), scores.mean(1), np.array([cell.damaged for cell in found])

    sharp = [pair for pair in cells if not pair[1].cell.focus.blurred]
    share, scores, damaged = judged(sharp)
    crossed_share, crossed, states = judged([one for one in sharp if one[1].visibility == "hard"])
    intact = [pair for pair in cells if not pair[1].cell.damaged]
    intact_scores, found = scored(model, intact)
    alarms = sum(intact_scores.mean(1)[[cell.focus.blurred for cell in found]] > 0.5)
    return [
        f"{share:.1%}",
        f"{np.mean((scores > 0.5) != damaged):.1%}",
        float(roc_auc_score(damaged, scores)),
        f"{crossed_share:.1%}, {np.mean((crossed > 0.5) != states):.1%}",
        f"{alarms} of {sum(true.cell.focus.blurred for _, true in intact)}",
    ]


def on_samples(model: Model, samples: list[Slide]) -> list[object]:
    estimates = [model.quantifier.estimate(scored(model, cells)[0]) for cells in samples]
    errors = 100 * abs([estimate.prevalence for estimate in estimates] - FRACTIONS)
    lows, highs = np.transpose([estimate.interval for estimate in estimates])
    held = np.count_nonzero((lows <= FRACTIONS) & (highs >= FRACTIONS))
    return [f"{errors.mean():.2f}", f"{errors.max():.1f}", f"{held} of {len(samples)}"]


def main() -> None:
    rows = []
    for optics in (Optics.PHASE, Optics.STAINED):
        for simulator in SIMULATORS:
            draw = partial(slide, simulator, optics, HEADS_EACH, BLURRED_SHARE, 0.5)
            cells = [cell for one in on_all_cores(draw, range(MICROSCOPES)) for cell in one]
            rows += [
                (optics, simulator, release, *on_heads(starter(release, optics), cells))
                for release in STARTERS
            ]
    header = (
        "sharp heads scored",
        "of those, wrong",
        "AUC",
        "crossed or touched: scored, wrong",
        "blurred intact counted as damaged",
    )
    title = f"{MICROSCOPES} new microscopes a row (simulated)"
    table(title, ("optics", "simulator", "starter", *header), rows)

    heads = [head for head, _ in cells if head]
    model = starter("today's", Optics.STAINED)
    took = seconds(lambda: model.score(model.features_of(with_learned_features(heads))), 3)
    print(f"\nThe learned features and all scores take {1000 * took / len(heads):.2f} ms a head.")

    rows = []
    for simulator in SIMULATORS:
        draw = partial(slide, simulator, Optics.PHASE, SAMPLE_HEADS, 0)
        samples = on_all_cores(draw, FRACTIONS, range(500, 500 + len(FRACTIONS)))
        rows += [
            (simulator, release, *on_samples(starter(release, Optics.PHASE), samples))
            for release in STARTERS
        ]
    header = ("simulator", "starter", "mean error, points", "worst", "interval holds")
    table(f"Phase contrast, samples of {SAMPLE_HEADS} heads (simulated)", header, rows)


if __name__ == "__main__":
    main()
