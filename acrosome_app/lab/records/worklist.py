"""The samples of the worklist, each with what it needs next."""

from dataclasses import dataclass, replace

from acrosome_app.domain.records import Listing, Need, Search
from acrosome_app.lab.records.service import RecordService
from acrosome_app.lab.training.oversight import due_for_count, rests_on_model


@dataclass(frozen=True)
class Worklist:
    listings: list[Listing]
    matching: int
    """All that match, of which `listings` may be only the first."""
    on_record: int


def worklist(service: RecordService, search: Search, most: int) -> Worklist:
    records, outdated = service.records, service.records.outdated(service.stands)
    settings, listings = service.settings, records.find(search, most=most, outdated=outdated)
    models = {listing.model_sha256 for listing in listings if rests_on_model(listing)}
    due = {due_for_count(model, records, settings.count_one_in) for model in models}
    unsent = {number for number, _revision in service.outbox.waiting() if settings.exchange_folder}

    def with_need(listing: Listing) -> Listing:
        if listing.need is Need.SIGNATURE and listing.number in due:
            return replace(listing, need=Need.ROUTINE_CHECK)
        if listing.need is Need.NOTHING and listing.number in unsent:
            return replace(listing, need=Need.EXPORT)
        return listing

    return Worklist(
        list(map(with_need, listings)),
        records.count(search, outdated=outdated),
        records.count(Search()),
    )
