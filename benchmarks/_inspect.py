"""Inspect AI in an environment of its own, and the loopback model that both harnesses play."""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from _timing import Cost, measure

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "adapters/chat/tests/support"))
from chat_server import Say, Server  # noqa: E402

__all__ = ["HERE", "JOBS", "MODEL", "Say", "inspect_python", "loopback", "per_episode"]

# A name with a listed price, so that looking it up is part of the cost.
MODEL, JOBS, TRIALS = "gpt-4o-2024-08-06", 10, 3


@contextmanager
def inspect_python() -> Iterator[Path]:
    """Use the environment that the command line names, and install Inspect AI if it is new."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/inspect").absolute()
        python = environment / "bin/python"
        if not python.exists():
            measure("-m", "uv", "venv", environment)
            packages = ["--compile-bytecode", "inspect-ai", "openai"]
            measure("-m", "uv", "pip", "install", "-p", python, *packages)
        version = measure(environment / "bin/inspect", "--version", python=python).output.strip()
        print(f"Inspect AI {version}, load average {os.getloadavg()[0]:.1f}\n")
        yield python


@contextmanager
def loopback(answer: Callable) -> Iterator[Server]:
    with Server() as server:
        server.answer = answer
        os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="none")
        yield server
    assert not server.refusals, server.refusals[0]


def per_episode(players: Sequence[Callable[[int], Cost]], few: int, many: int) -> str:
    """Compare our player with theirs. An episode costs the difference of a long and a short run."""
    trials = []
    for _ in range(TRIALS):
        costs = [(play(few), play(many)) for play in players]
        trials.append(
            [
                [1000 * (b.cpu_seconds - a.cpu_seconds) / (many - few) for a, b in costs],
                [b.cpu_seconds for _, b in costs],
                [b.mebibytes for _, b in costs],
            ]
        )
    titles = ("CPU ms for an episode", f"CPU s for {many:,}, with start-up", "Peak MiB")
    lines = ["| | benchproof | Inspect AI | Ratio (least to most) |", "|---|---:|---:|---:|"]
    for title, pairs in zip(titles, zip(*trials, strict=True), strict=True):
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        ratios = sorted(their / our for our, their in pairs)
        spread = f"{statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        lines.append(f"| {title} | {ours:.3g} | {theirs:.3g} | {spread} |")
    return "\n".join(lines)
