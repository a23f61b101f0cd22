"""Record the public interface, one fact on each line, and the schemas of the stored formats.

A fact that is on record stays there, so that the tests fail once it no longer holds.
"""

import ast
import importlib
import inspect
import textwrap
import typing
from collections.abc import Iterator
from pathlib import Path

import click
from click.testing import CliRunner
from pydantic import BaseModel

import benchproof
from benchproof._cli import main
from benchproof._plugins.installing import catalogue

ROOT = Path(__file__).resolve().parent.parent
INTERFACE = ROOT / "tests/interface.txt"
SCHEMAS = ROOT / "schemas"
UNPROMISED_BASES = {"Findings"}
"""Classes that only split a public one between two layers."""


def plugins(kind: str) -> list[str]:
    return [name for each in catalogue().values() for name in each["plugins"].get(kind, ())]


def is_ours(value: object) -> bool:
    return getattr(value, "__module__", "").startswith("benchproof")


def public_names() -> Iterator[tuple[str, object]]:
    for distribution in catalogue().keys() - {"benchproof-botorch"}:
        module = importlib.import_module(distribution.removesuffix("-core").replace("-", "_"))
        for name in getattr(module, "__all__", ()):
            yield f"{module.__name__}.{name}", getattr(module, name)


class PythonFacts:
    """Also follows annotations, as the records that a function returns are public too."""

    def __init__(self) -> None:
        self.facts: set[str] = set()
        self._seen = [value for _, value in public_names()]
        for name, value in public_names():
            self._add(name, value)
        # On record from when they were returned, and not yet exported.
        for name in ("Failure", "Identity", "Verdict"):
            self._add(f"benchproof gives {name}", getattr(benchproof, name))

    def _add(self, name: str, value: object) -> None:
        self.facts.add(name)
        if inspect.isclass(value):
            self._add_class(name, value)
        elif inspect.isfunction(value) or inspect.ismethod(value):
            self._add_function(name, value)

    def _add_function(self, name: str, function: typing.Any) -> None:
        signature = inspect.signature(function)
        given = signature.parameters.values()
        parameters = [each for each in given if each.name != "self" and each.name[0] != "_"]
        required = []
        for position, each in enumerate(parameters):
            place = "" if each.kind is each.KEYWORD_ONLY else f" at {position}"
            self.facts.add(f"{name} takes {each.name}{place}")
            if each.default is each.empty and each.kind not in (
                each.VAR_POSITIONAL,
                each.VAR_KEYWORD,
            ):
                required.append(each.name)
        self.facts.add(f"{name} needs only ({', '.join(required)})")
        self._follow(signature.return_annotation)

    def _add_class(self, name: str, cls: type) -> None:
        bases = [base.__name__ for base in cls.__mro__[1:] if is_ours(base)]
        self.facts |= {f"{name} is a {base}" for base in bases if base not in UNPROMISED_BASES}
        if abstract := getattr(cls, "__abstractmethods__", None):
            self.facts.add(f"{name} leaves to subclasses only ({', '.join(sorted(abstract))})")
        if issubclass(cls, BaseModel):
            self.facts |= fields_of(name, cls)
            for field in cls.model_fields.values():
                self._follow(field.annotation)
        for owner in filter(is_ours, cls.__mro__):
            for member, value in members_of(owner):
                if member == "__init__" and inspect.isfunction(value):
                    self._add_function(name, cls.__init__)
                elif not member.startswith(("_", "model_")):
                    self._add(f"{name}.{member}", value if inspect.isroutine(value) else None)
            for member, annotation in vars(owner).get("__annotations__", {}).items():
                self._follow(None if member.startswith("_") else annotation)

    def _follow(self, annotation: object) -> None:
        for inner in typing.get_args(annotation):
            self._follow(inner)
        known = any(annotation is each for each in self._seen)
        if inspect.isclass(annotation) and is_ours(annotation) and not known:
            self._seen.append(annotation)
            package = annotation.__module__.partition(".")[0]
            self._add(f"{package} gives {annotation.__name__}", annotation)


def members_of(cls: type) -> Iterator[tuple[str, object]]:
    for name in (*vars(cls), *vars(cls).get("__annotations__", ())):
        yield name, getattr(cls, name, None) if name in vars(cls) else None
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls)))):
        assigned = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if assigned and getattr(node.value, "id", None) == "self":
            yield node.attr, None


def fields_of(name: str, model: type[BaseModel]) -> set[str]:
    required = [key for key, field in model.model_fields.items() if field.is_required()]
    fields = {f"{name}.{key}" for key in model.model_fields}
    return fields | {f"{name} needs only ({', '.join(required)})"}


def command_facts(name: str, command: click.Command, context: click.Context) -> Iterator[str]:
    required = [each.opts[0] for each in command.params if each.required]
    yield f"{name} needs only ({', '.join(required)})"
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
        for choice in getattr(parameter.type, "choices", ()):
            yield f"{name} {parameter.opts[0]} {choice}"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from command_facts(
                f"{name} {inner}", command.get_command(context, inner), context
            )


def plugin_facts() -> Iterator[str]:
    registry = benchproof.Registry()
    for distribution, entry in catalogue().items():
        for kind, names in entry["plugins"].items():
            yield from (f"plugin benchproof.{kind} {name} in {distribution}" for name in names)
    for kind in ("families", "adapters"):
        for name in plugins(kind):
            yield from fields_of(f"options of {name}", registry.load(kind, name).Options)
    for name in plugins("families"):
        yield from (f"metric of {name} {each}" for each in registry.load("families", name).metrics)


def interface() -> set[str]:
    commands = command_facts("$ benchproof", main, click.Context(main))
    return {*PythonFacts().facts, *commands, *plugin_facts()}


def schemas() -> dict[str, str]:
    runner = CliRunner()
    return {
        f"{name}.json": runner.invoke(main, ["schema", name], catch_exceptions=False).stdout
        for name in plugins("schemas")
    }


if __name__ == "__main__":
    recorded = INTERFACE.read_text().splitlines() if INTERFACE.exists() else []
    INTERFACE.write_text("".join(f"{fact}\n" for fact in sorted({*recorded, *interface()})))
    SCHEMAS.mkdir(exist_ok=True)
    for file, text in schemas().items():
        (SCHEMAS / file).write_text(text)
