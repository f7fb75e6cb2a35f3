"""Names in an old code page, as archives and network drives bring them to Linux."""

import os
import shutil

import openpyxl

from tests.support import pdf_pages


def test_names_that_are_not_utf8_are_analysed_recorded_and_reported(acrosome, lab, small, tmp_path):
    folder = tmp_path / os.fsdecode(b"verraco \xf1")
    folder.mkdir()
    for k, image in enumerate(sorted(small.iterdir())):
        shutil.copy(image, folder / os.fsdecode(b"c\xe9lula %d.png" % k))
    (folder / os.fsdecode(b"vac\xedo.png")).touch()
    reports = [
        part for kind in ("pdf", "xlsx", "csv") for part in ("--report", tmp_path / f"r.{kind}")
    ]
    status, _, errors = acrosome("analyse", folder, "--record", *reports)
    assert status == 0, errors
    assert "the file is empty" in errors
    assert "verraco" in pdf_pages(tmp_path / "r.pdf")[0]
    heads = openpyxl.load_workbook(tmp_path / "r.xlsx").worksheets[1]
    assert len({row[2] for row in heads.iter_rows(min_row=2, values_only=True)}) == 4
