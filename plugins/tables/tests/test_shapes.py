"""Tables as papers print them, and as programs dump them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_tables import parse_number, read_table


def read(content, column="acc", **options):
    Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(Path("table"), column, **options)


def columns(sheet):
    return {name: sheet.cells(place) for place, name in enumerate(sheet.names)}


README = """# Results

We report loss, acc, and time.

| Model | EMA | Acc (%) ↑ |
|:--|:-:|--:|
| [`res_net`](a.md) | :x: | _70.0_ |
| a \\| b<br>c | ✓ | **75.5** $\\pm$ 0.1 |
| <eos> | - | <u>71</u><sup>2</sup> |

## Speed
Model | time
--- | ---
x | 3
"""


def test_markdown_is_found_in_a_document_and_loses_its_emphasis():
    sheet = read(README)
    assert columns(sheet) == {
        "Model": ["res_net", "a | b c", "<eos>"],
        "EMA": ["✗", "✓", "-"],
        "Acc (%) ↑": ["70.0", "75.5 ± 0.1", "71^2"],
    }
    assert (sheet.where(0), sheet.position("acc")) == ("line 7", 2)


def test_one_of_several_tables_is_chosen_by_number_or_title():
    with pytest.raises(UsageError, match=r"1 \(line 5: Results\), 2 \(line 12: Speed\)"):
        read(README, "model")
    for choice in ("2", "speed"):
        assert read(README, "model", sheet=choice).cells(0) == ["x"]
    with pytest.raises(UsageError, match="no table is named 'cost'"):
        read(README, "model", sheet="cost")


def test_a_printed_table_inside_a_cell_stays_in_it():
    cell = "| x | acc |\n|---|---|\n| 1 | 2 |\n\\begin{tabular}{c} acc \\\\ 3 \\end{tabular}"
    assert columns(read(f'note,acc\n"{cell}",5\n')) == {"note": [cell], "acc": ["5"]}


PAPER = r"""\documentclass{article}
\newcommand{\ours}{\textsc{Net}\xspace}
\newcommand{\std}[1]{{\scriptsize$\pm$#1}}
\begin{document} Text with 5\% & more.
\begin{table}[t] \caption{An \emph{ablation}}\label{tab:a}
\resizebox{\linewidth}{!}{\begin{tabular}{@{}l p{2cm} cc@{}}
\toprule
\multirow{2}{*}{\textbf{Model}} & \multirow{2}{*}{EMA} & \multicolumn{2}{c}{CIFAR} \\
\cmidrule(lr){3-4}
 & & Acc (\%) $\uparrow$ & lr \\ \midrule
\multirow{2}{*}{R\&D~\citep[p.~2]{x}} & \ding{55} & $70.1_{\pm 0.2}$ & $10^{-3}$ \\[2pt]
% old & row & 1 & 2 \\
 & \checkmark & \underline{71.0}\std{0.1} & $3\times10^{-4}$ \\
\rowcolor{gray!10} \ours & \cmark & \cellcolor[rgb]{1,1,1}{\bf 75.5}$^\dagger$ & -- \\
\makecell[l]{\texttt{a\_b}\\$\alpha$} & & \textcolor{red}{$-$1{,}200.5} & 0.1
\\ \bottomrule
\end{tabular}}
\end{table}
\end{document}
"""


@pytest.mark.parametrize("options", [{}, {"sheet": "tab:a"}, {"sheet": "ablation"}])
def test_latex_is_read_as_it_prints(options):
    sheet = read(PAPER, **options)
    assert columns(sheet) == {
        "Model": ["R&D", "R&D", "Net", "a_b α"],  # noqa: RUF001
        "EMA": ["✗", "✓", "✓", ""],
        "CIFAR.Acc (%) ↑": ["70.1 ± 0.2", "71.0 ± 0.1", "75.5†", "-1,200.5"],
        "CIFAR.lr": ["1e-3", "3e-4", "\N{EN DASH}", "0.1"],
    }
    assert [sheet.where(row) for row in (0, 1)] == ["line 11", "line 13"]


def test_rows_that_repeat_under_headings_are_told_apart():
    part = r"\multicolumn{2}{l}{\emph{%s}} \\ a & 1 \\ b & 2 \\"
    sheet = read(r"\begin{tabular}{lr} m & acc \\" + part % "S" + part % "L" + r"\end{tabular}")
    assert columns(sheet) == {"section": list("SSLL"), "m": list("abab"), "acc": list("1212")}


def test_a_bold_row_of_one_cell_is_a_heading_too():
    sheet = read("|m|acc|\n|-|-|\n|**S**||\n|a|1[^2]|\n|*L*||\n|a|2|")
    assert columns(sheet) == {"section": ["S", "L"], "m": ["a", "a"], "acc": ["1", "2"]}


def test_bare_rows_of_latex_with_their_deviations_apart():
    rows = [
        r"m & \multicolumn{2}{c}{acc} \\",
        r"\midrule",
        r"a & 1 & $\pm$0.2 \\",
        "b & $2.0_{0.1}$",
    ]
    assert columns(read("\n".join(rows))) == {"m": ["a", "b"], "acc": ["1 ± 0.2", "2.0 (0.1)"]}


def test_a_command_that_uses_itself_comes_to_an_end():
    sheet = read(r"\def\a{" + r"\a" * 900 + r"}\begin{tabular}{ll} m & acc \\ \a & 1")
    assert sheet.cells(1) == ["1"]


RUNS = pd.DataFrame({"m": list("aabb"), "lr": [1, 1, 2, 2], "acc": [1.5, 3.5, 5.5, 9.5]})


@pytest.mark.parametrize("form", ["csv", "flat csv", "xlsx", "latex"])
@pytest.mark.parametrize("statistics", [["mean", "max"], ["mean"]])
def test_a_multiindex_is_read_as_pandas_writes_it(form, statistics):
    frame = RUNS.groupby(["m", "lr"]).agg({"acc": statistics})
    if form == "xlsx":
        frame.to_excel("table.xlsx")
    content = {
        "csv": frame.to_csv,
        "flat csv": lambda: frame.reset_index().to_csv(index=False),
        "xlsx": Path("table.xlsx").read_bytes,
        "latex": frame.to_latex,
    }[form]()
    sheet = read(content, "acc.mean")
    assert sheet.names == ("m", "lr", *(f"acc.{name}" for name in statistics))
    assert sheet.numbers(sheet.position("mean")).tolist() == [2.5, 7.5]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",acc,params,state\n,,opt,\n0,1,a,OK\n", ("", "acc", "params.opt", "state")),
        ("n,acc,params,params\n,,lr,opt\n0,1,2,a\n", ("n", "acc", "params.lr", "params.opt")),
        (",acc,acc\nlr,0.1,0.2\nm,,\na,1,2\n", ("m", "acc.0.1", "acc.0.2")),
        (",A,,B,\nm,acc,f1,acc,f1\na,1,2,3,4\n", ("m", "A.acc", "A.f1", "B.acc", "B.f1")),
        ("m,x,x,acc\na,1,2,3\nb,4,5,6\n", ("m", "x", "x", "acc")),
        ("ema,m,acc\n,a,failed\non,b,2\n,c,3\n", ("ema", "m", "acc")),
        ("Runs,March,\nm,x,acc\na,1,2\n", ("m", "x", "acc")),
    ],
)
def test_a_second_row_of_names_is_told_from_data(content, names):
    assert read(content, ["acc", "other"]).names == names


FLAT = pd.DataFrame({"m": ["a", "b"], "acc": [1.5, 2.5]})
RECORDS = FLAT.to_dict("records")


@pytest.mark.parametrize(
    "content",
    [
        *(FLAT.to_json(orient=orient) for orient in ("records", "columns", "split")),
        FLAT.to_json(orient="table", index=False, indent=1),
        json.dumps(FLAT.to_dict("list")),
        json.dumps([["m", "acc"], ["a", 1.5], ["b", 2.5]]),
        json.dumps({"seed": 1, "best": RECORDS[1], "results": {"runs": RECORDS}}, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps([{"m": each["m"], "runs": [{"acc": each["acc"]}]} for each in RECORDS]),
        f"```json\n{json.dumps(RECORDS, indent=2)}\n```\n",
    ],
    ids=range(10),
)
def test_json_is_read_in_its_usual_shapes(content):
    assert columns(read(content)) == {"m": ["a", "b"], "acc": ["1.5", "2.5"]}


def test_the_keys_of_runs_become_a_column():
    by_name = {"a": {"config": {"lr": 1}, "test": {"acc": 3}}, "b": {"test": {"acc": 4}}}
    assert columns(read(json.dumps(by_name))) == {
        "name": ["a", "b"],
        "config.lr": ["1", ""],
        "test.acc": ["3", "4"],
    }
    seeds = json.dumps({"a": {"acc": [1, 2]}, "b": {"acc": [3]}})
    assert columns(read(seeds)) == {"name": list("aab"), "acc": list("123")}
    assert columns(read(seeds, sheet="b")) == {"acc": ["3"]}


def test_a_list_is_spread_out_when_an_item_is_asked_for():
    trials = json.dumps([{"values": [1, 2], "params": {"sizes": [8, 4]}}])
    assert columns(read(trials, "values_1")) == {
        "values_0": ["1"],
        "values_1": ["2"],
        "params.sizes": ["[8, 4]"],
    }


def test_a_guard_against_formulas_is_no_part_of_a_cell():
    sheet = read("m,acc\n'+ema,'-9.0\n'-',1\n")
    assert columns(sheet) == {"m": ["+ema", "'-'"], "acc": ["-9.0", "1"]}
    assert parse_number("'-9e-1") == -0.9


def test_a_stray_byte_leaves_the_rest_of_the_file_alone():
    content = "m,acc\ncafé 混,1\n".encode() + "café,2\n".encode("cp1252")
    assert read(content).cells(0) == ["café 混", "café"]


@settings(max_examples=60)
@given(
    st.sampled_from(["\\begin{tabular}{l}acc&b\\\\", "|acc|b|\n|-|-|\n", '{"acc":', '[{"a":']),
    st.lists(
        st.sampled_from(
            [*'{}[]&|$*1,:"\n', "\\\\", "\\frac", "\\multirow{-2}*", "\\multicolumn{3}{c}", "\\'"]
        ),
        max_size=12,
    ),
)
def test_any_markup_is_read_or_refused_in_words(start, pieces):
    try:
        outcome = read(start + "".join(pieces)).source
    except UsageError as error:
        outcome = str(error)
    assert outcome.startswith("table")


def test_a_subscript_in_a_name_is_no_power():
    sheet = read(r"\begin{tabular}{lr} m & AP\textsubscript{3D} \\ a & 1 \\ \end{tabular}", "m")
    assert sheet.names[1] == "AP_3D"
