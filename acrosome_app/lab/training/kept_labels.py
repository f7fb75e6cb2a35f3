"""The marks and calls in samples become training labels."""

from dataclasses import replace

from acrosome_app.analysis.crops import crops_of
from acrosome_app.domain.records import Record
from acrosome_app.domain.samples import CLASSES, Mark, Selection
from acrosome_app.storage.database.labels import Labels, StoredLabel
from acrosome_app.storage.database.records import Records


def keep_labels(records: Records, labels: Labels) -> None:
    """Bring the labels up to date with every record that has changed."""
    for record in map(records.load, records.with_new_marks()):
        kept = [] if record.details.is_demo else _labels_in(record, labels)
        labels.keep_from_record(record.number, record.edition, kept)


def _labels_in(record: Record, store: Labels) -> list[StoredLabel]:
    """Besides blind calls, the marks of a field that is marked throughout are a random draw."""
    sample, details = record.analysis.sample, record.details
    heads, marks = dict(sample.heads()), sample.review.marks
    fields = {field.digest: field for field in sample.included_fields}
    unfinished = {key[0] for key in sample.counted() if marks.get(key) in (None, Mark.RESTORED)}
    labels = {
        key: label
        if label.random or key[0] in unfinished
        else replace(label, selection=Selection.RANDOM)
        for key, label in sample.review.labels.items()
        if key[0] in fields and label.mark in (*CLASSES, Mark.NOT_A_HEAD)
    }
    old = store.crops_of(record.number)
    crops = {key: old.get((key[0], heads[key].x, heads[key].y), b"") for key in labels}
    crops |= crops_of(fields.values(), [key for key, crop in crops.items() if not crop])
    return [
        StoredLabel(
            field.digest,
            field.path,
            field.params.optics if field.params else record.model.optics,
            label,
            heads[key],
            crops[key],
            details.animal or details.sample_id,
        )
        for key, label in labels.items()
        for field in [fields[key[0]]]
    ]
