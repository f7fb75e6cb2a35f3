"""Acting on many samples at once. One that cannot be acted on does not hold up the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from acrosome_app.domain.errors import AcrosomeError, PinError
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.records import Listing, Record, State
from acrosome_app.domain.results import Result
from acrosome_app.lab.herd.ejaculates import is_disputed
from acrosome_app.lab.lab import Lab
from acrosome_app.readings.next_step import listing_of
from acrosome_app.storage.database.records import Records


@dataclass(frozen=True)
class Unsigned:
    """A sample as the signer sees it. It is signed only if its result is still this one."""

    listing: Listing
    result: Result
    disputed: bool
    """Its replicates disagree."""

    @classmethod
    def of(cls, record: Record, result: Result, records: Records) -> "Unsigned":
        return cls(listing := listing_of(record), result, is_disputed(listing, records))


def ready_to_sign(lab: Lab, numbers: Sequence[str]) -> Job[list[Unsigned]]:
    ready = []
    for done, number in enumerate(numbers):
        yield Progress("Reading samples", done, len(numbers))
        record = lab.editor.refresh(number)
        if (result := record.analysis.result) and record.state is State.OPEN:
            ready.append(Unsigned.of(record, result, lab.records))
    return ready


def sign_all(
    lab: Lab, samples: Iterable[Unsigned], by: str, pin: str
) -> list[tuple[Listing, AcrosomeError]]:
    """Gives those that were not signed, each with the cause. A wrong PIN stops it at once."""
    failures = []
    for sample in samples:
        try:
            lab.signing.sign_off(sample.listing.number, by, sample.result, pin)
        except PinError:
            raise
        except AcrosomeError as error:
            failures.append((sample.listing, error))
    return failures


def delete_unsigned(lab: Lab, numbers: Iterable[str], by: str = "", pin: str = "") -> int:
    """Gives the number deleted. A record that was signed before an amendment is kept too."""
    deletable = [number for number in numbers if not lab.records.was_ever_signed(number)]
    for number in deletable:
        lab.samples.delete(number, by, pin)
    return len(deletable)
