"""The marks and calls in samples become training labels."""

from acrosome_app.analysis.crops import crops_of
from acrosome_app.assays import ASSAYS
from acrosome_app.domain.calls import CLASSES, Mark
from acrosome_app.domain.labels import Label
from acrosome_app.domain.records import Record
from acrosome_app.readings.guided_count import blind_answers
from acrosome_app.storage.database.labels import Labels, StoredLabel
from acrosome_app.storage.database.records import Records

_KEPT = (*CLASSES, Mark.NOT_A_HEAD)


def keep_labels(records: Records, labels: Labels) -> None:
    """Bring the labels up to date with every record that has changed."""
    for record in map(records.load, records.with_new_marks()):
        kept = [] if record.details.is_demo else _labels_in(record, labels)
        labels.keep_from_record(record.number, record.edition, kept)


def _labels_in(record: Record, store: Labels) -> list[StoredLabel]:
    """Only blind calls are a random draw. A later mark on one is kept as its correction."""
    sample, details = record.analysis.sample, record.details
    heads, fields = dict(sample.heads()), {field.digest: field for field in sample.included_fields}
    calls = sample.review.marked | {
        key: call
        for key, call in blind_answers(sample.review, ASSAYS[sample.assay]).items()
        if call.mark in _KEPT or key not in sample.review.marked
    }
    labels = {
        key: Label(Mark(call.mark), call.selection, call.grade)
        for key, call in calls.items()
        if key[0] in fields and call.mark in _KEPT
    }
    old = store.crops_of(record.number)
    crops = {key: old.get((key[0], heads[key].x, heads[key].y), b"") for key in labels}
    crops |= crops_of(fields.values(), [key for key, crop in crops.items() if not crop])
    return [
        StoredLabel(
            field.digest,
            field.path,
            field.params.optics if field.params else record.model.optics,
            details.species,
            label,
            heads[key],
            crops[key],
            details.animal or details.sample_id,
            Mark(sample.marks[key]) if sample.marks[key] in _KEPT else None,
        )
        for key, label in labels.items()
        for field in [fields[key[0]]]
    ]
