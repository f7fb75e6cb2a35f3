"""`train` and `models validate`, which both start from labelled folders."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from acrosome_app import paths
from acrosome_app.cli.terminal import (
    AsJson,
    Crops,
    SpeciesOption,
    known_assays,
    tell,
    tell_skipped,
    tell_warning,
    with_progress,
)
from acrosome_app.domain.calls import ACROSOME, Mark
from acrosome_app.domain.errors import AcrosomeError, UnknownClassError
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.heads import SkippedFile
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics, Setup, Species
from acrosome_app.text import assays, origins
from acrosome_app.text import validation as wording
from acrosome_app.text.models import NOT_VALIDATED
from acrosome_app.text.translation import _

if TYPE_CHECKING:
    from acrosome_app.lab.training.training_sets import TrainingSet
    from acrosome_app.learning.model import Model

Labelled = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, help="Holds one folder for each class.")
]
ClassFolders = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A class folder of another name.")
]
Counts = Annotated[
    Path | None,
    typer.Option(
        metavar="F.csv|F.xlsx",
        exists=True,
        dir_okay=False,
        help="Your own counts of the sample folders beside it.",
    ),
]
FromCounts = Annotated[
    Path | None,
    typer.Option(
        metavar="F.csv|F.xlsx",
        exists=True,
        dir_okay=False,
        help="Label no head: FOLDER holds samples, and this table their percentages.",
    ),
]


def _no_table(file: Path | None) -> Path | None:
    if file and file.suffix.lower() in (".xlsx", ".csv"):
        raise typer.BadParameter(_("the validation report is a PDF"))
    return file


Report = Annotated[
    Path | None,
    typer.Option(
        metavar="F.pdf", dir_okay=False, help="Write the validation report.", callback=_no_table
    ),
]


def train(
    folder: Labelled,
    out: Annotated[Path, typer.Option(metavar="F.acromodel", dir_okay=False, help="A new file.")],
    optics: Annotated[Optics, typer.Option(help="How the images were taken.")] = Optics.PHASE,
    species: SpeciesOption = Species.BOAR,
    assay: Annotated[
        str,
        typer.Option(metavar="NAME", callback=known_assays, help="Its classes name the folders."),
    ] = ACROSOME,
    crops: Crops = False,
    features: Annotated[
        FeatureSet, typer.Option(help="`paper` is the published 20, which `learned` adds to.")
    ] = FeatureSet.LEARNED,
    start_from: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="MODEL", help="To start from, or `nothing`. By default a starter."
        ),
    ] = None,
    grades: Annotated[
        bool, typer.Option("--grades", help="Each class folder but the intact one is a grade.")
    ] = False,
    intact: ClassFolders = None,
    damaged: ClassFolders = None,
    counts: Counts = None,
    from_counts: FromCounts = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Train and validate a model from labelled folders, or from samples' percentages."""
    from acrosome_app.analysis.fields import MeasureOptions
    from acrosome_app.lab.training.known_samples import from_table
    from acrosome_app.lab.training.retraining import learn_from_counts, retrain
    from acrosome_app.storage.library import Library
    from acrosome_app.storage.model_file import save_model
    from acrosome_app.storage.settings import load_settings

    if out.exists():
        raise AcrosomeError(
            "{path} exists already, and a model is never overwritten. Choose another name.",
            path=out,
        )
    plan = TrainingPlan(out.stem, optics, _origin(folder), species, features, assay=assay)
    if assay != ACROSOME and (from_counts or grades or features is not FeatureSet.LEARNED):
        raise AcrosomeError("--from-counts, --grades and --features are for the acrosome alone.")
    library = Library(paths.home())
    if from_counts:
        if intact or damaged or counts or grades:
            raise AcrosomeError("--from-counts uses no labels, and no other table of counts.")
        options = MeasureOptions(optics, Setup(species=species), crops)
        columns = load_settings(paths.home()).count_columns
        known = with_progress(from_table(folder, from_counts, options, columns))
        tell_skipped(skipped := known.skipped)
        job, warnings = learn_from_counts(known, plan, library, start_from), []
    else:
        heads = _read(folder, assay, optics, species, crops, intact, damaged, grades=grades)
        job = retrain(heads, plan, library, counts, start_from)
        skipped, warnings = heads.skipped, heads.warnings()
    save_model(model := with_progress(job), out)
    _present(model, str(out), out.stem, skipped, warnings, report, as_json)


def validate(
    name: Annotated[str, typer.Argument(help="A name from `acrosome models list`, or a file.")],
    folder: Labelled,
    species: Annotated[Species | None, typer.Option(help="By default the model's.")] = None,
    optics: Annotated[Optics | None, typer.Option(help="By default the model's.")] = None,
    crops: Crops = False,
    intact: ClassFolders = None,
    damaged: ClassFolders = None,
    counts: Counts = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Test any model on your labelled folders, so that it can be approved."""
    from acrosome_app.lab.training.retraining import validate_on_labels
    from acrosome_app.storage.library import Library

    library = Library(paths.home())
    stored = library.adopted(library.holding(name).original(name))
    name, card = stored.stamp.name, stored.model.card
    heads = _read(
        folder, card.assay, optics or card.optics, species or card.species, crops, intact, damaged
    )
    job = validate_on_labels(name, heads, _origin(folder), library, counts, species, optics)
    validated = with_progress(job)
    _present(validated.model, name, name, heads.skipped, heads.warnings(), report, as_json)


def print_validation(model: "Model") -> None:
    from acrosome_app.storage.settings import load_settings

    criteria = load_settings(paths.home()).criteria
    conclusion = wording.conclusion(model.card, criteria, model.margin(criteria))
    print(conclusion, *wording.findings(model.card), sep="\n")


def _origin(folder: Path) -> str:
    return origins.FOLDER.format(name=folder.resolve().name)


def _read(
    folder: Path,
    assay: str,
    optics: Optics,
    species: Species,
    crops: bool,
    intact: list[str] | None,
    damaged: list[str] | None,
    *,
    grades: bool = False,
) -> "TrainingSet":
    from acrosome_app.analysis.fields import MeasureOptions
    from acrosome_app.io.labelled_folders import grade_folders
    from acrosome_app.lab.training.training_sets import from_folders

    answers = dict.fromkeys(intact or (), Mark.INTACT) | dict.fromkeys(damaged or (), Mark.DAMAGED)
    options = MeasureOptions(optics, Setup(species=species), crops, assays=(assay,))
    names = grade_folders(folder, answers) if grades else ()
    try:
        heads = with_progress(from_folders(folder, options, answers, names))
    except UnknownClassError as error:
        raise AcrosomeError(
            "{problem} Rename them, or say which with --intact NAME and --damaged NAME.",
            problem=error.phrase,
        ) from error
    tell(
        _(
            "Found {intact} and {damaged} heads.",
            intact=assays.sound(assay, heads.count(damaged=False)),
            damaged=assays.faulty(assay, heads.count(damaged=True)),
        )
    )
    tell_skipped(heads.skipped)
    for warning in heads.warnings():
        tell_warning(warning)
    return heads


def _present(
    model: "Model",
    where: str,
    name: str,
    skipped: Sequence[SkippedFile],
    warnings: list[str],
    report: Path | None,
    as_json: bool,
) -> None:
    from acrosome_app.report.export.json_output import card_json, skipped_json
    from acrosome_app.report.export.reports import write_validation
    from acrosome_app.storage.settings import load_settings

    settings = load_settings(paths.home())
    criteria = settings.criteria
    if copies := model.card.validation.copies:
        warnings.append(wording.copies(copies))
        tell_warning(warnings[-1])
    if report:
        write_validation(report, model, name, _(NOT_VALIDATED), settings)
    if as_json:
        extras = {"model": where, "warnings": warnings, "skipped_files": skipped_json(skipped)}
        print(json.dumps(card_json(model.card, criteria, model.margin(criteria)) | extras))
    else:
        print_validation(model)
