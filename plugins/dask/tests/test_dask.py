"""A real scheduler and workers, each a process of its own on the loopback interface."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import benchproof
import benchproof_whatworked

sys.path.append(str(Path(__file__).parents[2] / "release/tests/support"))

import front_desk

pytestmark = pytest.mark.xdist_group("dask")

RUN = ["run", "whatworked", "--suite", "four", "--adapter", "control:ridge-random"]
SLOW_AGENT = """
import json, os, sys, time
sys.stdin.readline()
while not os.path.exists(sys.argv[1] + "/../go") and len(os.listdir(sys.argv[1])) >= 4:
    time.sleep(0.02)
open(os.path.join(sys.argv[1], str(os.getpid())), "w").close()
print(json.dumps({"type": "call", "name": "submit", "arguments": {"fitter": "ridge-main"}}))
sys.stdout.flush()
sys.stdin.readline()
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder, stack):
        self.file, self._stack, self._folder = folder / "scheduler.json", stack, folder
        flags = ["--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.scheduler = self._start("dask_scheduler", *flags)
        wait_until(lambda: self.file.exists() and self.file.read_text().rstrip().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]
        self.flags = ["--executor", f"dask:{self.address}", "--jobs", "2"]
        self._started = 0

    def _start(self, module, *flags, **environment):
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", *flags]
        command += ["--scheduler-file", self.file]
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(command, stderr=log, env=os.environ | environment)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_worker(self, **environment):
        flags = ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
        worker = self._start("dask_worker", *flags, **environment)
        self._started += 1
        log = self._folder / "log"
        wait_until(lambda: log.read_text().count("Registered to") >= self._started)
        return worker


@pytest.fixture
def empty_cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        started = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        started.site = front_desk.install(tmp_path_factory.mktemp("site"))
        started.add_worker(PYTHONPATH=str(started.site))
        started.add_worker(PYTHONPATH=str(started.site))
        yield started


def finish(process, exits=0):
    stdout, stderr = process.communicate(timeout=300)
    assert process.returncode == exits, stderr
    return stdout + stderr


def results(folder):
    return benchproof.load(folder).report.episodes


def lines(folder):
    journal = Path(folder, "episodes.jsonl")
    return journal.read_bytes().count(b"\n") if journal.exists() else 0


@pytest.fixture
def held_run(tmp_path):
    """Eight episodes, of which the later ones wait until the file `go` exists."""
    Path("agent.py").write_text(SLOW_AGENT)
    Path("played").mkdir()
    agent = f"command:{sys.executable} {tmp_path}/agent.py {tmp_path}/played"
    return ["run", "whatworked", "--task", "airfoil", "--repeats", "8", "--adapter", agent]


def test_a_cluster_and_a_local_one_give_the_results_of_one_process(cli, spawn, cluster):
    cli(*RUN, "--out", "here")
    finish(spawn(*RUN, "--executor", f"dask:{cluster.file}", "-j", 2, "--out", "joined"))
    printed = finish(spawn(*RUN, "--executor", "dask", "-j", 2, "--out", "local"))
    assert results("joined") == results("local") == results("here")
    assert "distributed" not in printed
    cli("reproduce", "joined", "--out", "again")


def test_a_killed_worker_loses_and_duplicates_nothing(cli, spawn, empty_cluster, held_run):
    doomed, _ = empty_cluster.add_worker(), empty_cluster.add_worker()
    running = spawn(*held_run, *empty_cluster.flags, "--out", "there")
    wait_until(lambda: lines("there") >= 4)
    doomed.kill()
    Path("go").touch()
    finish(running)
    cli(*held_run, "--out", "here")
    assert (results("there"), lines("there")) == (results("here"), 8)


def test_a_killed_coordinator_resumes(cli, spawn, cluster, held_run):
    running = spawn(*held_run, *cluster.flags, "--out", "there")
    wait_until(lambda: lines("there") >= 4)
    running.kill()
    running.wait()
    assert lines("there") < 8
    Path("go").touch()
    finish(spawn("resume", "there", *cluster.flags))
    # No more than the two in flight are played twice.
    assert len(list(Path("played").iterdir())) <= 10
    cli(*held_run, "--out", "here")
    assert (results("there"), lines("there")) == (results("here"), 8)


def test_a_worker_with_another_version_is_refused(spawn, empty_cluster, tmp_path):
    info = tmp_path / "site/benchproof_fitters-9.9.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: benchproof-fitters\nVersion: 9.9\n")
    empty_cluster.add_worker(PYTHONPATH=str(info.parent))
    printed = finish(spawn(*RUN, *empty_cluster.flags, "--out", "there"), exits=2)
    assert "A worker is refused, as it has benchproof-fitters 9.9" in printed
    assert lines("there") == 0


def test_a_worker_with_another_corpus_is_refused(spawn, empty_cluster, tmp_path):
    shipped = Path(benchproof_whatworked.__file__).with_name("corpus")
    Path("corpus").mkdir()
    for name in ("airfoil.json", "banknote.json"):
        shutil.copy(shipped / name, "corpus")
    running = spawn(*RUN, "--corpus", "corpus", *empty_cluster.flags, "--out", "there")
    wait_until(Path("there/manifest.json").exists)
    Path("corpus/banknote.json").unlink()
    empty_cluster.add_worker()
    printed = finish(running, exits=2)
    assert "A worker is refused" in printed
    assert "task.banknote is gone" in printed


def test_a_lost_scheduler_stops_the_run_plainly(spawn, empty_cluster, held_run, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "3s")
    empty_cluster.add_worker()
    running = spawn(*held_run, *empty_cluster.flags, "--out", "there")
    wait_until(lambda: lines("there") >= 4)
    empty_cluster.scheduler.kill()
    assert "4 finished episodes are kept" in finish(running, exits=1)
    Path("go").touch()


def test_a_run_whose_last_worker_is_gone_says_so_and_stops(
    spawn, empty_cluster, held_run, monkeypatch
):
    monkeypatch.setenv("BENCHPROOF_DASK_WAIT_SECONDS", "0")
    worker = empty_cluster.add_worker()
    running = spawn(*held_run, *empty_cluster.flags, "--out", "there")
    wait_until(lambda: lines("there") >= 4)
    worker.terminate()
    printed = finish(running, exits=1)
    Path("go").touch()
    assert "has lost its last worker" in printed
    assert "reached their wall time" in printed
    assert "4 finished episodes are kept" in printed


@pytest.mark.parametrize("executor", ["process", "dask"])
def test_workers_ask_roles_keep_images_and_save_what_was_paid_for(
    spawn, cluster, executor, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(cluster.site))
    flags = cluster.flags if executor == "dask" else ["--executor", "process", "--jobs", 2]
    arguments = front_desk.arguments(f"paid:{tmp_path}/bill")
    (cluster.site / "outage").touch()
    try:
        finish(spawn(*arguments, *flags, "--out", "there"), exits=1)
    finally:
        (cluster.site / "outage").unlink()
    finish(spawn("resume", "there", *flags))
    run = benchproof.load("there")
    assert (run.report.score.mean, run.report.role_usage["guest"].cost) == (1, 2)
    assert sorted(Path("bill").read_text().split()) == ["a", "b"]
    shown = {episode.trace.calls[0].reply.images[0].content for episode in run.episodes()}
    assert shown == {front_desk.PHOTO}


@pytest.mark.slow
def test_a_workflow_replays_on_a_cluster(spawn, cluster):
    assert "1 of 1" in finish(spawn("workflows", "replay", "nile", *cluster.flags))


def test_a_study_runs_on_a_cluster(spawn, cluster):
    Path("score.py").write_text("import sys; print(int(sys.argv[1]) * 2 + int(sys.argv[2]))")
    Path("study.toml").write_text(
        f'outcome = "y"\nbudget = 4\ncommand = ["{sys.executable}", "score.py", "{{a}}", "{{b}}"]\n'
        "[factors]\na = [0, 1]\nb = [0, 1]\n"
    )
    process = spawn("study", "run", "study.toml", *cluster.flags, "--json")
    effects = json.loads(process.communicate()[0])["effects"]
    assert {each["factor"]: each["mean"] for each in effects} == pytest.approx({"a": 2, "b": 1})


def test_wrong_settings_are_named(cli, monkeypatch):
    absent = [*RUN, "--executor", "dask:absent.json"]
    assert "no such scheduler file" in cli(*absent, exits=2).stderr
    monkeypatch.setenv("BENCHPROOF_DASK_WAIT_SECONDS", "soon")
    assert "Give a number of seconds" in cli(*absent, exits=2).stderr
