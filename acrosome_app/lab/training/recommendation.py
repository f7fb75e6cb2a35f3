"""Which model a laboratory should use, and how much of its work that model would do alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from acrosome_app.domain.errors import ModelError
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.records import Search
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.library import StoredModel, approval_obstacle

_LATEST_SAMPLES = 100
_FEWEST_SAMPLES = 5
_SPREAD_OF_LIMITS = 2
"""Until it has that many, samples are taken to spread evenly from 0 to this many limits."""


@dataclass(frozen=True)
class Recommendation:
    model: str
    approved: bool
    share_decided: float
    samples: int
    """Of the laboratory's own that the share is from. 0 if it has too few."""


def recommend(lab: Lab, optics: Optics, species: Species) -> Recommendation | None:
    """The model with the narrowest margin, of those that give verdicts or could be approved."""
    criteria = lab.settings.criteria
    fitting = [
        stored
        for stored in _usable(lab, species)
        if (stored.model.card.optics, stored.model.card.species) == (optics, species)
    ]
    if not fitting:
        return None
    best = min(fitting, key=lambda stored: stored.model.margin(criteria))
    figures = [
        listing.damaged_fraction
        for listing in lab.records.find(Search(control=False), most=_LATEST_SAMPLES)
        if listing.species is species and listing.reliable and not listing.provisional
        if listing.damaged_fraction is not None and not listing.demo
    ]
    own = figures if len(figures) >= _FEWEST_SAMPLES else []
    spread = own or np.linspace(0, _SPREAD_OF_LIMITS * criteria.limit_fraction, 101)
    decided = abs(np.array(spread) - criteria.limit_fraction) > best.model.margin(criteria)
    return Recommendation(
        best.stamp.name, best.stamp.approval is not None, float(decided.mean()), len(own)
    )


def _usable(lab: Lab, species: Species) -> Iterator[StoredModel]:
    for name in lab.library.names():
        with suppress(ModelError):  # the library says which files are damaged
            in_use, latest = lab.library.load(name, species), lab.library.candidate(name)
            if in_use.stamp.approval and not in_use.stamp.suspended:
                yield in_use
            if approval_obstacle(latest, lab.settings.criteria) is None:
                yield latest
