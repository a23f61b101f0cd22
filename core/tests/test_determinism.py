"""Results depend on the seed, and on nothing about how the work was spread."""

import asyncio
import os

import pytest
from helpers import keys, outcome, plays

import benchproof as bp


@pytest.mark.parametrize(
    ("adapter", "jobs", "sessions"),
    [
        ("async", 4, False),
        ("async", 4, True),
        ("threaded", 1, False),
        ("threaded", 4, False),
        ("cpu", 1, False),
        ("cpu", 4, False),
        ("cpu", 2, True),
    ],
)
def test_jobs_do_not_change_results(run, adapter, jobs, sessions):
    settings = {"repeats": 3, "judges": ["says:yes"]}
    settings["options"] = {"sessions": sessions, "judged": True}
    spread = run(adapter, jobs=jobs, **settings)
    assert (os.getpid() in {pid for _, _, pid in plays()}) == (adapter != "cpu" or jobs == 1)
    alone = run(**settings)
    assert alone.report.statuses["ok"] == 18
    assert outcome(spread) == outcome(alone)
    if adapter == "async":
        assert keys(spread.path) != keys(alone.path)


def test_the_order_of_tasks_does_not_change_results(run):
    expected = outcome(run())
    assert outcome(run(options={"order": "down"})) == expected
    assert outcome(run(tasks=["t3", "t5", "t0", "t1", "t4", "t2", "t3"])) == expected


def test_seeds_derive_from_run_seed_task_and_repeat_alone(run):
    def seeds(**settings):
        return {(each.task, each.repeat): each.seed for each in run(**settings).episodes()}

    many = seeds(repeats=2)
    assert seeds(tasks=["t4"]) == {("t4", 0): many["t4", 0]}
    assert len({*many.values(), *seeds(repeats=2, seed=1).values()}) == 24
    # Stored runs rely on the derivation never changing.
    assert many["t0", 0] == 154246300


def test_numbers_from_other_libraries_are_taken_as_numbers(run):
    numpy = pytest.importorskip("numpy")
    assert outcome(run(seed=numpy.int64(3), repeats=2.0, jobs=2.0)) == outcome(
        run(seed=3, repeats=2)
    )


def test_a_run_works_where_an_event_loop_is_already_running(run):
    async def notebook():
        return run(jobs=2)

    assert outcome(asyncio.run(notebook())) == outcome(run())


def test_a_run_is_never_complete_with_episodes_missing(run, registry):
    class Forgetful(bp.Executor):
        start = None

        def map(self, function, items):
            yield from ()

    registry.add("executors", "process", Forgetful)
    with pytest.raises(bp.BenchproofError, match="before every episode was finished"):
        run("cpu", jobs=2, out="run")
    assert not bp.load("run").report.completed
