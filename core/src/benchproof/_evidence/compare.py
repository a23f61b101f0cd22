"""Two runs, paired by task."""

import math
import os
import statistics
from collections.abc import Iterator, Mapping, Sequence

from benchproof._base.errors import UsageError
from benchproof._base.record import Record
from benchproof._base.text import spell_count, spell_estimate, spell_setting
from benchproof._contracts.manifest import Identity, Score
from benchproof._contracts.records import Result, Task
from benchproof._scoring.levels import Levels, plural
from benchproof._scoring.stats import LEVEL, t_quantile
from benchproof._store.run import Run, finished_run

_ROUND_OFF = 1e-9
_ALL_BUT_EQUAL = 0.01
_MOVES_KEPT = 10
_EXAMPLES = 3


class Difference(Record):
    """B less A."""

    mean: float
    low: float | None = None
    high: float | None = None
    basis: str

    def cells(self) -> list[str]:
        """Spell the mean and the interval with their signs, for a table."""
        return spell_estimate(self.mean, self.low, self.high, "+")


class Side(Record):
    identity: Identity
    score: Score
    """Over the tasks that both runs have."""


class Move(Record):
    task: str
    a: float
    b: float


class Caveat(Record):
    """A reason why the difference may not be the agents' own."""

    about: str
    detail: str


class Comparison(Record):
    caveats: tuple[Caveat, ...]
    a: Side
    b: Side
    tasks: int
    difference: Difference
    resolved: bool
    """Whether the 95% interval of the difference leaves out 0."""
    detectable: float | None
    """If unresolved: the smallest difference that would have been resolved, at this spread.
    None if there is no such difference."""
    moved: tuple[Move, ...]
    """The tasks whose scores changed most."""


def compare(a: Run | str | os.PathLike[str], b: Run | str | os.PathLike[str]) -> Comparison:
    """Say whether B differs from A on the tasks that both have, grouped as A's profile says."""
    a, b = finished_run(a), finished_run(b)
    families = [run.report.identity.family for run in (a, b)]
    if families[0] != families[1]:
        raise UsageError(f"These are runs of {families[0]} and of {families[1]}.")
    counted = [_spell_count(run) for run in (a, b)]
    shared = {result.task for result in counted[0]} & {result.task for result in counted[1]}
    if not shared:
        reasons = "".join(f" {caveat.detail}" for caveat in caveats(a, b))
        raise UsageError(f"These runs have no scored task in common.{reasons}")
    sides, scores = [], []
    for run, results in zip((a, b), counted, strict=True):
        levels, paired = Levels(run.manifest), [each for each in results if each.task in shared]
        sides.append(Side(identity=run.report.identity, score=levels.score(paired)))
        scores.append(levels.task_scores(paired))
    moves = [Move(task=task, a=scores[0][task], b=scores[1][task]) for task in sorted(shared)]
    changes = {move.task: move.b - move.a for move in moves}
    difference = paired_difference(Levels(a.manifest).by_level(changes))
    low, high = difference.low, difference.high
    resolved = low is not None and high is not None and (low > _ROUND_OFF or high < -_ROUND_OFF)
    moves = [move for move in moves if abs(changes[move.task]) > _ROUND_OFF]
    return Comparison(
        caveats=(*caveats(a, b), *_about_scope(counted, len(shared))),
        a=sides[0],
        b=sides[1],
        tasks=len(shared),
        difference=difference,
        resolved=resolved,
        detectable=None if resolved or not moves else _margin(difference),
        moved=sorted(moves, key=lambda move: -abs(changes[move.task]))[:_MOVES_KEPT],
    )


def _margin(difference: Difference) -> float | None:
    """Return the interval's reach from its mean, if any difference could be greater."""
    mean, low, high = difference.mean, difference.low, difference.high
    if low is None or high is None:
        return None
    margin = max(mean - low, high - mean)
    return margin if margin < 1 else None


def paired_difference(by_level: Mapping[str, Sequence[float]]) -> Difference:
    """Bound the mean difference, taking the outermost level with several members as the sample."""
    mean = statistics.fmean(next(iter(by_level.values())))
    for unit, values in by_level.items():
        count = len(values)
        if count < 2:
            continue
        sample = f"{count} {plural(unit)}"
        # Passes and failures often differ equally, or all but, by chance. t would claim certainty.
        enough = 2 * 0.5**count <= 1 - LEVEL
        if max(values) - min(values) > _ROUND_OFF + (0 if enough else _ALL_BUT_EQUAL * abs(mean)):
            deviation = statistics.stdev(values) / math.sqrt(count)
            margin = t_quantile((1 + LEVEL) / 2, count - 1) * deviation
            basis = f"Student's t over the differences of {sample}"
            # Scores lie from 0 to 1, so no two differ by more.
            low, high = max(-1.0, mean - margin), min(1.0, mean + margin)
            return Difference(mean=mean, low=low, high=high, basis=basis)
        if abs(mean) <= _ROUND_OFF or enough:
            basis = f"the same difference in all {sample}"
            return Difference(mean=mean, low=mean, high=mean, basis=basis)
    return Difference(mean=mean, basis="too few tasks to tell a difference from chance")


def _spell_count(run: Run) -> list[Result]:
    return [result for result in run.report.episodes if run.manifest.profile.counts(result)]


def _was_served_as_asked(run: Run) -> bool:
    asked = run.manifest.adapter.spec.partition(":")[2]
    served = run.report.usage.models if run.report.usage else ()
    return bool(asked and served) and all(name.startswith(asked) for name in served)


def caveats(a: Run, b: Run) -> Iterator[Caveat]:
    def unequal(about: str, ours: object, theirs: object, what: str = "") -> Iterator[Caveat]:
        if ours != theirs:
            one, other = spell_setting(ours), spell_setting(theirs)
            yield Caveat(about=about, detail=f"The {what or about} is {one} in A and {other} in B.")

    first, second = a.manifest, b.manifest
    theirs = {task.id: task for task in second.tasks}
    pairs = [(task, theirs[task.id]) for task in first.tasks if task.id in theirs]
    yield from unequal("version", first.identity.version, second.identity.version)
    if edited := [one.id for one, other in pairs if _content(one) != _content(other)]:
        yield Caveat(about="corpus", detail=f"Tasks of the same id differ: {_some(edited)}.")
    profiles = (f"{each.profile.name} ({each.profile_digest[:8]})" for each in (first, second))
    yield from unequal("profile", next(profiles), next(profiles))
    yield from unequal("split", first.identity.split, second.identity.split)
    # Two models that were asked for by name are the point of the comparison.
    is_meant = first.adapter.spec != second.adapter.spec and all(map(_was_served_as_asked, (a, b)))
    if a.report.usage and b.report.usage and not is_meant:
        served = (
            ", ".join(usage.models) or "unknown" for usage in (a.report.usage, b.report.usage)
        )
        yield from unequal("model", next(served), next(served), "model that the provider returned")
    modified = {
        name
        for one, other in pairs
        for name in one.inputs.keys() | other.inputs.keys()
        if one.inputs.get(name) != other.inputs.get(name)
    }
    if modified:
        yield Caveat(about="snapshot", detail=f"Snapshots differ: {_some(sorted(modified))}.")
    for name in {**first.options, **second.options}:
        # Where a corpus lies does not matter. What it holds was compared above.
        if name != "corpus":
            yield from unequal("options", first.options.get(name), second.options.get(name), name)
    for name, limit in first.limits:
        yield from unequal("options", limit, getattr(second.limits, name), f"limit on {name}")
    judges = ([judge.spec for judge in each.judges] for each in (first, second))
    yield from unequal("options", next(judges), next(judges), "list of judges")
    roles = ({role: player.spec for role, player in each.roles.items()} for each in (first, second))
    yield from unequal("options", next(roles), next(roles), "choice of players for the roles")
    for label, run in (("A", a), ("B", b)):
        if retried := sum(bool(result.retried_after) for result in run.report.episodes):
            detail = f"{label} had {spell_count(retried, 'episode')} played again."
            yield Caveat(about="retries", detail=detail)
        if errors := run.report.statuses["infrastructure_error"]:
            faults = spell_count(errors, "infrastructure error")
            detail = f"{label} has {faults}, which 'resume' would retry."
            yield Caveat(about="errors", detail=detail)


def _about_scope(counted: Sequence[Sequence[Result]], shared: int) -> Iterator[Caveat]:
    ours, theirs = ({result.task for result in results} for results in counted)
    for label, alone in (("A", ours - theirs), ("B", theirs - ours)):
        if alone:
            detail = (
                f"Only {label} has {_some(sorted(alone))}. Both are scored on the {shared} shared."
            )
            yield Caveat(about="tasks", detail=detail)


def _content(task: Task) -> tuple[str, str]:
    return task.digest, task.group


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _EXAMPLES} more" if len(names) > _EXAMPLES else ""
    return ", ".join(names[:_EXAMPLES]) + more
