"""Runs inside the sandbox: takes on the limits, then runs the code that comes on stdin."""

import ast
import contextlib
import json
import linecache
import os
import resource
import sys
import traceback
from typing import Any

_OPEN_FILES = 256


def restrict(request: dict[str, Any]) -> None:
    if request["user"] is not None:
        os.setgroups([])
        os.setgid(request["user"])
        os.setuid(request["user"])
    limits = {
        resource.RLIMIT_AS: request["memory"],
        resource.RLIMIT_FSIZE: request["memory"],
        resource.RLIMIT_NPROC: request["processes"],
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        # macOS refuses a limit on memory, and a lower hard limit may be in force already.
        with contextlib.suppress(ValueError):
            if limit is not None:
                resource.setrlimit(kind, (limit, limit))
    with contextlib.suppress(ValueError):
        resource.setrlimit(
            resource.RLIMIT_CPU, (request["cpu_seconds"], request["cpu_seconds"] + 1)
        )


def run_like_a_notebook(code: str, names: dict[str, Any]) -> None:
    linecache.cache["<code>"] = (len(code), None, code.splitlines(keepends=True), "<code>")
    module = ast.parse(code, "<code>")
    last = [module.body.pop()] if module.body and isinstance(module.body[-1], ast.Expr) else []
    exec(compile(module, "<code>", "exec"), names)
    if last:
        exec(compile(ast.Interactive(last), "<code>", "single"), names)


def main() -> None:
    request = json.load(sys.stdin)
    sys.path += [path for path in request["path"] if path not in sys.path]
    restrict(request)
    names = {"__name__": "__main__"}
    exec(compile(request["prelude"], "<prelude>", "exec"), names)
    # Whatever fails from here on is the code's own fault.
    print(request["ready"], end="", flush=True)
    os.dup2(1, 2)
    try:
        run_like_a_notebook(request["code"], names)
    except Exception as error:
        shown = traceback.TracebackException.from_exception(error)
        shown.stack[:] = [frame for frame in shown.stack if frame.filename == "<code>"]
        sys.exit("".join(shown.format()).rstrip())


if __name__ == "__main__":
    main()
