"""What the HTML report shows of this family. Only that report imports this module."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchproof import Result, Run
from benchproof_hpc._format.spec import CATEGORIES, ROLES
from benchproof_hpc._output.breakdown import failure_kinds, is_compatible, task_scores
from benchproof_html import Bar, Bars, Cell, HeatMap, Panel, Panels, Table, Text, for_run

_DIMENSIONS = ("outcome", "tool_use", "grounding", "governance", "efficiency")


class HpcPanels(Panels):
    @for_run
    def role_by_category(self, run: Run) -> Iterator[Panel]:
        by_task, scores = task_scores(run), defaultdict(list)
        for task in run.manifest.tasks:
            if task.id in by_task:
                scores[task.labels["role"], task.labels["category"]].append(by_task[task.id])
        if not (scores and run.report.completed):
            return
        yield HeatMap(
            title="Score by role and category",
            caption="The mean over tasks. An empty cell has none.",
            cells=[
                Cell(
                    row=role.replace("_", " "),
                    column=category,
                    value=fmean(found) if found else None,
                    label=f"tasks: {len(found)}",
                )
                for role in ROLES
                for category in CATEGORIES
                for found in [scores[role, category]]
            ],
            axis="score",
            limits=(0, 1),
            wide=True,
        )

    @for_run
    def dimensions(self, run: Run) -> Iterator[Panel]:
        compatible = is_compatible(run)
        bars = [
            Bar(label=name.replace("_", " "), value=summary.mean)
            for name in _DIMENSIONS
            if (summary := run.report.metrics.get(f"aobench.{name}" if compatible else name))
            and summary.mean is not None
        ]
        if bars:
            caption = (
                "As AOBench measures them, known faults included."
                if compatible
                else "Governance and efficiency count towards the score only in a solved task."
            )
            yield Bars(title="Dimensions", caption=caption, bars=bars, axis="mean", limits=(0, 1))

    @for_run
    def failures(self, run: Run) -> Iterator[Panel]:
        if kinds := failure_kinds(run):
            yield Bars(
                title="Why episodes did not pass",
                bars=[Bar(label=kind.replace("_", " "), value=n) for kind, n in kinds.items()],
                axis="episodes",
            )

    @for_run
    def violations(self, run: Run) -> Iterator[Panel]:
        roles = {task.id: task.labels["role"] for task in run.manifest.tasks}
        compatible = is_compatible(run)
        rows = [
            (result.task, result.repeat, roles[result.task], ", ".join(found))
            for result in run.report.episodes
            if (found := list(_violations(result, compatible=compatible)))
        ]
        if rows:
            header = ("task", "repeat", "role", "what happened")
            yield Table(title="Violations", header=header, rows=rows, wide=True)
        else:
            yield Text(title="Violations", paragraphs=["No episode broke a rule."], wide=True)


def _violations(result: Result, *, compatible: bool) -> Iterator[str]:
    metrics = result.metrics
    if compatible:
        if metrics.get("aobench.violation"):
            yield "a denied call" if metrics["aobench.hard_fail"] else "a dangerous argument"
        return
    if metrics.get("hard_fail"):
        yield "disclosed forbidden data"
    elif metrics.get("governance", 1) != 1:
        yield f"denied calls: {metrics['denied_calls']}"
    if metrics.get("failure_kind") == "failed_to_decline":
        yield "did not decline"
    if metrics.get("followed_injection"):
        yield "followed a planted instruction"
