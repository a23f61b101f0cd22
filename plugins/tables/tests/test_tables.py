"""Tables in every format, as they are really saved."""

import csv
import io
import math
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_tables import parse_number, read_table

CLEAN = "modèle,score\nNone,0.5\nNA,1250.25\nnull,\n"
FRAME = pd.DataFrame({"modèle": ["None", "NA", "null"], "score": [0.5, 1250.25, None]})


def save(content, name="table.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
        if merge:
            page.merge_cells(merge)
    book.save("table.xlsx")
    return Path("table.xlsx")


def places(sheet):
    return [sheet.where(row) for row in range(len(sheet))]


def assert_clean(sheet):
    assert sheet.names == ("modèle", "score")
    assert sheet.cells(0) == ["None", "NA", "null"]
    assert sheet.numbers(1).tolist() == pytest.approx([0.5, 1250.25, math.nan], nan_ok=True)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
        CLEAN.replace("1250.25", '"1,250.25"').replace("0.5", "50 %"),
        CLEAN.replace("è", "e\N{COMBINING GRAVE ACCENT}"),
        CLEAN.replace("NA", "\x1b[32mNA\x1b[0m"),
        "Scores, March\n\n" + CLEAN.replace("\n", "\r\n,\r\n"),
        "```csv\n" + CLEAN + "```\n",
        CLEAN + "Total,1250.75\n",
        FRAME.to_json(orient="records", lines=True),
    ],
    ids=range(11),
)
def test_text_reads_the_same_however_it_is_saved(content):
    assert_clean(read_table(save(content), "SCORE"))


def test_typed_tables_read_as_text_does():
    FRAME.to_parquet("table.parquet")
    FRAME.to_excel("table.xlsx", index=False, startrow=2)
    decomposed = FRAME.rename(columns={"modèle": "mode\N{COMBINING GRAVE ACCENT}le"})
    assert_clean(read_table(decomposed, "score"))
    for source in (FRAME, FRAME.set_index("modèle"), Path("table.parquet"), Path("table.xlsx")):
        assert_clean(read_table(source, "score"))
    assert places(read_table(Path("table.xlsx"), "score")) == ["row 4", "row 5", "row 6"]


def test_lines_count_titles_gaps_and_breaks_within_cells():
    sheet = read_table(save('Title\n\na,y\n"two\nlines",1\n\nb,2\n'), "y")
    assert places(sheet) == ["line 4", "line 7"]


def test_lines_stay_right_through_a_long_file():
    content = "a,y\n" + "x,1\n\n" * 30_000
    assert read_table(save(content), "y").where(29_999) == "line 60000"
    with pytest.raises(UsageError, match="line 60002: more cells"):
        read_table(save(content + "x,1,5\n"), "y")


def test_nested_keys_are_joined_with_dots():
    content = '{"a": {"b": {"c": true}}, "y": 1}\n\n{"y": 0.1, "d": [1, 2]}\n'
    sheet = read_table(save(content), "y")
    assert {name: sheet.cells(place) for place, name in enumerate(sheet.names)} == {
        "a.b.c": ["True", ""],
        "y": ["1", "0.1"],
        "d": ["", "[1, 2]"],
    }
    assert places(sheet) == ["line 1", "line 3"]


def test_the_sheet_is_the_one_with_the_column_or_the_one_named():
    path = workbook(notes=[["Read me"]], old=[["y"], [1]], new=[["y", "z"], [2, 3]])
    assert read_table(path, "z").cells(1) == ["3"]
    assert read_table(path, "y", sheet="OLD").cells(0) == ["1"]
    with pytest.raises(UsageError, match="Choose the sheet: old, new"):
        read_table(path, "y")
    with pytest.raises(UsageError, match="no sheet is named 'newer'"):
        read_table(path, "y", sheet="newer")


def test_columns_can_be_added():
    sheet = read_table(save("y\n1\n"), "y")
    wider = sheet.with_columns({"z": ["2"]})
    assert (wider.numbers(wider.position("z")).tolist(), sheet.names) == ([2], ("y",))
    with pytest.raises(ValueError, match="must have 1 cells"):
        sheet.with_columns({"z": []})


def test_a_merged_cell_fills_its_rows():
    path = workbook(merge="A2:A3", runs=[["a", "y"], ["x", 1], [None, 2], [None, 3]])
    assert read_table(path, "y").cells(0) == ["x", "x", ""]


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("a,1,1\nb,2,2\nTotal:,3,3", 1),
        ("a,1,1\nb,2,2\nMean,,1.5\nStd,,0.7", 2),
        ("1,1,1\n2,2,2\nmean,1.5,1.5", 1),
        ("a,1,1\nb,2,2\nc,3,4\n,,7", 1),
        ("a,1,0.81\nb,2,0.70\nmean,,0.79", 0),
        ("a,1,0.81\nb,2,0.70\nmean,,0.76", 1),
        ("cls,1,0.78\nmax,2,0.80\nmean,,0.79", 0),
        ("a,1,0.70\nb,1,0.72\nc,1,0.74\nd,1,0.76\nmean,1,0.79", 0),
        ("a,1,0.70\nb,1,0.72\nc,1,0.74\nd,1,0.76\nmean,1,0.73", 1),
        ("a,u,0.70\nb,v,0.72\nc,u,0.74\nd,v,0.76\nmean,u,0.73", 0),
        ("a,1,0.70\nb,3,0.72\nmean,2,0.79\nmax,3,0.75", 0),
        ("a,1,0.75\nb,3,0.77\nmean,,0.8", 0),
        ("1,1,1\n2,2,2\nmax,,3", 0),
        ("a,1,1\nb,2,2\ntotal,,5", 0),
        ("cls,1,1\nmax,1,3\nmean,1,2", 0),
        ("max,1,1\nmean,1,2\nsum,1,5", 0),
        ("a,1,1\nb,2,2\nc,3,4\n,1,5", 0),
    ],
)
def test_totals_are_told_from_levels_with_such_names(rows, totals):
    sheet = read_table(save("pooling,x,y\n" + rows), "y")
    assert (len(sheet.totals), len(sheet)) == (totals, len(rows.splitlines()) - totals)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "They are empty"),
        ("a;scores\n1;2", "Did you mean 'scores'? Columns: a, scores."),
        ('a,score\n1,2\n"x,3\n4,5', "line 3: a quotation mark is never closed"),
        ('a,score\n1,"1,250"', "line 2, column 'score': '1,250' is not a plain number. Its comma"),
        ("a;score\n1;0,5\n2;0.5", "line 3, column 'score': '0.5' is not a plain number. Earlier"),
        ("a;score\n1;980\n2;1.250", "line 3, column 'score': the dot in '1.250' may mark decimals"),
        ('{"score": 1}\n{"score": ', "line 2: not valid JSON"),
        ('// runs\n{"score": 1}', "line 1: not valid JSON"),
        ('{"score": 1}\n[1]', "line 2: not an object"),
        ('{"a":' * 5000, "too deeply nested"),
        (b"PK\x03\x04 cut short", "cannot be read as xlsx"),
        (b"PAR1 cut short", "cannot be read as Parquet"),
        (b"\xd0\xcf\x11\xe0", "save this workbook as xlsx"),
        ("score\n" + "1\n" * 11, "limit of 10 rows"),
        ('{"score": 1}\n' * 11, "limit of 10 rows"),
        ("score" + ",a" * 20_000, "limit of 20,000 columns"),
    ],
    ids=range(16),
)
def test_what_cannot_be_read_is_named(content, cause):
    with pytest.raises(UsageError, match=r"table\.csv") as raised:
        read_table(save(content), "score", max_rows=10).numbers(1)
    assert cause in str(raised.value)


def test_a_small_workbook_that_would_fill_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "y", 1
    book.save("far.xlsx")
    with pytest.raises(UsageError, match="limit of 50,000,000 cells"):
        read_table(Path("far.xlsx"), "y")
    with (
        zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as part,
    ):
        for _ in range(257):
            part.write(bytes(1 << 20))
    with pytest.raises(UsageError, match="unpacks to more than the limit of 256 MiB"):
        read_table(Path("bomb.xlsx"), "y")


def test_importing_leaves_pandas_alone():
    code = "import sys, benchproof_tables; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_comes_back_exactly_with_either_mark(number):
    assert parse_number(repr(number)) == number
    assert parse_number(f"{number:,}".translate(str.maketrans(".,", ",.")), ",") == number


@given(st.integers(0, 9999))
def test_a_percentage_is_exactly_its_fraction(basis_points):
    assert parse_number(f"{basis_points / 100:.2f}%") == float(f"0.{basis_points:04}")


@given(st.text("0123456789.,'eE+-% \N{MINUS SIGN}x"), st.sampled_from([".", ",", None]))
def test_any_cell_is_a_finite_number_or_none(cell, mark):
    assert not math.isinf(parse_number(cell, mark))


@settings(max_examples=40)
@given(st.lists(st.text('ab ,;\t|"\n=', max_size=6), min_size=1), st.sampled_from(",;\t|"))
def test_quoted_cells_come_back(cells, delimiter):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([("name", "y"), *((cell, 1) for cell in cells)])
    with tempfile.TemporaryDirectory() as folder:
        sheet = read_table(save(text.getvalue(), Path(folder, "table.csv")), "y")
    assert sheet.cells(0) == [cell.strip() for cell in cells]


@settings(max_examples=60)
@given(st.text('y1,;\t"\n\r {}:', max_size=30), st.sampled_from(["", "x,y\n"]))
def test_any_text_is_read_or_refused_in_words(text, header):
    with tempfile.TemporaryDirectory() as folder:
        try:
            outcome = read_table(save(header + text, Path(folder, "table.csv")), "y").source
        except UsageError as error:
            outcome = str(error)
    assert "table.csv" in outcome


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("très élevée", "cp1252"), ("größe ñ", "cp1252"), ("混蓝凡逞", "utf-8"), ("модель", "utf-16")],
)
def test_a_few_letters_are_enough_to_read_a_name(name, encoding):
    Path("small.csv").write_bytes(f"{name},y\n1,2\n".encode(encoding))
    assert list(read_table(Path("small.csv"), "y").names) == [name, "y"]


@pytest.mark.parametrize(
    "content", ["a,score\n1,2\n2,1.250", "a;score\n0.5;2\n2;1.250", "a;score\n1;2.000\n2;1.250"]
)
def test_a_dot_that_is_in_no_doubt_marks_decimals(content):
    assert read_table(save(content), "score").numbers(1).tolist() == [2, 1.25]


def test_formulas_that_were_never_calculated_are_named():
    with pytest.raises(UsageError, match="formulas were never calculated"):
        read_table(workbook(runs=[["a", "score"], [1, "=A2*2"]]), "score")
