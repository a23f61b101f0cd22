"""Building families, adapters and profiles from their names."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError

from benchproof._base.containment import release
from benchproof._base.errors import BenchproofError, PluginError, UsageError
from benchproof._base.json import Json, digest, explain
from benchproof._base.secrets import holds_a_key
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.family import TaskFamily
from benchproof._contracts.manifest import Player
from benchproof._contracts.profile import ScoringProfile
from benchproof._contracts.records import Episode, Task
from benchproof._plugins.registry import Registry, broken, crashed
from benchproof._scoring.profile_fit import Measures
from benchproof._scoring.tally import Key

ProfileSource = str | os.PathLike[str] | ScoringProfile
PlayerSource = str | tuple[str, Mapping[str, Json]]
"""An adapter's spec, alone or with its options."""


@contextmanager
def blaming(registry: Registry, kind: str, name: str) -> Iterator[None]:
    """Name the plugin and its distribution when its code raises by accident."""
    try:
        yield
    except (BenchproofError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        raise crashed(registry.find(kind, name), "failed", error) from error


class Corpus:
    """A family with its tasks by id."""

    def __init__(
        self, registry: Registry, name: str, options: Mapping[str, Json], *, judged: bool = False
    ) -> None:
        name = registry.find("families", name).name
        family_type = registry.load("families", name, TaskFamily)
        if judged and "judged" in family_type.Options.model_fields:
            options = {**options, "judged": True}
        self.name = name
        self.version = registry.find("families", name).version or "unversioned"
        self.tasks: dict[str, Task] = {}
        with blaming(registry, "families", name):
            parsed = _parse_options(family_type.Options, options, f"family {name!r}")
            self.options = _dump_options(parsed)
            self.family: TaskFamily = family_type(parsed, registry)
            for task in self.family.tasks():
                if task.id in self.tasks:
                    raise UsageError(f"The family {name!r} lists the task {task.id!r} twice.")
                self.tasks[task.id] = task
            self.measures = Measures(
                tuple(sorted(self.family.metrics)),
                tuple(sorted(self.family.unweighable)),
                {name: tuple(values) for name, values in sorted(self.family.categorical.items())},
            )
            self.default_profile = self.family.default_profile or _by_one_metric(name, self.family)


def _by_one_metric(name: str, family: TaskFamily) -> ScoringProfile:
    first, *others = family.metrics
    return ScoringProfile(name=first, family=name, weights={first: 1}, show=tuple(others))


@dataclass
class RunPlugins:
    """The plugins that a run uses. A derived run has no adapter, and may have no family."""

    corpus: Corpus | None = None
    adapter: Adapter | None = None
    judges: Sequence[Adapter] = ()
    roles: Mapping[str, Adapter] = field(default_factory=dict)
    recorded: Callable[[Key], Episode | None] | None = None
    """In a replay, gives each episode that is to be rescored as it was recorded."""

    @property
    def players(self) -> list[Adapter]:
        everyone = (self.adapter, *self.judges, *self.roles.values())
        return [player for player in everyone if player is not None]

    @property
    def cpu_bound(self) -> bool:
        if self.adapter is not None:
            return self.adapter.cpu_bound
        # Measuring stored traces waits for nothing but judges.
        return self.corpus is not None and not self.judges

    async def close(self) -> None:
        for player in self.players:
            await release(player.close, type(player).__name__)


def build_judges(
    registry: Registry, sources: Sequence[PlayerSource]
) -> tuple[list[Adapter], tuple[Player, ...]]:
    built = [_build_player(registry, source) for source in sources]
    # Two spellings of one judge, such as two paths to a file, are one judge.
    distinct = {digest([player.spec, player.options]): (judge, player) for judge, player in built}
    return [judge for judge, _ in distinct.values()], tuple(each for _, each in distinct.values())


def build_roles(
    registry: Registry, sources: Mapping[str, PlayerSource]
) -> tuple[dict[str, Adapter], dict[str, Player]]:
    built = {role: _build_player(registry, sources[role]) for role in sorted(sources)}
    return {role: built[role][0] for role in built}, {role: built[role][1] for role in built}


def source_of(player: Player) -> PlayerSource:
    return player.spec, player.options


def _build_player(registry: Registry, source: PlayerSource) -> tuple[Adapter, Player]:
    return build_adapter(registry, *((source, {}) if isinstance(source, str) else source))


def refuse_keys(players: Iterable[Player], family_options: Mapping[str, Json]) -> None:
    """Refuse a new run that would store a key. One that is stored already may go on."""
    for player in players:
        # The pins are hashes, which look like keys where a file's name has such a word.
        if holds_a_key([player.spec, player.options]):
            raise UsageError(
                f"The adapter {player.spec.partition(':')[0]!r} was given a key, and its argument "
                "and options are stored. Let it read the key from the environment."
            )
    if holds_a_key(dict(family_options)):
        raise UsageError(
            "The family was given a key, and its options are stored. "
            "Let it read the key from the environment."
        )


def build_adapter(
    registry: Registry, spec: str, options: Mapping[str, Json]
) -> tuple[Adapter, Player]:
    """Build an adapter from `NAME` or `NAME:ARGUMENT`, with the record that pins it."""
    name, colon, argument = spec.partition(":")
    name = registry.find("adapters", name).name
    spec = name + colon + argument
    adapter_type = registry.load("adapters", name, Adapter)
    with blaming(registry, "adapters", name):
        parsed = _parse_options(adapter_type.Options, options, f"adapter {name!r}")
        adapter: Adapter = adapter_type(argument, parsed, registry)
        provenance = adapter.provenance()
        if provenance.argument is not None:
            spec = f"{name}:{provenance.argument}"
        player = Player(spec=spec, options=_dump_options(parsed), provenance=provenance)
        # As it will read back from the manifest, so that a resume compares like with like.
        return adapter, Player.model_validate_json(player.model_dump_json())


def prepare(
    registry: Registry, corpus: Corpus, adapter: Adapter | None, spec: str, tasks: Sequence[Task]
) -> list[str]:
    """Tell new instances the run's tasks, and collect their caveats."""
    name = spec.partition(":")[0]
    with blaming(registry, "adapters", name):
        notes = list(adapter.prepare(tasks) or ()) if adapter else []
    with blaming(registry, "families", corpus.name):
        return [*notes, *(corpus.family.prepare(tasks, name) or ())]


def _parse_options(model: type[BaseModel], given: Mapping[str, Json], owner: str) -> BaseModel:
    if unknown := sorted(given.keys() - model.model_fields.keys()):
        known = ", ".join(model.model_fields) or "none"
        raise UsageError(f"The {owner} has no option {unknown[0]!r}. Its options: {known}.")
    # On the command line, a list of one is a single -o.
    given = {
        name: [value] if isinstance(value, str) and _is_a_list(model, name) else value
        for name, value in given.items()
    }
    try:
        options = model.model_validate(given)
    except ValidationError as error:
        raise UsageError(f"Wrong option for the {owner}: {explain(error)}") from error
    # A run must resume from any folder.
    return options.model_copy(update={name: _absolute(value) for name, value in options})


def _is_a_list(model: type[BaseModel], option: str) -> bool:
    return get_origin(model.model_fields[option].annotation) in (list, tuple, set, frozenset)


def _absolute(value: Any) -> Any:
    if isinstance(value, Path):
        return value.resolve()
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_absolute, value))
    return value


def _dump_options(options: BaseModel) -> dict[str, Json]:
    dumped = options.model_dump(mode="json")
    for name, value in options:
        # A set's order differs from process to process, which a resume would take for a change.
        if isinstance(value, set | frozenset) and name in dumped:
            dumped[name].sort(key=repr)
    return dumped


def load_profile(registry: Registry, source: ProfileSource) -> tuple[ScoringProfile, str | None]:
    """Return a profile, and how to find it again."""
    if isinstance(source, ScoringProfile):
        return source, None
    if not isinstance(source, str) or source.lower().endswith(".toml"):
        profile = ScoringProfile.from_toml(Path(source))
        _warn_of_a_namesake(registry, profile)
        return profile, str(Path(source).resolve())
    profile = registry.load("profiles", source, ScoringProfile)
    if not isinstance(profile, ScoringProfile):
        raise broken(registry.find("profiles", source), "is a class, not a ScoringProfile")
    return profile, source


def _warn_of_a_namesake(registry: Registry, profile: ScoringProfile) -> None:
    with suppress(PluginError):
        # From a copy, so that the run does not pin a distribution that it makes no use of.
        if registry.copy().load("profiles", profile.name) != profile:
            logging.getLogger("benchproof").warning(
                "The installed profile %r differs from this file, whose reports will cite the "
                "same name. Give it a name of its own.",
                profile.name,
            )
