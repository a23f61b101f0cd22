"""Writing a release, and checking one."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import benchproof
from benchproof import Check, Registry, Run, TaskFamily, UsageError
from benchproof_release._checks import check, check_corpus, check_runs, options_with
from benchproof_release._pages import pages
from benchproof_release._policy import ReleasePolicy
from benchproof_release._release import (
    CORPUS,
    MANIFEST,
    RUN_FILES,
    RUNS,
    FrozenRun,
    Release,
    file_digests,
    files_under,
)
from benchproof_release._run_images import copy_run_images

PathLike = str | os.PathLike[str]


def freeze(
    runs: Sequence[Run | PathLike],
    *,
    release: str,
    out: PathLike,
    corpus: PathLike | None = None,
    registry: Registry | None = None,
) -> list[Check]:
    """Bundle runs with their corpus and result pages. If a check fails, nothing is written.

    `corpus` says where the runs' corpus is, if it has moved.
    """
    out, registry = Path(out), registry or Registry()
    benchproof.require_vacant(out)
    opened = [run if isinstance(run, Run) else benchproof.load(run) for run in runs]
    if not opened:
        raise UsageError("A release needs at least one run.")
    if (family := opened[0].report.identity.family) in opened[0].manifest.files:
        raise UsageError(
            f"A release cites a version of its family, and {family} is a single file. "
            "Make a package of it with 'benchproof plugin new family NAME'."
        )
    checks = list(check_runs(opened))
    if _any_failed(checks):
        return checks
    source = corpus or opened[0].manifest.options.get("corpus")
    if source and out.resolve().is_relative_to(Path(source).resolve()):
        raise UsageError(f"{out} is inside the corpus that it would hold. Choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
        folder = Path(scratch, "release")
        manifest = _bundle(opened, release, Path(source) if source else None, folder)
        frozen = _open_runs(manifest, folder)
        checks += check_corpus(opened, _corpus(manifest, folder), registry)
        if not _any_failed(checks):
            policy = _policy(manifest, frozen, folder, registry)
            checks += policy.checks(frozen)
        if not _any_failed(checks):
            _write(pages(manifest, frozen, policy), folder)
            folder.replace(out)
    return checks


def check_release(
    path: PathLike, *, rewrite_pages: bool = False, registry: Registry | None = None
) -> list[Check]:
    """Check a release's digests, totals and rules, and then whether its pages follow from it."""
    folder, registry = Path(path), registry or Registry()
    manifest = benchproof.read_stored(folder / MANIFEST, Release)
    checks = list(_check_files(manifest, folder))
    if _any_failed(checks):
        return checks
    runs = _open_runs(manifest, folder)
    checks += check_runs(runs)
    for stated, run in zip(manifest.runs, runs, strict=True):
        fault = "" if stated == _summary(run, stated.name) else f"{MANIFEST} says something else"
        checks.append(check("summary", run.path, fault))
    if _any_failed(checks):
        return checks
    if registry.find("families", manifest.family).version in ("", runs[0].report.identity.version):
        checks += check_corpus(runs, _corpus(manifest, folder), registry)
    else:
        detail = "another version of the family is installed"
        checks.append(Check(name="corpus", subject=str(folder), outcome="skipped", detail=detail))
    policy = _policy(manifest, runs, folder, registry)
    checks += policy.checks(runs)
    if _any_failed(checks):
        return checks
    fresh = pages(manifest, runs, policy)
    if rewrite_pages:
        _write(fresh, folder)
    for name, text in fresh.items():
        current = (folder / name).is_file() and (folder / name).read_bytes() == text.encode()
        advice = "it is stale. Write it again with 'benchproof freeze --pages'"
        checks.append(check("page", folder / name, "" if current else advice))
    return checks


def _any_failed(checks: Iterable[Check]) -> bool:
    return any(each.outcome == "failed" for each in checks)


def _bundle(runs: Sequence[Run], release: str, corpus: Path | None, folder: Path) -> Release:
    summaries: list[FrozenRun] = []
    for run in runs:
        name = _name(run, {each.name for each in summaries})
        _copy_run(run, folder / RUNS / name)
        summaries.append(_summary(run, name))
    try:
        manifest = Release(
            release=release,
            family=runs[0].report.identity.family,
            runs=tuple(summaries),
            corpus=_copy_corpus(corpus, folder) if corpus else None,
            files=file_digests(folder),
        )
    except ValueError as error:
        raise UsageError(benchproof.explain(error)) from error
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", "utf-8")
    return manifest


def _name(run: Run, taken: set[str]) -> str:
    """Name a run after its adapter, without the folders of this machine."""
    adapter = re.sub(r"[^\s:]*/", "", run.report.identity.adapter)
    stem = re.sub(r"[^\w.]+", "-", adapter, flags=re.ASCII).strip("-.")[:80] or "run"
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _summary(run: Run, name: str) -> FrozenRun:
    report = run.report
    return FrozenRun(
        name=name,
        identity=str(report.identity),
        score=report.score,
        episodes=report.requested,
        venue=report.venue,
    )


def _copy_run(run: Run, folder: Path) -> None:
    folder.mkdir(parents=True)
    if all((run.path / name).exists() for name in RUN_FILES):
        for name in RUN_FILES:
            shutil.copyfile(run.path / name, folder / name)
    else:
        benchproof.write_report(run.report, folder / "report.json")
    copy_run_images(run.path, folder)


def _copy_corpus(corpus: Path, folder: Path) -> str:
    if not corpus.exists():
        raise UsageError(f"The corpus {corpus} is gone. Say where it is with --corpus.")
    root, files = (corpus, files_under(corpus)) if corpus.is_dir() else (corpus.parent, [corpus])
    for path in files:
        copy = folder / CORPUS / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return CORPUS if corpus.is_dir() else f"{CORPUS}/{corpus.name}"


def _check_files(manifest: Release, folder: Path) -> Iterator[Check]:
    found = file_digests(folder)
    for name in sorted({*manifest.files, *found}):
        fault = "" if manifest.files.get(name) == found.get(name) else "it has changed"
        if fault and not (name in manifest.files and name in found):
            fault = "it is missing" if name in manifest.files else "it is not in the release"
        yield check("file", folder / name, fault)


def _open_runs(manifest: Release, folder: Path) -> list[Run]:
    return [benchproof.load(folder / RUNS / run.name) for run in manifest.runs]


def _corpus(manifest: Release, folder: Path) -> Path | None:
    return (folder / manifest.corpus).resolve() if manifest.corpus else None


def _policy(
    manifest: Release, runs: Sequence[Run], folder: Path, registry: Registry
) -> ReleasePolicy:
    name = manifest.family
    family_type = registry.load("families", name, TaskFamily)
    options = options_with(runs[0], _corpus(manifest, folder))
    family = family_type(family_type.Options.model_validate(options), registry)
    if all(plugin.name != name for plugin in registry.plugins("release_policies")):
        return ReleasePolicy(family)
    policy: ReleasePolicy = registry.load("release_policies", name, ReleasePolicy)(family)
    return policy


def _write(texts: dict[str, str], folder: Path) -> None:
    for name, text in texts.items():
        with benchproof.atomic_file(folder / name) as file:
            file.write(text.encode())
