"""A simulated laboratory's way from its first sample to an approved model."""

from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.results import Verdict
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.training.readiness import readiness
from acrosome_app.lab.training.retraining import retrain
from tests.support import SCOPE, analysed, count_by_eye, truth_of, write_sample

# Its heavy stain also darkens a bare nucleus, so the starter misses much of the damage.
ODD_SCOPE = replace(
    SCOPE,
    morphology=replace(
        SCOPE.head, ridge=1.2, apical_segment=0.6, acrosome=0.7, thinning=-0.56, rim=0.7
    ),
)
FRACTIONS = (0.45, 0.05, 0.35, 0.08, 0.55, 0.3, 0.1, 0.4, 0.25, 0.5, 0.15, 0.35, 0.05, 0.45, 0.3)
HEADS = 144


@dataclass
class Outcome:
    samples: int
    verdicts: int
    calls: int
    starter_error: float
    own_error: float


def first_samples(folder, seed, new_samples, fractions=FRACTIONS, heads=HEADS, new_heads=200):
    lab, verdicts, starter_errors = Lab(folder / "home"), [], []
    for number, fraction in enumerate(fractions, 1):
        slide = (heads, fraction, 100 * seed + number, ODD_SCOPE)
        record = analysed(lab, write_sample(folder / f"sample {number}", *slide))
        starter_errors.append(abs(record.analysis.result.reading.fraction - fraction))
        counted = count_by_eye(lab, record, truth_of(record, *slide).get)
        verdicts.append(counted.analysis.result.verdict)
        if (found := finish(readiness(lab, Optics.STAINED, Species.BOAR))).is_enough:
            break
    plan = TrainingPlan("own", Optics.STAINED, "counts")
    name = lab.library.add(finish(retrain(found.heads, plan, lab.library)))
    lab.library.approve(name, "Vet")
    lab.library.activate(name)
    errors = []
    for k, fraction in enumerate(np.linspace(0.05, 0.4, new_samples)):
        slide = (new_heads, fraction, 100 * seed + 50 + k, ODD_SCOPE)
        images = write_sample(folder / f"new {k}", *slide)
        errors.append(abs(analysed(lab, images).analysis.result.reading.fraction - fraction))
    decided = sum(verdict in (Verdict.PASS, Verdict.FAIL) for verdict in verdicts)
    return Outcome(
        len(verdicts),
        decided,
        found.intact + found.damaged,
        np.mean(starter_errors),
        np.mean(errors),
    )
