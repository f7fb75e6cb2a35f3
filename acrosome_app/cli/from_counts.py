"""`train --from-counts`, which starts from samples and their percentages."""

import json
from pathlib import Path

from acrosome_app import paths
from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.cli.terminal import tell_skipped, with_progress
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Setup
from acrosome_app.lab.training.known_samples import from_table
from acrosome_app.lab.training.retraining import learn_from_counts
from acrosome_app.report.export.json_output import card_json, skipped_json
from acrosome_app.report.export.reports import write_validation
from acrosome_app.storage.library import Library
from acrosome_app.storage.model_file import save_model
from acrosome_app.storage.settings import load_settings
from acrosome_app.text.models import NOT_VALIDATED
from acrosome_app.text.translation import _
from acrosome_app.text.validation import conclusion, findings


def train_from_table(
    folder: Path,
    table: Path,
    plan: TrainingPlan,
    start_from: str | None,
    out: Path,
    *,
    crops: bool,
    report: Path | None,
    as_json: bool,
) -> None:
    settings = load_settings(paths.home())
    options = MeasureOptions(plan.optics, Setup(species=plan.species), crops)
    known = with_progress(from_table(folder, table, options, settings.count_columns))
    tell_skipped(known.skipped)
    model = with_progress(learn_from_counts(known, plan, Library(paths.home()), start_from))
    save_model(model, out)
    criteria, margin = settings.criteria, model.margin(settings.criteria)
    if report:
        write_validation(report, model, plan.name, _(NOT_VALIDATED), criteria)
    if as_json:
        extras = {"model": str(out), "warnings": [], "skipped_files": skipped_json(known.skipped)}
        print(json.dumps(card_json(model.card, criteria, margin) | extras))
    else:
        print(conclusion(model.card, criteria, margin), *findings(model.card), sep="\n")
