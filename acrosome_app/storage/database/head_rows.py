"""A head as the columns that the tables of heads and of labels share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from acrosome_app.domain.heads import Head, Rejection
from acrosome_app.storage.spellings import member_spelt, spelling

COLUMNS = (
    "x, y, length_px, width_px, outline, rejection, features, picture, features_version, patch"
)
PLACEHOLDERS = ", ".join("?" for _ in COLUMNS.split())
_FLOAT = "<f4"


def to_row(head: Head) -> tuple[object, ...]:
    return (
        head.x,
        head.y,
        head.length_px,
        head.width_px,
        head.outline.astype(_FLOAT).tobytes(),
        head.rejection and spelling(head.rejection),
        head.features.astype(_FLOAT).tobytes(),
        head.thumbnail,
        head.features_version,
        head.patch,
    )


def from_row(row: Sequence[Any]) -> Head:
    x, y, length_px, width_px, outline, rejection, features, thumbnail, version, patch = row
    return Head(
        x=x,
        y=y,
        length_px=length_px,
        width_px=width_px,
        outline=np.frombuffer(outline, _FLOAT).reshape(-1, 2),
        rejection=rejection and member_spelt(rejection, Rejection),
        features=np.frombuffer(features, _FLOAT),
        thumbnail=thumbnail,
        features_version=version,
        patch=patch,
    )
