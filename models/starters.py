"""Train a starter model, and its gate for blurred heads, on simulated slides."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acrosome_app.analysis.simulated import measure_simulated
from acrosome_app.domain.features import BLUR
from acrosome_app.domain.grades import PURSEL
from acrosome_app.domain.heads import Head
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import Card
from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.features.learned import with_learned_features
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grade_training import with_grades
from acrosome_app.learning.model import Model
from acrosome_app.learning.training import train
from acrosome_app.simulation.cells import Acrosome, Cell
from acrosome_app.simulation.microscope import random_laboratory
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.text.models import SIMULATED
from acrosome_app.text.names import name
from models.examples import as_video

Slide = list[tuple[Head, Cell]]

HEADS_A_SLIDE = 24  # few, because slides differ far more than the heads of one slide
USUAL_BLURRED_SHARE = 1 / 6  # as among real heads at 100x
VIDEO_SHARE = 0.15
SHARP_HEADS_LEFT_OUT = {Optics.PHASE: 0.08, Optics.STAINED: 0.01}
"""Blur is plain to see in a stain, where a stricter gate would only drop more damaged heads."""
GRADES = {
    Acrosome.RAGGED: "DAR",
    Acrosome.GONE: "MAR",
    Acrosome.FADED: "MAR",
    Acrosome.LOOSE: "LAC",
}
STARTER_HYPERPARAMETERS = Hyperparameters(hidden_units=16, steps=150, penalty=10)


def slide(optics: Optics, seed: int) -> Slide:
    """Through the head finder, as real images go."""
    rng = np.random.default_rng(seed)
    scope = replace(random_laboratory(optics, rng), blurred_share=USUAL_BLURRED_SHARE)
    filmed, found = rng.random() < VIDEO_SHARE, []
    for field in simulate_sample(scope, heads=HEADS_A_SLIDE, damaged_fraction=0.5, seed=seed):
        if filmed:
            field = replace(field, pixels=as_video(field.pixels, scope.head_length_px, rng))
        heads = measure_simulated(scope, field).accepted
        found += [(head, true.cell) for head in heads if (true := field.head_at(head.x, head.y))]
    return found


def described(heads: Slide) -> Slide:
    with_features = with_learned_features([head for head, _ in heads])
    return [(head, cell) for head, (_, cell) in zip(with_features, heads, strict=True)]


def train_starter(optics: Optics, slides: Sequence[Slide]) -> Model:
    """On what the gate lets through, so that the reference holds the blurred heads it misses."""
    sharp = [
        head.features[BLUR] for heads in slides for head, cell in heads if not cell.focus.blurred
    ]
    gate = FocusGate.on_learned_blur(float(np.quantile(sharp, 1 - SHARP_HEADS_LEFT_OUT[optics])))
    heads = [
        LabelledHead(head, cell.damaged, f"slide {k}", "simulated")
        for k, found in enumerate(slides)
        for head, cell in found
        if head.features[BLUR] <= gate.most_blur
    ]
    origin = f"{len(slides)} simulated microscopes"
    plan = TrainingPlan(f"boar-{optics}", optics, origin, simulated=True)
    model = finish(train(heads, plan, gate, hyperparameters=STARTER_HYPERPARAMETERS))
    return graded(model, slides) if optics is Optics.PHASE else model


def graded(model: Model, slides: Sequence[Slide]) -> Model:
    """With Pursel's grades, learnt from the simulator's states."""
    heads = [
        LabelledHead(head, cell.damaged, str(k), "simulated", grade=GRADES.get(cell.acrosome, ""))
        for k, found in enumerate(slides)
        for head, cell in found
        if not (model.gate and model.gate.leaves_out(head.features[None])[0])
    ]
    heads.sort(key=lambda head: ("", *PURSEL).index(head.grade))
    groups = np.array([int(head.group) for head in heads])
    return finish(with_grades(model, heads, groups, np.arange(len(heads))))


def card_text(card: Card) -> str:
    checked = card.validation
    (_, false_alarms), (misses, _) = checked.performance.confusion
    heads = checked.intact + checked.damaged
    return (
        f"# {card.name}\n\n"
        f"For boar, bull and ram sperm in {name(card.optics)}: **{SIMULATED}**.\n"
        "Its figures are provisional. `python -m models.build` rebuilds it.\n\n"
        f"- Trained on {card.trained_on}.\n"
        f"- On {heads} heads from held-out simulated microscopes: AUC "
        f"{checked.performance.auc:.3f}, with\n"
        f"  {(false_alarms + misses) / heads:.1%} of heads wrong. This is not its accuracy on "
        "real semen.\n"
    )
