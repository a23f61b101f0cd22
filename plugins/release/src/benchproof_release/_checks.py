"""What must hold of runs before they are released, and for as long as they are."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import benchproof
from benchproof import Check, Json, Registry, Run

_SHARED: dict[str, Callable[[Run], str]] = {
    "family": lambda run: run.report.identity.family,
    "version": lambda run: run.report.identity.version,
    "split": lambda run: run.report.identity.split,
    "profile": lambda run: f"{run.manifest.profile.name} ({run.manifest.profile_digest[:12]})",
}


def check(name: str, subject: object, fault: str) -> Check:
    outcome = "failed" if fault else "passed"
    return Check(name=name, subject=str(subject), outcome=outcome, detail=fault)


def check_runs(runs: Sequence[Run]) -> Iterator[Check]:
    for run in runs:
        report = run.report
        yield check("complete", run.path, "" if report.completed else "it is a partial report")
        errors = report.statuses["infrastructure_error"]
        yield check("error-free", run.path, f"{errors} infrastructure errors" if errors else "")
        replay = "it is a replay, in which the adapter never played"
        yield check("played", run.path, replay if run.manifest.replay_of else "")
        if report.completed:
            yield from benchproof.verify(run)
    for name, value_of in _SHARED.items():
        values = sorted({value_of(run) for run in runs})
        yield check(f"one {name}", "all", f"they mix {' and '.join(values)}" if values[1:] else "")
    repeated = len({run.manifest.id for run in runs}) < len(runs)
    yield check("distinct", "all", "a run is given twice" if repeated else "")


def options_with(run: Run, corpus: Path | None) -> dict[str, Json]:
    return run.manifest.options | ({"corpus": corpus} if corpus else {})


def check_corpus(runs: Sequence[Run], corpus: Path | None, registry: Registry) -> Iterator[Check]:
    """Check that each run was played on the very tasks that the release holds."""
    for run in runs:
        family = run.report.identity.family
        tasks = benchproof.list_tasks(family, options=options_with(run, corpus), registry=registry)
        now = {task.id: (task.digest, task.inputs) for task in tasks}
        changed = [t.id for t in run.manifest.tasks if now.get(t.id) != (t.digest, t.inputs)]
        fault = f"{len(changed)} tasks differ in the corpus: {', '.join(changed[:3])}"
        yield check("corpus", run.path, fault if changed else "")
