"""Samples and models made of scores alone, so that hundreds of them can be analysed."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import logit

from acrosome_app.domain.features import FEATURE_COUNTS, FeatureSet
from acrosome_app.domain.heads import Field, Head
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import ModelStamp, Signature
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.records import now
from acrosome_app.domain.samples import Sample
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.learning.training import train
from acrosome_app.storage.library import StoredModel
from tests.scores import gaussian_scores

HEADS_A_FIELD = 8


def heads_of(damaged, error_rate, rng, shift=0):
    """Every feature is the same evidence of damage, which a network need only rescale."""
    evidence = logit(np.clip(gaussian_scores(damaged, error_rate, rng, shift), 1e-12, 1 - 1e-12))
    features = np.zeros((len(damaged), FEATURE_COUNTS[1]), np.float32)
    features[:, :100] = evidence[:, None]
    return [
        Head(9.0 * k, 0, 4, 2, np.zeros((4, 2)), None, row, b"") for k, row in enumerate(features)
    ]


def sample_of_heads(heads):
    """The heads have no texture or place of their own, so they are declared to be distinct."""
    starts = range(0, len(heads), HEADS_A_FIELD)
    return Sample(
        tuple(
            Field(str(k), 0, str(k), 99, 99, None, None, tuple(heads[k : k + HEADS_A_FIELD]), ())
            for k in starts
        ),
        repeated_cells=(),
    )


def approved_model(error_rate, rng, shifts, heads_a_slide=200):
    damaged = np.arange(heads_a_slide) % 2 == 1
    labelled = [
        LabelledHead(head, bool(state), f"slide {slide}", "")
        for slide, shift in enumerate(shifts)
        for head, state in zip(heads_of(damaged, error_rate, rng, shift), damaged, strict=True)
    ]
    plan = TrainingPlan("scores", Optics.STAINED, "", feature_set=FeatureSet.EXTENDED)
    model = finish(train(labelled, plan, hyperparameters=Hyperparameters(4, 30, 1)))
    model = replace(model, tolerances=dict.fromkeys(model.tolerances, 9))
    stamp = ModelStamp("scores", "", Optics.STAINED, False, Signature("Vet", now()))
    return StoredModel(model, stamp, Path())
