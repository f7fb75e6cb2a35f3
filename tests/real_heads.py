"""Models trained on the real labelled heads, and scored on fields that they never saw."""

import csv
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import Validation
from acrosome_app.domain.optics import Optics
from acrosome_app.lab.training.retraining import starting_point
from acrosome_app.lab.training.training_sets import from_folders
from acrosome_app.learning.model import Model
from acrosome_app.learning.training import train
from acrosome_app.storage.library import Library
from tests.support import ROOT, SHARED

BOAR = SHARED / "data/boar-stained"


def boar_labels() -> list[dict[str, str]]:
    with (BOAR / "heads.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["acrosome"]]


def write_boar_crops(folder: Path) -> None:
    """Squares of about two head lengths, in one subfolder for each field."""
    for k, row in enumerate(boar_labels()):
        x, y, half = int(row["x"]), int(row["y"]), 80 if row["image"].startswith("1000") else 33
        target = folder / row["acrosome"] / row["image"].replace("/", "-") / f"{k}.png"
        target.parent.mkdir(parents=True, exist_ok=True)
        Image.open(BOAR / row["image"]).crop((x - half, y - half, x + half, y + half)).save(target)


def crops(folder: Path, optics: Optics) -> list[LabelledHead]:
    return list(finish(from_folders(folder, MeasureOptions(optics, crops=True), {})).heads)


def trained(heads: list[LabelledHead], optics: Optics, features: FeatureSet) -> Model:
    """With no gate, so that every head is scored."""
    plan = TrainingPlan("benchmark", optics, "", feature_set=features)
    start, _gate = starting_point(plan, Library(ROOT / "build"), None)
    return finish(train(heads, plan, start=start))


def scored(model: Model, heads: list[LabelledHead]) -> list[tuple[bool, float]]:
    scores = model.score(model.features_of([labelled.head for labelled in heads]))[..., 0].mean(1)
    return [(labelled.damaged, score) for labelled, score in zip(heads, scores, strict=True)]


def scored_in_field(model: Model, image: str) -> list[tuple[bool, float]]:
    sample = finish(measure([BOAR / image], MeasureOptions(Optics.STAINED)))
    scores = model.score(model.features_of([head for _, head in sample.heads()]))[..., 0].mean(1)
    return [
        (row["acrosome"] == "damaged", scores[place])
        for row in boar_labels()
        if row["image"] == image
        and (place := sample.fields[0].place_of(float(row["x"]), float(row["y"]))) is not None
    ]


def auc(pairs: list[tuple[bool, float]]) -> str:
    return f"{roc_auc_score(*zip(*pairs, strict=True)):.3f} ({len(pairs)} heads)"


def boar(features: FeatureSet) -> list[str]:
    """Each field is scored, as crops and whole, by a model trained on the other fields' crops."""
    with tempfile.TemporaryDirectory() as folder:
        write_boar_crops(Path(folder))
        heads = crops(Path(folder), Optics.STAINED)
    cropped, whole = [], {"400x": [], "1000x": []}
    for image in sorted({row["image"] for row in boar_labels()}):
        group = image.replace("/", "-")
        model = trained(
            [labelled for labelled in heads if labelled.group != group], Optics.STAINED, features
        )
        cropped += scored(model, [labelled for labelled in heads if labelled.group == group])
        whole[image.partition("/")[0]] += scored_in_field(model, image)
    return [auc(cropped), *map(auc, whole.values())]


def validation_with_copies(root: Path, originals: int) -> Validation:
    """Human heads get random labels, and each is there twice: resized, turned or mirrored."""
    rng = np.random.default_rng(0)
    changes = (
        lambda image: image,
        lambda image: image.resize((100, 100)),
        lambda image: image.transpose(Image.Transpose.ROTATE_90),
        lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    )
    paths = sorted(SHARED.glob("data/human-unstained-heads/train/*/*"))
    for k, path in enumerate(paths[:originals]):
        (folder := root / rng.choice(["intact", "damaged"])).mkdir(exist_ok=True)
        shutil.copy(path, folder)
        changes[k % 4](Image.open(path)).save(folder / f"other {k}.jpg", quality=80)
    heads = finish(from_folders(root, MeasureOptions(Optics.PHASE), {})).heads
    return finish(train(heads, TrainingPlan("copies", Optics.PHASE, ""))).card.validation
