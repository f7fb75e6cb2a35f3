"""Finding, outlining and scoring heads. No scale is ever given."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage as ndi
from skimage.draw import polygon2mask

from acrosome_app.analysis.analyser import Analyser, measure_for
from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.analysis.measuring import measure
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import DetectionParams, Optics, Setup
from acrosome_app.domain.results import Criteria
from acrosome_app.domain.samples import Sample
from acrosome_app.io.frames import Frame
from acrosome_app.simulation.microscope import random_microscope
from acrosome_app.simulation.samples import simulate_field
from acrosome_app.storage.library import Library
from benchmarks.common import DATA, ROOT, on_all_cores, score_heads, table

RAM_UM_PER_PX = 0.081


def measured(folder: Path, optics: Optics) -> Sample:
    """As `acrosome detect` does. The references list a cell in each frame that shows it."""
    return finish(measure([folder], MeasureOptions(optics), each_cell_once=False))


def boar() -> dict[str, float]:
    stored = Library(ROOT / "build").load("boar-stained")
    sample, _ = finish(measure_for([DATA / "boar-stained"], Setup(), stored))
    analysis = Analyser(stored).analyse(sample, Criteria())
    return score_heads(DATA / "boar-stained/heads.csv", analysis.sample, analysis.scores)


def bull() -> dict[str, float]:
    return score_heads(
        DATA / "bull-phase/heads.csv", measured(DATA / "bull-phase", Optics.PHASE), {}
    )


def human_dice() -> float:
    dice = []
    for field in measured(DATA / "human-stained/images", Optics.STAINED).fields:
        mask = Image.open(DATA / "human-stained/masks" / Path(field.name).with_suffix(".png"))
        labels, count = ndi.label(np.asarray(mask.convert("L")) > 0)
        found = [polygon2mask(labels.shape, head.outline[:, ::-1]) for head in field.accepted]
        for true in (labels == k for k in range(1, count + 1)):
            dice.append(max(2 * (true & one).sum() / (true.sum() + one.sum()) for one in found))
    return float(np.mean(dice))


def ram_size_um() -> tuple[float, float]:
    fields = measured(DATA / "ram-fluorescence", Optics.FLUORESCENCE).fields
    sizes = [(head.length_px, head.width_px) for field in fields for head in field.accepted]
    length, width = np.mean(sizes, 0) * RAM_UM_PER_PX
    return float(length), float(width)


def phase_field(alone: bool, seed: int) -> tuple[list[tuple[bool, bool]], list[bool]]:
    """(damaged, found) for each clear head, and whether each accepted object is a whole head."""
    rng = np.random.default_rng(seed)
    length = rng.uniform(80, 300)
    scope = random_microscope(Optics.PHASE, rng, head_length_px=length)
    scope = replace(scope, objective=replace(scope.objective, aperture=1.25, bright=False))
    if seed % 3 == 0:
        scope = replace(
            scope,
            size_px=(round(3.6 * length), round(2.8 * length)),
            cells_per_field=1,
            debris_per_field=1,
        )
    field = simulate_field(scope, (rng.random(scope.cells_per_field) < 0.5).tolist(), rng)
    # The rest of a sample tells the scale, and that these are pictures of sperm.
    params = None if alone else DetectionParams(Optics.PHASE, length, bright=False)
    options = MeasureOptions(Optics.PHASE, params=params)
    heads = measure_frame(options, Frame(field.pixels), "").accepted
    matches = [field.head_at(head.x, head.y) for head in heads]
    clear = [
        (true.cell.damaged, true in matches) for true in field.truth if true.visibility == "clear"
    ]
    return clear, [
        bool(m and m.visibility != "edge" and m not in matches[:k]) for k, m in enumerate(matches)
    ]


def main() -> None:
    stained, phase, (length, width) = boar(), bull(), ram_size_um()
    fields, lone = (
        on_all_cores(partial(phase_field, alone), range(120)) for alone in (False, True)
    )
    damaged, found = np.array([head for clear, _ in fields for head in clear]).T
    precision = np.mean([true for _, accepted in fields for true in accepted])
    table(
        "Imaging",
        ("data", "measure", "figure"),
        [
            *(("boar-stained (real)", name, value) for name, value in stained.items()),
            *(("bull-phase (real)", name, phase[name]) for name in ("recall", "precision")),
            ("human-stained (real)", "mean Dice", human_dice()),
            ("ram-fluorescence (real)", "length, width in µm", f"{length:.2f}, {width:.2f}"),
            (
                "ram-fluorescence (real)",
                "against ISAS",
                f"{length / 8.22 - 1:+.1%}, {width / 4.69 - 1:+.1%}",
            ),
            (
                "ram-fluorescence (real)",
                "against OpenCASA",
                f"{length / 8.28 - 1:+.1%}, {width / 4.73 - 1:+.1%}",
            ),
            ("100x phase (simulated)", f"recall of {len(found)}", found.mean()),
            ("100x phase (simulated)", "precision", precision),
            (
                "100x phase (simulated)",
                "recall, each field alone",
                np.mean([hit for clear, _ in lone for _, hit in clear]),
            ),
            ("100x phase (simulated)", "recall, intact", found[~damaged].mean()),
            ("100x phase (simulated)", "recall, damaged", found[damaged].mean()),
        ],
    )


if __name__ == "__main__":
    main()
