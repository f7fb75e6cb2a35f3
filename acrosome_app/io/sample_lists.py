"""A day's sample list: the details of each sample, by its folder's name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from acrosome_app.domain.details import DETAILS, SAMPLE_ID_HEADINGS, Detail, Kind, Unit
from acrosome_app.domain.names import name_key
from acrosome_app.domain.optics import Species
from acrosome_app.io.dates import day_comes_first, read_date
from acrosome_app.io.tables import Row, Table

T = TypeVar("T")
Stated = dict[str, Any]
"""The fields of `Details` that a row fills in."""

LIST_COLUMNS = {"sample": SAMPLE_ID_HEADINGS} | {detail.name: detail.headings for detail in DETAILS}
_SPECIES = {species.value: species for species in Species} | {
    "pig": Species.BOAR, "porcine": Species.BOAR, "bovine": Species.BULL, "ovine": Species.RAM,
    "horse": Species.STALLION, "equine": Species.STALLION, "canine": Species.DOG,
    "swine": Species.BOAR, "cattle": Species.BULL, "sheep": Species.RAM,
    "verraco": Species.BOAR, "toro": Species.BULL, "carnero": Species.RAM,
    "caballo": Species.STALLION, "perro": Species.DOG,
}  # fmt: skip
_QUANTITY = re.compile(r"(?P<number>\d{1,6}([.,]\d{1,2})?)\s*(?P<unit>[^\s\d.]*)\.?")
"""Three digits after the point are refused: they could be thousands."""
_NOTHING = {"", "-", "na", "n/a", "#n/a", "null", "none"}


def read_sample_list(table: Table, usually_day_first: bool | None = None) -> dict[str, Stated]:
    """By `sample_key`."""
    day_first = {
        detail.name: day_comes_first(table.cells_under(detail.name), usually_day_first)
        for detail in DETAILS
        if detail.kind is Kind.DATE
    }

    def value(detail: Detail, row: Row) -> object:
        """None where the row does not state it."""
        text = row.cells.get(detail.name, "")
        is_stated = text.casefold() not in _NOTHING
        match detail.kind:
            case Kind.SPECIES:
                return _species(row, text) if is_stated else None
            case Kind.DATE:
                return read_date(row, text, day_first[detail.name]) if is_stated else None
            case Unit() as unit:
                return _number(row, text, unit) if is_stated else None
            case _:
                return text or None

    def stated(row: Row) -> Stated:
        found = {detail.name: value(detail, row) for detail in DETAILS}
        found |= {"sample_id": row.cells["sample"], "extra": row.others or None}
        return {name: given for name, given in found.items() if given is not None}

    return by_sample(table.rows(), stated)


def sample_key(name: str) -> str:
    """Matches a row to its folder whatever the case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def by_sample(rows: Sequence[Row], read: Callable[[Row], T]) -> dict[str, T]:
    found: dict[str, T] = {}
    for row in rows:
        if (key := sample_key(row.cells["sample"])) in found:
            raise row.error('the sample "{name}" is listed twice', name=row.cells["sample"])
        found[key] = read(row)
    return found


def _number(row: Row, text: str, unit: Unit) -> float:
    match = _QUANTITY.fullmatch(unicodedata.normalize("NFKC", text).casefold())
    if match and (factor := {"": 1, **unit.factors}.get(match["unit"])):
        number = float(match["number"].replace(",", ".")) * factor
        if number <= unit.most:
            return number
    raise row.error(unit.refusal.template, text=text)


def _species(row: Row, text: str) -> Species:
    if name_key(text) not in _SPECIES:
        raise row.error('"{text}" is not one of {choices}', text=text, choices=", ".join(Species))
    return _SPECIES[name_key(text)]
