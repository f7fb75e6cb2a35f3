"""Whether a head's acrosome is intact or damaged."""

from acrosome_app.assays.assay import Assay
from acrosome_app.domain.calls import ACROSOME, CLASSES, Mark
from acrosome_app.domain.heads import Fault

ASSAY = Assay(
    name=ACROSOME,
    classes=CLASSES,
    against=frozenset({Mark.DAMAGED}),
    keys={Mark.INTACT: ("I", "Left"), Mark.DAMAGED: ("D", "Right")},
    spoilt_by=frozenset({Fault.VITALITY_STAIN}),
)
