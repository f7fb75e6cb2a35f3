"""Simulated slides, taken through the same imaging as real ones."""

from pathlib import Path

from PIL import Image

from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.domain.heads import Field, Head
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.labels import LabelledHead
from acrosome_app.domain.models import DEMO_DAMAGED_FRACTION
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.io.files import replacing
from acrosome_app.io.frames import Frame
from acrosome_app.simulation.cells import Cell
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.samples import SimulatedField, simulate_sample

DEMO_HEADS = 240
DEMO_SCOPE = Microscope(
    Optics.PHASE,
    head_length_px=72,
    size_px=(960, 720),
    cells_per_field=12,
    blurred_share=0.04,
    oddity_share=0.03,
    contrast=1.2,
    lamp=(0.55, 0.58, 0.54),
)


def write_demo(folder: Path) -> Job[Path]:
    fields = simulate_sample(
        DEMO_SCOPE, heads=DEMO_HEADS, damaged_fraction=DEMO_DAMAGED_FRACTION, seed=7
    )
    for done, field in enumerate(fields, 1):
        with replacing(folder / f"field-{done:02}.jpg") as draft:
            Image.fromarray(field.pixels).save(draft, "JPEG", quality=95)
        yield Progress("Simulating a sample", done, DEMO_HEADS // DEMO_SCOPE.cells_per_field)
    return folder


def measure_simulated(scope: Microscope, field: SimulatedField) -> Field:
    bright = scope.heads_are_bright
    options = MeasureOptions(
        scope.optics, params=DetectionParams(scope.optics, scope.head_length_px, bright)
    )
    return measure_frame(options, Frame(field.pixels), "simulated")


def heads_with_truth(scope: Microscope, heads: int, seed: int) -> list[tuple[Head, Cell]]:
    """The accepted heads of a half-damaged slide, each with the cell that it shows."""
    return [
        (head, true.cell)
        for field in simulate_sample(scope, heads=heads, damaged_fraction=0.5, seed=seed)
        for head in measure_simulated(scope, field).accepted
        if (true := field.head_at(head.x, head.y))
    ]


def labelled_slide(scope: Microscope, heads: int, seed: int) -> list[LabelledHead]:
    return [
        LabelledHead(head, cell.damaged, f"slide {seed}", "simulated")
        for head, cell in heads_with_truth(scope, heads, seed)
    ]
