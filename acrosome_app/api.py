"""The Python interface, which the command line calls too. `docs/programming.md` describes it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from acrosome_app import paths
from acrosome_app.analysis.analyser import Analyser, judged, measure_for, with_assay
from acrosome_app.assays import ASSAYS, READ_BY_DEFAULT
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import Progress, finish
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.domain.records import Details, Record, Search, State, split_report_number
from acrosome_app.domain.results import Analysis, Criteria, Verdict
from acrosome_app.io.frames import ArraySource, FrameSource
from acrosome_app.io.sample_lists import LIST_COLUMNS, read_sample_list
from acrosome_app.io.tables import read_tables
from acrosome_app.lab.exchange.list_import import (
    import_rows,
    no_longer_listed,
    remarks_on,
    unknown_products,
)
from acrosome_app.lab.exchange.listed_details import choose_sheet, left_out
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.records.waiting import Waiting
from acrosome_app.lab.records.worklist import find_current, refresh_outdated, step_for
from acrosome_app.lab.staff.restoring import restore_backup
from acrosome_app.readings.next_step import listing_of
from acrosome_app.report.export.json_output import listing_json
from acrosome_app.report.sample_result import NoResultError, SampleResult
from acrosome_app.storage import backup
from acrosome_app.storage.home import open_database
from acrosome_app.storage.library import AUTOMATIC, Library, StoredModel
from acrosome_app.storage.settings import load_settings
from acrosome_app.storage.spellings import member_spelt
from acrosome_app.system.window_lock import take_window_lock

__all__ = [
    "AcrosomeError",
    "NoResultError",
    "SampleResult",
    "analyse",
    "back_up",
    "import_list",
    "list_records",
    "open_record",
    "restore",
]

FilePath = str | os.PathLike[str]
Image = FilePath | Array


def analyse(
    images: Image | Iterable[Image],
    model: FilePath | None = None,
    *,
    um_per_px: float | None = None,
    head_length_px: float | None = None,
    species: str | None = None,
    assays: str | Iterable[str] | None = None,
    crops: bool = False,
    sample_id: str = "",
    record: bool = False,
    thumbnails: bool = True,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> SampleResult:
    """Measure the percentage of damaged acrosomes in one sample.

    Parameters
    ----------
    images
        Files, folders or arrays, which together are one sample. An array is (height, width),
        (height, width, 3 or 4) in RGB order, or a stack of either.
    model
        A model's name or file. By default the active model, or the starter that suits the images.
    um_per_px, head_length_px
        The scale, as one or the other. By default it comes from metadata or from the heads.
    species
        By default the model's.
    assays
        The names of those to read. By default the acrosomes, with morphology where the images
        allow it, and any other that the sample's product needs.
    crops
        Whether each image holds one head.
    record
        Whether to keep the sample among the laboratory's records. Nothing else is ever written.
        It joins the waiting sample of its ID, and has that one's details and limits.
    thumbnails
        Without them the run is a sixth quicker, and a PDF report has no example heads.

    Raises
    ------
    NoResultError
        If no head could be counted.
    ValueError
        If an array or the scale makes no sense.
    """
    sources = _sources(images, absolute=record)
    settings, library = load_settings(paths.home()), Library(paths.home())
    lab = Lab(paths.home()) if record else None
    first = sources[0].resolve() if isinstance(sources[0], Path) else sources[0]
    names = [sample_id or first.name]
    if not sample_id and isinstance(first, Path) and first.is_file():
        names.append(first.stem)
    listed = _listed_details(lab, names) if lab else None
    criteria = settings.criteria_for(listed.product if listed else "")
    named = Species(species) if species else listed.species if listed else None
    given = _given_model(model, named, library, adopt=record)
    asked = _asked(assays, criteria, given)
    read = asked if assays else tuple(dict.fromkeys((*asked, *READ_BY_DEFAULT)))
    own = given if given and given.stamp.assay == ACROSOME else None
    picks_starter = own is None and library.choice() == AUTOMATIC
    stored = own or (library.for_species(named) if named else library.load())
    setup = Setup.given(named or (given or stored).model.card.species, head_length_px, um_per_px)
    wanted = library if picks_starter or ACROSOME not in read else stored
    job = measure_for(
        sources,
        setup,
        wanted,
        crops=crops,
        thumbnails=thumbnails or record,
        assays=read,
        meant_for=next((name for name in asked if assays and ASSAYS[name].stains), ACROSOME),
    )
    sample, stored = finish(job, on_progress)
    details = replace(
        listed or Details(names[0], operator=settings.operator), species=setup.species
    )
    measured = Record(
        details, setup, stored.stamp, Analysis(sample), picks_starter=picks_starter, crops=crops
    )
    for assay in (name for name in read if name != ACROSOME):
        measured = replace(
            with_assay(measured, replace(sample, assay=assay), library), asked=assay in asked
        )
        if given and given.stamp.assay == assay:
            measured = replace(measured, model=given.stamp)

    def analyser(stamp: ModelStamp) -> Analyser:
        return Analyser(given if given and given.stamp == stamp else library.find(stamp))

    measured = judged(measured, sample, criteria, analyser)
    if lab and measured.results:
        measured = lab.samples.keep(measured)
        return SampleResult(measured, settings.laboratory, step_for(lab, measured))
    return SampleResult(measured, settings.laboratory, listing_of(measured).next_step)


def list_records(
    search: str = "",
    *,
    state: str | None = None,
    verdict: str | None = None,
    day: date | None = None,
    animal: str | None = None,
    control: bool | None = None,
) -> list[dict[str, Any]]:
    """The laboratory's records, newest first. States and verdicts are spelt as in the exports."""
    wanted = Search(
        text=search,
        state=member_spelt(state, State) if state else None,
        verdict=member_spelt(verdict, Verdict) if verdict else None,
        day=day,
        animal=animal,
        control=control,
    )
    lab = Lab(paths.home())
    finish(refresh_outdated(lab))
    return [listing_json(listing) for listing in find_current(lab, wanted)]


def import_list(
    file: FilePath, *, sheet: str | None = None, by: str = "", pin: str = ""
) -> dict[str, Any]:
    """Make a waiting sample for each row of a list, or update the sample that it means.

    Gives `samples`, each with its `number`, `sample_id` and `effect`, the `columns` that were
    read, and `remarks`. Once PINs are on,
    a row that could ease a verdict needs a technician's name and PIN.
    """
    lab = Lab(paths.home())
    settings = lab.settings
    tables = read_tables(Path(file), LIST_COLUMNS, settings.list_columns)
    if sheet is not None and sheet not in [table.sheet for table in tables]:
        raise AcrosomeError('{path} has no sheet "{sheet}".', path=file, sheet=sheet)
    table, remarks = choose_sheet(tables, sheet, set())
    listed = read_sample_list(table, settings.day_first)
    imported = import_rows(lab, listed.rows, by, pin)
    changes, products = imported.changes, [product.name for product in settings.products]
    remarks += left_out(listed) + remarks_on(changes) + imported.remarks
    remarks += no_longer_listed(Waiting(lab.records), listed.rows, changes)
    remarks += unknown_products((change.details for change in changes), products)
    samples = [
        {"number": one.record.number, "sample_id": one.details.sample_id, "effect": str(one.effect)}
        for one in changes
        if one.record
    ]
    columns = {meaning: table.heading_of(meaning) for meaning in table.meanings if meaning}
    return {"samples": samples, "columns": columns, "remarks": remarks}


def open_record(number: str) -> SampleResult:
    """The latest revision, or the amendment that a report number such as `…-A1` names."""
    lab = Lab(paths.home())
    number, revision = split_report_number(number)
    found = lab.editor.refresh(number)
    if revision not in (None, found.revision):
        found = lab.records.load(number, revision)
    return SampleResult(found, lab.settings.laboratory, step_for(lab, found))


def back_up(file: FilePath) -> None:
    """Write the records, labels, models, settings and camera captures to one file."""
    open_database(paths.home())
    backup.back_up(paths.home(), Path(file))


def restore(file: FilePath, *, by: str = "", pin: str = "") -> Path:
    """Put a backup in place, and return the folder that keeps what it replaced.

    Once the laboratory has turned PINs on, it needs a supervisor's name and PIN.
    """
    if not (lock := take_window_lock(paths.home())):
        raise AcrosomeError("The window is open. Close it first, or restore the backup there.")
    try:
        return restore_backup(paths.home(), Path(file), by, pin)
    finally:
        lock.release()


def _given_model(
    model: FilePath | None, species: Species | None, library: Library, *, adopt: bool
) -> StoredModel | None:
    if model is None:
        return None
    stored = library.holding(name := os.fspath(model)).load(name, species)
    return library.adopted(stored) if adopt else stored


def _asked(
    assays: str | Iterable[str] | None, criteria: Criteria, given: StoredModel | None
) -> tuple[str, ...]:
    """A model that is given asks for its own assay."""
    usual = (ACROSOME, *(name for name, one in ASSAYS.items() if one.is_read_under(criteria)))
    names = [assays] if isinstance(assays, str) else list(assays or usual)
    if unknown := [name for name in names if name not in ASSAYS]:
        raise ValueError(f"There is no assay {unknown[0]!r}. Choose from: {', '.join(ASSAYS)}.")
    if given and (given.stamp.assay != ACROSOME or not assays):
        names.append(given.stamp.assay)
    return tuple(dict.fromkeys(names))


def _listed_details(lab: Lab, names: Iterable[str]) -> Details | None:
    waiting = Waiting(lab.records)
    found = (waiting.find(name, lab.settings.operator) for name in names)
    return next((one.details for one in found if one), None)


def _sources(images: Image | Iterable[Image], *, absolute: bool) -> list[Path | FrameSource]:
    sources: list[Path | FrameSource] = []
    for image in [images] if isinstance(images, str | os.PathLike | np.ndarray) else images:
        if isinstance(image, str | os.PathLike):
            sources.append(Path(image).absolute() if absolute else Path(image))
        else:
            for pixels in _frames_in(np.asarray(image)):
                sources.append(ArraySource(f"array {len(sources) + 1}", pixels))
    if not sources:
        raise ValueError("Expected at least one image.")
    return sources


def _frames_in(array: Array) -> list[Array]:
    """Each as (height, width) or (height, width, 3)."""
    if array.dtype.kind not in "uif" or not np.isfinite(array).all():
        raise ValueError(f"Expected an image of finite numbers, but got {array.dtype} values.")
    if array.ndim in (3, 4) and array.shape[-1] in (1, 3, 4):
        array, dimensions = (array[..., 0], 2) if array.shape[-1] == 1 else (array[..., :3], 3)
    elif array.ndim in (2, 3):
        dimensions = 2
    else:
        raise ValueError(
            "Expected an image of shape (height, width) or (height, width, 3), or a stack of "
            f"them, but got {array.shape}."
        )
    return [array] if array.ndim == dimensions else list(array)
