"""Progress, messages and options that the commands share. Standard output is for results."""

import glob
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from acrosome_app import paths
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.heads import SkippedFile
from acrosome_app.domain.jobs import Job, Progress, finish
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.text import reasons
from acrosome_app.text.translation import _

T = TypeVar("T")


def _existing(given: list[Path]) -> list[Path]:
    """Windows leaves `*` and `?` to the program. Brackets are never a pattern: names have them."""
    found = []
    for path in given:
        pattern = str(path).replace("[", "[[]")
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(pattern)))  # noqa: PTH207
        if not matches:
            raise typer.BadParameter(_("{path} does not exist", path=path))
        found += matches
    return found


def _report_files(files: list[Path] | None) -> list[Path] | None:
    if any(file.suffix.lower() not in (".pdf", ".xlsx", ".csv") for file in files or ()):
        raise typer.BadParameter(_("it must end in .pdf, .xlsx or .csv"))
    return files


Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Images or folders: one sample.", readable=False, callback=_existing
    ),
]
Reports = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="F.pdf|F.xlsx|F.csv", dir_okay=False, help="Write a report.", callback=_report_files
    ),
]
HeadLength = Annotated[
    float | None, typer.Option(help="A head's length. Estimated if no scale is given.")
]
PixelSize = Annotated[float | None, typer.Option(help="The size of a pixel.")]
HeadsFile = Annotated[
    Path | None, typer.Option(metavar="F.csv", dir_okay=False, help="Write the table of heads.")
]
Crops = Annotated[bool, typer.Option("--crops", help="Each image holds one head.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SpeciesOption = Annotated[Species, typer.Option(help="Turns a pixel size into a head's length.")]


def setup_from(species: Species, head_length_px: float | None, um_per_px: float | None) -> Setup:
    try:
        return Setup.given(species, head_length_px, um_per_px)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """Gives the function to report to. The bar shows only in a terminal."""
    if not sys.stderr.isatty():
        yield lambda _progress: None
        return
    from rich import console, progress  # slow to import

    columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda step: bar.update(
            task, description=_(step.stage), completed=step.done, total=step.total, refresh=True
        )


def with_progress(job: Job[T]) -> T:
    with progress_bar() as report:
        return finish(job, report)


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def tell_warning(text: str) -> None:
    tell(_("Warning: {text}", text=text))


def tell_skipped(files: Iterable[SkippedFile]) -> None:
    for file in files:
        tell(reasons.skipped(file))


def ask_pin(by: str) -> str:
    """If PINs are on. It is typed unseen or piped in, since arguments show in the process list."""
    from acrosome_app.lab.staff.restoring import needs_pin

    if not needs_pin(paths.home()):
        return ""
    if not by:
        raise AcrosomeError("PINs are on, so this needs --by with a supervisor's name.")
    if sys.stdin.isatty():
        return str(typer.prompt(_("PIN of {name}", name=by), hide_input=True, err=True))
    return sys.stdin.readline().strip()


def known_assays(given: str | list[str] | None) -> str | list[str] | None:
    if given and given != ACROSOME:
        from acrosome_app.assays import ASSAYS  # slow to import

        if not ASSAYS.keys() >= ({given} if isinstance(given, str) else set(given)):
            raise typer.BadParameter(f"choose from {', '.join(ASSAYS)}")
    return given
