"""A run survives kill -9, Ctrl-C, a full disk and a second process."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import helpers
import pytest
from helpers import files, journal, keys, outcome, played, plays, wait_until

import benchproof as bp
from benchproof._store.unfinished import Unfinished

pytestmark = pytest.mark.usefixtures("installed_toy")

MODES = [("async", 1), ("async", 3), ("threaded", 3), ("cpu", 3)]
EVERY_EPISODE = [(f"t{number}", 0) for number in range(6)]


@pytest.fixture
def whole(run):
    expected = outcome(run())
    played()
    return expected


def is_running(pid):
    try:
        os.kill(pid, 0)
        # An orphan stays a zombie where nothing reaps it, as in some containers.
        return not Path("/proc").is_dir() or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def hang(spawn, words, *, on, journalled):
    """Start a command, and wait until all that it still does is hang on some tasks."""
    process = spawn(*words, env=os.environ | {"TOY_HANG": " ".join(on)}, start_new_session=True)

    def stuck():
        assert process.poll() is None, process.communicate()
        return len(journal("run")) == journalled and set(on) <= {task for task, _, _ in plays()}

    wait_until(stuck)
    return process


def wait_for_the_end(process):
    process.wait(60)
    wait_until(lambda: not any(is_running(pid) for _, _, pid in plays()))


def saved_plays(folder):
    episodes = Unfinished(Path(folder)).episodes()
    return [key for key, stages in episodes if any(stage.name == "played" for stage in stages)]


def assert_resumes(whole):
    kept = journal("run")
    missing = sorted(set(EVERY_EPISODE) - set(keys("run")))
    saved = saved_plays("run")
    played()
    assert outcome(bp.resume("run")) == whole
    assert played() == [key for key in missing if key not in saved]
    assert journal("run")[: len(kept)] == kept
    assert sorted(keys("run")) == EVERY_EPISODE
    assert set(files("run")) == {"manifest.json", "episodes.jsonl", "report.json"}


@pytest.mark.parametrize(("adapter", "jobs"), MODES)
def test_kill_during_a_run_and_again_during_its_resume(spawn, whole, adapter, jobs):
    rounds = [
        (
            ["run", "toy", "--adapter", adapter, "--out", "run"],
            ["t2"] if jobs == 1 else ["t2", "t4"],
        ),
        (["resume", "run"], ["t4"]),
    ]
    for (words, on), journalled in zip(rounds, [2, 4] if jobs == 1 else [4, 5], strict=True):
        before = set(keys("run"))
        process = hang(spawn, [*words, "--jobs", jobs], on=on, journalled=journalled)
        assert (process.pid in {pid for _, _, pid in plays()}) == (adapter != "cpu")
        process.kill()
        wait_for_the_end(process)
        assert not before & set(played())
        assert not Path("run/report.json").exists()
        assert len(bp.load("run").report.episodes) == journalled
    assert_resumes(whole)


@pytest.mark.parametrize(("command", "jobs"), [("run", 1), ("run", 3), ("resume", 1)])
def test_kill_before_every_operation_on_the_files(run, whole, monkeypatch, command, jobs):
    Path("template").mkdir()
    words = ["run", "toy", "--adapter", "async", "--out", "run"]
    if command == "resume":
        words = ["resume", "run"]
        bp.run("toy", "async", out="template/run")
        Path("template/run/report.json").unlink()
        path = Path("template/run/episodes.jsonl")
        os.truncate(path, path.stat().st_size * 7 // 12)
    script = Path(helpers.__file__).with_name("die_everywhere.py")
    driver = [sys.executable, script, "template", *words, "--jobs", str(jobs)]
    subprocess.run(driver, check=True, capture_output=True, timeout=300)
    seen = set()
    for folder in [path.resolve() for path in Path().glob("[0-9]*")]:
        monkeypatch.chdir(folder)
        names = {path.name for path in Path().glob("run/[a-z]*")}
        seen.add(len(journal("run")) if "manifest.json" in names else "no manifest")
        if {"report.json", "report.partial.json"} <= names:
            seen.add("both reports")
        if "report.json" in names:
            assert len(journal("run")) == 6
        if "manifest.json" in names:
            assert_resumes(whole)
        else:
            assert outcome(run(out="run")) == whole
    early = {"no manifest", 0, 1, 2} if command == "run" else set()
    assert seen == {*early, 3, 4, 5, 6, "both reports"}


@pytest.mark.parametrize(("adapter", "jobs"), MODES[1:])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_at_once_and_says_how_to_go_on(spawn, whole, adapter, jobs, number):
    words = ["run", "toy", "--adapter", adapter, "--jobs", jobs, "--out", "run"]
    process = hang(spawn, words, on=["t3", "t4", "t5"], journalled=3)
    os.killpg(process.pid, number)
    out, err = process.communicate(timeout=60)
    wait_for_the_end(process)
    assert (process.returncode, out) == (128 + number, "")
    cost = sum(episode["usage"]["cost"] for episode in journal("run"))
    assert err.splitlines()[1:] == [
        "Stopped.",
        f"The run has cost ${cost:.4f} so far, unfinished episodes included.",
        "3 finished episodes are kept. Go on with 'benchproof resume run'.",
    ]
    assert len(json.loads(Path("run/report.partial.json").read_text())["episodes"]) == 3
    assert_resumes(whole)


def test_the_death_of_a_worker_is_explained(spawn, whole):
    words = ["run", "toy", "--adapter", "cpu", "--jobs", 2, "--out", "run"]
    process = hang(spawn, words, on=["t5"], journalled=5)
    os.kill(next(pid for task, _, pid in plays() if task == "t5"), signal.SIGKILL)
    _, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "A worker process died" in err
    assert "Traceback" not in err
    assert_resumes(whole)


def test_a_second_process_is_refused(spawn, cli, whole):
    words = ["run", "toy", "--adapter", "async", "--out", "run"]
    process = hang(spawn, words, on=["t2"], journalled=2)
    before = files("run")
    assert "Another process is working on run" in cli("resume", "run", exits=2).stderr
    assert "already holds a run" in cli(*words, exits=2).stderr
    assert "Still running: 2 of 6 episodes" in cli("report", "run", exits=1).stdout
    assert files("run") == before
    process.kill()
    process.wait()
    assert "Unfinished: 2 of 6 episodes" in cli("report", "run", exits=1).stdout
    assert_resumes(whole)


@pytest.mark.parametrize(
    ("room", "repeats", "full"),
    [(500, 1, "manifest.json"), (9000, 4, "episodes.jsonl"), (None, 1, "report.json")],
)
def test_a_full_disk_is_named_and_the_run_goes_on_afterwards(spawn, run, room, repeats, full):
    expected = run(repeats=repeats)
    if room is None:
        room = (expected.path / full).stat().st_size - 100
    played()
    words = ["run", "toy", "--adapter", "async", "--repeats", repeats, "--out", "run"]
    process = spawn(
        *words,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    _, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert f"Error: Cannot write run/{full}: File too large." in err
    assert "Traceback" not in err
    assert not list(Path("run").glob("*.tmp"))
    kept, saved = keys("run"), saved_plays("run")
    played()
    if full == "manifest.json":
        finished = run(out="run")
    else:
        assert f"{len(kept)} finished episodes are kept" in err
        finished = bp.resume("run")
    assert outcome(finished) == outcome(expected)
    assert sorted(kept + saved + played()) == sorted(keys(expected.path))


def test_a_run_can_be_moved_and_resumed_from_another_folder(monkeypatch):
    Path("corpus.json").write_text("{}")
    Path("script.jsonl").write_text('{"task_id": "*"}')
    options = {"corpus": "corpus.json", "extras": ["corpus.json"]}
    first = bp.run("toy", "script:script.jsonl", options=options, out="run")
    assert first.manifest.options["extras"] == [str(Path("corpus.json").resolve())]
    helpers.interrupt("run")
    shutil.move("run", "elsewhere")
    monkeypatch.chdir("elsewhere")
    assert bp.resume(".").report.episodes == first.report.episodes
