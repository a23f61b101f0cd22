"""An analysis for the terminal, a paper, a spreadsheet or a program."""

import csv
import io
import json
import re
from collections.abc import Callable

from benchproof import Registry, Table, UsageError, csv_cell, printable, write_markdown, write_text
from benchproof_study._analysis.findings import Findings
from benchproof_study._output import tables
from benchproof_study._output.numbers import TIMES, counted
from benchproof_study._output.wording import Wording

_CSV_COLUMNS = [
    "factor",
    "from",
    "to",
    "mean",
    "low",
    "high",
    "least",
    "greatest",
    "basis",
    "caveat",
]
_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_LATEX = str.maketrans(
    {mark: f"\\{name}{{}}" for mark, name in _LATEX_NAMES.items()}
    | {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # After the end of a row, these would be read as its arguments.
    | {mark: f"{{{mark}}}" for mark in "[]*"}
)


def _text(analysis: Findings, out: io.StringIO) -> None:
    write_text(Wording(analysis).blocks(), out)


def _markdown(analysis: Findings, out: io.StringIO) -> None:
    write_markdown(Wording(analysis).blocks(), out)


def _json(analysis: Findings, out: io.StringIO) -> None:
    out.write(json.dumps(analysis.model_dump(mode="json"), indent=1) + "\n")


def _csv(analysis: Findings, out: io.StringIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*_CSV_COLUMNS, "reverses", *(["outcome"] if analysis.others else [])])
    for each in (analysis, *analysis.others):
        for effect in each.effects:
            fields = effect.model_dump()
            cells = [*(fields[name] for name in _CSV_COLUMNS), effect.reversal is not None]
            writer.writerow(map(csv_cell, [*cells, *([each.outcome] if analysis.others else [])]))


def _latex(analysis: Findings, out: io.StringIO) -> None:
    outcomes = (analysis, *analysis.others)
    out.write("% Needs \\usepackage{booktabs}.\n")
    if analysis.effects:
        names = " and ".join(each.outcome for each in outcomes)
        caption = [f"Average effects on {names}, from {counted(analysis.runs, 'run')}."]
        for each in outcomes:
            about = f"For {each.outcome}, " if analysis.others else ""
            caption += [about + caveat for caveat in Wording(each).caveats()]
        if analysis.others:
            _latex_table(tables.side_by_side(analysis), caption, out)
        else:
            _latex_table(
                tables.effects(analysis), [*caption, *Wording(analysis).about_spread()], out
            )
    for each in outcomes:
        # The table of effects has no row for a range.
        if each.curves:
            caption = [
                f"Shares of the variance of {each.outcome}, from {counted(each.runs, 'run')}."
            ]
            _latex_table(tables.importance(each), caption, out)


def _latex_table(table: Table, caption: list[str], out: io.StringIO) -> None:
    header, rows, first_number = table
    body = [
        [*map(_escape, row[:first_number]), *map(_as_numbers, row[first_number:])] for row in rows
    ]
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_escape(' '.join(caption))}}}",
        rf"\begin{{tabular}}{{{'l' * first_number}{'r' * (len(header) - first_number)}}}",
        r"\toprule",
        " & ".join(map(_escape, header)) + r" \\",
        r"\midrule",
        *(" & ".join(cells) + r" \\" for cells in body),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    out.write("\n".join(lines) + "\n")


def _html(analysis: Findings, out: io.StringIO) -> None:
    Registry().find("reporters", "html")
    from benchproof_study._output.panels import write_html

    write_html(analysis, out)


def _escape(text: str) -> str:
    return printable(text).translate(_LATEX)


def _as_numbers(cell: str) -> str:
    if cell == "-":
        return "--"
    return re.sub(rf"[-+{TIMES}]\S+", r"$\g<0>$", _escape(cell)).replace(TIMES, r"\times ")


FORMATS: dict[str, Callable[[Findings, io.StringIO], None]] = {
    "text": _text,
    "markdown": _markdown,
    "latex": _latex,
    "csv": _csv,
    "json": _json,
    "html": _html,
}


def export(analysis: Findings, format: str) -> str:
    if format not in FORMATS:
        raise UsageError(f"No format is named {format!r}. Formats: {', '.join(FORMATS)}.")
    out = io.StringIO()
    FORMATS[format](analysis, out)
    return out.getvalue()
