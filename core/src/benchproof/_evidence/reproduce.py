"""Making a report again from what it pins. A report is data, and may be a stranger's."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from benchproof._base.differences import Mismatch
from benchproof._base.errors import UsageError
from benchproof._base.json import Json
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.manifest import Manifest, Player, judge_labels
from benchproof._engine import planning
from benchproof._engine.api import start_run
from benchproof._engine.building import Corpus, ProfileSource, RunPlugins, prepare
from benchproof._engine.selection import UnknownTask, select_tasks
from benchproof._evidence.equivalence import PLAYED, REPLAYED, comparable
from benchproof._evidence.replay import RecordedAgent, RecordedJudge, RecordedRole
from benchproof._evidence.verify import with_todays_totals
from benchproof._plugins.code import changed_code
from benchproof._plugins.installing import installed_version
from benchproof._plugins.registry import Registry, for_one_run, hold_to
from benchproof._store.code import find_files
from benchproof._store.folder import JOURNAL, require_vacant
from benchproof._store.run import Run, finished_run

_logger = logging.getLogger("benchproof")


class Reproduction(NamedTuple):
    run: Run
    method: Literal["played", "replayed"]
    mismatches: list[Mismatch]
    """Empty if the reports are semantically equivalent."""


def reproduce(
    report: Run | str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    options: dict[str, Json] | None = None,
    replay: bool = False,
    agree: Callable[[str], bool] = lambda action: False,
    jobs: int = 1,
    registry: Registry | None = None,
    listeners: Iterable[object] = (),
) -> Reproduction:
    """Run a report's request again, or replay its journal if its players cannot be pinned.

    Episodes of an environment that is not repeatable are only scored again from their record.
    `options` can say where the corpus is here. `agree` is asked before the report gets to run a
    program or reach a server.
    """
    pace = planning.check_settings(jobs=jobs)
    original = finished_run(report)
    if out is not None:
        require_vacant(Path(out))
    old, registry = original.manifest, for_one_run(registry)
    files = find_files(old, original.path, as_pinned=True)
    _ask(agree, (f"run {old.files[name]}, or its own copy of that Python file" for name in files))
    hold_to(registry, old.revisions, files)
    for advice in _what_to_install(old):
        _logger.warning("%s", advice)
    options = {**old.options, **(options or {})}
    replay = replay or bool(old.parent or old.replay_of) or not original.report.repeatable
    players = [] if replay else _players(registry, old)
    replay = not players or not all(player.repeatable for player in players)
    try:
        if replay:
            manifest, plugins = _plan_a_replay(registry, original, options)
        else:
            _ask(agree, _needing_agreement(old, players))
            manifest, plugins = planning.plan_again(registry, old, options, _profile(registry, old))
    except UnknownTask as error:
        error.add_note("The report has that task, so the family or its corpus has changed since.")
        raise
    assert plugins.corpus is not None
    _ask(agree, filter(None, [plugins.corpus.family.hazard]))
    if edited := changed_code(old.platform, manifest.platform):
        _logger.warning("The report was made with other code of %s.", ", ".join(edited))
    manifest = planning.without_gained_metrics(old, manifest)
    run = start_run(manifest, out, plugins, registry, listeners, pace)
    expected, actual = comparable(with_todays_totals(original.report)), comparable(run.report)
    found = list((REPLAYED if replay else PLAYED).mismatches(expected, actual))
    if isinstance(plugins.adapter, RecordedAgent):
        found += sorted(plugins.adapter.mismatches, key=lambda mismatch: mismatch.path)
    return Reproduction(run, "replayed" if replay else "played", found)


def _what_to_install(old: Manifest) -> Iterator[str]:
    wanted = []
    for name, version in (old.plugins | old.libraries).items():
        if (installed := installed_version(name)) != version:
            wanted.append(f"{name}=={version} (here: {installed or 'none'})")
    if wanted:
        yield f"The report was made with other versions. To match it, install {', '.join(wanted)}."


def _pinned(old: Manifest) -> list[Player]:
    return [old.adapter, *old.judges, *old.roles.values()]


def _players(registry: Registry, old: Manifest) -> list[type[Adapter]]:
    """Load the classes of all who played, or return none if one is not installed."""
    names = [player.spec.partition(":")[0] for player in _pinned(old)]
    if not {*names} <= {*old.files, *(plugin.name for plugin in registry.plugins("adapters"))}:
        return []
    return [registry.load("adapters", name, Adapter) for name in names]


def _needing_agreement(old: Manifest, players: list[type[Adapter]]) -> Iterator[str]:
    for pinned, player in zip(_pinned(old), players, strict=True):
        steered = ":" in pinned.spec or pinned.options
        if steered and not player.harmless:
            yield f"play with {pinned.spec!r}" + (
                f" and {pinned.options}" if pinned.options else ""
            )


def _ask(agree: Callable[[str], bool], actions: Iterable[str]) -> None:
    for action in actions:
        if not agree(action):
            raise UsageError(f"The report asks to {action}. If you trust it, agree with --yes.")


def _profile(registry: Registry, old: Manifest) -> ProfileSource:
    """Prefer the installed profile of that name, so that a change to it shows."""
    installed = any(plugin.name == old.profile_source for plugin in registry.plugins("profiles"))
    return old.profile_source if installed and old.profile_source else old.profile


def _plan_a_replay(
    registry: Registry, original: Run, options: dict[str, Json]
) -> tuple[Manifest, RunPlugins]:
    old = original.manifest
    if not (original.path / JOURNAL).exists():
        raise UsageError(
            f"This report can only be replayed, which needs its {JOURNAL} beside it. "
            f"The SHA-256 of that file is {original.report.journal_digest}."
        )
    agent, corpus = RecordedAgent(original), Corpus(registry, old.identity.family, options)
    tasks = select_tasks(corpus, old.identity.split, [task.id for task in old.tasks])
    prepare(registry, corpus, None, old.adapter.spec, tasks)
    scoring = planning.profile_fields(
        registry, _profile(registry, old), corpus.name, corpus.measures, tasks
    )
    identity = {
        "version": corpus.version,
        "profile": scoring["profile"].name,
        "adapter": old.adapter.spec,
        "model": old.adapter.provenance.model,
        "variant": corpus.family.variant,
    }
    now = {
        "identity": old.identity.model_copy(update=identity),
        "options": corpus.options,
        "tasks": tuple(tasks),
        "parent": None,
        "replay_of": original.report.journal_digest,
    }
    manifest = old.model_copy(update=now | scoring | planning.origin_fields(registry))
    return manifest, RunPlugins(
        corpus,
        agent,
        [RecordedJudge(agent, label) for label in judge_labels(old.judges)],
        {role: RecordedRole(agent, role) for role in old.roles},
        None if original.report.repeatable else agent.unrepeatable,
    )
