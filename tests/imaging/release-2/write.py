"""Writes the files beside it. Run it with release 2 (commit ad2aa54) on the Python path."""

import json
from pathlib import Path

from PIL import Image

import acrosome_app
from acrosome_app.domain.optics import Optics
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.samples import simulate_sample

HERE = Path(__file__).parent
SCOPES = {
    "boar-phase": Microscope(Optics.PHASE, 72, (720, 540), 8),
    "boar-stained": Microscope(Optics.STAINED, 44, (520, 400), 12),
}

said = {}
for model, scope in SCOPES.items():
    (field,) = simulate_sample(scope, heads=scope.cells_per_field, damaged_fraction=0.5, seed=1)
    Image.fromarray(field.pixels).save(path := HERE / f"{model}.jpg", quality=90)
    analysis = acrosome_app.analyse(path, model).record.analysis
    said[model] = [
        [round(head.x, 3), round(head.y, 3), round(analysis.scores[key], 5)]
        for key, head in analysis.sample.heads()
        if head.rejection is None
    ]
(HERE / "heads.json").write_text(json.dumps(said) + "\n")
