"""Count each cell once, however many images show it."""

from dataclasses import replace

from acrosome_app.domain.samples import Sample
from acrosome_app.imaging.matching.cells import repeated_cells


def with_repeats_found(sample: Sample) -> Sample:
    """With each mark on the view of its cell that counts."""
    if sample.repeated_cells is None and len(sample.fields) > 1:
        sample = replace(sample, repeated_cells=repeated_cells(sample.fields))
    repeats, labels = sample.repeats, sample.review.labels
    if repeats.keys().isdisjoint(labels):
        return sample
    moved = {repeats.get(key, key): label for key, label in labels.items()}
    return replace(sample, review=replace(sample.review, labels=moved))
