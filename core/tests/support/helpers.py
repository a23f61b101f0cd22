"""What several test files ask of a run's folder and of processes."""

import json
import time
from pathlib import Path

import benchproof as bp


def journal(folder):
    """The whole lines of a run's journal."""
    path = Path(folder, "episodes.jsonl")
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def keys(folder):
    return [(line["task"], line["repeat"]) for line in journal(folder)]


def plays():
    """The task, repeat and process of each episode that a toy adapter began."""
    log = Path("plays.log")
    rows = map(str.split, log.read_text().split("\n")[:-1] if log.exists() else [])
    return [(task, int(repeat), int(pid)) for task, repeat, pid in rows]


def played():
    """Return the episodes begun since the last call."""
    begun = sorted((task, repeat) for task, repeat, _ in plays())
    Path("plays.log").unlink(missing_ok=True)
    return begun


def outcome(run):
    """All of a run that must not depend on order, clocks or interruptions."""
    varying = {"timings", "identity", "manifest", "manifest_digest", "journal_digest"}
    traces = [
        (each.seed, [(call.name, call.arguments, call.reply) for call in each.trace.calls])
        for each in run.episodes()
    ]
    return run.report.model_dump(exclude=varying), traces


def files(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def interrupt(folder, keeping=0):
    """Make a finished run look as if it had been killed after so many episodes."""
    path = Path(folder, "episodes.jsonl")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:keeping]))
    Path(folder, "report.json").unlink()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


def adapter(play, **attributes):
    """Make an adapter of a function that takes the step."""
    return type("Custom", (bp.Adapter,), {"play": staticmethod(play), **attributes})
