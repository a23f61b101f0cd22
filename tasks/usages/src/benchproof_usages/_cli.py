"""The commands under `benchproof usages`."""

import click


@click.group()
def usages() -> None:
    """Draw cases from a real project, and see where players disagree."""
