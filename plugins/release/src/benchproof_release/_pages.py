"""The result pages, which follow from a release and nothing else."""

import io
import re
import shlex
from collections.abc import Iterator, Sequence

import benchproof
from benchproof import PluginError, Run, Table
from benchproof_release._policy import ReleasePolicy
from benchproof_release._release import RUNS, Release


def pages(release: Release, runs: Sequence[Run], policy: ReleasePolicy) -> dict[str, str]:
    """Return each page's text by the name of its file."""
    written = {}
    for name, blocks in {"results": _results(release, runs), **policy.pages(runs)}.items():
        if not re.fullmatch(r"\w[\w-]*", name):
            raise PluginError(f"The family {release.family!r} names a page {name!r}.")
        text = io.StringIO()
        text.write(f"# {release.release}: {name}\n\n")
        benchproof.write_markdown(blocks, text)
        written[f"{name}.md"] = text.getvalue()
    written["reproduce.md"] = _how_to_reproduce(release)
    return written


def _results(release: Release, runs: Sequence[Run]) -> Iterator[str | Table]:
    identity = runs[0].report.identity
    yield (
        f"{identity.family} {identity.version}, profile {identity.profile}, split {identity.split}."
    )
    rows = [
        [
            run.path.name,
            ", ".join(filter(None, [run.report.identity.model, run.report.identity.variant])),
            run.report.venue.scope,
            *(run.report.score.cells() if run.report.score else ["-", "-"]),
            str(len(run.manifest.tasks)),
            f"{run.report.passed}/{run.report.requested - run.report.excluded}",
            str(run.report.excluded),
            str(run.report.statuses["agent_failure"]),
        ]
        for run in runs
    ]
    counts = ["tasks", "passed", "excluded", "agent failures"]
    yield Table(["run", "model", "scope", "score", "95% interval", *counts], rows, 3)
    if comparisons := list(_against_the_best(runs)):
        yield "Each run against the best on the same tasks, paired by task:"
        yield Table(["run", "against", "verdict", "difference", "95% interval"], comparisons, 3)
    notes = (note for run in runs for note in (*run.manifest.notes, *run.manifest.profile.notes))
    yield from (f"Note: {note}" for note in dict.fromkeys(notes))


def _against_the_best(runs: Sequence[Run]) -> Iterator[list[str]]:
    best: dict[tuple[str, ...], Run] = {}
    scored = [(run.report.score.mean, run) for run in runs if run.report.score]
    for _, run in sorted(scored, key=lambda pair: -pair[0]):
        leader = best.setdefault(tuple(task.digest for task in run.manifest.tasks), run)
        if leader is not run:
            found = benchproof.compare(leader, run)
            verdict = "resolved" if found.resolved else "unresolved"
            yield [run.path.name, leader.path.name, verdict, *found.difference.cells()]


def _how_to_reproduce(release: Release) -> str:
    lines = [f"# {release.release}: reproduce", "", "From this folder:", "", "```sh"]
    lines.append("benchproof freeze --check .")
    for run in release.runs:
        flags = f" --corpus {shlex.quote(release.corpus)}" if release.corpus else ""
        flags += " --isolated" if run.venue.isolation else ""
        lines.append(f"benchproof reproduce {RUNS}/{run.name}{flags} --out ../again/{run.name}")
    advice = "Add `--replay` for a run whose script or program you do not have."
    return "\n".join([*lines, "```", "", advice, ""])
