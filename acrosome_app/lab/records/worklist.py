"""The samples of the worklist, each with what it needs next."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.records import Listing, Record, Search, Step
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.training.oversight import due_for_count, rests_on_model
from acrosome_app.readings.next_step import Duties, listing_of, next_step


@dataclass(frozen=True)
class Worklist:
    listings: list[Listing]
    matching: int
    """All that match, of which `listings` may be only the first."""
    on_record: int


def worklist(lab: Lab, search: Search, most: int) -> Worklist:
    records, outdated = lab.records, lab.records.outdated(lab.editor.stands)
    listings = records.find(search, most=most, outdated=outdated)
    duties = _duties(lab, listings)
    return Worklist(
        [replace(listing, next_step=next_step(listing, duties)) for listing in listings],
        records.count(search, outdated=outdated),
        records.count(Search()),
    )


def step_for(lab: Lab, record: Record) -> Step:
    """The one that the worklist names."""
    return next_step(listing := listing_of(record), _duties(lab, [listing]))


def find_current(lab: Lab, search: Search) -> list[Listing]:
    return worklist(lab, search, most=-1).listings


def without_outdated_verdicts(lab: Lab, listings: Iterable[Listing]) -> list[Listing]:
    """Until a record has been brought up to date, it is listed with no verdict."""
    outdated = set(lab.records.outdated(lab.editor.stands))
    return [one.without_verdict() if one.number in outdated else one for one in listings]


def refresh_outdated(lab: Lab) -> Job[int]:
    """Judge the records that new calls or changed terms have overtaken. Gives their number."""
    numbers, changed = lab.records.outdated(lab.editor.stands), 0
    for done, number in enumerate(numbers):
        yield Progress("Updating verdicts", done, len(numbers))
        with suppress(AcrosomeError):  # opening the record says why it cannot be judged
            lab.editor.refresh(number)
            changed += 1
    return changed


def _duties(lab: Lab, listings: Sequence[Listing]) -> Duties:
    settings = lab.settings
    models = {listing.model_sha256 for listing in listings if rests_on_model(listing)}
    return Duties(
        routine_checks={
            due_for_count(model, lab.records, settings.count_one_in) for model in models
        },
        unsent={number for number, _revision in lab.outbox.waiting() if settings.exchange_folder},
    )
