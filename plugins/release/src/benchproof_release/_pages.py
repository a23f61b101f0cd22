"""The result pages, which follow from a release and nothing else."""

import io
import re
import shlex
from collections import defaultdict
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
    settings = [_settings(run) for run in runs]
    shared = [each for each in settings[0] if all(each in others for others in settings)]
    if shared:
        yield f"Options: {', '.join(shared)}."
    rows = [
        [
            run.path.name,
            ", ".join(filter(None, [run.report.identity.model, run.report.identity.variant])),
            ", ".join(each for each in its_settings if each not in shared),
            run.report.venue.scope,
            *(run.report.score.cells() if run.report.score else ["-", "-"]),
            str(len(run.manifest.tasks)),
            f"{run.report.passed}/{run.report.requested - run.report.excluded}",
            str(run.report.excluded),
            str(run.report.statuses["agent_failure"]),
        ]
        for run, its_settings in zip(runs, settings, strict=True)
    ]
    counts = ["tasks", "passed", "excluded", "agent failures"]
    yield Table(["run", "model", "own options", "scope", "score", "95% interval", *counts], rows, 4)
    if comparisons := list(_against_the_best(runs)):
        yield "Each run against the best with the same tasks and options, paired by task:"
        yield Table(["run", "against", "verdict", "difference", "95% interval"], comparisons, 3)
    noted = defaultdict(list)
    for run in runs:
        for note in dict.fromkeys((*run.manifest.notes, *run.manifest.profile.notes)):
            noted[note].append(run.path.name)
    for note, names in noted.items():
        yield f"Note: {note}" if len(names) == len(runs) else f"Note on {', '.join(names)}: {note}"


def _settings(run: Run) -> list[str]:
    settings = run.manifest.settings()
    return [f"{name} {value}" for name, value in settings.items() if name != "corpus"]


def _conditions(run: Run) -> str:
    """Hash what a run was up against. Where its corpus lay does not matter."""
    manifest = run.manifest
    tasks = [task.digest for task in manifest.tasks]
    judges = [[judge.spec, judge.options] for judge in manifest.judges]
    roles = {role: [player.spec, player.options] for role, player in manifest.roles.items()}
    options = manifest.options | {"corpus": None}
    return benchproof.digest([tasks, options, manifest.limits.model_dump(), judges, roles])


def _against_the_best(runs: Sequence[Run]) -> Iterator[list[str]]:
    best: dict[str, Run] = {}
    scored = [(run.report.score.mean, run) for run in runs if run.report.score]
    for _, run in sorted(scored, key=lambda pair: -pair[0]):
        leader = best.setdefault(_conditions(run), run)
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
