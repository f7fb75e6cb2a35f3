"""How each animal of the herd stands."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, starmap

from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.herd import Animal, Standing
from acrosome_app.domain.names import tag_key
from acrosome_app.domain.records import Listing, Search
from acrosome_app.lab.herd.ejaculates import reading, same_ejaculate
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.records.worklist import without_hidden
from acrosome_app.quantification.comparisons import change, has_risen

_RECENT_SAMPLES = 14, 40
"""Enough for a dozen ejaculates that were each read once, or else three times."""
_HISTORY_SAMPLES = 300
"""More points would run together in a chart."""
_PLOTTED, _TESTED = 12, 6
"""Six weekly ejaculates span about one cycle of sperm production in a boar."""
_HOURS_A_DAY = 24


def overview(lab: Lab, assay: str = ACROSOME) -> list[Standing]:
    """Those whose damage is rising come first, and then the highest latest figures.

    A provisional figure is left out: its error is unknown, so no rise could be judged.
    """
    outdated = lab.records.outdated(lab.editor.stands)
    results: dict[Animal, list[Listing]] = {animal: [] for animal in lab.herd.animals()}
    short, trusted = list(results), Search(control=False, trusted=True, assay=assay)
    for most in _RECENT_SAMPLES:
        searches = [replace(trusted, animal=animal.name) for animal in short]
        found = lab.records.find_each(searches, most=most, outdated=outdated)
        shown = {read.number for read in without_hidden(lab, list(chain(*found)))}
        for animal, recent in zip(short, found, strict=True):
            results[animal] = _comparable([read for read in recent if read.number in shown])
        short = [
            animal
            for animal, recent in zip(short, found, strict=True)
            if len(results[animal]) <= _PLOTTED and len(recent) == most
        ]
    return sorted(starmap(_standing, results.items()), key=_concern, reverse=True)


def _standing(animal: Animal, results: list[Listing]) -> Standing:
    results = results[-_PLOTTED:]
    readings = list(map(reading, results[-_TESTED:]))
    moved = change(readings) if len(readings) > 1 else None
    return Standing(animal, tuple(results), moved, has_risen(readings))


def history(lab: Lab, animal: Animal, assay: str = ACROSOME) -> list[Listing]:
    """As in a standing, but further back, and with provisional figures too."""
    recent = lab.records.find(
        Search(animal=animal.name, control=False, assay=assay), most=_HISTORY_SAMPLES
    )
    return _comparable(without_hidden(lab, [read for read in recent if read.reliable]))


def _comparable(reads: Sequence[Listing]) -> list[Listing]:
    firsts = _first_reads(reads)
    return [read for read in firsts if _kind(read) == _kind(firsts[-1])]


def _first_reads(reads: Sequence[Listing]) -> list[Listing]:
    """Of each of an animal's ejaculates, the read that is least aged by storage. Oldest first."""
    firsts: list[Listing] = []
    for read in sorted(reads, key=lambda read: (read.hours or 0, read.analysed)):
        if not any(same_ejaculate(read, other) for other in firsts):
            firsts.append(read)
    return sorted(firsts, key=lambda read: (read.day, read.analysed))


def _kind(read: Listing) -> tuple[str, int]:
    """A thawed or older dose has more damage through no fault of the animal."""
    return tag_key(read.product), round((read.hours or 0) / _HOURS_A_DAY)


def _concern(one: Standing) -> tuple[bool, bool, float]:
    return one.rising, one.latest is not None, (one.latest and one.latest.damaged_fraction) or 0
