"""A model that starts from the starter, against the starter, in laboratories like it and unlike."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.lab.training.retraining import starting_point
from acrosome_app.learning.training import train
from acrosome_app.simulation.microscope import Microscope, random_laboratory
from acrosome_app.storage.library import Library
from benchmarks.common import DATA, on_all_cores, table
from tests.laboratory import ODD_SCOPE
from tests.real_heads import crops, scored
from tests.support import PHASE_SCOPE, SCOPE

LABELS = (60, 200)
SLIDES, HEADS_EACH, NEW_SLIDES = 5, 46, 6
NO_RIDGE = replace(PHASE_SCOPE.head, ridge=0.2 * PHASE_SCOPE.head.ridge, apical_segment=0)
PALE_CAP = replace(SCOPE.head, ridge=0, apical_segment=0, acrosome=-0.15, thinning=-0.5)
SIMULATED: dict[str, Microscope] = {
    f"like the simulator, {optics} {seed}": random_laboratory(optics, np.random.default_rng(seed))
    for optics, seed in [*((Optics.PHASE, seed) for seed in range(500, 504)), (Optics.STAINED, 504)]
} | {
    "a heavy stain that darkens bare nuclei": ODD_SCOPE,
    "a stain that leaves the cap paler than a bare nucleus": replace(SCOPE, morphology=PALE_CAP),
    "phase contrast with hardly a ridge": replace(PHASE_SCOPE, morphology=NO_RIDGE),
}
HUMAN = "human crops (real)"


def heads_of(name: str) -> tuple[Optics, list[LabelledHead], list[LabelledHead]]:
    """Those to learn from, in random order, and those of other slides."""
    if name == HUMAN:
        optics, folder = Optics.PHASE, DATA / "human-unstained-heads"
        known, new = (crops(folder / part, optics) for part in ("train", "valid"))
    else:
        scope, optics = SIMULATED[name], SIMULATED[name].optics
        known, new = (
            [head for seed in seeds for head in labelled_slide(scope, HEADS_EACH, seed)]
            for seeds in (range(SLIDES), range(50, 50 + NEW_SLIDES))
        )
    return optics, [known[k] for k in np.random.default_rng(0).permutation(len(known))], new


def laboratory(name: str) -> list[object]:
    optics, known, new = heads_of(name)
    plan = TrainingPlan("own", optics, "")
    with tempfile.TemporaryDirectory() as home:
        start, gate = starting_point(plan, Library(Path(home)), None)
    models = [finish(train(known[:count], plan, gate, start=start)) for count in LABELS]
    first, *aucs = (roc_auc_score(*zip(*scored(m, new), strict=True)) for m in (start, *models))
    found = (f"{auc:.3f}, {model.card.route}" for auc, model in zip(aucs, models, strict=True))
    return [name, float(first), *found]


if __name__ == "__main__":
    header = ("laboratory", "the starter", *(f"from {count} labels" for count in LABELS))
    rows = on_all_cores(laboratory, [HUMAN, *SIMULATED])
    table("AUC on new slides, and the route chosen (simulated unless marked)", header, rows)
