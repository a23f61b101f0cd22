"""Building families, adapters and profiles from their names."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError

from benchproof._base.errors import BenchproofError, PluginError, UsageError
from benchproof._base.json import Json, explain
from benchproof._base.secrets import redact, secrets
from benchproof._contracts.adapter import Adapter
from benchproof._contracts.family import TaskFamily
from benchproof._contracts.manifest import Player
from benchproof._contracts.profile import ScoringProfile
from benchproof._contracts.records import Task
from benchproof._plugins.registry import Registry, broken, crashed
from benchproof._scoring.profile_fit import Measures

ProfileSource = str | os.PathLike[str] | ScoringProfile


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
            self.default_profile = self.family.default_profile


def build_adapter(
    registry: Registry, spec: str, options: Mapping[str, Json]
) -> tuple[Adapter, Player]:
    """Build an adapter from `NAME` or `NAME:ARGUMENT`, with the record that pins it."""
    name, _, argument = spec.partition(":")
    adapter_type = registry.load("adapters", name, Adapter)
    with blaming(registry, "adapters", name):
        parsed = _parse_options(adapter_type.Options, options, f"adapter {name!r}")
        adapter: Adapter = adapter_type(argument, parsed, registry)
        provenance = adapter.provenance()
        if provenance.argument is not None:
            spec = f"{name}:{provenance.argument}"
        player = Player(spec=spec, options=_dump_options(parsed), provenance=provenance)
        pinned = player.model_dump(mode="json")
        if redact(pinned, secrets()) != pinned:
            raise UsageError(
                f"The adapter {name!r} was given a key, and its argument and options are stored. "
                "Let it read the key from the environment."
            )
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
