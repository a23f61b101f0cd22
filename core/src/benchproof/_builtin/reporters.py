"""The text, Markdown, JSON and CSV reporters."""

import csv
import json
import re
from collections.abc import Sequence
from typing import TextIO

from benchproof import Json, Reporter, Run, Table, printable, write_table
from benchproof._builtin.layout import blocks

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&#!$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//)")
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


class TextReporter(Reporter):
    """A summary of one run, or a table that compares several."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        after_table = False
        for block in blocks(runs):
            if isinstance(block, Table):
                out.write("" if after_table else "\n")
                write_table(block, out)
                out.write("\n")
            else:
                out.write(printable(block) + "\n")
            after_table = isinstance(block, Table)


class MarkdownReporter(Reporter):
    """What the text reporter says, for a README or a pull request."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        paragraphs = [
            _markdown_table(block) if isinstance(block, Table) else _escape(block)
            for block in blocks(runs)
        ]
        out.write("\n\n".join(paragraphs) + "\n")


def _markdown_table(table: Table) -> str:
    numbers = len(table.header) - table.first_number
    lines = [
        [_escape(title) for title in table.header],
        ["---"] * table.first_number + ["---:"] * numbers,
        *([_escape(cell) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))


class JsonReporter(Reporter):
    """The report of one run, or a list of reports for several."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        reports = [run.report.model_dump(mode="json") for run in runs]
        # As ASCII: pydantic leaves some of the characters that drive a terminal unescaped.
        out.write(json.dumps(reports[0] if len(runs) == 1 else reports, indent=1) + "\n")


class CsvReporter(Reporter):
    """A row for each episode, with a column for each metric."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        own = ["run", "family", "version", "profile", "split", "adapter", "model", "completed"]
        own += ["task", "group", "repeat", "status", "failure", "score", "passed"]
        metrics = sorted({name for run in runs for name in run.manifest.metrics})
        writer = csv.writer(out, lineterminator="\n")
        titles = [f"metrics.{name}" if name in own else name for name in metrics]
        writer.writerow(map(_cell, own + titles))
        for run in runs:
            groups = {task.id: task.group for task in run.manifest.tasks}
            about_run = {"run": str(run.path), "completed": run.report.completed}
            about_run |= run.report.identity.model_dump()
            for result in run.report.episodes:
                fields = about_run | dict(result)
                fields["group"] = groups[result.task]
                fields["failure"] = result.failure.kind if result.failure else None
                values = [fields[name] for name in own] + list(map(result.metrics.get, metrics))
                writer.writerow(map(_cell, values))


def _cell(value: Json) -> Json:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        return ("'" if _FORMULA_START.match(value) else "") + printable(value)
    return value
