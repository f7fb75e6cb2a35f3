"""Lists as people keep them, and as instruments write them."""

from datetime import time, timedelta
from zipfile import ZipFile

import pytest

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.io.reference_counts import read_reference_counts
from acrosome_app.io.sample_lists import LIST_COLUMNS, read_sample_list
from acrosome_app.io.tables import read_tables
from tests.tables import workbook

TOTAL, PROGRESSIVE = "motility_percent", "progressive_motility_percent"
CONCENTRATION, VOLUME = "concentration_million_per_ml", "volume_ml"


@pytest.fixture
def read(tmp_path):
    """Gives the rows of a text or a workbook, and all that was said about them."""

    def rows_and_remarks(content, taught=None):
        path = tmp_path / "list"
        path.write_text(content, "utf-8") if isinstance(content, str) else content.save(path)
        listed = read_sample_list(read_tables(path, LIST_COLUMNS, taught or {})[0])
        return list(listed.rows.values()), " ".join(map(str, listed.left_out))

    return rows_and_remarks


def column(heading, *cells):
    return f"sample;{heading}\n" + "".join(f"s{k};{cell}\n" for k, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("heading", "cells", "name", "values"),
    [
        ("hours", ["26:30", "26:30:00", "26h30", "1 day, 2:30:00"], "hours", [26.5] * 4),
        ("hours", ["23.666", "90 min", "2 días"], "hours", [23.67, 1.5, 48]),
        ("hours", ["23,6666667", "1,125", "1.200,5"], "hours", [23.67, 1.12, 1200.5]),
        ("Total motility %", ["72,5", "80 %", "0", "3"], TOTAL, [72.5, 80, 0, 3]),
        ("% Motile", ["4"], TOTAL, [4]),
        ("MOTILE_PCT", ["72.333"], TOTAL, [72.33]),
        ("TM", ["72", "n/a"], TOTAL, [72, None]),
        ("Motilidad total (%)", ["72"], TOTAL, [72]),
        ("Prog. motility", ["55"], PROGRESSIVE, [55]),
        ("Progressive motility [%]", ["55"], PROGRESSIVE, [55]),
        ("PM", ["0.5%"], PROGRESSIVE, [0.5]),
        ("Conc. (M/ml)", ["350", "1 250", "1,250.5", "1,250"], CONCENTRATION,
         [350, 1250, 1250.5, 1250]),
        ("Concentration x10^6/mL", ["8"], CONCENTRATION, [8]),
        ("Concentración (×10⁶ esp/ml)", ["350"], CONCENTRATION, [350]),
        ("Concentration [10^9/ml]", ["0,35", "1,250"], CONCENTRATION, [350, 1250]),
        ("Conc (billions/ml)", ["1.250", "350 M/ml"], CONCENTRATION, [1250, 350]),
        ("Conc (sperm/ml)", ["3.5E+08", "350,000,000"], CONCENTRATION, [350, 350]),
        ("Concentration", ["0.35 x10^9/ml", "350 10⁶/mL", "350"], CONCENTRATION, [350] * 3),
        ("Volume (mL)", ["250", "5.125", "500 µl"], VOLUME, [250, 5.12, 0.5]),
    ],
)  # fmt: skip
def test_a_number_is_read_in_its_unit(heading, cells, name, values, read):
    rows, remarks = read(column(heading, *cells))
    assert ([row.get(name) for row in rows], remarks) == (pytest.approx(values, abs=0.011), "")


@pytest.mark.parametrize(
    ("heading", "cells", "cause"),
    [
        ("hours", ["1.500"], "decimals or thousands"),
        ("hours", ["17,520"], "decimals or thousands"),
        ("hours", ["-2", "3 weeks", "999999 days", "26:75"], "not a number of hours"),
        ("Motility", ["good", "70-80", ">70", "3+", "4/5", "120%"], "not a percentage"),
        ("Motility %", ["0.72", "0.8"], "may be fractions"),
        ("Motility", ["4", "3,5", "5"], "may be scores"),
        ("Motile", ["85", "240"], "may be counts"),
        ("Motile;Total", ["85;200"], "may be counts"),
        ("Motility;Motility", ["85;60"], "two columns"),
        ("TM;PM", ["60;70"], "70% is above total motility of 60%"),
        ("Motile trajectories;Progressive Motility (%)", ["90;70"], "share of the motile"),
        ("Concentration", ["0.35", "1.2"], "millions or billions"),
        ("Concentration", ["350000000", "3 billones"], "not a concentration"),
        ("Conc (sperm/ml)", ["350"], "not a concentration"),
        ("Conc. (M/ml)", ["1,250"], "decimals or thousands"),
        ("Volume", ["#DIV/0!", "#¡VALOR!", "####"], "error value"),
        ("animal", ["#N/A", "#REF!", "Err:502"], "error value"),
        ("animal", ["2.76001E+14", "2,76001E+14", "276001000000000"], "has rounded"),
    ],
)
def test_a_doubtful_cell_is_named_and_costs_only_itself(heading, cells, cause, read):
    rows, remarks = read(column(heading, *cells))
    assert [set(row) - {"extra"} for row in rows] == [{"sample_id"}] * len(cells)
    assert cause in remarks


def test_years_to_the_hour_beside_decimal_commas_are_in_doubt(read):
    rows, remarks = read(column("hours;volume", "23.666;250,5", "17.520;80", "9001;80"))
    assert [row.get("hours") for row in rows] == [None, 17520, 9001]
    assert '"23.666" could have decimals or thousands' in remarks


def test_too_many_hours_are_refused_beside_decimal_commas_too(read):
    rows, remarks = read(column("hours;volume", "9999999;250,5"))
    assert "hours" not in rows[0]
    assert "not a number of hours" in remarks


def test_tags_that_only_look_spoilt_are_kept(read):
    tags = ["#12", "12E3", "276001234567890", "20261228000000"]
    assert [row["animal"] for row in read(column("animal", *tags))[0]] == tags


def test_a_measurement_names_its_file_and_stays_under_its_own_heading(read):
    rows, _remarks = read(column("Motility", "72", "good"))
    assert [row["extra"] for row in rows] == [(("Motility", "72"),), (("Motility", "good"),)]
    assert [row.get("sources") for row in rows] == [((TOTAL, "list"),), None]


def test_a_chosen_column_is_read_in_the_unit_of_its_heading(read):
    rows, _remarks = read(column("Dichte (Mrd/ml)", "0,35"), {"dichtemrdml": CONCENTRATION})
    assert rows[0][CONCENTRATION] == 350
    rows, remarks = read(column("Dichte (10^7/ml)", "35"), {"dichte107ml": CONCENTRATION})
    assert CONCENTRATION not in rows[0]
    assert "unit is not known" in remarks


def test_an_odd_id_costs_only_its_row(read):
    rows, remarks = read("sample;TM\na;70\na;75\nb;60\nb;60\n#N/A;50\n2.76001E+14;40")
    assert [(row["sample_id"], row[TOTAL]) for row in rows] == [("b", 60)]
    assert all(cause in remarks for cause in ("listed twice", "error value", "has rounded"))


@pytest.mark.parametrize(
    ("heading", "value", "shown_as", "expected"),
    [
        ("hours", timedelta(hours=26.5), "[h]:mm", 26.5),
        ("hours", 26.5 / 24, "h:mm", 26.5),
        ("hours", time(2, 30), "h:mm", 2.5),
        ("hours", 71 / 3, "General", 23.67),
        (CONCENTRATION, 12.345, "General", 12.35),
        (CONCENTRATION, 1250, "#,##0", 1250),
        (TOTAL, 0.72, "0%", 72),
    ],
)
def test_a_workbooks_number_is_what_it_holds(heading, value, shown_as, expected, read):
    book = workbook(list=[["sample", heading], ["a", value]])
    book["list"]["B2"].number_format = shown_as
    assert read(book)[0][0][heading] == expected


def test_merged_cells_belong_to_each_of_their_rows_and_headings_may_be_two_deep(read):
    book = workbook(
        list=[
            ["Monday's list"],
            ["Sample", "Boar", "Motility", None, "Notes"],
            [None, None, "Total", "Progressive"],
            ["a", "Rex", 80, 60],
            ["b", None, 70],
            ["c", None, 50, 40],
        ]
    )
    for cells in ("A1:E1", "A2:A3", "B2:B3", "C2:D2", "B4:B5", "C5:D5", "A6:A7"):
        book["list"].merge_cells(cells)
    rows, remarks = read(book)
    found = [[row.get(name) for name in ("animal", TOTAL, PROGRESSIVE)] for row in rows]
    assert (found, remarks) == ([["Rex", 80, 60], ["Rex", 70, None], [None, 50, 40]], "")


@pytest.mark.parametrize(("stored", "expected"), [(b"", None), (b"0", None), (b"15", 0.15)])
def test_a_formula_counts_only_once_it_has_been_calculated(stored, expected, tmp_path):
    workbook(counts=[["sample", "damaged %"], ["a", "=30/2"]]).save(tmp_path / "written")
    with ZipFile(tmp_path / "written") as old, ZipFile(path := tmp_path / "c.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            new.writestr(name, part.replace(b"<v />", b"<v>%s</v>" % stored))
    if expected:
        assert read_reference_counts(path, {}) == {"a": expected}
    else:
        with pytest.raises(AcrosomeError, match=r"c.xlsx, row 2: the formula in B2 .* save it"):
            read_reference_counts(path, {})


@pytest.mark.parametrize(
    ("row", "cause"), [("2.76001E+14;12", "has rounded"), ("a;#DIV/0!", "error value")]
)
def test_reference_counts_refuse_what_a_spreadsheet_has_spoilt(row, cause, tmp_path):
    (tmp_path / "counts.csv").write_text(f"sample;damaged %\n{row}")
    with pytest.raises(AcrosomeError, match=f"counts.csv, row 2.*{cause}"):
        read_reference_counts(tmp_path / "counts.csv", {})
