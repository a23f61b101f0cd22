"""How a fitter is called: with which seed, in which thread, and how often."""

import asyncio
import json
import signal
import threading
from pathlib import Path

import pytest

import benchproof
from benchproof_whatworked import refit

Mean = benchproof.Registry().load("fitters", "mean")
BY_NAME = {"options": {"fitters": ["watched"]}}


def watching(on_fit):
    """Return a registry with the fitter `watched`, which tells `on_fit` its seed."""

    class Watched(Mean):
        def fit(self, space, seen, *, seed):
            on_fit(seed)
            return super().fit(space, seen, seed=seed)

    registry = benchproof.Registry()
    registry.add("fitters", "watched", Watched)
    return registry


def submitting():
    call = {"name": "submit", "arguments": {"fitter": "watched"}}
    Path("s.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": [call]}))
    return "script:s.jsonl"


@pytest.mark.parametrize(
    ("seed", "expected"),
    [(0, 20_260_907), (4274, 4_294_260_907), (4275, 293_611), (2**32 - 1, 19_260_907)],
)
def test_a_controls_seed_has_32_bits(seed, expected):
    seeds = set()
    registry = watching(seeds.add)
    benchproof.run("whatworked", "control:watched", tasks=["nile"], seed=seed, registry=registry)
    assert seeds == {expected}


@pytest.mark.parametrize("route", ["control", "submit"])
def test_the_event_loop_goes_on_during_a_fit(route):
    spec = "control:watched" if route == "control" else submitting()
    name, loops = spec.partition(":")[0], []

    def needs_the_loop(seed):
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loops[0]).result(timeout=20)

    registry = watching(needs_the_loop)

    class Noting(registry.load("adapters", name)):
        async def play(self, step):
            loops.append(asyncio.get_running_loop())
            return await super().play(step)

    registry.add("adapters", name, Noting)
    run = benchproof.run("whatworked", spec, tasks=["nile"], registry=registry, **BY_NAME)
    assert run.report.statuses["ok"] == 1


def test_overlapping_episodes_fit_in_turn():
    threads = set()
    registry = watching(lambda seed: threads.add(threading.current_thread()))
    settings = {"tasks": ["nile"], "repeats": 6, "registry": registry, **BY_NAME}
    runs = [benchproof.run("whatworked", submitting(), jobs=jobs, **settings) for jobs in (1, 6)]
    assert len(threads) == 1
    assert runs[0].report.episodes == runs[1].report.episodes


def test_a_fit_that_was_asked_for_in_time_is_delivered():
    steps, overdue = [], threading.Event()

    class Hurried(benchproof.Adapter):
        async def play(self, step):
            steps.append(step)
            await step.call("submit", {"fitter": "watched"})

    def outlasts_the_limit(seed):
        [step] = steps

        async def spend_the_time():
            step.charge(step.seconds_left - 0.05)
            await asyncio.sleep(0.1)
            overdue.set()

        asyncio.run_coroutine_threadsafe(spend_the_time(), step._loop).result(timeout=20)

    registry = watching(outlasts_the_limit)
    registry.add("adapters", "hurried", Hurried)
    run = benchproof.run("whatworked", "hurried", tasks=["nile"], registry=registry, **BY_NAME)
    assert (overdue.is_set(), run.report.statuses["ok"]) == (True, 1)


def test_a_fitter_that_needs_the_main_thread_gets_it():
    registry = watching(
        lambda seed: signal.signal(signal.SIGALRM, signal.getsignal(signal.SIGALRM))
    )
    run = benchproof.run("whatworked", "control:watched", tasks=["nile"], registry=registry)
    assert run.report.statuses["ok"] == 1


def test_a_refit_fits_once_and_its_page_never():
    seeds = []
    registry = watching(seeds.append)
    run = refit(
        benchproof.run("whatworked", "control:ridge-main", tasks=["nile"]),
        "watched",
        registry=registry,
    )
    [episode] = run.episodes()
    assert len(episode.trace.derived["table"]) == 16
    assert "True against predicted" in benchproof.render(run, "html", registry=registry)
    assert len(seeds) == 1


def test_a_table_that_another_fitter_left_is_not_graded():
    parent = benchproof.run("whatworked", "control:ridge-main", tasks=["nile"])
    flat, fitted = refit(parent, "mean"), refit(parent, "ridge-main")
    registry = benchproof.Registry()
    family_type = registry.load("families", "whatworked")
    family = family_type(family_type.Options(refit="ridge-main"), registry)
    [episode] = flat.episodes()
    metrics = family.measure(flat.manifest.tasks[0], episode.trace)
    assert metrics == fitted.report.episodes[0].metrics != episode.metrics


def test_a_refit_of_format_1_still_has_its_panels():
    stored = Path(__file__).parents[3] / "tests/stored/format-1/runs/refitted"
    assert all(episode.trace.derived is None for episode in benchproof.load(stored).episodes())
    assert "True against predicted" in benchproof.render(stored, "html")
