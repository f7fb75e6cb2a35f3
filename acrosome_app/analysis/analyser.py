"""One model at work on a sample: from its images to its scores and its result."""

from dataclasses import replace

from acrosome_app.analysis.measuring import measure_surveyed
from acrosome_app.analysis.repeats import with_repeats_found
from acrosome_app.analysis.survey import Images, survey
from acrosome_app.assays import acrosome
from acrosome_app.assays.acrosome.scorer import AcrosomeScorer
from acrosome_app.domain.features import FEATURE_VERSION
from acrosome_app.domain.jobs import Job
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.domain.results import Analysis, Criteria
from acrosome_app.domain.samples import Sample
from acrosome_app.imaging.features.learned import with_learned_features
from acrosome_app.learning.model import Model
from acrosome_app.readings.scored_heads import ScoredHeads, ScoredSample
from acrosome_app.readings.weighing import read_images
from acrosome_app.storage.library import Library, StoredModel


class Analyser:
    def __init__(self, stored: StoredModel) -> None:
        self.stamp, self.model = stored.stamp, stored.model
        self._scorer = AcrosomeScorer(stored.model, stored.stamp)

    def analyse(
        self, sample: Sample, criteria: Criteria, species: Species | None = None
    ) -> Analysis:
        sample = _described(with_repeats_found(sample), self.model)
        return read_images(sample, acrosome.ASSAY, self._scorer, criteria, species)

    def score(self, sample: Sample) -> ScoredSample:
        return ScoredSample.of(_described(sample, self.model), acrosome.ASSAY, self._scorer)


def unaided(sample: Sample, model: Model) -> ScoredHeads | None:
    """The heads that any model, in the library or not, would count with no help from a person."""
    stamp = ModelStamp(model.card.name, "", model.card.optics, model.card.simulated)
    scorer = AcrosomeScorer(model, stamp)
    return ScoredSample.of(
        _described(replace(sample, calls=()), model), acrosome.ASSAY, scorer
    ).heads()


def measure_for(
    images: Images,
    setup: Setup,
    model: StoredModel | Library,
    *,
    crops: bool = False,
    thumbnails: bool = True,
    into: Sample | None = None,
) -> Job[tuple[Sample, StoredModel]]:
    """For that model or, given the library, for the starter that suits the images."""
    expected = model.stamp.optics if isinstance(model, StoredModel) else None
    seen = yield from survey(images, setup, expected, crops=crops, thumbnails=thumbnails, into=into)
    stored = (
        model if isinstance(model, StoredModel) else model.starter_for(seen.optics, setup.species)
    )
    return (yield from measure_surveyed(seen, into=into)), stored


def _described(sample: Sample, model: Model) -> Sample:
    """With the learned features if the model reads them. A record then keeps them."""
    if model.features_version != FEATURE_VERSION:
        return sample
    fields = (
        replace(field, heads=tuple(with_learned_features(field.heads)))
        if any(head.features_version != FEATURE_VERSION for head in field.heads)
        else field
        for field in sample.fields
    )
    return replace(sample, fields=tuple(fields))
