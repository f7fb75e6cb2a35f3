"""Progress, messages and options that the commands share. Standard output is for results."""

import math
import sys
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from acrosome_app.domain.jobs import Job, finish
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.domain.samples import Sample

T = TypeVar("T")

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Images or folders: one sample.", exists=True, readable=False
    ),
]
HeadLength = Annotated[
    float | None,
    typer.Option(min=10, max=2000, help="A head's length. Estimated if no scale is given."),
]
PixelSize = Annotated[float | None, typer.Option(min=0.005, max=0.9, help="The size of a pixel.")]
HeadsFile = Annotated[
    Path | None, typer.Option(metavar="F.csv", dir_okay=False, help="Write the table of heads.")
]
Crops = Annotated[bool, typer.Option("--crops", help="Each image holds one head.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SpeciesOption = Annotated[Species, typer.Option(help="Turns a pixel size into a head's length.")]


def setup_from(species: Species, head_length_px: float | None, um_per_px: float | None) -> Setup:
    scales = [value for value in (head_length_px, um_per_px) if value is not None]
    if len(scales) > 1:
        raise typer.BadParameter("give --head-length-px or --um-per-px, not both")
    if any(map(math.isnan, scales)):
        raise typer.BadParameter("the scale must be a number")
    return Setup("Scale given" if scales else Setup().name, species, head_length_px, um_per_px)


def with_progress(job: Job[T]) -> T:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        auto_refresh=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        return finish(
            job,
            lambda p: bar.update(
                task, description=p.stage, completed=p.done, total=p.total, refresh=True
            ),
        )


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def tell_skipped(sample: Sample) -> None:
    for file in sample.skipped:
        tell(f"Skipped {file.path}: {file.reason}.")
