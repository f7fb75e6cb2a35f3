"""An export holds all that it should, in the kind of file that its name says."""

import csv
import errno
import os
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook
from xlsxwriter.worksheet import Worksheet

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.heads import Field
from acrosome_app.domain.records import Details
from acrosome_app.domain.settings import Laboratory
from acrosome_app.report.export import workbook
from acrosome_app.report.export.masks import write_masks
from acrosome_app.report.export.reports import write_report, write_summary
from acrosome_app.report.export.workbook import write_workbook


@pytest.fixture
def records(lab):
    return lab.samples.queue([(Details("first"), []), (Details("second"), [])])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def fields(*paths):
    return [Field(str(path), 0, "", 20, 20, None, None, (), ()) for path in paths]


def test_a_summary_is_the_kind_of_file_that_its_name_says(records, tmp_path):
    for name in ("day.XLSX", "day.csv"):
        write_summary(tmp_path / name, records, Laboratory())
    sheet = load_workbook(tmp_path / "day.XLSX")["Samples"].values
    text = csv.reader((tmp_path / "day.csv").read_text("utf-8-sig").splitlines())
    assert [row[1] for row in sheet] == [row[1] for row in text] == ["sample", "first", "second"]
    with pytest.raises(AcrosomeError, match="must end in"):
        write_summary(tmp_path / "day.doc", records, Laboratory())


@pytest.mark.parametrize("locked", ["a.csv", "a-heads.csv"])
def test_a_file_open_in_excel_keeps_both_old_tables(locked, records, tmp_path, monkeypatch):
    def as_on_windows(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(errno.EACCES, "in use")
        os.replace(source, target)  # noqa: PTH105

    for name in ("a.csv", "a-heads.csv"):
        (tmp_path / name).write_text(f"old {name}")
    before = files(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        with pytest.raises(AcrosomeError, match=f"{locked} .*open in another program"):
            write_report(tmp_path / "a.csv", records, Laboratory())
    assert files(tmp_path) == before
    write_report(tmp_path / "a.csv", records, Laboratory())
    assert files(tmp_path).keys() == before.keys()
    assert not set(files(tmp_path).values()) & set(before.values())


@pytest.mark.parametrize("before", [{}, {"a.csv": b"old"}])
def test_the_first_table_is_taken_back_if_the_second_fails(before, records, tmp_path):
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "a-heads.csv").mkdir()
    with pytest.raises(AcrosomeError, match=r"a-heads\.csv"):
        write_report(tmp_path / "a.csv", records, Laboratory())
    assert files(tmp_path) == before


@pytest.mark.parametrize(("rows", "sheets"), [(0, 1), (3, 1), (4, 2), (7, 3)])
def test_rows_beyond_a_sheet_go_on_in_the_next(rows, sheets, tmp_path, monkeypatch):
    assert Worksheet().xls_rowmax == workbook._SHEET_ROWS
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 4)
    table = [("n",), *((n,) for n in range(rows))]
    write_workbook(tmp_path / "a.xlsx", {"Heads": table})
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Heads", "Heads 2", "Heads 3"][:sheets]
    assert all(sheet["A1"].value == "n" and sheet.max_row <= 4 for sheet in book)
    assert [row for sheet in book for row in list(sheet.values)[1:]] == table[1:]


@pytest.mark.parametrize("text", ["x" * 32_767, "<r>a & b</r>", "{=1+1}"], ids=len)
def test_text_comes_back_from_a_workbook_as_it_was(text, tmp_path):
    write_workbook(tmp_path / "a.xlsx", {"Samples": [("notes",), (text,)]})
    assert load_workbook(tmp_path / "a.xlsx")["Samples"]["A2"].value == text


def test_text_too_long_for_a_cell_is_refused_and_fits_a_csv(records, tmp_path):
    long = [replace(records[0], details=Details("s", notes="x" * 32_768))]
    with pytest.raises(AcrosomeError, match=r'a\.xlsx.*"notes" in row 2 of Samples.*CSV'):
        write_report(tmp_path / "a.xlsx", long, Laboratory())
    assert files(tmp_path) == {}
    write_report(tmp_path / "a.csv", long, Laboratory())
    assert b"x" * 32_768 in files(tmp_path)["a.csv"]


def test_mask_names_differ_on_windows_too_and_never_take_another_images(tmp_path):
    write_masks(tmp_path, fields("x/a.tif", "y/A.tif", "y/a-2.tif", "é.tif", "E\u0301.jpg"))
    assert set(files(tmp_path)) == {"a.png", "A-3.png", "a-2.png", "é.png", "E\u0301-2.png"}


def test_a_mask_does_not_overwrite_an_image_spelt_in_capitals(tmp_path):
    with pytest.raises(AcrosomeError, match="would overwrite"):
        write_masks(tmp_path, fields(tmp_path / "a.PNG"))
