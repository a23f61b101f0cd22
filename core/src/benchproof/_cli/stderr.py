"""Messages that must not stop paid work when nobody reads them any more."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click


def tell(line: str) -> None:
    try:
        click.echo(line, err=True)
    except OSError:
        # Plugins and their programs write there too, and Python flushes it at exit.
        with suppress(OSError, ValueError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())
