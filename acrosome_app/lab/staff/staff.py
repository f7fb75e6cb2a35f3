"""Who does what: names, PINs, and the log of every act that needs them."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from acrosome_app.domain.errors import AcrosomeError, PinError
from acrosome_app.domain.models import Signature
from acrosome_app.domain.names import name_key
from acrosome_app.domain.records import now
from acrosome_app.domain.staff import Act, Technician, log_entry
from acrosome_app.storage.database.connection import Database
from acrosome_app.storage.database.staff import Log, Technicians

SHORTEST_PIN = 4
_SCRYPT_COST, _SCRYPT_BLOCK = 2**15, 8
"""32 MB and about a tenth of a second: slow for a guesser, and not felt by one who signs."""
_MOST_WRONG_PINS, _LOCKOUT_MINUTES = 5, 5
"""Trying every PIN of four digits by hand would then take a week."""


class Staff:
    """`by` and `pin` are always those of the person who acts."""

    def __init__(self, database: Database) -> None:
        self.technicians, self.log = Technicians(database), Log(database)

    def pins_are_on(self) -> bool:
        latest = self.log.entries((Act.PINS_ON, Act.PINS_OFF), most=1)
        return bool(latest) and latest[0].act.code == Act.PINS_ON

    def identify(self, by: str, pin: str) -> Signature:
        """Until PINs are on, a name is taken on trust."""
        if self.pins_are_on():
            return self._checked(by, pin)
        known = self.technicians.find(by)
        return Signature(known.name if known else by.strip(), now())

    def add(self, name: str, by: str = "", pin: str = "") -> None:
        if not name_key(name) or self.technicians.find(name):
            raise AcrosomeError("Give a name that is not on the list yet.")
        logged = log_entry(self.identify(by, pin), Act.ADDED_TECHNICIAN, name=name.strip())
        self.technicians.save(Technician(name.strip()), logged)

    def remove(self, name: str, by: str = "", pin: str = "") -> None:
        with_pins = [one.name for one in self.technicians.all() if one.pin_hash]
        if self.pins_are_on() and with_pins == [name]:
            raise AcrosomeError("{name} has the only PIN. Turn PINs off first.", name=name)
        logged = log_entry(self.identify(by, pin), Act.REMOVED_TECHNICIAN, name=name)
        self.technicians.remove(name, logged)

    def set_pin(self, name: str, new_pin: str, by: str = "", pin: str = "") -> None:
        """A colleague may set it, which is how a forgotten PIN is replaced."""
        if len(new_pin) < SHORTEST_PIN:
            raise AcrosomeError("A PIN needs at least {count} characters.", count=SHORTEST_PIN)
        logged = log_entry(self.identify(by, pin), Act.SET_PIN, name=name)
        pin_hash = _hashed(new_pin, secrets.token_hex(16), _SCRYPT_COST)
        self.technicians.save(Technician(name, pin_hash), logged)

    def switch_pins(self, on: bool, by: str, pin: str) -> None:
        """Turning them on needs a PIN too, so that a laboratory cannot lock itself out."""
        self.log.add(log_entry(self._checked(by, pin), Act.PINS_ON if on else Act.PINS_OFF))

    def _checked(self, by: str, pin: str) -> Signature:
        if (person := self.technicians.find(by)) is None or not person.pin_hash:
            raise PinError('"{name}" is not a technician with a PIN.', name=by)
        if not pin:
            raise PinError("This needs the PIN of {name}.", name=person.name)
        if self._is_locked_out(person):
            raise PinError(
                "Too many wrong PINs for {name}. Wait {minutes} minutes.",
                name=person.name,
                minutes=_LOCKOUT_MINUTES,
            )
        _scheme, cost, salt, _digest = person.pin_hash.split("$")
        if not hmac.compare_digest(_hashed(pin, salt, int(cost)), person.pin_hash):
            self.log.add(log_entry(Signature(person.name, now()), Act.WRONG_PIN))
            raise PinError("That is not the PIN of {name}.", name=person.name)
        return Signature(person.name, now(), with_pin=True)

    def _is_locked_out(self, person: Technician) -> bool:
        since = now() - timedelta(minutes=_LOCKOUT_MINUTES)
        most = _MOST_WRONG_PINS * len(self.technicians.all())
        tries = [entry.signature for entry in self.log.entries((Act.WRONG_PIN,), most)]
        recent = [one for one in tries if one.by == person.name and since < one.at <= now()]
        return len(recent) >= _MOST_WRONG_PINS


def _hashed(pin: str, salt: str, cost: int) -> str:
    memory = 256 * cost * _SCRYPT_BLOCK  # twice what it needs, which is above OpenSSL's default
    digest = hashlib.scrypt(
        pin.encode(), salt=salt.encode(), n=cost, r=_SCRYPT_BLOCK, p=1, maxmem=memory
    )
    return f"scrypt${cost}${salt}${digest.hex()}"
