"""Numbers with units, as people and instruments write them in a column. None is guessed at."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from acrosome_app.domain.details import HOURS, MILLIONS_PER_ML, PERCENT, Unit
from acrosome_app.domain.errors import Phrase
from acrosome_app.domain.names import heading_key
from acrosome_app.io.spreadsheets import Number
from acrosome_app.io.tables import Row

_QUANTITY = re.compile(
    r"(?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)"
    r"(?P<power>[Ee][+-]?\d{1,2})?\s*(?P<unit>[\w%×*(].*?)?\.?"
)
_DURATION = re.compile(
    r"(?:(\d{1,4}) ?d[a-zí]*,? ?)?(\d{1,6}) ?[:h] ?([0-5]\d)(?::([0-5]\d))? ?(?:h|m|min)?",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_WRITTEN_WITH = {
    ".": re.compile(r"([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?"),
    ",": re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?"),
}
"""A number, by its decimal sign."""
_DECIMALS = 2
"""As many as the form holds."""
_HOURS_IN_A_YEAR = 8760
_HIGHEST_SCORE = 5
"""Motility judged by eye is often scored from 0 to 5."""
_MOST_BILLIONS_PER_ML = 10
"""The densest ram semen. Hardly any dose is as thin as this many millions."""


@dataclass(frozen=True)
class Quantities:
    """How to read one column."""

    unit: Unit
    heading_unit: str
    """The key of the unit that its heading names, if any."""
    decimal_sign: str
    """Empty where the table does not show it."""

    def read(self, row: Row, text: str) -> float:
        values = self._readings(text)
        if len(values) > 1:
            raise row.error(
                '"{text}" could have decimals or thousands. Write it with no thousands separator, '
                "and at most two decimals",
                text=text,
            )
        if not values or (values[0] and not round(values[0], _DECIMALS)):
            raise row.error(self.unit.refusal.template, text=text)
        return round(values[0], _DECIMALS)

    def doubt(self, texts: Iterable[str]) -> Phrase | None:
        """Why the column's numbers with no unit of their own may not be in the column's unit."""
        bare = [
            min(numbers)
            for text in texts
            if not has_unit(text) and (numbers := self._numbers(text))
        ]
        if not (highest := max(bare, default=0)):
            return None
        if self.unit is PERCENT and highest <= 1:
            return Phrase("no number is over 1, so they may be fractions. Write 72% or 72")
        if self.heading_unit:
            return None
        if self.unit is PERCENT and highest <= _HIGHEST_SCORE:
            return Phrase("no number is over 5, so they may be scores. Put % after percentages")
        if self.unit is PERCENT and highest > PERCENT.most:
            return Phrase("a number is over 100, so they may be counts. Put % after percentages")
        if self.unit is MILLIONS_PER_ML and highest <= _MOST_BILLIONS_PER_ML:
            return Phrase(
                "they may be millions or billions. Put (10^6/ml) or (10^9/ml) in the heading"
            )
        return None

    def _readings(self, text: str) -> list[float]:
        """Those that are possible in this unit."""
        if self.unit is HOURS and (match := _DURATION.fullmatch(text)):
            days, hours, minutes, seconds = (int(part or 0) for part in match.groups())
            values = [24 * days + hours + minutes / 60 + seconds / 3600]
        elif match := _QUANTITY.fullmatch(text):
            factors = {"": 1, **self.unit.factors}
            named = heading_key(match["unit"]) or "?" if match["unit"] else self.heading_unit
            values = [n * factors[named] for n in self._numbers(text) if named in factors]
        else:
            return []
        if self.unit is HOURS and values and max(values) > _HOURS_IN_A_YEAR and max(values) % 24:
            # Nobody counts years of storage to the hour, so 23.666 is less than a day. That is in
            # doubt where the table's other numbers have the other decimal sign.
            if self.decimal_sign and len(values) == 1:
                values = sorted({*values, *replace(self, decimal_sign="")._readings(text)})
            else:
                values = [min(values)]
        return [value for value in values if value <= self.unit.most]

    def _numbers(self, text: str) -> list[float]:
        if not (match := _QUANTITY.fullmatch(text)):
            return []
        digits = re.sub(r"[\s'’]", "", match["digits"])
        signs = _possible_signs(digits)
        if isinstance(text, Number) or match["power"]:
            signs = signs[:1] if "." in digits else signs[-1:]
        elif self.decimal_sign and _EITHER_WAY.fullmatch(digits):
            signs = [self.decimal_sign]
        plain = (re.sub(rf"[^\d{sign}]", "", digits).replace(",", ".") for sign in signs)
        return sorted({float(number + (match["power"] or "")) for number in plain})


def has_unit(text: str) -> bool:
    return bool((match := _QUANTITY.fullmatch(text)) and match["unit"])


def decimal_sign(texts: Iterable[str]) -> str:
    """The one with which all the typed numbers can be read, or "" if both or neither will do."""
    signs = set(_WRITTEN_WITH)
    for text in texts:
        if not isinstance(text, Number) and (match := _QUANTITY.fullmatch(text)):
            signs &= set(_possible_signs(match["digits"]) or signs)
    return signs.pop() if len(signs) == 1 else ""


def _possible_signs(digits: str) -> list[str]:
    return [sign for sign, form in _WRITTEN_WITH.items() if form.fullmatch(digits)]
