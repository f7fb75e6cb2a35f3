"""Retraining on real labelled heads, and how long training takes."""

from dataclasses import replace

import numpy as np

from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.labels import LabelledHead
from acrosome_app.domain.optics import Optics
from acrosome_app.simulation.microscope import Microscope
from benchmarks.common import DATA, on_all_cores, seconds, table
from tests.real_heads import auc, boar, crops, scored, trained

HUMAN = DATA / "human-unstained-heads"


def human(known: list[LabelledHead], fresh: list[LabelledHead], features: FeatureSet) -> list[str]:
    model = trained(known, Optics.PHASE, features)
    return [f"{model.card.validation.performance.auc:.3f}", auc(scored(model, fresh))]


def main() -> None:
    known, fresh = (crops(HUMAN / part, Optics.PHASE) for part in ("train", "valid"))
    columns = [[*boar(one), *human(known, fresh, one)] for one in FeatureSet]
    names = (
        "boar crops, leaving out one field",
        "the left-out fields whole, 400x",
        "the left-out fields whole, 1000x",
        "human crops, cross-validation in `train`",
        "human crops, `valid`",
    )
    table("AUC (real images)", ("data", *FeatureSet), zip(names, *columns, strict=True))

    labels = np.random.default_rng(0).permutation([one.damaged for one in known])
    shuffled = [replace(one, damaged=label) for one, label in zip(known, labels, strict=True)]
    chance = trained(shuffled, Optics.PHASE, FeatureSet.LEARNED).card.validation
    slides = on_all_cores(
        labelled_slide, [Microscope(Optics.PHASE, 60)] * 10, [210] * 10, range(10)
    )
    heads = [head for slide in slides for head in slide][:2000]
    took = seconds(lambda: trained(heads, Optics.PHASE, FeatureSet.LEARNED))
    rows = [
        (
            "human crops with shuffled labels (real)",
            f"AUC {chance.performance.auc:.3f}; better than chance: {chance.better_than_chance}",
        ),
        (f"training on {len(heads)} simulated heads", f"{took:.0f} s, {took / 60:.2f} of a minute"),
    ]
    table("Training", ("measure", "figure"), rows)


if __name__ == "__main__":
    main()
