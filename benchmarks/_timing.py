"""What a command costs, with every process that it waits for."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    mebibytes: float
    output: str


def measure(*arguments: object, python: object = sys.executable) -> Cost:
    """Run Python with these arguments, and stop if it fails."""
    # Without cached bytecode this would time the compiler.
    environment = dict(os.environ, PYTHONDONTWRITEBYTECODE="")
    command, started = [*map(str, [python, *arguments])], time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.monotonic() - started, status
        log.seek(0)
        output = log.read()
    if status:
        sys.exit(output)
    # Linux counts in KiB.
    return Cost(usage.ru_utime + usage.ru_stime, seconds, usage.ru_maxrss / 1024, output)


def cpu_seconds(*arguments: object) -> tuple[float, str]:
    cost = measure(*arguments)
    return cost.cpu_seconds, cost.output


def median_seconds(*arguments: object, python: object = sys.executable, trials: int = 5) -> float:
    return statistics.median(measure(*arguments, python=python).cpu_seconds for _ in range(trials))
