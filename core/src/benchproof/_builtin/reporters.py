"""The text, Markdown, JSON and CSV reporters."""

import csv
import itertools
import json
from collections.abc import Sequence
from typing import TextIO

from benchproof import Json, Report, Reporter, Run, csv_cell, write_markdown, write_text
from benchproof._builtin.layout import blocks


class TextReporter(Reporter):
    """A summary of one run, or a table that compares several."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        write_text(blocks(runs), out)


class MarkdownReporter(Reporter):
    """What the text reporter says, for a README or a pull request."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        write_markdown(blocks(runs), out)


class JsonReporter(Reporter):
    """The report of one run, or a list of reports for several."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        reports = [_with_lazy_episodes(run.report) for run in runs]
        # As ASCII: pydantic leaves some of the characters that drive a terminal unescaped.
        encoder = json.JSONEncoder(indent=1, default=lambda record: record.model_dump(mode="json"))
        pieces = encoder.iterencode(reports[0] if len(runs) == 1 else reports)
        while text := "".join(itertools.islice(pieces, 4096)):
            out.write(text)
        out.write("\n")


def _with_lazy_episodes(report: Report) -> dict[str, Json]:
    """Leave each episode to be dumped as it is written, as all at once take much memory."""
    fields = report.model_dump(mode="json", exclude={"episodes"}) | {"episodes": report.episodes}
    return {name: fields[name] for name in Report.model_fields if name in fields}


class CsvReporter(Reporter):
    """A row for each episode, with its metrics, answer, tokens, cost and labels."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        tables = [run.rows() for run in runs]
        firsts = [list(itertools.islice(rows, 1)) for rows in tables]
        own = ["run", "family", "version", "profile", "split", "adapter", "model", "variant"]
        own += ["completed", "task", "group", "repeat", "status", "failure", "score", "passed"]
        metrics = sorted({name for run in runs for name in run.manifest.metrics})
        titles = [*own, *(f"metrics.{name}" if name in own else name for name in metrics)]
        titles = list(dict.fromkeys(itertools.chain(titles, *itertools.chain(*firsts))))
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(csv_cell, titles))
        for first, rest in zip(firsts, tables, strict=True):
            for row in itertools.chain(first, rest):
                writer.writerow([csv_cell(row.get(title)) for title in titles])
