"""Turning a request into a manifest, and a manifest back into plugins. Nothing is spent here."""

import logging
import platform
import uuid
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field, ValidationError

from benchproof._base.errors import UsageError
from benchproof._base.json import Json, explain
from benchproof._base.record import Record
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.manifest import Identity, IntervalMethod, Manifest
from benchproof._contracts.profile import digest_of
from benchproof._contracts.records import Limits, Split, Task
from benchproof._engine.building import (
    Corpus,
    PlayerSource,
    ProfileSource,
    RunPlugins,
    blaming,
    build_adapter,
    build_judges,
    build_roles,
    load_profile,
    prepare,
    refuse_keys,
    source_of,
)
from benchproof._engine.forgotten_judge import refuse_a_forgotten_judge
from benchproof._engine.selection import Where, sample, select_tasks
from benchproof._plugins.code import changed_code, code_pins
from benchproof._plugins.registry import (
    Registry,
    files_used,
    revisions_used,
    taking_files,
    versions_used,
)
from benchproof._scoring.profile_fit import Measures, require_fit
from benchproof._store.pins import describe_changes

MAX_EPISODES = 1_000_000
_LEFT_OUT = "The adapter cannot play"
_logger = logging.getLogger("benchproof")


class Settings(Record):
    """The arguments of a run that a program could get wrong."""

    split: Split | None = None
    tasks: Sequence[str] = ()
    where: Where = {}
    limit: Annotated[int, Field(ge=1)] | None = None
    judges: Sequence[PlayerSource] = ()
    roles: Mapping[str, PlayerSource] = {}
    repeats: Annotated[int, Field(ge=1)] = 1
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    jobs: Annotated[int, Field(ge=1, le=1024)] = 1
    max_cost: Annotated[float, Field(gt=0)] | None = None
    interval: IntervalMethod | None = None
    executor: str | None = None


def check_settings(**settings: object) -> Settings:
    try:
        return Settings.model_validate(settings)
    except ValidationError as error:
        raise UsageError(explain(error)) from error


def plan(
    registry: Registry,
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
) -> tuple[Manifest, RunPlugins]:
    check_settings(split=split, tasks=tasks, judges=judges, roles=roles or {}, interval=interval)
    numbers = check_settings(repeats=repeats, seed=seed, limit=limit, where=where or {})
    repeats, seed = numbers.repeats, numbers.seed
    corpus = Corpus(registry, family, options or {}, judged=bool(judges))
    if corpus.options.get("judged") and not judges:
        raise UsageError("This run needs a judge: name one with --judge SPEC.")
    asked = select_tasks(corpus, split, tasks, where)
    agent, player = build_adapter(registry, adapter, adapter_options or {})
    if adapter.partition(":")[0].endswith(".py"):
        adapter = player.spec
    playable, left_out = _playable(registry, corpus, agent, adapter, asked)
    selected = sample(playable, numbers.limit, seed)
    notes = prepare(registry, corpus, agent, adapter, selected) + left_out
    in_split = sum(task.split == asked[0].split for task in corpus.tasks.values())
    is_subset = len(asked) < in_split or len(selected) < len(playable)
    if len(selected) * repeats > MAX_EPISODES:
        raise UsageError(f"A run holds at most {MAX_EPISODES:,} episodes.")
    judge_adapters, pinned_judges = build_judges(registry, judges)
    _require_roles(corpus, selected, roles or {})
    role_adapters, pinned_roles = build_roles(registry, roles or {})
    refuse_keys([player, *pinned_judges, *pinned_roles.values()], corpus.options)
    scoring = profile_fields(
        registry, profile or corpus.default_profile, corpus.name, corpus.measures, selected
    )
    if not judges:
        refuse_a_forgotten_judge(registry, corpus, scoring["profile"], selected)
    manifest = Manifest(
        identity=Identity(
            family=corpus.name,
            version=corpus.version,
            profile=scoring["profile"].name,
            split=selected[0].split,
            adapter=adapter,
            model=player.provenance.model,
            variant=corpus.family.variant,
        ),
        options=corpus.options,
        adapter=player,
        judges=pinned_judges,
        roles=pinned_roles,
        seed=seed,
        repeats=repeats,
        limits=limits or Limits(),
        interval=interval,
        notes=tuple(notes),
        subset_of=in_split if is_subset else None,
        tasks=tuple(selected),
        **scoring,
        **origin_fields(registry),
    )
    return manifest, RunPlugins(corpus, agent, judge_adapters, role_adapters)


def plan_request(
    registry: Registry, family: str, adapter: str, **request: Any
) -> tuple[Manifest, RunPlugins]:
    """Plan what the user asks for now, which alone may name a Python file to run."""
    with taking_files(registry):
        return plan(registry, family, adapter, **request)


def plan_again(
    registry: Registry, old: Manifest, options: Mapping[str, Json], profile: ProfileSource
) -> tuple[Manifest, RunPlugins]:
    """Plan a stored run's request anew, with a registry that is held to that run."""
    manifest, plugins = plan(
        registry,
        old.identity.family,
        old.adapter.spec,
        options=options,
        adapter_options=old.adapter.options,
        split=old.identity.split,
        tasks=[task.id for task in old.tasks],
        profile=profile,
        judges=[source_of(judge) for judge in old.judges],
        roles={role: source_of(player) for role, player in old.roles.items()},
        repeats=old.repeats,
        seed=old.seed,
        limits=old.limits,
        interval=old.interval,
    )
    # Only the tasks that were played are asked for again, so none is left out this time.
    left_out = [note for note in old.notes if note.startswith(_LEFT_OUT)]
    scope = {"notes": (*manifest.notes, *left_out), "subset_of": old.subset_of}
    return manifest.model_copy(update=scope), plugins


def _require_roles(corpus: Corpus, tasks: Sequence[Task], given: Collection[str]) -> None:
    known = {role for task in corpus.tasks.values() for role in task.roles}
    if unknown := sorted({*given} - known):
        raise UsageError(
            f"The family {corpus.name!r} has no role {unknown[0]!r}. "
            f"Its roles: {', '.join(sorted(known)) or 'none'}."
        )
    if missing := sorted({role for task in tasks for role in task.roles} - {*given}):
        flags = " ".join(f"--role {role}=SPEC" for role in missing)
        raise UsageError(f"These tasks need someone to play {' and '.join(missing)}: add {flags}.")


def _playable(
    registry: Registry, corpus: Corpus, adapter: Adapter, spec: str, tasks: Sequence[Task]
) -> tuple[list[Task], list[str]]:
    """Keep the tasks that the adapter can play, and give a caveat if that leaves any out."""
    with blaming(registry, "adapters", spec.partition(":")[0]):
        supported = [task for task in tasks if adapter.supports(corpus.name, task)]
        lacking = {need for task in supported for need in task.features} - {*adapter.task_features}
    playable = [task for task in supported if lacking.isdisjoint(task.features)]
    why = f" It does not support {' or '.join(sorted(lacking))}." if lacking else ""
    if not playable:
        raise UsageError(f"The adapter {spec!r} can play none of these {corpus.name} tasks.{why}")
    left_out = len(tasks) - len(playable)
    caveat = f"{_LEFT_OUT} {left_out} of {len(tasks)} tasks; they are left out.{why}"
    return playable, [caveat] if left_out else []


def profile_fields(
    registry: Registry,
    source: ProfileSource,
    family: str,
    measures: Measures,
    tasks: Sequence[Task],
) -> dict[str, Json]:
    """Load a profile, check that it fits, and return its part of a manifest."""
    profile, found_at = load_profile(registry, source)
    require_fit(profile, family, measures, tasks)
    scoring = {"profile": profile, "profile_source": found_at, "profile_digest": digest_of(profile)}
    return scoring | measures._asdict()


def origin_fields(registry: Registry) -> dict[str, Json]:
    """Return the part of a manifest that says when, where and with what a run was made."""
    plugins, libraries = versions_used(registry)
    return {
        "id": uuid.uuid4().hex,
        "created": datetime.now(UTC),
        "plugins": plugins,
        "revisions": revisions_used(registry),
        "libraries": libraries,
        "files": {name: file.path for name, file in files_used(registry).items()},
        "platform": {
            "system": platform.system(),
            "machine": platform.machine(),
            "python": platform.python_version(),
            **code_pins(registry, plugins),
        },
    }


def without_gained_metrics(old: Manifest, new: Manifest) -> Manifest:
    """A family may gain metrics. A stored run goes on, and is reproduced, without them."""
    return new.model_copy(update={"metrics": tuple(m for m in new.metrics if m in old.metrics)})


def current_tasks(corpus: Corpus, manifest: Manifest) -> tuple[Task, ...]:
    """Return the manifest's tasks as the corpus has them now."""
    return tuple(corpus.tasks[task.id] for task in manifest.tasks if task.id in corpus.tasks)


def rebuild(registry: Registry, manifest: Manifest, refusal: str = "Cannot resume") -> RunPlugins:
    """Build a stored run's plugins again, refusing if anything that it pinned has changed.

    The registry is already held to that run.
    """
    if manifest.replay_of:
        raise UsageError("A replay does not resume, and costs nothing: reproduce the report again.")
    parent = manifest.parent
    plugins = RunPlugins()
    now: dict[str, Json] = {}
    if parent is None or parent.remeasured:
        plugins.corpus = Corpus(registry, manifest.identity.family, manifest.options)
        now |= {"options": plugins.corpus.options, "tasks": current_tasks(plugins.corpus, manifest)}
    if parent is None:
        pinned = manifest.adapter
        plugins.adapter, now["adapter"] = build_adapter(registry, pinned.spec, pinned.options)
        sources = {role: source_of(player) for role, player in manifest.roles.items()}
        plugins.roles, now["roles"] = build_roles(registry, sources)
    if parent is None or parent.rejudged:
        plugins.judges, now["judges"] = build_judges(registry, [*map(source_of, manifest.judges)])
    if manifest.profile_source is not None:
        now["profile"], _ = load_profile(registry, manifest.profile_source)
    versions, libraries = versions_used(registry)
    now["plugins"] = {name: versions.get(name, was) for name, was in manifest.plugins.items()}
    now["platform"] = code_pins(registry, versions)
    require_same_plan(manifest, manifest.model_copy(update=now), refusal)
    for name, was in manifest.libraries.items():
        if libraries.get(name, was) != was:
            _logger.warning("The run began with %s %s; this is %s.", name, was, libraries[name])
    if plugins.corpus is not None:
        prepare(registry, plugins.corpus, plugins.adapter, manifest.adapter.spec, manifest.tasks)
    return plugins


def require_same_plan(stored: Manifest, now: Manifest, refusal: str = "Cannot resume") -> None:
    now = without_gained_metrics(stored, now)
    edited = changed_code(stored.platform, now.platform)
    circumstances = ["id", "created", "format", "platform", "libraries", "notes"]
    circumstances += ["files", "subset_of"]
    now = now.model_copy(update={name: getattr(stored, name) for name in circumstances})
    if changes := describe_changes(stored, now):
        raise UsageError(
            f"{refusal}, as old and new scores would be mixed: {changes}. "
            "Undo that, or start a new run."
        )
    if edited:
        keep = (
            "go on with 'benchproof resume RUN --out NEW', which measures all that was played again"
        )
        raise UsageError(
            f"{refusal}, as old and new scores would be mixed: the code of {', '.join(edited)} "
            f"has changed. Undo that, or {'start a new run' if stored.parent else keep}."
        )
