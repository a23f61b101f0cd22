"""The LaTeX reporter."""

import re
from collections.abc import Iterator, Sequence
from typing import TextIO

from benchproof import Reporter, Run, printable
from benchproof._builtin.caveats import caveats_of_several
from benchproof._builtin.standings import Standings, spell_cost, standings

_SPELLED = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the end of a row, these would be taken for its arguments.
    "[": "{[}",
    "*": "{*}",
}
_SPECIAL = re.compile(r"[\\~^<>|\[*&%$#_{}]")
_FLAWED = r"$^\dagger$"


class LatexReporter(Reporter):
    """A booktabs table of agents by benchmarks, with intervals and costs."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        bases = dict.fromkeys(run.report.score.basis for run in runs if run.report.score)
        comments = [
            r"Needs \usepackage{booktabs}.",
            *(f"Intervals: {basis}." for basis in bases),
            *caveats_of_several(runs),
        ]
        lines = [
            *(f"% {printable(comment)}" for comment in comments),
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_caption(runs)}}}",
            *_tabular(standings(runs)),
            r"\end{table}",
        ]
        out.writelines(line + "\n" for line in lines)


def _caption(runs: Sequence[Run]) -> str:
    caption = _escape("Scores with their 95% intervals.")
    if any(run.report.usage for run in runs):
        caption += " A cost is the agent's, for the whole run."
    if any(run.report.statuses["infrastructure_error"] for run in runs):
        caption += f" {_FLAWED}Some episodes ended in infrastructure errors."
    return caption


def _tabular(table: Standings) -> Iterator[str]:
    names, rules, titles = [""], [], ["Agent"]
    rows = [[_escape(agent)] for agent, _ in table.agents]
    for column, benchmark in enumerate(table.benchmarks):
        own = ["Score", r"95\% interval", *(["Cost"] if table.has_cost(column) else [])]
        names.append(rf"\multicolumn{{{len(own)}}}{{c}}{{{_escape(benchmark)}}}")
        rules.append(rf"\cmidrule(lr){{{len(titles) + 1}-{len(titles) + len(own)}}}")
        titles += own
        for row, (_, runs) in zip(rows, table.agents, strict=True):
            row += _cells(runs[column])[: len(own)]
    yield rf"\begin{{tabular}}{{l{'r' * (len(titles) - 1)}}}"
    yield from (r"\toprule", _row(names), " ".join(rules), _row(titles), r"\midrule")
    yield from map(_row, rows)
    yield from (r"\bottomrule", r"\end{tabular}")


def _cells(run: Run | None) -> list[str]:
    cost = _escape(spell_cost(run)).replace("-", "--")
    if run is None or run.report.score is None:
        return ["unfinished" if run and not run.report.completed else "--", "--", cost]
    score = run.report.score
    mark = _FLAWED if run.report.statuses["infrastructure_error"] else ""
    interval = "--" if score.low is None else f"$[{score.low:z.3f}, {score.high:z.3f}]$"
    return [f"{score.mean:z.3f}{mark}", interval, cost]


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _SPELLED.get(match[0], "\\" + match[0]), printable(text))
