"""Gather samples whose percentage is known: from folders with a table, and from records."""

from dataclasses import dataclass
from pathlib import Path

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure
from acrosome_app.analysis.repeats import with_repeats_found
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.heads import SkippedFile
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.known_samples import FEWEST_HEADS_A_SAMPLE, FEWEST_TO_TRAIN, KnownSample
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.records import Listing, Search
from acrosome_app.domain.samples import Sample
from acrosome_app.io.reference_counts import counted_folders
from acrosome_app.io.tables import Taught
from acrosome_app.storage.database.records import Records

_MOST_RECORDS = 40
"""The latest. More would make a large model file, and reach back to other conditions."""
WIDEST_INTERVAL = 0.3
"""A count that has only just begun says too little about its sample."""


@dataclass(frozen=True, eq=False)
class KnownSamples:
    samples: tuple[KnownSample, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()


def from_table(
    root: Path, table: Path, options: MeasureOptions, taught: Taught
) -> Job[KnownSamples]:
    """`root` holds a folder for each sample that `table` lists."""
    samples: list[KnownSample] = []
    skipped: list[SkippedFile] = []
    owners: dict[str, Path] = {}
    for folder, fraction in counted_folders(table, FEWEST_TO_TRAIN, taught, root).items():
        sample = with_repeats_found((yield from measure([folder], options)))
        for field in sample.fields:
            if (owner := owners.setdefault(field.digest, folder)) != folder:
                raise AcrosomeError(
                    "{path} is in {other} too. Each image must belong to one sample.",
                    path=field.path,
                    other=owner,
                )
        heads = tuple(sample.counted().values())
        if len(heads) < FEWEST_HEADS_A_SAMPLE:
            raise AcrosomeError(
                "{path} shows too few heads: {count}, where {fewest} are needed and 200 are good. "
                "Add images, or take it out of the table.",
                path=folder,
                count=len(heads),
                fewest=FEWEST_HEADS_A_SAMPLE,
            )
        samples.append(KnownSample(folder.name, fraction, heads))
        skipped += sample.skipped
    return KnownSamples(tuple(samples), tuple(skipped))


def from_records(records: Records, optics: Optics, species: Species) -> Job[KnownSamples]:
    """The samples with images whose figure a person has counted or tallied."""
    counted = [one for one in records.find(Search()) if _is_counted(one) and one.species is species]
    samples: list[KnownSample] = []
    used: set[str] = set()
    for done, listing in enumerate(counted):
        if len(samples) == _MOST_RECORDS:
            break
        yield Progress("Reading your counts", done, len(counted))
        whole = records.load(listing.number).analysis.sample
        fields = tuple(f for f in whole.included_fields if f.params and f.params.optics is optics)
        # Without its review, since the model must cope with all that it will be shown.
        found = Sample(fields, repeated_cells=whole.repeated_cells).counted()
        heads = tuple(found.values())
        digests = {field.digest for field in fields}
        if len(heads) >= FEWEST_HEADS_A_SAMPLE and used.isdisjoint(digests):
            used |= digests
            samples.append(KnownSample(listing.sample_id, listing.damaged_fraction or 0, heads))
    return KnownSamples(tuple(samples))


def _is_counted(listing: Listing) -> bool:
    low, high = listing.interval or (0, 1)
    by_eye = listing.counted_blind and not listing.demo
    return by_eye and high - low <= WIDEST_INTERVAL
