"""Watching a run: its progress, and what other commands say of it meanwhile."""

import asyncio
import io
import os
import pty
import re
import sys
from contextlib import suppress

import helpers
import pytest

import benchproof as bp

module = sys.modules[bp.progress.__module__]


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(module._Lines, "_pause", 0.005)
    monkeypatch.setattr(module, "_SECONDS_BETWEEN_IDLE_LINES", 0)
    monkeypatch.setattr(module, "tell", lambda line: lines.write(line + "\n"))
    lines = io.StringIO()
    return lines


def waiting_for(text, log):
    """A player whose last episode goes on until the log has said something."""

    async def play(step):
        if step.task_id == "t5":
            await asyncio.to_thread(helpers.wait_until, lambda: text in log.getvalue())
        step.spend(bp.Usage(cost=0.25))
        step.log({"role": "fault", "kind": "overloaded"})
        if step.task_id != "t1":
            await step.call("submit", {"value": (await step.call("hint")).data})

    return play


def test_a_log_has_the_score_failures_retries_cost_and_time(run, log):
    with bp.progress() as listeners:
        run(waiting_for("5 of 6 done", log), listeners=listeners)
    # Groups weigh equally, as in the report: g1 has 0.5, and the others 1.
    facts = (
        "score so far 0.833, 1 agent failure, 5 requests retried, \\$1.2500, about \\d+:\\d+ left"
    )
    assert re.search(f"5 of 6 done, {facts}", log.getvalue())


def test_a_slow_first_episode_leaves_no_silence(run, log):
    with bp.progress() as listeners:
        run(waiting_for("waiting for an episode", log), tasks=["t5"], listeners=listeners)
    assert "0 of 1 done, waiting for an episode for 00:0" in log.getvalue()


def test_a_resume_counts_what_came_before(run, registry, log):
    done = run(waiting_for("", log))
    helpers.interrupt(done.path, keeping=4)
    registry.add("adapters", "custom", helpers.adapter(waiting_for("5 of 6 done", log)))
    with bp.progress() as listeners:
        bp.resume(done.path, registry=registry, listeners=listeners)
    assert (
        "5 of 6 done, score so far 0.833, 1 agent failure, 1 request retried, $1.25"
        in log.getvalue()
    )


def test_a_live_run_shows_on_a_terminal_and_is_called_running(installed_toy, spawn, cli):
    ours, terminal = pty.openpty()
    environment = os.environ | {"TOY_HANG": "t5", "TERM": "xterm", "COLUMNS": "120"}
    process = spawn("run", "toy", "--adapter", "perfect", "--out", "runs/done")
    assert process.wait() == 0
    process = spawn(
        "run", "toy", "--adapter", "async", "--out", "runs/r", stderr=terminal, env=environment
    )
    os.close(terminal)
    shown = b""
    while not re.search(rb"5/6.*score so far 0\.\d+, \$", shown):
        shown += os.read(ours, 4096)

    reported = cli("report", "runs/r", exits=1).stdout
    assert "Still running: 5 of 6" in reported
    assert "resume" not in reported
    assert "still running" in cli("compare", "runs/r", "runs/done", exits=2).stderr
    finished, live = cli("list", "runs").stdout.splitlines()[2:]
    assert finished.split()[-4:] == ["finished", "6/6", "1.000", "-"]
    assert live.split()[-4:-1] == ["running", "5/6", "-"]

    process.kill()
    process.wait()
    with suppress(OSError):
        os.close(ours)
    assert "benchproof resume runs/r" in cli("report", "runs/r", exits=1).stdout
    assert "stopped" in cli("list", "runs", "runs/r").stdout
