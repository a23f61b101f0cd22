"""Every command in one plain group, as sphinx-click does not ask for those of plugins."""

import click

from benchproof._cli import main

_context = click.Context(main)
commands = click.Group(
    "benchproof",
    {name: main.get_command(_context, name) for name in main.list_commands(_context)},
    params=main.params,
    help=main.help,
)
