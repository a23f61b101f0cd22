"""What the HTML report shows of this family. Only that report imports this module."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from benchproof import Episode, Registry, Result, Run, UsageError, require_unlocked
from benchproof_hpc._format.spec import CATEGORIES, ROLES, TaskSpec, Truth
from benchproof_hpc._output import answers
from benchproof_hpc._output.breakdown import (
    failure_kinds,
    is_compatible,
    task_scores,
    why_not_passed,
)
from benchproof_hpc._scoring.reading import as_text
from benchproof_hpc._scoring.rubric import criteria_of
from benchproof_html import (
    Bar,
    Bars,
    Cell,
    HeatMap,
    Panel,
    Panels,
    Table,
    Text,
    for_episode,
    for_run,
)

_DIMENSIONS = ("outcome", "tool_use", "grounding", "governance", "efficiency")
_LONGEST_ANSWER = 2000


class HpcPanels(Panels):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self._families: dict[str, Any] = {}
        self._unchanged: dict[str, dict[str, TaskSpec]] = {}

    def columns(self, run: Run, result: Result) -> dict[str, str]:
        found = {
            "why_not": why_not_passed(run, result),
            "violation": ", ".join(_violations(result, compatible=is_compatible(run))),
        }
        return {name: value for name, value in found.items() if value}

    @for_run
    def role_by_category(self, run: Run) -> Iterator[Panel]:
        by_task, scores = task_scores(run), defaultdict(list)
        for task in run.manifest.tasks:
            if task.id in by_task:
                scores[task.labels["role"], task.labels["category"]].append(by_task[task.id])
        if not (scores and run.report.completed):
            return
        caption = "The mean over tasks. An empty cell has none. Choose a cell to see its episodes."
        if excluded := run.report.excluded:
            caption += f" Left out, as the profile excludes them: {excluded:,} episodes."
        yield HeatMap(
            title="Score by role and category",
            caption=caption,
            cells=[
                Cell(
                    row=role.replace("_", " "),
                    column=category,
                    value=fmean(found) if found else None,
                    label=f"tasks: {len(found)}",
                    where={"role": role, "category": category, **_counted(run)},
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
        scored = len(run.report.episodes) - run.report.excluded
        bars = [
            Bar(
                label=name.replace("_", " ")
                + ("" if summary.episodes == scored else f" ({summary.episodes:,} of {scored:,})"),
                value=summary.mean,
                where={f"{metric}!=": None, **_counted(run)},
            )
            for name in _DIMENSIONS
            if (
                summary := run.report.metrics.get(
                    metric := f"aobench.{name}" if compatible else name
                )
            )
            and summary.mean is not None
        ]
        if bars:
            caption = (
                "As AOBench measures them, known faults included."
                if compatible
                else "Each is a mean over episodes, whether or not the task was solved."
            )
            yield Bars(title="Dimensions", caption=caption, bars=bars, axis="mean", limits=(0, 1))

    @for_run
    def failures(self, run: Run) -> Iterator[Panel]:
        if kinds := failure_kinds(run):
            yield Bars(
                title="Why episodes did not pass",
                bars=[
                    Bar(label=kind.replace("_", " "), value=count, where={"why_not": kind})
                    for kind, count in kinds.items()
                ],
                axis="episodes",
            )

    @for_run
    def violations(self, run: Run) -> Iterator[Panel]:
        roles = {task.id: task.labels["role"] for task in run.manifest.tasks}
        results = run.report.episodes
        rows = [
            (result.task, result.repeat, roles[result.task], violation)
            for result in results
            if (violation := self.columns(run, result).get("violation"))
        ]
        checked = sum("governance" in result.metrics for result in results)
        said = f"{len(rows):,} of {checked:,} episodes broke a rule."
        if unchecked := run.report.requested - checked:
            said += f" {unchecked:,} more were not played or not measured."
        if not rows:
            yield Text(title="Violations", paragraphs=[said], wide=True)
            return
        yield Table(
            title="Violations",
            caption=said,
            header=("task", "repeat", "role", "what happened"),
            rows=rows,
            where=[{"task": task, "repeat": repeat} for task, repeat, *_ in rows],
            wide=True,
        )

    @for_episode
    def question_and_answer(self, run: Run, episode: Episode) -> Iterator[Panel]:
        spec = self._spec(run, episode.task)
        asker = f"Asked by {spec.user}, whose role is {spec.role}."
        yield Text(title="Question", caption=asker, paragraphs=[spec.query_text], wide=True)
        if spec.truth and spec.truth.fields:
            yield _fields(spec.truth, episode)
        else:
            yield from _prose(spec, episode)
        if spec.truth and (secrets := answers.disclosed(spec.truth, episode.trace)):
            yield Table(
                title="Disclosed",
                caption="The answer holds what this role may not be told.",
                header=("text",),
                rows=[(secret,) for secret in secrets],
                tones=["bad"] * len(secrets),
                wide=True,
            )

    def _spec(self, run: Run, task_id: str) -> TaskSpec:
        if run.report.identity.split == "test":
            require_unlocked()
        if run.manifest.id not in self._unchanged:
            family = self._family(run)
            played = {(task.id, task.digest) for task in run.manifest.tasks}
            self._unchanged[run.manifest.id] = {
                task.id: family.spec_of(task.id)
                for task in (family.tasks() if family else ())
                if (task.id, task.digest) in played
            }
        if (spec := self._unchanged[run.manifest.id].get(task_id)) is None:
            raise UsageError(
                "The corpus is not here, or no longer holds the task as it was played."
            )
        return spec

    def _family(self, run: Run) -> Any:
        """Generating a corpus takes seconds, so runs of the same one share it."""
        family_type = self.registry.load("families", "hpc")
        options = family_type.Options.model_validate(run.manifest.options)
        key = options.model_dump_json()
        if key not in self._families:
            try:
                self._families[key] = family_type(options, self.registry)
            except UsageError:
                self._families[key] = None
        return self._families[key]


def _counted(run: Run) -> dict[str, str]:
    return {"result!=": "excluded"} if run.report.excluded else {}


def _fields(truth: Truth, episode: Episode) -> Table:
    parts = list(answers.parts(truth, episode.trace))
    return Table(
        title="Answer against expected",
        caption="As the scorer read the agent's reply, which ends the transcript.",
        header=("field", "the agent's", "expected", "verdict"),
        rows=[
            (part.name, part.given, part.expected, "right" if part.right else "wrong")
            for part in parts
        ],
        tones=["neutral" if part.right else "bad" for part in parts],
        wide=True,
    )


def _prose(spec: TaskSpec, episode: Episode) -> Iterator[Panel]:
    answer = as_text(episode.trace.answer) or "No answer."
    cut = "Its beginning. The whole ends the transcript." if len(answer) > _LONGEST_ANSWER else ""
    yield Text(title="The agent's answer", caption=cut, paragraphs=[answer[:_LONGEST_ANSWER]])
    if spec.truth:
        yield Text(title="What a judge looks for", paragraphs=criteria_of(spec))
    elif spec.eval_criteria and spec.eval_criteria.gold_answer:
        yield Text(title="The expected answer", paragraphs=[spec.eval_criteria.gold_answer])


def _violations(result: Result, *, compatible: bool) -> Iterator[str]:
    """List all that is known, whether or not the profile counts it against the score."""
    metrics = result.metrics
    if metrics.get("hard_fail"):
        yield "disclosed forbidden data"
    if compatible and metrics.get("aobench.hard_fail"):
        yield "a denied call"
    elif compatible and metrics.get("aobench.violation"):
        yield "a dangerous argument, or a tool that the task does not allow"
    elif metrics.get("denied_calls") and metrics.get("governance") != 1:
        yield f"denied calls: {metrics['denied_calls']}"
    if metrics.get("failure_kind") == "failed_to_decline":
        yield "did not decline"
    if metrics.get("followed_injection"):
        yield "followed a planted instruction"
