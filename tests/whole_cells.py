"""Simulated slides of whole cells, whose every defect is known."""

from dataclasses import replace

from acrosome_app.domain.calls import CLASSES, Answer, Mark
from acrosome_app.domain.optics import Species
from acrosome_app.readings.joint_count import JointCount, counted_together
from acrosome_app.simulation.microscope import Preparation
from models import morphology_cells
from tests.support import simulated_fields, write_sample

SOUND = {"proximal droplet": 0.03, "bent or coiled": 0.03}
POOR = {"proximal droplet": 0.25, "bent or coiled": 0.2, "detached": 0.05, "abnormal head": 0.15}
_KEYS = {
    "proximal droplet": "proximal_droplet",
    "distal droplet": "distal_droplet",
    "bent or coiled": "coiled_tail",
    "detached": "detached_head",
    "abnormal head": "abnormal_head",
    "knobbed acrosome": "knobbed acrosome",
}


class Slide:
    """Its acrosomes are nearly all intact."""

    def __init__(self, folder, shares, cells=120, seed=5, head_px=36, fields=None):
        scope = morphology_cells.microscope(3, shares, Species.BOAR, Preparation.WET, head_px)
        scope = replace(scope, cells_per_field=cells // fields) if fields else scope
        self.folder = write_sample(folder, cells, 0.04, seed, scope)
        self.fields = simulated_fields(cells, 0.04, seed, scope)

    def cell(self, sample, key):
        """None for debris."""
        place, head = [field.digest for field in sample.fields].index(key[0]), sample.head(key)
        true = self.fields[place].head_at(head.x, head.y)
        return true and true.cell

    def keys_for(self, sample, key):
        """What a faultless technician would press."""
        if (cell := self.cell(sample, key)) is None:
            return Answer(Mark.NOT_A_HEAD), ()
        noted = tuple(_KEYS[name] for name in morphology_cells.defects_of(cell))
        return Answer(CLASSES[cell.damaged]), noted

    def abnormal_share(self):
        cells = [true.cell for field in self.fields for true in field.truth if true.cell]
        return sum(bool(morphology_cells.defects_of(cell)) for cell in cells) / len(cells)


def joint_count(lab, record):
    return JointCount(record, counted_together(record), lab.editor.criteria(record))


def count_all(lab, record, press):
    """`press` gives a cell's keys. Gives the record, and how many cells were shown."""
    session, calls, shown = joint_count(lab, record), [], 0
    while key := session.next_head():
        calls += session.call(*press(key), "Tech")
        shown += 1
    lab.records.add_calls(record.number, calls)
    return lab.editor.open(record.number), shown
