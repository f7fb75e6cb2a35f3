"""Grades of damage, and the other defects that a technician may note."""

from dataclasses import dataclass
from enum import StrEnum, auto

from acrosome_app.domain.names import name_key

NORMAL = "NAR"
PURSEL = ("DAR", "MAR", "LAC")
"""Damaged apical ridge, missing apical ridge and loose acrosomal cap. NAR is the intact class."""
INTACT, UNGRADED = "intact", "damaged"
"""Among a result's grades: the intact heads under a laboratory's own list, and plain damage."""
MOST_GRADES = 9
"""One for each digit key."""
MOST_DEFECTS = 8
_SPELT_OUT = {
    "damagedapicalridge": "dar",
    "missingapicalridge": "mar",
    "looseacrosomalcap": "lac",
    "loosecap": "lac",
}


class Defect(StrEnum):
    """The usual ones. A laboratory's own categories are plain text beside these."""

    PROXIMAL_DROPLET = auto()
    DISTAL_DROPLET = auto()
    BENT_TAIL = auto()
    COILED_TAIL = auto()
    ABNORMAL_HEAD = auto()
    DETACHED_HEAD = auto()


@dataclass(frozen=True)
class Share:
    """Of the cells of a sample, in one grade or with one defect."""

    name: str
    fraction: float
    interval: tuple[float, float]
    cells: int
    """How many cells it rests on."""


def grade_key(name: str) -> str:
    """The same for "dar", "DAR" and "Damaged apical ridge"."""
    return _SPELT_OUT.get(name_key(name), name_key(name))


def intact_name(grades: tuple[str, ...]) -> str:
    return NORMAL if set(grades) <= set(PURSEL) else INTACT


def intact_share(
    grades: tuple[str, ...], damaged: float, interval: tuple[float, float], cells: int
) -> Share:
    """What is left beside the damaged share, under the name that goes with these grades."""
    name = intact_name(tuple(grade for grade in grades if grade != UNGRADED))
    return Share(name, 1 - damaged, (1 - interval[1], 1 - interval[0]), cells)
