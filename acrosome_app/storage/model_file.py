"""The `.acromodel` format: a zip of `model.json` and `.npy` arrays. Nothing in it is executed."""

import io
import json
import math
import zipfile
from dataclasses import astuple, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from acrosome_app.assays import ASSAYS
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.errors import ModelError
from acrosome_app.domain.features import FEATURE_COUNTS, FEATURE_VERSION
from acrosome_app.domain.models import Card
from acrosome_app.imaging.features.patches import HEAD_PX, PATCH_SHAPE
from acrosome_app.io.files import explain, write_whole
from acrosome_app.io.held_files import patiently
from acrosome_app.learning.ensembles import Rules
from acrosome_app.learning.fit_checks import CHECKS
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grader import GradedReference, Grader, class_probabilities
from acrosome_app.learning.model import CLASSIFIERS, DefectModel, Model, Reference
from acrosome_app.learning.network import Networks
from acrosome_app.storage.codec import decode, encode
from acrosome_app.storage.documents import too_new

T = TypeVar("T")

SUFFIX = ".acromodel"
FORMAT_VERSION = 5
_FIRST_WITH_RADIAL_UNITS = 5
_MOST_BYTES = 200 * 2**20
_PATCHES = {"head_px": HEAD_PX, "patch_px": list(PATCH_SHAPE)}


_MEMBERS: dict[type, tuple[str, ...]] = {
    Reference: ("damaged", "groups", "scores", "features"),
    Networks: (
        "columns", "mean", "scale", "hidden_weights", "hidden_bias", "output_weights",
        "output_bias", "radial_units",
    ),
    GradedReference: ("labels", "groups", "probabilities"),
    Rules: ("thresholds", "conjunctions"),
}  # fmt: skip
"""The stored name of each of a class's arrays, in the order of its fields."""


def save_model(model: Model, path: Path) -> None:
    header = {
        "format": "acromodel",
        "version": FORMAT_VERSION,
        "imaging": {"features": model.features_version} | _PATCHES,
        "card": encode(model.card),
        "tolerances": model.tolerances,
        "skews": list(model.ensembles),
        "most_blur": model.gate.most_blur if model.gate else None,
        "defects": list(model.defects),
    }
    reference = replace(model.reference, features=model.reference.features.astype(np.float16))
    parts: dict[str, Reference | GradedReference | Networks | Rules] = {"reference": reference}
    parts |= {f"detector{k}": networks for k, networks in enumerate(model.classifiers)}
    parts |= {f"rules{k}": rules for k, rules in enumerate(model.ensembles.values())}
    if model.gate:
        parts["gate"] = model.gate.network
    if model.grader:
        parts["graded"] = model.grader.reference
        parts |= {f"grade{k}": networks for k, networks in enumerate(model.grader.networks)}
    for k, defect in enumerate(model.defects.values()):
        parts |= {f"defect{k}": defect.networks, f"defect{k}-reference": defect.reference}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(header, indent=1))
        for part, arrays in parts.items():
            for name, array in zip(_MEMBERS[type(arrays)], astuple(arrays), strict=True):
                with archive.open(f"{part}/{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
    write_whole(path, content.getvalue())


def load_model(path: Path) -> Model:
    try:
        with patiently(lambda: path.open("rb")) as file:
            try:
                return _read(zipfile.ZipFile(file), path)
            except ModelError:
                raise
            except Exception as error:  # zip, JSON and numpy each fail in many ways
                raise ModelError(
                    "{path} is damaged or is not a model file. Export or train it again.", path=path
                ) from error
    except OSError as error:
        raise ModelError(
            "The model {path} cannot be read: {cause}.", path=path, cause=explain(error)
        ) from error


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
        raise ModelError(
            "{path} would unpack to over 200 MB, which is too large for a model.", path=path
        )
    header = json.loads(archive.read("model.json"))
    if header["version"] > FORMAT_VERSION or header["imaging"]["features"] > FEATURE_VERSION:
        raise too_new(path, ModelError)

    def read_part(part: str, kind: type[T]) -> T:
        is_older = kind is Networks and header["version"] < _FIRST_WITH_RADIAL_UNITS
        names = _MEMBERS[kind][:-1] if is_older else _MEMBERS[kind]
        return kind(*(_array(archive.read(f"{part}/{name}.npy")) for name in names))

    version = header["imaging"].pop("features")
    if header["imaging"] != _PATCHES or version not in FEATURE_COUNTS:
        raise ModelError("{path} reads features that no release has. Train it again.", path=path)
    reference, gate = read_part("reference", Reference), None
    if header.get("most_blur") is not None:
        gate = FocusGate(read_part("gate", Networks), float(header["most_blur"]))
    card, grader = decode(header["card"], Card), None
    if card.grading and card.grading.grades:
        networks = (read_part(f"grade{k}", Networks) for k in range(1 + len(card.grading.grades)))
        grader = Grader(tuple(networks), read_part("graded", GradedReference))
    if card.assay not in ASSAYS:
        raise too_new(path, ModelError)
    defects = {
        name: DefectModel(
            read_part(f"defect{k}", Networks), read_part(f"defect{k}-reference", GradedReference)
        )
        for k, name in enumerate(header.get("defects", ()))
    }
    is_acrosome = card.assay == ACROSOME
    classifiers, checks = (CLASSIFIERS, CHECKS) if is_acrosome else (CLASSIFIERS[:1], ())
    model = Model(
        card,
        tuple(read_part(f"detector{k}", Networks) for k in range(len(classifiers))),
        replace(reference, features=reference.features.astype(np.float32)),
        {name: float(header["tolerances"][name]) for name in {*checks, *header["tolerances"]}},
        {float(s): read_part(f"rules{k}", Rules) for k, s in enumerate(header["skews"])},
        gate,
        grader,
        defects,
    )
    _try_out(model, FEATURE_COUNTS[version] if is_acrosome else ASSAYS[card.assay].feature_count)
    return model


def _array(content: bytes) -> Array:
    """Numbers only, and no more of them than the member holds, whatever its header claims."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, fortran, kind = np.lib.format.read_array_header_1_0(file)
    if kind.kind not in "bif":
        raise ValueError("not numbers")
    flat = np.frombuffer(content, kind, math.prod(shape), file.tell())
    return flat.reshape(shape, order="F" if fortran else "C")


def _try_out(model: Model, features: int) -> None:
    """Fail now, not half-way through a sample, if the parts do not fit together."""
    known = model.reference
    sound = (
        known.damaged.dtype == bool
        and 0 < known.damaged.sum() < len(known.damaged)
        and known.groups.shape == known.damaged.shape
        and known.features.shape == (len(known.damaged), features)
        and known.scores.shape == (len(known.damaged), len(model.classifiers))
        and np.isfinite(known.features).all()
        and (abs(known.scores - 0.5) <= 0.5).all()
        and np.isfinite(model.score(known.features[:1])).all()
        and (model.gate is None or np.isfinite(model.gate.blur(known.features[:1])).all())
        and all(rules.decide(known.scores[:1]).size for rules in model.ensembles.values())
    )
    if not sound:
        raise ValueError("inconsistent arrays")
    for defect in model.defects.values():
        defect.quantifier.prevalence(defect.networks.score(known.features[:1]))
    if grader := model.grader:
        grader.quantifier.estimate(class_probabilities(grader.networks, known.features[:1]))
