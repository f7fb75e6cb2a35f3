"""From simulated images to a result: its error, and the misfit alarm."""

from dataclasses import replace
from functools import cache

import numpy as np

from acrosome_app.analysis.analyser import Analyser
from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.results import Criteria, Result
from acrosome_app.domain.samples import Sample
from acrosome_app.io.frames import Frame
from acrosome_app.learning.training import train
from acrosome_app.simulation.microscope import Microscope, random_microscope
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.storage.library import Library, StoredModel
from benchmarks.common import ROOT, on_all_cores, table

FRACTIONS = np.linspace(0.05, 0.5, 10)
USUAL = len(FRACTIONS)
OPTICS = (Optics.PHASE, Optics.STAINED)
CHANGES = (
    {"blur_um": 0.3}, {"blur_um": 0.4}, {"blur_um": 0.5}, {"contrast": 0.3, "noise": 0.014},
    {"contrast": 2.2}, {"ridge": 0.3}, {"focus_um": 0.9, "dye": (0.25, 0.25, 0.25)},
    {"optics": None},
)  # fmt: skip


def laboratory_slide(optics: Optics, seed: int) -> Microscope:
    """One microscope, with the small changes that one day and the next bring."""
    blur, contrast, ridge, noise = np.random.default_rng(seed).uniform(0.9, 1.1, 4)
    scope = Microscope(optics, 60, (640, 480), 10, blur_um=0.1 * blur, noise=0.008 * noise)
    return changed(scope, {"contrast": contrast, "ridge": ridge})


def changed(scope: Microscope, change: dict) -> Microscope:
    change = dict(change)
    if factor := change.pop("ridge", None):
        head = scope.head
        faint = {"ridge": factor * head.ridge, "apical_segment": factor * head.apical_segment}
        change["morphology"] = replace(head, **faint)
    if "optics" in change:
        change |= {"optics": OPTICS[scope.optics is Optics.PHASE], "morphology": None}
    return replace(scope, **change)


@cache
def analyser(optics: Optics, starter: bool) -> Analyser:
    if starter:
        return Analyser(Library(ROOT / "build").load(f"boar-{optics}"))
    slides = (labelled_slide(laboratory_slide(optics, seed), 100, seed) for seed in range(900, 910))
    model = finish(
        train(
            [head for slide in slides for head in slide],
            TrainingPlan("lab", optics, ""),
            analyser(optics, True).model.gate,
            start=analyser(optics, True).model,
        )
    )
    return Analyser(StoredModel(model, ModelStamp("lab", "", optics, simulated=True), ROOT))


def result(scope: Microscope, model: Analyser, fraction: float, seed: int) -> Result | None:
    frames = [
        Frame(f.pixels)
        for f in simulate_sample(scope, heads=280, damaged_fraction=fraction, seed=seed)
    ]
    for optics in dict.fromkeys([model.stamp.optics, scope.optics]):
        if params := MeasureOptions(optics).estimate_params(frames[:6]):
            fields = tuple(
                measure_frame(MeasureOptions(optics, params=params), one, "") for one in frames
            )
            return model.analyse(Sample(fields), Criteria()).result
    return None


def trial(optics: Optics, starter: bool, change: dict | None, seed: int) -> tuple[float, ...]:
    """Error in points, alarm, committee warning, and whether the interval held the truth."""
    scope = (
        random_microscope(optics, np.random.default_rng(seed))
        if starter
        else laboratory_slide(optics, seed)
    )
    scope = changed(scope, change or {})
    fraction = FRACTIONS[seed % 10]
    found = result(scope, analyser(optics, starter), fraction, seed)
    if found is None:
        return np.nan, 1, 0, 0
    disagree = any(notice.code == "committee_disagrees" for notice in found.warnings)
    held = found.reading.interval[0] <= fraction <= found.reading.interval[1]
    return 100 * (found.reading.fraction - fraction), not found.reliable, disagree, held


def main() -> None:
    usual_rows, changed_rows = [], []
    for starter in (True, False):
        for optics in OPTICS:
            name = f"boar-{optics}" if starter else f"one {optics} microscope"
            changes = [None] * USUAL + list(CHANGES)
            count = len(changes)
            trials = np.array(
                on_all_cores(trial, [optics] * count, [starter] * count, changes, range(count)),
                float,
            )
            error, alarm, committee, held = trials[:USUAL].T
            counts = (f"{column.sum():.0f} of {USUAL}" for column in (held, alarm, committee))
            usual_rows.append(
                (name, f"{abs(error).mean():.2f}", f"{abs(error).max():.1f}", *counts)
            )
            error, alarm = trials[USUAL:, :2].T
            moved = abs(error) > 5
            ridge = np.array(["ridge" in change for change in changes[USUAL:]])
            hits = (
                f"{alarm[one].sum():.0f} of {one.sum()}" for one in (moved & ~ridge, moved & ridge)
            )
            changed_rows.append((name, len(error), int(np.isnan(error).sum()), *hits))
    table(
        "Simulated samples of 280 heads, 5% to 50% damaged",
        (
            "model",
            "mean error, points",
            "worst",
            "interval holds",
            "false alarms",
            "committee warnings",
        ),
        usual_rows,
    )
    table(
        "Alarms where a simulated change moved the result by over 5 points",
        ("model", "samples", "no result", "blur, contrast or optics", "a fainter apical ridge"),
        changed_rows,
    )


if __name__ == "__main__":
    main()
