"""The CPU time of a command, with that of every process that it waits for."""

import os
import resource
import statistics
import subprocess
import sys


def cpu_seconds(*arguments: object) -> tuple[float, str]:
    """Run Python with these arguments. Return its CPU seconds, and what it writes to stderr."""
    # Without cached bytecode this would time the compiler.
    environment = dict(os.environ, PYTHONDONTWRITEBYTECODE="")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stderr


def median_seconds(*arguments: object, trials: int = 5) -> float:
    return statistics.median(cpu_seconds(*arguments)[0] for _ in range(trials))
