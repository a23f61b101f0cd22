"""With `verbatim`, a cell stays what was typed."""

import datetime
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from benchproof import UsageError
from benchproof_tables import read_table

TYPED = ["007", "1.10", "NA", "None", "TRUE", "'-1", "2*3*4", "e\u0301\u200bx", "total"]
CODE = "def f():\n\n    return 1\n"


def read(content=None, column="q"):
    if content is not None:
        Path("table").write_text(content)
    sheet = read_table(Path("table"), column, verbatim=True)
    return {name: sheet.values(place) for place, name in enumerate(sheet.names)}


@pytest.mark.parametrize("form", ["csv", "tsv", "jsonl", "json", "xlsx", "parquet"])
def test_text_stays_as_typed(form):
    frame = pd.DataFrame({"q": [CODE, *TYPED], "a": "3"})
    with Path("table").open("wb") as file:
        {
            "csv": lambda: frame.to_csv(file, index=False),
            "tsv": lambda: frame.to_csv(file, index=False, sep="\t"),
            "jsonl": lambda: frame.to_json(file, orient="records", lines=True),
            "json": lambda: frame.to_json(file, orient="records", indent=2),
            "xlsx": lambda: frame.to_excel(file, index=False, engine="openpyxl"),
            "parquet": lambda: file.write(frame.to_parquet()),
        }[form]()
    assert read() == frame.to_dict("list")


def test_json_keeps_the_spelling_of_numbers_and_the_shape_of_lists():
    found = read('{"q": 1.10, "a": [1e3, true, {"b": null}], "c": {"d": [], "e": NaN}}')
    assert found == {"q": ["1.10"], "a": [["1e3", "true", {"b": ""}]], "c.d": [[]], "c.e": [""]}


def test_no_row_is_taken_for_a_total_or_for_more_of_the_header():
    assert read("q,a\n,x\nb,2\nc,2\nTotal,4\n")["a"] == ["x", "2", "2", "4"]


def test_cells_that_were_merely_joined_keep_their_quotation_marks():
    assert read('q\ta\n"Emma" is by?\tAusten\nb\t"c"\n')["q"] == ['"Emma" is by?', "b"]


def test_splits_in_one_document_are_not_mixed():
    with pytest.raises(UsageError, match="Choose the sheet: train, test"):
        read('{"train": [{"q": "a"}, {"q": "b"}], "test": [{"q": "c"}, {"q": "d"}]}')


SHOWN = [
    (7, "000", "007"),
    (1.1, "0.00", "1.10"),
    (2.675, "0.00", "2.68"),
    (0.1 + 0.2, "General", "0.3"),
    (12, "General", "12"),
    (True, "General", "TRUE"),
    ("#N/A", "General", "#N/A"),
    (0.125, "0.0%", "12.5%"),
    (-1234.5, '"$"#,##0.00_);\\("$"#,##0.00\\)', "($1,234.50)"),
    (-3, "0.0 [$€-407]", "-3.0 €"),
    (5551234, "000-0000", "555-1234"),
    (12345, "0.00E+00", "1.23E+04"),
    (1.5, "# ?/?", "1 1/2"),
    (datetime.date(1969, 7, 20), "mm-dd-yy", "1969-07-20"),
    (datetime.date(1969, 7, 20), "d mmmm yyyy", "20 July 1969"),
    (datetime.date(1969, 7, 2), "dd/mm/yy", "02/07/69"),
    (datetime.time(15, 5), "h:mm AM/PM", "3:05 PM"),
    (datetime.timedelta(hours=26, minutes=3), "[h]:mm:ss", "26:03:00"),
]


def test_a_workbook_reads_as_it_is_displayed():
    book = openpyxl.Workbook()
    book.active["B2"] = "q"
    for row, (value, pattern, _) in enumerate(SHOWN, 3):
        book.active.cell(row, 2, value).number_format = pattern
    book.save("table")
    assert read()["q"] == [shown for _, _, shown in SHOWN]


def test_parquet_keeps_bytes_lists_and_short_floats():
    floats = pd.Series([1.1], dtype="float32")
    pd.DataFrame({"q": floats, "b": [b"\xff"], "c": [{"d": ["x", 1]}]}).to_parquet("table")
    assert read() == {"q": ["1.1"], "b": [b"\xff"], "c.d": [["x", "1"]]}


def test_lists_of_objects_in_parquet_are_read_or_their_library_is_named(monkeypatch):
    # Written by pyarrow.
    Path("table").write_bytes(Path(__file__).with_name("messages.parquet").read_bytes())
    assert read() == {"q": [[{"role": "user", "content": "Hi"}], []], "f": ["1.1", ""]}
    monkeypatch.setitem(sys.modules, "arro3", None)
    with pytest.raises(UsageError, match="pip install arro3-io"):
        read()
