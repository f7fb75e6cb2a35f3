"""Train a laboratory's model from its samples' percentages."""

from acrosome_app.domain.jobs import Job
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.lab.training.known_samples import KnownSamples
from acrosome_app.learning.from_counts import train_from_counts
from acrosome_app.learning.model import Model
from acrosome_app.storage.library import Library


def learn_from_counts(known: KnownSamples, plan: TrainingPlan, library: Library) -> Job[Model]:
    """Of a starter it takes only the gate for blurred heads."""
    starter = library.starter_for(Optics.PHASE if plan.optics is Optics.PHASE else Optics.STAINED)
    return train_from_counts(known.samples, plan, starter.model.gate)
