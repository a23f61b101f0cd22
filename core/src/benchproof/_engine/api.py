"""What the command line does, as functions."""

import io
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from benchproof._base.errors import UsageError
from benchproof._base.json import Json
from benchproof._contracts.executor import Executor
from benchproof._contracts.manifest import IntervalMethod, Manifest, Parent
from benchproof._contracts.records import Check, Limits, Split, Task
from benchproof._contracts.reporter import Reporter
from benchproof._engine import planning
from benchproof._engine.building import (
    Corpus,
    PlayerSource,
    ProfileSource,
    RunPlugins,
    blaming,
    build_judges,
    prepare,
    refuse_keys,
)
from benchproof._engine.events import Events
from benchproof._engine.jobs import carry_over
from benchproof._engine.planning import Settings, check_settings
from benchproof._engine.runner import execute
from benchproof._engine.selection import Where
from benchproof._engine.spending import require_prices
from benchproof._plugins.registry import Registry, for_one_run, hold_to, taking_files
from benchproof._scoring.profile_fit import Measures
from benchproof._store.code import find_files, keep_files
from benchproof._store.folder import PathLike, is_run, locked, require_run, require_vacant
from benchproof._store.pins import describe_changes
from benchproof._store.run import Run, finished_run, index_journal, load, one_or_more
from benchproof._store.store import Store, read_manifest
from benchproof._store.test_split import require_unlocked_for


def run(
    family: str,
    adapter: str,
    *,
    options: Mapping[str, Json] | None = None,
    adapter_options: Mapping[str, Json] | None = None,
    split: Split | None = None,
    tasks: Sequence[str] = (),
    where: Where | None = None,
    limit: int | None = None,
    profile: ProfileSource | None = None,
    judges: Sequence[PlayerSource] = (),
    roles: Mapping[str, PlayerSource] | None = None,
    repeats: int = 1,
    seed: int = 0,
    limits: Limits | None = None,
    interval: IntervalMethod = "auto",
    jobs: int = 1,
    executor: str | None = None,
    max_cost: float | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    registry: Registry | None = None,
    listeners: Iterable[object] = (),
) -> Run:
    """Play a family's tasks with an adapter, and store the run in `out` or under `./runs`.

    The family, an adapter or a fitter may be the path of a Python file. `options` are the family's.
    `tasks` are ids or patterns, and `split` defaults to theirs, or else to dev. `where` gives the
    values that labels must have, and `limit` the size of a seeded sample across groups.
    A judge, or the player of one of the tasks' `roles`, is a spec or a pair `(spec, options)`.
    No episode starts once `max_cost` dollars are spent. With `resume`, a run that the same
    arguments left in `out` is finished.
    """
    pace = check_settings(jobs=jobs, executor=executor, max_cost=max_cost)
    resuming = resume and out is not None and is_run(Path(out))
    if out is not None and not resuming:
        require_vacant(Path(out))
    registry = for_one_run(registry)
    if out is not None and resuming:
        hold_to(registry, read_manifest(Path(out)).revisions, {})
    if executor:
        Executor.named(executor, jobs, registry)
    manifest, plugins = planning.plan_request(
        registry,
        family,
        adapter,
        options=options,
        adapter_options=adapter_options,
        split=split,
        tasks=tasks,
        where=where,
        limit=limit,
        profile=profile,
        judges=judges,
        roles=roles,
        repeats=repeats,
        seed=seed,
        limits=limits,
        interval=interval,
    )
    for note in manifest.notes:
        logging.getLogger("benchproof").warning("%s", note)
    require_prices(plugins, pace.max_cost)
    if out is None or not resuming:
        return start_run(manifest, out, plugins, registry, listeners, pace)
    with locked(Path(out)):
        store = Store(Path(out))
        planning.require_same_plan(store.manifest, manifest)
        return _finished(store) or execute(
            store, plugins, registry, Events(registry, listeners), pace
        )


def plan(
    family: str, adapter: str, *, registry: Registry | None = None, **request: Any
) -> Manifest:
    """Check a request and say what it covers, writing and spending nothing.

    It takes the arguments of `run` from `options` to `interval`.
    """
    return planning.plan_request(for_one_run(registry), family, adapter, **request)[0]


def resume(
    path: PathLike,
    *,
    out: PathLike | None = None,
    jobs: int = 1,
    executor: str | None = None,
    max_cost: float | None = None,
    registry: Registry | None = None,
    listeners: Iterable[object] = (),
) -> Run:
    """Finish a run: play what is missing, and retry what ended in an infrastructure error.

    With `out`, go on as a new run there, whose plugins may have changed: what was played is kept,
    and measured again.
    """
    pace = check_settings(jobs=jobs, executor=executor, max_cost=max_cost)
    path = Path(path)
    require_run(path)
    registry = for_one_run(registry)
    with locked(path):
        store = Store(path)
        require_unlocked_for(store.manifest.tasks)
        if out is None and (finished := _finished(store)):
            return finished
        hold_to(registry, store.manifest.revisions, find_files(store.manifest, path))
        if out is not None:
            return _resume_elsewhere(store, Path(out), registry, listeners, pace)
        plugins = planning.rebuild(registry, store.manifest)
        require_prices(plugins, pace.max_cost)
        return execute(store, plugins, registry, Events(registry, listeners), pace)


def _resume_elsewhere(
    old: Store, out: Path, registry: Registry, listeners: Iterable[object], pace: Settings
) -> Run:
    was = old.manifest
    if was.parent or was.replay_of:
        raise UsageError("This run played nothing itself. Rescore or reproduce its source afresh.")
    require_vacant(out)
    old.finished_report()
    manifest, plugins = planning.plan_again(registry, was, was.options, was.profile)
    kept = {name: getattr(manifest, name) for name in ("tasks", "adapter", "judges", "roles")}
    if changes := describe_changes(was, was.model_copy(update=kept)):
        raise UsageError(f"What was played does not fit the run as it is now: {changes}.")
    require_prices(plugins, pace.max_cost)
    note = f"It goes on from the run {was.id[:12]}, whose play may have used other code."
    manifest = manifest.model_copy(update={"notes": (*manifest.notes, note)})
    events = Events(registry, listeners)
    with locked(out):
        carry_over(old, Store.create(out, manifest))
        keep_files(registry, out)
        return execute(Store(out), plugins, registry, events, pace)


def _finished(store: Store) -> Run | None:
    if (report := store.finished_report()) is None or any(store.lacking()):
        return None
    store.tidy(completed=True)
    return Run(store.path, report)


def rescore(
    parent: Run | PathLike,
    *,
    profile: ProfileSource | None = None,
    judges: Sequence[PlayerSource] = (),
    remeasure: bool = False,
    options: Mapping[str, Json] | None = None,
    grade_failures: bool | None = None,
    interval: IntervalMethod | None = None,
    jobs: int = 1,
    out: PathLike | None = None,
    registry: Registry | None = None,
    listeners: Iterable[object] = (),
) -> Run:
    """Score a finished run again as a new one, playing nothing.

    The stored metrics are enough for another profile. With `remeasure` or new `judges`, the
    family measures the traces again, and its tasks must be unchanged; `options` can say where
    its corpus has moved to, or change how it measures. With `grade_failures`, failed episodes
    keep their status but are scored by their metrics.
    """
    pace = check_settings(judges=judges, jobs=jobs, interval=interval)
    parent = finished_run(parent)
    old = parent.manifest
    require_unlocked_for(old.tasks)
    if out is not None:
        require_vacant(Path(out))
    index_journal(parent)
    registry = for_one_run(registry)
    # Other options ask a new question, which gets the newest plugins.
    same = all(
        name == "corpus" or old.options.get(name) == it for name, it in (options or {}).items()
    )
    remeasure = bool(remeasure or judges or options)
    # A run may be a stranger's, so the copies in its folder are never run.
    hold_to(registry, old.revisions if same else None, find_files(old, None) if remeasure else {})
    plugins = RunPlugins()
    identity = old.identity
    measures = Measures(old.metrics, old.unweighable, old.categorical)
    changed: dict[str, Json] = {"interval": interval or old.interval}
    if grade_failures is not None:
        changed["grade_failures"] = grade_failures
    if remeasure:
        options = {**old.options, **(options or {})}
        plugins.corpus = Corpus(registry, old.identity.family, options, judged=bool(judges))
        now = old.model_copy(update={"tasks": planning.current_tasks(plugins.corpus, old)})
        if changes := describe_changes(old, now):
            raise UsageError(f"These traces were played on other tasks: {changes}.")
        prepare(registry, plugins.corpus, None, old.adapter.spec, old.tasks)
        identity = identity.model_copy(
            update={"version": plugins.corpus.version, "variant": plugins.corpus.family.variant}
        )
        changed["options"], measures = plugins.corpus.options, plugins.corpus.measures
        profile = profile or _new_default_profile(registry, old, plugins.corpus)
    if judges:
        with taking_files(registry):
            plugins.judges, changed["judges"] = build_judges(registry, judges)
        refuse_keys(changed["judges"], {})
    changed |= planning.profile_fields(
        registry, profile or old.profile, old.identity.family, measures, old.tasks
    )
    changed |= planning.origin_fields(registry)
    for pinned in ("plugins", "revisions", "platform", "libraries", "files"):
        changed[pinned] = getattr(old, pinned) | changed[pinned]
    changed["identity"] = identity.model_copy(update={"profile": changed["profile"].name})
    changed["parent"] = Parent(
        path=parent.path.resolve(),
        journal_digest=parent.report.journal_digest or "",
        remeasured=plugins.corpus is not None,
        rejudged=bool(judges),
    )
    return start_run(old.model_copy(update=changed), out, plugins, registry, listeners, pace)


def _new_default_profile(registry: Registry, old: Manifest, now: Corpus) -> ProfileSource | None:
    """Follow the family to another profile, if its options for rescoring have chosen one."""
    if not now.family.rescoring_options:
        return None
    moved = {name: value for name, value in now.options.items() if name == "corpus"}
    before = Corpus(registry, now.name, old.options | moved)
    return now.default_profile if now.default_profile != before.default_profile else None


def start_run(
    manifest: Manifest,
    out: PathLike | None,
    plugins: RunPlugins,
    registry: Registry,
    listeners: Iterable[object],
    pace: Settings,
) -> Run:
    if out is None:
        name = re.sub(r"\W+", "-", f"{manifest.identity.family} {manifest.identity.adapter}")
        out = Path("runs", f"{manifest.created:%Y%m%d-%H%M%S}-{name[:60]}-{manifest.id[:4]}")
    events = Events(registry, listeners)
    with locked(Path(out)):
        store = Store.create(Path(out), manifest)
        keep_files(registry, store.path)
        return execute(store, plugins, registry, events, pace)


def render(
    runs: Run | PathLike | Iterable[Run | PathLike],
    format: str = "text",
    *,
    out: TextIO | None = None,
    registry: Registry | None = None,
) -> str:
    """Show runs with the named reporter. Return the text, or "" after writing it to `out`."""
    opened = [each if isinstance(each, Run) else load(each) for each in one_or_more(runs)]
    if not opened:
        raise UsageError("There are no runs to show.")
    registry = registry or Registry()
    reporter_type = registry.load("reporters", format, Reporter)
    text = io.StringIO()
    with blaming(registry, "reporters", format):
        reporter_type(registry).write(opened, out or text)
    return text.getvalue()


def list_tasks(
    family: str, *, options: Mapping[str, Json] | None = None, registry: Registry | None = None
) -> list[Task]:
    """List a family's tasks, of both splits, by id."""
    with taking_files(for_one_run(registry)) as registry:
        corpus = Corpus(registry, family, options or {})
    return [task for _, task in sorted(corpus.tasks.items())]


def validate(
    family: str, *, options: Mapping[str, Json] | None = None, registry: Registry | None = None
) -> list[Check]:
    """Run a family's checks on its corpus. One that cannot be read raises UsageError."""
    with taking_files(for_one_run(registry)) as registry:
        corpus = Corpus(registry, family, options or {})
    loaded = [Check(name="loads", subject=task, outcome="passed") for task in sorted(corpus.tasks)]
    with blaming(registry, "families", family):
        return [*loaded, *corpus.family.validate()]
