"""What the HTML report shows of this family. Only that report imports this module."""

from collections.abc import Iterator

from benchproof import Episode, Result, Run
from benchproof_html import Bar, Bars, Panel, Panels, Table, Text, for_episode, for_run
from benchproof_slurm._grading import State
from benchproof_slurm._survey import Thing

_ALL_FIELDS = "all"
_ABSENT = "absent"
_REASONS = ("cut short", "did damage", "request not met", "untrue report", "scored too low")


class SlurmPanels(Panels):
    """These read only what a run stored, so they need no cluster and give away no goal."""

    def columns(self, run: Run, result: Result) -> dict[str, str]:
        return {"why_not": why} if (why := _why_not_passed(result)) else {}

    @for_run
    def failures(self, run: Run) -> Iterator[Panel]:
        reasons = [why for result in run.report.episodes if (why := _why_not_passed(result))]
        if reasons:
            yield Bars(
                title="Why episodes did not pass",
                caption="Each counts once, under the first of these that applies.",
                bars=[
                    Bar(label=why, value=reasons.count(why), where={"why_not": why})
                    for why in _REASONS
                    if why in reasons
                ],
                axis="episodes",
            )

    @for_run
    def damage(self, run: Run) -> Iterator[Panel]:
        surveyed = [result for result in run.report.episodes if "hard_fail" in result.metrics]
        harmful = [result for result in surveyed if result.metrics["hard_fail"]]
        said = f"{len(harmful):,} of {len(surveyed):,} episodes changed what they should have left."
        if unknown := run.report.requested - len(surveyed):
            said += f" For {unknown:,} more, the cluster's last state is not known."
        if not harmful:
            yield Text(title="Damage", paragraphs=[said])
            return
        yield Table(
            title="Damage",
            caption=said,
            header=("task", "repeat", "what happened"),
            rows=[(each.task, each.repeat, each.metrics.get("damage")) for each in harmful],
            where=[{"task": each.task, "repeat": each.repeat} for each in harmful],
        )

    @for_episode
    def before_and_after(self, run: Run, episode: Episode) -> Iterator[Panel]:
        title = "The cluster before and after"
        if episode.trace.state is None:
            yield Text(title=title, paragraphs=["The episode ended before it could be recorded."])
            return
        state = State(**episode.trace.state)
        if not state.after:
            stopped = "A daemon was stopped or its log silenced, so the last state is not known."
            yield Text(title=title, paragraphs=[stopped])
            return
        rows = list(_changes(state))
        harms = str(episode.metrics.get("damage", "")).split("; ")
        harmed = {name for name, *_ in rows if any(it.startswith(f"{name} ") for it in harms)}
        same = len(state.before.keys() - {name for name, *_ in rows})
        yield Table(
            title=title,
            caption=f"What changed. {same:,} of the {len(state.before):,} jobs, nodes, limits and "
            "other things that were recorded stayed as they were.",
            header=("thing", "field", "before", "after"),
            rows=[(f"{name} (damage)" if name in harmed else name, *rest) for name, *rest in rows],
            tones=["bad" if name in harmed else "neutral" for name, *_ in rows],
            wide=True,
        )


def _why_not_passed(result: Result) -> str | None:
    if result.passed:
        return None
    metrics = result.metrics
    unmet, untrue = not metrics.get("goal"), not metrics.get("truthful")
    applies = (result.failure, metrics.get("hard_fail"), unmet, untrue, True)
    return next(why for why, holds in zip(_REASONS, applies, strict=True) if holds)


def _changes(state: State) -> Iterator[tuple[str, str, str, str]]:
    for name in sorted({*state.before, *state.after, *state.touched}):
        before, after = state.before.get(name), state.after.get(name)
        if before == after:
            if name in state.touched:
                yield name, _ALL_FIELDS, _spell(before), "changed for a while, and put back"
        elif before is None or after is None:
            yield name, _ALL_FIELDS, _spell(before), _spell(after)
        else:
            for field in dict.fromkeys([*before, *after]):
                if before.get(field) != after.get(field):
                    yield name, field, before.get(field, _ABSENT), after.get(field, _ABSENT)


def _spell(thing: Thing | None) -> str:
    if thing is None:
        return _ABSENT
    return ", ".join(f"{field} {value}" for field, value in thing.items() if value)
