"""Commands whose flags come from the options of the family that they are given."""

import copy
import enum
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import benchproof
from benchproof._cli.players import YieldingOption
from benchproof._plugins.registry import Registry, broken, taking_files

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

_PREFIX = "family_option_"


class FamilyCommand(click.Command):
    """A command with a FAMILY argument. Its callback gets the family's flags as `options`."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        params = [*super().get_params(ctx), *ctx.meta.get(_PREFIX, ())]
        taken = _spellings(params)
        return [
            param
            for param in params
            if not (isinstance(param, YieldingOption) and param.opts[0] in taken)
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lenient = copy.copy(ctx)
        lenient.ignore_unknown_options = lenient.resilient_parsing = True
        values, leftovers, _ = self.make_parser(lenient).parse_args(list(args))
        ctx.meta[_PREFIX] = self._family_flags(ctx, values, leftovers)
        rest = super().parse_args(ctx, args)
        options = {}
        for name in [name for name in ctx.params if name.startswith(_PREFIX)]:
            value = ctx.params.pop(name)
            if ctx.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
                options[name.removeprefix(_PREFIX)] = value
        ctx.params["options"] = options
        return rest

    def _family_flags(
        self, ctx: click.Context, values: Mapping[str, Any], leftovers: list[str]
    ) -> list[click.Option]:
        registry = ctx.ensure_object(Registry)
        family = _find_family(ctx, _words(values.get("family"), *leftovers), registry)
        if family is None:
            return []
        with taking_files(registry.copy()) as registry:
            model = registry.load("families", family, benchproof.TaskFamily).Options
        flags = [_flag(name, field) for name, field in model.model_fields.items()]
        taken = _spellings(super().get_params(ctx))
        for flag in flags:
            if flag.opts[0] in taken:
                fault = f"has an option that clashes with {flag.opts[0]}"
                raise broken(registry.find("families", family), fault)
        return flags


class RescoreCommand(FamilyCommand):
    """Takes those flags of RUN's family that change only how it measures."""

    def _family_flags(
        self, ctx: click.Context, values: Mapping[str, Any], leftovers: list[str]
    ) -> list[click.Option]:
        from benchproof._store.folder import is_run
        from benchproof._store.store import read_manifest

        folders = map(Path, _words(values.get("parent"), *leftovers))
        runs = [folder for folder in folders if is_run(folder)]
        help_flag = self.get_help_option(ctx)
        wants_help = help_flag and values.get(help_flag.name or "") is True
        # Another profile alone needs no family, which may be broken by now.
        if not runs or not (leftovers or wants_help):
            return []
        registry, name = ctx.ensure_object(Registry), read_manifest(runs[0]).identity.family
        if all(plugin.name != name for plugin in registry.plugins("families")):
            return []
        family = registry.load("families", name, benchproof.TaskFamily)
        return [_flag(each, family.Options.model_fields[each]) for each in family.rescoring_options]


def _words(*given: object) -> list[str]:
    return [word for word in given if isinstance(word, str) and not word.startswith("-")]


def _find_family(ctx: click.Context, words: list[str], registry: Registry) -> str | None:
    """Find FAMILY among what the command's own flags leave, wherever it stands."""
    installed = {plugin.name for plugin in registry.plugins("families")}
    # While a shell completes, a name may be only begun, and no file is run.
    if ctx.resilient_parsing:
        return next((word for word in words if word in installed), None)
    # A flag's value may name a file too, so an installed family comes first.
    named = [word for word in words if word in installed]
    return next(iter(named or [word for word in words if word.endswith(".py")] or words), None)


def _spellings(params: list[click.Parameter]) -> set[str]:
    firm = [param for param in params if not isinstance(param, YieldingOption)]
    return {spelling for param in firm for spelling in param.opts}


def _flag(name: str, field: "FieldInfo") -> click.Option:
    spelling = "--" + name.replace("_", "-")
    kind = _without_none(field.annotation)
    description = field.description or ""
    settings: dict[str, Any] = {"required": field.is_required(), "hidden": not field.repr}
    if kind is bool:
        spelling += f"/--no-{spelling[2:]}" if field.default else ""
        return click.Option([spelling, _PREFIX + name], is_flag=True, help=description, **settings)
    if typing.get_origin(kind) in (list, tuple, set, frozenset):
        settings["multiple"] = True
        kind = typing.get_args(kind)[0]
    elif not field.is_required() and field.default_factory is None and field.default is not None:
        description += f"  [default: {field.default}]"
    return click.Option([spelling, _PREFIX + name], type=_type(kind), help=description, **settings)


def _without_none(annotation: Any) -> Any:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        members = [each for each in typing.get_args(annotation) if each is not type(None)]
        return members[0] if len(members) == 1 else str
    return annotation


def _type(kind: Any) -> Any:
    if typing.get_origin(kind) is typing.Literal:
        return click.Choice(typing.get_args(kind), case_sensitive=False)
    if isinstance(kind, enum.EnumType):
        return click.Choice(kind, case_sensitive=False)
    simple: Mapping[Any, Any] = {int: int, float: float, Path: click.Path(path_type=Path)}
    # pydantic converts anything else from text.
    return simple.get(kind, str)
