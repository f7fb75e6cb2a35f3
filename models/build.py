"""Rebuild what ships in this folder from the simulator: python -m models.build [STEP...]

Each step keeps its work in `build/models`, and goes on from there if it was stopped. Delete that
folder after changing the simulator or the head finder. The three networks need PyTorch.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from acrosome_app.analysis.simulated import DEMO_SCOPE, labelled_slide
from acrosome_app.assays.morphology import head_shape, tails
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.detection.orientation import WEIGHTS_FILE
from acrosome_app.imaging.features.learned import CHECKSUM_SUFFIX, NETWORK_FILE
from acrosome_app.io.files import write_whole
from acrosome_app.learning.training import validate
from acrosome_app.storage.model_file import SUFFIX, load_model, save_model
from models import examples, orientation, shape_examples, starters, tail_examples

FOLDER = Path(__file__).parent
WORK = FOLDER.parent / "build" / "models"
# Tests and benchmarks use small seeds, so they never meet these slides.
STARTER_SEEDS = {
    Optics.PHASE: range(1_000_000, 1_000_240),
    Optics.STAINED: range(1_100_000, 1_100_160),
}
DEMO_SEEDS, DEMO_HEADS_A_SLIDE = range(1_200_000, 1_200_008), 96
ORIENTATION_SEEDS = range(2_000_000, 2_000_300)
NETWORK_SEEDS = range(3_000_000, 3_032_000, examples.MICROSCOPES_A_SHARD)
TAIL_SEEDS, SHAPE_SEEDS = range(4_000_000, 4_002_400), range(5_000_000, 5_001_000)

Drawn = TypeVar("Drawn")


def build_orientation(pool: Executor) -> None:
    weights = {}
    for optics in Optics:
        fields = pool.map(partial(orientation.forward_cues, optics), ORIENTATION_SEEDS)
        weights[optics] = orientation.learn_weights(np.vstack(list(fields)))
    orientation.save_weights(weights, FOLDER / WEIGHTS_FILE)


def draw_examples(pool: Executor) -> list[Path]:
    return list(pool.map(partial(examples.write_shard, WORK), NETWORK_SEEDS))


def build_network(pool: Executor) -> None:
    shards = draw_examples(pool)
    from models import network

    network.build(shards, WORK / "network.pt", path := FOLDER / NETWORK_FILE)
    _write_checksum(path)


def build_tails(pool: Executor) -> None:
    drawn = pool.map(partial(_kept, "tails", tail_examples.fields), TAIL_SEEDS)
    fields = [field for microscope in drawn for field in microscope]
    from models import tail_network

    tail_network.build(fields, WORK / "tails.pt", path := FOLDER / tails.NETWORK_FILE)
    _write_checksum(path)


def build_shapes(pool: Executor) -> None:
    drawn = pool.map(partial(_kept, "shapes", shape_examples.heads), SHAPE_SEEDS)
    heads = [head for microscope in drawn for head in microscope]
    from models import shape_network

    shape_network.build(heads, WORK / "shapes.pt", path := FOLDER / head_shape.NETWORK_FILE)
    _write_checksum(path)


def draw_slides(pool: Executor) -> dict[Optics, list[starters.Slide]]:
    return {
        optics: list(pool.map(partial(_kept, "slide", partial(starters.slide, optics)), seeds))
        for optics, seeds in STARTER_SEEDS.items()
    }


def build_starters(pool: Executor) -> None:
    for optics, slides in draw_slides(pool).items():
        model = starters.train_starter(optics, list(map(starters.described, slides)))
        save_model(model, FOLDER / f"{model.card.name}{SUFFIX}")
        card = starters.card_text(model.card)
        (FOLDER / f"{model.card.name}.md").write_text(card, encoding="utf-8")


def build_demo(pool: Executor) -> None:
    slides = pool.map(partial(labelled_slide, DEMO_SCOPE, DEMO_HEADS_A_SLIDE), DEMO_SEEDS)
    heads = [head for slide in slides for head in slide]
    starter = load_model(FOLDER / f"boar-{DEMO_SCOPE.optics}{SUFFIX}")
    validated = finish(validate(starter, heads, "simulated slides of the demo's microscope"))
    save_model(validated, FOLDER / f"demo{SUFFIX}")


def _kept(name: str, draw: Callable[[int], Drawn], seed: int) -> Drawn:
    if not (path := WORK / f"{name}-{seed}.pickle").exists():
        write_whole(path, pickle.dumps(draw(seed)))
    return pickle.loads(path.read_bytes())


def _write_checksum(network: Path) -> None:
    checksum = hashlib.sha256(network.read_bytes()).hexdigest()
    network.with_name(network.name + CHECKSUM_SUFFIX).write_bytes(checksum.encode())


STEPS: dict[str, Callable[[Executor], object]] = {
    "orientation": build_orientation,
    "examples": draw_examples,
    "network": build_network,
    "slides": draw_slides,
    "starters": build_starters,
    "demo": build_demo,
    "tails": build_tails,
    "shapes": build_shapes,
}
"""In order: the starters' heads need the orientation rule and the network."""


def main() -> None:
    with threadpool_limits(1), ProcessPoolExecutor() as pool:
        for step in sys.argv[1:] or STEPS:
            STEPS[step](pool)


if __name__ == "__main__":
    main()
