"""Learning from six samples' percentages, against learning from the same heads' labels."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.simulated import measure_simulated
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.results import Criteria
from acrosome_app.lab.training.known_samples import KnownSamples
from acrosome_app.lab.training.retraining import learn_from_counts
from acrosome_app.learning.model import Model
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.storage.library import Library
from benchmarks.common import DATA, table
from tests.mixtures import FRACTIONS, dealt, unlabelled
from tests.real_heads import crops, scored, trained
from tests.support import PHASE_SCOPE, SCOPE

SIMULATED_SIZES = (200, 600)
NEW_FRACTIONS, NEW_HEADS = np.linspace(0.05, 0.6, 12), 200
FOCUS_DRIFTS_UM = (0.2, 0.5)
"""From a slide with no damage to one with nothing else."""
HUMAN_SIZES = (510, 200, 80, 60, 60, 80)
"""The 1,000 heads have only 301 damaged ones, so the poorer mixtures are smaller."""
DEALS = 5
"""The human heads are dealt into mixtures at random, so one deal could be lucky."""
Slides = list[list[LabelledHead]]


def slide(usual: Microscope, fraction: float, heads: int, seed: int) -> list[LabelledHead]:
    """Each slide has its own focus, light and depth of stain."""
    rng = np.random.default_rng(seed)
    scope = replace(
        usual,
        focus_um=usual.focus_um + rng.normal(0, 0.1),
        lamp=tuple(np.multiply(usual.lamp, rng.uniform(0.9, 1.1))),
        contrast=usual.contrast * rng.uniform(0.9, 1.1),
    )
    return [
        LabelledHead(head, true.cell.damaged, f"slide {seed}", "simulated")
        for field in simulate_sample(scope, heads=heads, damaged_fraction=fraction, seed=seed)
        for head in measure_simulated(scope, field).accepted
        if (true := field.head_at(head.x, head.y))
    ]


def mixtures(scope: Microscope, heads: int, drift_um: float = 0) -> Slides:
    return [
        slide(replace(scope, focus_um=drift_um * fraction), fraction, heads, seed)
        for seed, fraction in enumerate(FRACTIONS, 200)
    ]


def from_percentages(slides: Slides, optics: Optics) -> Model:
    """It is told the shares that were mixed, and no head's class."""
    known = KnownSamples(tuple(unlabelled(slides, FRACTIONS)))
    with tempfile.TemporaryDirectory() as home:
        plan = TrainingPlan("benchmark", optics, "")
        return finish(learn_from_counts(known, plan, Library(Path(home))))


def auc(model: Model, heads: list[LabelledHead]) -> float:
    return float(roc_auc_score(*zip(*scored(model, heads), strict=True)))


def supervised_auc(slides: Slides, heads: list[LabelledHead], optics: Optics) -> float:
    return auc(trained(list(chain(*slides)), optics, FeatureSet.LEARNED), heads)


def approval(model: Model) -> str:
    wide = model.margin(Criteria()) > Criteria().widest_margin
    return model.card.validation.from_counts.shortcoming or ("too wide" if wide else "yes")


def readings(model: Model, slides: Slides) -> tuple[str, str]:
    """The mean error in points, and how often the interval holds."""
    errors, held = [], 0
    for heads, fraction in zip(slides, NEW_FRACTIONS, strict=True):
        features = model.features_of([labelled.head for labelled in heads])
        sharp = features[~model.gate.leaves_out(features)]
        estimate = model.quantifier.estimate(model.classifiers[0].score(sharp))
        errors.append(abs(estimate.prevalence - fraction))
        held += estimate.interval[0] <= fraction <= estimate.interval[1]
    return f"{100 * np.mean(errors):.1f}", f"{held} of {len(slides)}"


def simulated(scope: Microscope) -> Iterator[list[object]]:
    new = [slide(scope, share, NEW_HEADS, seed) for seed, share in enumerate(NEW_FRACTIONS, 300)]
    new_heads = list(chain(*new))
    cases = [(heads, 0.0) for heads in SIMULATED_SIZES]
    for heads, drift_um in cases + [(NEW_HEADS, drift_um) for drift_um in FOCUS_DRIFTS_UM]:
        slides = mixtures(scope, heads, drift_um)
        model = from_percentages(slides, scope.optics)
        aucs = auc(model, new_heads), supervised_auc(slides, new_heads, scope.optics)
        yield [scope.optics, heads, str(drift_um), *aucs, *readings(model, new), approval(model)]


def human() -> list[object]:
    folder = DATA / "human-unstained-heads"
    known, new = (crops(folder / part, Optics.PHASE) for part in ("train", "valid"))
    deals = [dealt(known, FRACTIONS, HUMAN_SIZES, seed) for seed in range(DEALS)]
    models = [from_percentages(slides, Optics.PHASE) for slides in deals]
    aucs = [auc(model, new) for model in models]
    labelled = supervised_auc(deals[0], new, Optics.PHASE)
    return [np.mean(aucs), min(aucs), max(aucs), labelled, ", ".join(map(approval, models))]


if __name__ == "__main__":
    table(
        f"Real human crops: AUC on `valid`, over {DEALS} deals of `train` into six mixtures",
        ("mean", "least", "most", "from labels", "can be approved"),
        [human()],
    )
    design = "optics", "heads a mixture", "focus drift, µm"
    table(
        f"Simulated: {len(NEW_FRACTIONS)} new slides, after learning from six mixtures",
        (*design, "AUC", "from labels", "mean error", "interval holds", "can be approved"),
        chain(simulated(SCOPE), simulated(PHASE_SCOPE)),
    )
