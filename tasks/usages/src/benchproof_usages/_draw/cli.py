"""`benchproof usages draw`."""

import click


@click.command()
def draw() -> None:
    """Draw cases from a real project, and label them with its compiler or tests."""
