"""Rebuild the starter models and their cards from the simulator: python models/build.py"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import SIMULATED_STATUS, Card
from acrosome_app.domain.optics import Optics
from acrosome_app.learning.training import train
from acrosome_app.simulation.microscope import random_microscope
from acrosome_app.storage.model_file import SUFFIX, save_model
from acrosome_app.workflow.simulated import labelled_slide

MICROSCOPES = 200
HEADS_EACH = 40
FIRST_SEED = 1_000_000  # tests and benchmarks use small seeds, so they never meet these slides


def slide(optics: Optics, seed: int) -> list[LabelledHead]:
    with threadpool_limits(1):
        scope = random_microscope(optics, np.random.default_rng(seed))
        return labelled_slide(scope, HEADS_EACH, seed)


def card_text(card: Card) -> str:
    checked = card.validation
    (_, false_alarms), (misses, _) = checked.performance.confusion
    heads = checked.intact + checked.damaged
    return (
        f"# {card.name}\n\n"
        f"For boar sperm in {card.optics.description}: **{SIMULATED_STATUS}**. It shows how the\n"
        "program works and never gives a verdict. `python models/build.py` rebuilds it.\n\n"
        f"- Trained on {heads} heads from {card.trained_on}.\n"
        f"- On held-out simulated microscopes: AUC {checked.performance.auc:.3f}, with\n"
        f"  {(false_alarms + misses) / heads:.1%} of heads wrong. This is not its accuracy on "
        "real semen.\n"
    )


def main() -> None:
    folder = Path(__file__).parent
    for optics in (Optics.PHASE, Optics.STAINED):
        with ProcessPoolExecutor() as pool:
            slides = pool.map(partial(slide, optics), range(FIRST_SEED, FIRST_SEED + MICROSCOPES))
            heads = [head for one in slides for head in one]
        name = f"boar-{optics}"
        plan = TrainingPlan(name, optics, f"{MICROSCOPES} simulated microscopes", simulated=True)
        with threadpool_limits(1):
            model = finish(train(heads, plan))
        save_model(model, folder / f"{name}{SUFFIX}")
        (folder / f"{name}.md").write_text(card_text(model.card), encoding="utf-8")
        print(card_text(model.card))


if __name__ == "__main__":
    main()
