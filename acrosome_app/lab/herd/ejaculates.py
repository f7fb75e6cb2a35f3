"""The reads of one ejaculate: which they are, and its replicates at each time in storage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from acrosome_app.domain.ejaculates import Replicates, StorageCurve
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.names import tag_key
from acrosome_app.domain.records import Listing, Search
from acrosome_app.quantification.comparisons import MeasuredShare, has_risen, pool, replicates_agree
from acrosome_app.storage.database.records import Records

_MOST_READS_SEARCHED = 2000
"""Of one animal or batch. That is ten years of two ejaculates a week, each read twice."""


def same_ejaculate(first: Listing, second: Listing) -> bool:
    """Of two samples of one animal: the batch decides, or else the day of collection."""
    dates = {first.collected, second.collected}
    if first.batch and second.batch:
        return tag_key(first.batch) == tag_key(second.batch) and len(dates - {None}) <= 1
    return first.number == second.number or (len(dates) == 1 and None not in dates)


def reads_of(sample: Listing, records: Records) -> list[Listing]:
    """Oldest first, with the sample itself. A mixed dose names no animal, only its batch."""
    if sample.control or not (sample.animal or sample.batch):
        return [sample]
    search = Search(animal=sample.animal, batch=None if sample.animal else sample.batch)
    found = records.find(replace(search, control=False), most=_MOST_READS_SEARCHED)
    return [other for other in reversed(found) if same_ejaculate(sample, other)] or [sample]


def reading(listing: Listing) -> MeasuredShare:
    return MeasuredShare(listing.damaged_fraction or 0, listing.variance or 0, listing.heads)


def replicate_groups(reads: Sequence[Listing]) -> list[Replicates]:
    """The reliable reads, by product, extender and time in storage."""
    groups = defaultdict(list)
    for read in sorted(reads, key=lambda read: read.hours or 0):
        if read.reliable:
            groups[_dose(read)].append(read)
    return [compare(group) for group in groups.values()]


def is_disputed(sample: Listing, records: Records) -> bool:
    """Whether it is one of some replicates that disagree."""
    groups = replicate_groups(reads_of(sample, records))
    disputed = (read for group in groups if not group.agree for read in group.reads)
    return any(read.number == sample.number for read in disputed)


def storage_curves(groups: Sequence[Replicates]) -> list[StorageCurve]:
    """One for each product and extender. Reads that do not state their hours are on none.

    A dose that was read fresh at 0 h, and as another product later, makes one curve.
    """
    by_dose = defaultdict(list)
    for group in groups:
        if group.hours is not None:
            by_dose[_dose(group.reads[0])[:2]].append(group)
    starts = [times[0] for times in by_dose.values() if [time.hours for time in times] == [0]]
    used_starts = []
    for (_product, extender), times in by_dose.items():
        fitting = [start for start in starts if _dose(start.reads[0])[1] in ("", extender)]
        if times[0].hours and len(fitting) == 1:
            times.insert(0, fitting[0])
            used_starts.append(fitting)
    return [_curve(times) for times in by_dose.values() if times not in used_starts]


def _curve(times: Sequence[Replicates]) -> StorageCurve:
    last = times[-1].reads[0]
    curve = StorageCurve(last.product, last.extender, tuple(times))
    return replace(curve, rising=has_risen(list(map(_pooled_reading, curve.settled))))


def _pooled_reading(group: Replicates) -> MeasuredShare:
    pooled = pool(list(map(reading, group.reads)))
    return MeasuredShare(pooled.share, pooled.variance, pooled.heads)


def compare(reads: Sequence[Listing], *, alike: bool = True) -> Replicates:
    """Reliable reads are pooled only if they agree, and are `alike`: of one ejaculate and dose."""
    first = reads[0]
    if len(reads) == 1 and first.interval:
        return Replicates(tuple(reads), True, first.damaged_fraction, first.interval)
    readings = list(map(reading, reads))
    if (agree := replicates_agree(readings)) and alike:
        pooled = pool(readings)
        return Replicates(tuple(reads), agree, pooled.share, pooled.interval)
    return Replicates(tuple(reads), agree)


def compare_chosen(chosen: Sequence[Listing], records: Records) -> Replicates:
    """Samples that a person has picked. Those with no details are taken at that person's word."""
    if unusable := next((read for read in chosen if not read.reliable), None):
        raise AcrosomeError(
            '"{sample}" has no reliable result, so it cannot be compared.',
            sample=unusable.sample_id,
        )
    first = chosen[0]
    own = records.find(Search(animal=first.animal), most=_MOST_READS_SEARCHED)
    one_animal = not first.animal or {read.number for read in chosen} <= {r.number for r in own}
    stated = {
        (bool(read.animal), read.collected, tag_key(read.batch), _dose(read)) for read in chosen
    }
    return compare(chosen, alike=one_animal and len(stated) == 1)


def _dose(read: Listing) -> tuple[str, str, float | None]:
    return tag_key(read.product), tag_key(read.extender), read.hours
