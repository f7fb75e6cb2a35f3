"""Decisions that change which verdicts the laboratory gives. Each is signed and logged."""

from contextlib import suppress
from pathlib import Path

from acrosome_app.domain.errors import AcrosomeError, DamagedStoreError
from acrosome_app.domain.messages import Message
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.staff import Act, LogEntry
from acrosome_app.lab.records.service import RecordService
from acrosome_app.lab.staff.staff import Staff
from acrosome_app.lab.training.oversight import checks_of
from acrosome_app.storage import backup, restoring
from acrosome_app.storage.home import open_database


def approve_model(service: RecordService, name: str, by: str, pin: str = "") -> None:
    with service.staff.acting(by, pin, Act.APPROVED_MODEL, model=name) as signature:
        service.library.approve(name, signature.by, with_pin=signature.with_pin)


def resume_model(service: RecordService, stamp: ModelStamp, by: str, pin: str = "") -> None:
    counts = [listing.number for listing in checks_of(stamp, service.records)]
    with service.staff.acting(by, pin, Act.RESUMED_MODEL, model=stamp.name) as signature:
        service.library.resume(stamp, signature, counts)


def needs_pin(home: Path) -> bool:
    """Damaged records can check no PIN, and must not stand in the way of their own restore."""
    try:
        return Staff(open_database(home)).pins_are_on()
    except DamagedStoreError:
        return False


def restore_backup(home: Path, source: Path, by: str = "", pin: str = "") -> Path:
    """A backup brings its own limits and PINs, so restoring one needs a PIN too."""
    signature = Staff(open_database(home)).identify(by, pin) if needs_pin(home) else None
    kept = restoring.restore(home, source)
    with suppress(AcrosomeError):  # damaged records stay there as plain files
        backup.back_up(kept, kept / f"{kept.name}{backup.SUFFIX}")
    if signature:
        restored = Message(Act.RESTORED, {"file": source.name})
        Staff(open_database(home)).log.add(LogEntry(signature, restored))
    return kept
