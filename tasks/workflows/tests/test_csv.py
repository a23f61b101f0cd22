"""A user's own data, as it is really saved."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_workflows import read_samples, read_series

CLEAN = "id,température,hours,grade\n1,20.5,3,good\n2,-1.25,4,poor\n3,1250.0,5,good\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def save(content):
    Path("data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("data.csv")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        "Kiln trials, March\n\n" + CLEAN,
        "Grade\n" + CLEAN,
        CLEAN.replace("id,", "ID,").replace("grade", "Grade").replace("5,good\n", "5,Good\n"),
        CLEAN.replace("20.5", '"20,5"').replace("-1.25", '"-1,25"').replace("1250.0", "1250"),
        "".join(f"{row or ''},{line}\n" for row, line in enumerate(CLEAN.splitlines())),
        CLEAN.replace("1250.0", '"1,250"'),
        SEMICOLONS.replace("1250,0", "1.250"),
        SEMICOLONS.replace("1250,0", "1\N{NO-BREAK SPACE}250,0"),
    ],
    ids=range(19),
)
def test_every_spelling_gives_the_same_samples(content):
    samples = read_samples(save(content), "grade", ignored=["id"])
    assert samples.features.tolist() == [[20.5, 3], [-1.25, 4], [1250, 5]]
    assert samples.target.tolist() == ["good", "poor", "good"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column is named 'grade'"),
        (CLEAN.splitlines()[0], "no rows under the header"),
        (CLEAN.replace("hours", "Grade"), "several columns are named 'grade'"),
        (CLEAN.replace("id,", "key,"), "no column is named 'id'. Columns: key, température"),
        (CLEAN.replace("-1.25", ""), "line 3, column 'température': it is blank"),
        (
            CLEAN.replace("-1.25", "NaN"),
            "line 3, column 'température': 'NaN' is not a plain number",
        ),
        ('id,x,grade\n1,"1,250",a\n2,7,b', "may mark decimals or thousands"),
        (SEMICOLONS.replace("1250,0", "12.5"), "Earlier numbers mark their decimals with ','"),
        (CLEAN + "Total,1269.25,12,good", "line 5: this row sums up the others"),
        (CLEAN.replace("20.5", "20,5"), "line 2: more cells than the header"),
        (CLEAN.replace(",poor", ""), "line 3, column 'grade': it is blank"),
        (CLEAN.replace("good", "1.5").replace("poor", "n/a"), "rest of this column is numbers"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_is_named(content, cause):
    with pytest.raises(UsageError, match=r"data\.csv") as raised:
        read_samples(save(content), "grade", ignored=["id"])
    assert cause in str(raised.value)


def test_a_series_runs_row_by_row_and_fills_blanks_from_the_past():
    path = save("year,a,b\n1,1.5,\n2,,4\n3,5,6\n")
    assert read_series(path, "a", "b").tolist() == [1.5, 1.5, 1.5, 4, 5, 6]
    with pytest.raises(UsageError, match="starts with a blank"):
        read_series(path, "b")
    assert read_series(save("a\n1,5\n2,25\n"), "a").tolist() == [1.5, 2.25]


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_numbers_come_back_exactly(rows, delimiter, quoting):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(["aby", *rows])
        assert np.array_equal(np.column_stack(read_samples(path, "y")), rows)
