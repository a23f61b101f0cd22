"""Run each server on an idle machine, then with every core kept busy, and compare the answers.

The same is done with UsageBench's way of waiting: its profiles' fixed sleeps, and none of our
initialization options.

    python benchmarks/usages_load.py [--runs 10] [--fixed-runs 3] [PROFILE...]
"""

import argparse
import contextlib
import json
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import benchproof
import benchproof_lsp

FIXED_MILLISECONDS = {"pyright": 500, "typescript-language-server": 3000, "gopls": 5000}
SPINNERS_PER_CORE = 2


@contextlib.contextmanager
def busy() -> Iterator[None]:
    # Each stops by itself if this script is killed.
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10**5))"
    count = SPINNERS_PER_CORE * (os.cpu_count() or 1)
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def play(profile: str, readiness: str) -> tuple[list[dict], float]:
    """Return every episode's metrics, which hold a hash of its locations, and the seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        run = benchproof.run(
            "usages",
            f"lsp:{profile}",
            adapter_options={"readiness": readiness},
            out=Path(scratch, "run"),
        )
        return [each.metrics for each in run.report.episodes], time.monotonic() - started


def with_fixed_wait(name: str, folder: Path) -> str:
    profile = json.loads(
        (Path(benchproof_lsp.__file__).with_name("profiles") / f"{name}.json").read_bytes()
    )
    profile.pop("initializationOptions", None)
    path = folder / f"{name}.json"
    path.write_text(json.dumps(profile | {"settleMilliseconds": FIXED_MILLISECONDS[name]}))
    return str(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", nargs="*", default=list(FIXED_MILLISECONDS))
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--fixed-runs", type=int, default=3)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    steady = True
    print("| Profile | Readiness | Idle, s | Busy, median s | Busy runs with the idle answers |")
    for name in arguments.profiles:
        with tempfile.TemporaryDirectory() as scratch:
            ways = [("signals", name, arguments.runs)]
            if name in FIXED_MILLISECONDS:
                ways.append(("fixed", with_fixed_wait(name, Path(scratch)), arguments.fixed_runs))
            for readiness, profile, runs in ways:
                expected, idle = play(profile, readiness)
                with busy():
                    loaded = [play(profile, readiness) for _ in range(runs)]
                same = sum(answers == expected for answers, _ in loaded)
                median = statistics.median(seconds for _, seconds in loaded)
                print(
                    f"| {name} | {readiness} | {idle:.1f} | {median:.1f} | {same}/{runs} |",
                    flush=True,
                )
                steady &= same == runs or readiness == "fixed"
    return int(not steady)


if __name__ == "__main__":
    sys.exit(main())
