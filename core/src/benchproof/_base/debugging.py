"""Tracebacks of the errors that a command survives."""

import os
import sys
import traceback

from benchproof._base.secrets import without_secrets
from benchproof._base.text import printable


def show_traceback(error: BaseException) -> None:
    if os.environ.get("BENCHPROOF_DEBUG"):
        text = without_secrets("".join(traceback.format_exception(error)))
        print(*map(printable, text.splitlines()), sep="\n", file=sys.stderr)
