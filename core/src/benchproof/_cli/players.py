"""The flags that name judges and the players of roles, and give any player its options."""

from collections.abc import Iterable, Sequence
from typing import Any

import click


class YieldingOption(click.Option):
    """A flag newer than the first release, which gives way to a plugin's of the same spelling."""


judges = click.option(
    "--judge", "judges", multiple=True, metavar="SPEC", help="An adapter to judge with. Repeatable."
)
judge_options = click.option(
    "--judge-option",
    "options_of_judges",
    cls=YieldingOption,
    multiple=True,
    metavar="[N.]NAME=VALUE",
    help="An option of every judge, or of the Nth. Repeatable.",
)
roles = click.option(
    "--role",
    "players_of_roles",
    cls=YieldingOption,
    multiple=True,
    metavar="ROLE=SPEC",
    help="An adapter to play a role that the tasks have, such as a simulated user. Repeatable.",
)
role_options = click.option(
    "--role-option",
    "options_of_roles",
    cls=YieldingOption,
    multiple=True,
    metavar="[ROLE.]NAME=VALUE",
    help="An option of every role's player, or of one. Repeatable.",
)


def options_from(pairs: Iterable[str], flag: str) -> dict[str, Any]:
    """Read NAME=VALUE pairs. A name that is repeated has a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter("write it as NAME=VALUE.", param_hint=flag)
        values.setdefault(name.strip().replace("-", "_"), []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


def with_players(given: dict[str, Any]) -> dict[str, Any]:
    """Turn these flags into the arguments `judges` and, only if there are any, `roles`."""
    given = dict(given)
    if pairs := given.pop("options_of_judges", ()):
        numbers = [str(number) for number, _ in enumerate(given["judges"], start=1)]
        options = _shared_out(pairs, numbers, "--judge")
        given["judges"] = tuple(zip(given["judges"], options, strict=True))
    specs: dict[str, str] = {}
    for pair in given.pop("players_of_roles", ()):
        role, equals, spec = pair.partition("=")
        if not (equals and spec) or ":" in role or role.strip() in specs:
            raise click.BadParameter("write ROLE=SPEC, once for each role.", param_hint="--role")
        specs[role.strip()] = spec
    options = _shared_out(given.pop("options_of_roles", ()), list(specs), "--role")
    if specs:
        given["roles"] = dict(zip(specs, zip(specs.values(), options, strict=True), strict=True))
    return given


def _shared_out(pairs: Sequence[str], owners: Sequence[str], flag: str) -> list[dict[str, Any]]:
    """Give each owner the options that name it, over those that name nobody."""
    addressed: dict[str, list[str]] = {owner: [] for owner in ("", *owners)}
    for pair in pairs:
        owner = pair.partition("=")[0].rpartition(".")[0]
        if owner not in addressed or not owners:
            missing = f"{flag} {owner}".strip()
            raise click.BadParameter(f"there is no {missing}.", param_hint=f"{flag}-option")
        addressed[owner].append(pair.removeprefix(f"{owner}."))
    options = {owner: options_from(own, f"{flag}-option") for owner, own in addressed.items()}
    return [options[""] | options[owner] for owner in owners]
