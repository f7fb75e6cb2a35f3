"""Revisions as releases 1 and 2 wrote them. Signed ones are frozen, and are never rewritten."""

import json
import sqlite3
from typing import Any

from acrosome_app.domain.calls import ACROSOME, Call, Mark, Position, Selection
from acrosome_app.storage.database import calls as call_rows
from acrosome_app.storage.spellings import member_spelt

Json = dict[str, Any]


def is_earlier(content: Json) -> bool:
    return "marks" in content


def upgraded(content: Json) -> Json:
    """In today's form, but for its calls."""
    tally = content.get("tally")
    return content | {
        "result": content["result"] and _result(content["result"], content),
        "is_tally": tally is not None,
        "calls_judged": len(content["marks"]) + len(tally or ()),
    }


def calls_in(content: Json, connection: sqlite3.Connection) -> list[Call]:
    """A mark was blind only in a guided count. The others were made over the model's answers."""

    def call(label: Json, cell: Position | None, selection: Selection, *, last: bool) -> Call:
        defects = label.get("defects")
        return Call(
            member_spelt(label["mark"], Mark),
            label.get("grade", ""),
            None if defects is None else tuple(defects),
            cell=cell,
            selection=selection,
            blind=selection in (Selection.COUNT, Selection.EYEPIECE),
            by=content.get("counted_by", ""),
            at=None,
            shows_result=last and (content["result"] or {}).get("count") is not None,
        )

    labels = content.get("labels") or [{"mark": mark} for _key, mark in content["marks"]]
    selections = [Selection(label.get("selection", Selection.PICKED)) for label in labels]
    last_blind = max((k for k, how in enumerate(selections) if how is Selection.COUNT), default=-1)
    places, tally = _positions(content, connection), content.get("tally") or ()
    return [
        call(label, places[digest, place], selections[k], last=k == last_blind)
        for k, (((digest, place), _mark), label) in enumerate(
            zip(content["marks"], labels, strict=True)
        )
    ] + [
        call(label, None, Selection.EYEPIECE, last=k == len(tally) - 1 and not _is_short(content))
        for k, label in enumerate(tally)
    ]


def move_calls_to_their_table(connection: sqlite3.Connection) -> None:
    """Those of each record's latest revision, and its second reader's."""
    latest = connection.execute("SELECT number, max(revision) FROM revisions GROUP BY number")
    for number, revision in latest.fetchall():
        query = "SELECT content FROM revisions WHERE number = ? AND revision = ?"
        content = json.loads(connection.execute(query, (number, revision)).fetchone()[0])
        second = connection.execute(
            "SELECT person, mark, digest, x, y FROM second_calls WHERE number = ? ORDER BY rowid",
            (number,),
        )
        calls = calls_in(content, connection) + [
            Call(
                member_spelt(mark, Mark),
                cell=(digest, x, y),
                selection=Selection.SECOND_COUNT,
                blind=True,
                by=person,
                at=None,
            )
            for person, mark, digest, x, y in second
        ]
        call_rows.insert(connection, number, revision, calls)


def _is_short(tally: Json) -> bool:
    return not tally["result"] or tally["result"]["verdict_reason"]["code"] == "below_minimum"


def _positions(content: Json, connection: sqlite3.Connection) -> dict[tuple[str, int], Position]:
    rows = connection.execute(
        """SELECT json_extract(content, '$.digest'), place, x, y
        FROM fields JOIN heads ON field = id WHERE id IN (SELECT value FROM json_each(?))""",
        (json.dumps(content["field_ids"] if content["marks"] else []),),
    )
    return {(digest, place): (digest, x, y) for digest, place, x, y in rows}


def _result(old: Json, content: Json) -> Json:
    basis, count, rejected = old.get("basis", "model"), old.get("count"), old["rejections"]
    figure = _figure(old, old["heads_counted"], sum(rejected.values()))
    figure["grades"] = old.get("grades", [])
    model = {
        "kind": "model",
        "rare_grades": old.get("rare_grades", []),
        "marks_unused": old.get("marks_unused", 0),
        **{key: old[key] for key in ("model", "reliable", "curves", "methods", "committee")},
        **{key: old[key] for key in ("automatic_fraction", "hdy_fraction")},
    }
    readings = [figure | model]
    if count:
        called, unclear = count["intact"] + count["damaged"], count["unclear"]
        by_eye = _figure(old, called, figure["left_out"] + unclear) | {
            "kind": basis,
            "grades": figure["grades"],
            "by": count["by"],
            "against": count["damaged"],
            "unclear": unclear,
            "blind": basis != "full review"
            or all(label["selection"] == Selection.COUNT for label in content["labels"]),
            "defects": old["defects"],
            "disagreement": count["disagreement"],
        }
        readings = [by_eye]
        if own := old["model_reading"]:
            beside = _figure(own | {"variance": 0}, figure["cells"], figure["left_out"])
            readings.append(beside | model | {"reliable": own["reliable"]})
    same = "verdict verdict_reason more_heads criteria warnings skipped_files program_version"
    return {key: old[key] for key in same.split()} | {
        "assay": ACROSOME,
        "readings": readings,
        "heads": {
            "counted": old["heads_counted"],
            "reviewed": old["heads_reviewed"],
            "flagged": old["heads_flagged"],
            "rejections": rejected,
            "fields": old["fields_counted"],
            "length_px": old["head_length_px"],
            "length_um": old["head_length_um"],
        },
        "method": {"code": f"release {old['program_version'][0]}"},
    }


def _figure(old: Json, cells: int, left_out: int) -> Json:
    share, (low, high) = old["damaged_fraction"], old["interval"]
    classes = (Mark.INTACT, 1 - share, (1 - high, 1 - low)), (Mark.DAMAGED, share, (low, high))
    return {
        "fraction": share,
        "interval": (low, high),
        "variance": old["variance"],
        "cells": cells,
        "left_out": left_out,
        "classes": [
            {"name": name, "fraction": fraction, "interval": interval, "cells": cells}
            for name, fraction, interval in classes
        ],
    }
