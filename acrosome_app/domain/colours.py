"""The colours of the window and the charts. Blue and orange differ for colour-blind eyes too."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    text: str
    muted: str
    line: str
    accent: str
    intact: str
    damaged: str
    good: str
    bad: str
    caution: str


LIGHT = Colours(
    window="#eef1f5",
    panel="#ffffff",
    text="#18212c",
    muted="#5a6675",
    line="#d3d9e1",
    accent="#0b63c5",
    intact="#2a86d6",
    damaged="#e07b12",
    good="#15753a",
    bad="#b92323",
    caution="#8a5700",
)
DARK = Colours(
    window="#14181e",
    panel="#1e242c",
    text="#e7ebf0",
    muted="#9ba7b5",
    line="#37404c",
    accent="#3d8ce6",
    intact="#55a9f0",
    damaged="#f59a36",
    good="#5fd08a",
    bad="#ff8585",
    caution="#f0c060",
)
