"""The commands about the installation itself: `doctor`, `schema` and `completion`."""

import json
import platform
import sys
from collections import defaultdict
from collections.abc import Iterator

import click

from benchproof._base.errors import MissingPackage, PluginError
from benchproof._base.text import Table, write_text
from benchproof._cli.flags import names_of
from benchproof._cli.inspecting import faults_of
from benchproof._plugins.registry import Registry


@click.command()
@click.pass_obj
def doctor(registry: Registry) -> None:
    """Check plugins, their versions and optional programs.

    This imports every plugin, and exits 1 if one is broken or two clash.
    """
    from benchproof._plugins import installing

    errors = [error for kind in registry.kinds() for error in faults_of(registry, kind, load=True)]
    # A plugin that only serves another package, as a panel does the HTML report, waits for it.
    faults = [str(error) for error in errors if not isinstance(error, MissingPackage)]
    ours = {name: installing.installed_version(name) for name in installing.catalogue()}
    core = ours["benchproof-core"]
    faults += [
        f"{name} is at {version}, and the core at {core}. Install both from the same revision."
        for name, version in ours.items()
        if version not in (None, core)
    ]
    blocks: list[str | Table] = [
        f"benchproof {core} on Python {platform.python_version()}, {sys.executable}",
        Table(["distribution", "version", "provides"], list(_distributions(registry)), 3),
    ]
    if programs := list(_programs(registry)):
        blocks.append(Table(["optional program", "state", "detail"], programs, 3))
    if absent := [name for name, version in ours.items() if version is None]:
        blocks.append(f"Not installed: {', '.join(absent)}. Using one says how to install it.")
    blocks += [f"Fault: {fault}" for fault in faults] or ["No plugin is broken, and none clash."]
    write_text(blocks, sys.stdout)
    if faults:
        sys.exit(1)


def _distributions(registry: Registry) -> Iterator[list[str]]:
    provided: defaultdict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    for kind in registry.kinds():
        for plugin in registry.plugins(kind):
            provided[plugin.distribution, plugin.version].setdefault(kind, []).append(plugin.name)
    for source, kinds in sorted(provided.items()):
        for kind, names in kinds.items():
            yield [*source, f"{kind}: {', '.join(names)}"]
            source = ("", "")


def _programs(registry: Registry) -> Iterator[list[str]]:
    for name in dict.fromkeys(plugin.name for plugin in registry.plugins("programs")):
        try:
            for check in registry.load("programs", name)():
                state = "found" if check.outcome == "passed" else "missing"
                yield [f"{check.subject} ({check.name})", state, check.detail]
        except PluginError:
            continue  # It is among the faults.
        except Exception as error:
            yield [name, "unknown", f"{type(error).__name__}: {error}"]


@click.command()
@click.argument("name", shell_complete=names_of("schemas"))
@click.pass_obj
def schema(registry: Registry, name: str) -> None:
    """Print the JSON Schema of a stored format.

    'benchproof list schemas' names them.
    """
    from pydantic import BaseModel
    from pydantic.json_schema import GenerateJsonSchema

    described = registry.load("schemas", name, BaseModel).model_json_schema()
    click.echo(json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **described}, indent=1))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    In ~/.bashrc, for example: eval "$(benchproof completion bash)"
    """
    from click.shell_completion import shell_complete

    main = ctx.find_root().command
    shell_complete(main, {}, "benchproof", "_BENCHPROOF_COMPLETE", f"{shell}_source")
