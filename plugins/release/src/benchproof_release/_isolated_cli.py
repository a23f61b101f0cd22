"""The commands `isolated` and `image`."""

import json
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof import Registry, UsageError
from benchproof_release._identity import Image, ImageIdentity
from benchproof_release._images import Repository, obtain
from benchproof_release._isolated import Isolation, Outcome
from benchproof_release._recipe import find_recipe
from benchproof_release._source import Source

_source = click.option(
    "--source",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The git clone to build an image from.  [default: the one that is running]",
)
_repository = click.option(
    "--registry",
    "repository",
    metavar="HOST/NAME",
    callback=lambda ctx, param, name: name and Repository(name),
    help="Where images are published.",
)


@click.command()
@click.argument("name", metavar="RECIPE")
@_source
@_repository
@click.option("--publish", is_flag=True, help="Push the image if the registry lacks it.")
@click.option("--force", is_flag=True, help="Build again, and never publish.")
@click.pass_obj
def image(registry: Registry, /, name: str, **given: Any) -> None:
    """Find or build a reference image, and say which as JSON.

    RECIPE is a .toml file, or a name from 'benchproof list recipes'.
    """
    found = _current_image(registry, name, **given)
    rest = found.model_dump(exclude={"identity"})
    click.echo(json.dumps(found.described() | rest, indent=1))


def _current_image(registry: Registry, name: str, source: Path | None, **given: Any) -> Image:
    recipe = find_recipe(registry, name)
    identity = ImageIdentity.of(recipe, Source(source))
    return obtain(identity, lambda: recipe, source=source, **given)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("verb", metavar="run|reproduce", type=click.Choice(["run", "reproduce"]))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("--image", "recipe", metavar="RECIPE", help="Run in this recipe's reference image.")
@click.option(
    "--engine",
    type=click.Choice(["bubblewrap", "podman", "docker"], case_sensitive=False),
    default="bubblewrap",
    show_default=True,
    help="What confines. The last two need an image.",
)
@click.option(
    "--readable",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Share this too, read-only. Repeatable.",
)
@_source
@_repository
@click.pass_context
def isolated(
    ctx: click.Context,
    /,
    verb: str,
    arguments: Sequence[str],
    recipe: str | None,
    engine: str,
    readable: Sequence[Path],
    **where: Any,
) -> None:
    """Run or reproduce offline and confined, keeping only the report.

    It takes that command's own arguments too. Adding --isolated to either does the same.
    """
    registry, given = ctx.ensure_object(Registry), _parse(ctx, verb, arguments)
    out = given["out"] or Path("runs", f"{datetime.now(UTC):%Y%m%d-%H%M%S}-isolated")
    if given.get("resume") or given.get("dry_run"):
        raise UsageError("An isolated run keeps no journal, and has no --resume or --dry-run.")
    benchproof.require_vacant(out)
    if verb == "run":
        found = _current_image(registry, recipe, **where) if recipe else None
        outcome = Isolation(engine, found, readable).run(arguments, out)
        if outcome.run:
            benchproof.render(outcome.run, out=sys.stdout, registry=registry)
    else:
        original = benchproof.load(given["report"], finished=True)
        found = _image_of(registry, original.report.venue, recipe, **where)
        outcome = Isolation(engine, found, readable).reproduce(original, _flags(given), out)
        _relay(outcome)
    sys.exit(outcome.exit_code)


def _parse(ctx: click.Context, verb: str, arguments: Sequence[str]) -> dict[str, Any]:
    """Let the command check its own arguments, before an image is built."""
    root = ctx.find_root()
    assert isinstance(root.command, click.Group)
    return root.command.commands[verb].make_context(verb, list(arguments), root).params


def _flags(given: dict[str, Any]) -> list[str]:
    switches = [f"--{name}" for name in ("replay", "yes") if given[name]]
    return switches + [f"--{name}={given[name]}" for name in ("corpus", "jobs") if given[name]]


def _image_of(
    registry: Registry, venue: benchproof.Venue, recipe: str | None, **where: Any
) -> Image | None:
    if venue.scope == "host_specific":
        if recipe or venue.image:
            raise UsageError("The report is host_specific, so no image reproduces it.")
        return None
    try:
        identity = ImageIdentity.among(venue.image)
    except ValueError as error:
        raise UsageError(f"The report's image: {benchproof.explain(error)}.") from error
    if venue.image.get("tag") != identity.tag:
        raise UsageError("The report's image tag does not follow from what it says of the image.")
    # A report may name an installed recipe, but never a file.
    return obtain(
        identity,
        lambda: find_recipe(registry, recipe or identity.runner, files=recipe is not None),
        expected=venue.image,
        **where,
    )


def _relay(outcome: Outcome) -> None:
    for line in outcome.stdout.splitlines():
        click.echo(benchproof.printable(line))
