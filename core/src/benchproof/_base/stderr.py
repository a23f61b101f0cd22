"""Messages for the user, who may have stopped reading them."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from benchproof._base.text import printable


def tell(*lines: str) -> None:
    """Print lines as plain text without secrets. A closed stderr must not stop paid work."""
    # Compiling its patterns would slow down --help.
    from benchproof._base.secrets import without_secrets

    text = without_secrets("\n".join(lines))
    try:
        print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr, flush=True)
    except OSError:
        # Plugins and their programs write there too, and Python flushes it at exit.
        with suppress(OSError, ValueError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


def show_traceback(error: BaseException) -> None:
    """For an error that the command survives."""
    if os.environ.get("BENCHPROOF_DEBUG"):
        tell("".join(traceback.format_exception(error)).rstrip())
