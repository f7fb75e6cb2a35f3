"""Train a starter model, and its gate for blurred heads, on simulated slides."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acrosome_app.analysis.simulated import heads_with_truth
from acrosome_app.domain.features import FEATURE_COUNT
from acrosome_app.domain.grades import PURSEL
from acrosome_app.domain.heads import Head
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import Card
from acrosome_app.domain.optics import Optics
from acrosome_app.learning.fitting import Hyperparameters, fit
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grade_training import with_grades
from acrosome_app.learning.model import Model
from acrosome_app.learning.training import train
from acrosome_app.simulation.cells import Acrosome, Cell
from acrosome_app.simulation.microscope import random_microscope
from acrosome_app.text.models import SIMULATED
from acrosome_app.text.names import name

Slide = list[tuple[Head, Cell]]

HEADS_A_SLIDE = 24  # few, because slides differ far more than the heads of one slide
USUAL_BLURRED_SHARE = 1 / 6  # as among real heads at 100x
GATE_BLURRED_SHARE = 0.45
SHARP_HEADS_LEFT_OUT = {Optics.PHASE: 0.06, Optics.STAINED: 0.02}
"""Blur is plain to see in a stain, where a stricter gate would only drop more damaged heads."""
CLEARLY_SHARP_UM = 0.55
REFERENCE_SLIDES = 350  # the others only teach, which keeps the file small and quick to open
GRADES = {Acrosome.RAGGED: "DAR", Acrosome.GONE: "MAR", Acrosome.LOOSE: "LAC"}
GATE_HYPERPARAMETERS = Hyperparameters(hidden_units=32, steps=150, penalty=3)
STARTER_HYPERPARAMETERS = Hyperparameters(hidden_units=32, steps=150, penalty=10)


def slide(optics: Optics, blurred_share: float, seed: int) -> Slide:
    scope = random_microscope(optics, np.random.default_rng(seed))
    return heads_with_truth(replace(scope, blurred_share=blurred_share), HEADS_A_SLIDE, seed)


def train_gate(optics: Optics, blurry: Sequence[Slide], usual: Sequence[Slide]) -> FocusGate:
    """Learn from the `blurry` slides, and set the limit on the `usual` slides' sharp heads."""
    examples = [
        (head.features, cell.focus.blurred)
        for heads in blurry
        for head, cell in heads
        if cell.focus.blurred or abs(cell.focus.depth_um) < CLEARLY_SHARP_UM
    ]
    features, blurred = map(np.array, zip(*examples, strict=True))
    gate = FocusGate(
        fit(features, blurred, range(FEATURE_COUNT), GATE_HYPERPARAMETERS, seed=0), np.inf
    )
    sharp = [head.features for heads in usual for head, cell in heads if not cell.focus.blurred]
    limit = np.quantile(gate.blur(np.array(sharp)), 1 - SHARP_HEADS_LEFT_OUT[optics])
    return replace(gate, most_blur=float(limit))


def train_starter(optics: Optics, slides: Sequence[Slide], gate: FocusGate) -> Model:
    """On what the gate lets through, so that the reference holds the blurred heads it misses."""
    heads = [
        LabelledHead(head, cell.damaged, f"slide {k}", "simulated", random=k < REFERENCE_SLIDES)
        for k, found in enumerate(slides)
        for head, cell in found
        if not gate.leaves_out(head.features[None])[0]
    ]
    origin = f"{len(slides)} simulated microscopes"
    plan = TrainingPlan(f"boar-{optics}", optics, origin, simulated=True)
    return finish(train(heads, plan, gate, hyperparameters=STARTER_HYPERPARAMETERS))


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
        f"For boar and bull sperm in {name(card.optics)}: **{SIMULATED}**.\n"
        "Its figures are provisional. `python -m models.build` rebuilds it.\n\n"
        f"- Trained on {card.trained_on}.\n"
        f"- On {heads} heads from held-out simulated microscopes: AUC "
        f"{checked.performance.auc:.3f}, with\n"
        f"  {(false_alarms + misses) / heads:.1%} of heads wrong. This is not its accuracy on "
        "real semen.\n"
    )
