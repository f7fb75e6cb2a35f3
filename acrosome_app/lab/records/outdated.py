"""Unsigned results that a changed limit, or a model's changed standing, has overtaken."""

from collections.abc import Iterable
from contextlib import suppress

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.records import Listing, Search
from acrosome_app.lab.records.service import RecordService


def find_current(service: RecordService, search: Search) -> list[Listing]:
    """Until a record has been brought up to date, it is listed with no verdict."""
    return service.records.find(search, outdated=service.records.outdated(service.stands))


def without_outdated_verdicts(service: RecordService, listings: Iterable[Listing]) -> list[Listing]:
    outdated = set(service.records.outdated(service.stands))
    return [one.without_verdict() if one.number in outdated else one for one in listings]


def refresh_outdated(service: RecordService) -> Job[int]:
    """Gives the number of records that have changed."""
    numbers, changed = service.records.outdated(service.stands), 0
    for done, number in enumerate(numbers):
        yield Progress("Updating verdicts", done, len(numbers))
        with suppress(AcrosomeError):  # opening the record says why it cannot be judged
            service.refresh(number)
            changed += 1
    return changed
