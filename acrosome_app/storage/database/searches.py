"""A search of the records as SQL."""

import json
from collections.abc import Sequence

from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.names import tag_key
from acrosome_app.domain.records import Order, Search, Step
from acrosome_app.storage.spellings import spelling

_SAME_ANIMAL = """animal_key IN (
    SELECT :animal UNION SELECT key FROM animals
    WHERE main_key = (SELECT main_key FROM animals WHERE key = :animal))"""
_SORT_KEYS = {
    Order.SAMPLE: "lower(json_extract(listing, '$.sample_id'))",
    Order.ANIMAL: "animal_key",
    Order.BATCH: "batch_key",
    Order.PRODUCT: "lower(json_extract(listing, '$.product'))",
    Order.HOURS: "json_extract(listing, '$.hours')",
    Order.DAMAGED: """iif(json_extract(listing, '$.reliable'),
        json_extract(listing, '$.damaged_fraction'), NULL)""",
    Order.VERDICT: "coalesce(json_extract(listing, '$.decision'), verdict)",
    Order.BASIS: "coalesce(json_extract(listing, '$.basis'), 'model')",
    Order.NEXT_STEP: f"instr('{' '.join(Step)}', json_extract(listing, '$.need'))",
}


def conditions(search: Search, outdated: Sequence[str]) -> tuple[str, dict[str, object]]:
    """A WHERE clause, and the values that it names."""
    words = dict(enumerate(search.text.casefold().split()))
    figure = (
        "listing"
        if search.assay == ACROSOME
        else f"json_extract(listing, '$.others.{search.assay}')"
    )
    tests: dict[str, tuple[str, object]] = {
        **{f"word{k}": (f"instr(search, :word{k})", word) for k, word in words.items()},
        "state": ("state = :state", search.state and spelling(search.state)),
        "verdict": ("verdict = :verdict", search.verdict and spelling(search.verdict)),
        "decision": ("json_extract(listing, '$.decision') = :decision", search.decision),
        "outdated": (
            "number NOT IN (SELECT value FROM json_each(:outdated))",
            search.verdict and json.dumps(outdated),
        ),
        "animal": (_SAME_ANIMAL, search.animal and tag_key(search.animal)),
        "batch": ("batch_key = :batch", search.batch and tag_key(search.batch)),
        "control": ("control = :control", search.control),
        "bases": (
            f"""coalesce(json_extract({figure}, '$.basis'), 'model')
            IN (SELECT value FROM json_each(:bases))
            AND json_extract({figure}, '$.damaged_fraction') IS NOT NULL""",
            json.dumps(list(map(spelling, search.bases))) if search.bases else None,
        ),
        "model": (f"json_extract({figure}, '$.model_sha256') = :model", search.model_sha256),
        "trusted": (
            f"""json_extract({figure}, '$.reliable') AND (json_extract({figure}, '$.approved_model')
            OR json_extract({figure}, '$.basis') != 'model')""",
            search.trusted or None,
        ),
        "day": ("substr(analysed_at, 1, 10) = :day", search.day and search.day.isoformat()),
        "since": (
            "(analysed_at >= :since OR state != 'signed off')",
            search.since and search.since.isoformat(),
        ),
    }
    used = {name: test for name, test in tests.items() if test[1] is not None}
    where = " AND ".join(clause for clause, _value in used.values()) or "1"
    return where, {name: value for name, (_clause, value) in used.items()}


def ordering(search: Search) -> str:
    """An ORDER BY clause. Records that are equal in it come newest first."""
    direction = "DESC" if search.descending else "ASC"
    if search.order is Order.ANALYSED:
        return f"analysed_at {direction}, rowid {direction}"
    return f"{_SORT_KEYS[search.order]} {direction} NULLS LAST, analysed_at DESC, rowid DESC"
