"""For each check, a plugin that breaks its promise, and a sound one that keeps them all."""

import itertools
import json
import sys
import unittest

import numpy as np
import pytest

import benchproof as bp
from benchproof_fitters._mixture import Mixture
from benchproof_kit import checks
from benchproof_kit._checks import PROMISES

WORDS = {"one": "apple", "two": "berry", "three": "cherry"}
TICKS = itertools.count()


class Family(bp.TaskFamily):
    default_profile = "plain"
    metrics = ("correct",)

    def tasks(self):
        return [
            bp.Task(id=name, group=name, digest=self.digest(name), labels={"kind": "word"})
            for name in WORDS
        ]

    def digest(self, name):
        return bp.digest([name, WORDS[name]])

    def text(self, task):
        return f"Which fruit is number {task.id}?"

    def listen(self, task):
        return bp.Reply(data=WORDS[task.id][0])

    def open(self, task, seed):
        tool = bp.Tool("listen", "", bp.Record, lambda _: self.listen(task))
        return bp.Environment([bp.Brief(text=self.text(task), data={"about": "fruit"})], [tool])

    def measure(self, task, trace):
        return {"correct": trace.answer == WORDS[task.id]}


class Adapter(bp.Adapter):
    async def play(self, step):
        return "pear"


class Reporter(bp.Reporter):
    def write(self, runs, out):
        out.writelines(json.dumps(task.id) for run in runs for task in run.manifest.tasks)


def variant(base, **members):
    return type("Variant", (base,), members)


def fitter(**members):
    """The mixture, with some methods of its surface replaced."""

    class Wrapped(bp.Surface):
        def __init__(self, inner):
            self.inner = inner

        def predict(self, rows):
            return self.inner.predict(rows)

        def propose(self, count, candidates=None):
            return self.inner.propose(count, candidates)

        def interval(self, contrasts, weights, level):
            return self.inner.interval(contrasts, weights, level)

    def fit(self, space, seen, *, seed):
        return variant(Wrapped, **members)(Mixture().fit(space, seen, seed=seed))

    return variant(bp.Fitter, fit=fit)


def profile(**fields):
    return bp.ScoringProfile(
        **{"name": "plain", "family": "fruit", "weights": {"correct": 1}} | fields
    )


def remembering(self, task):
    self.opened = getattr(self, "opened", 0) + 1
    return f"Which fruit is number {task.id}? You are visitor {self.opened}."


def noting(self, task):
    self.heard = True
    return bp.Reply()


def scribbling(self, task, trace):
    task.labels["seen"] = "yes"
    return {"correct": False}


async def spoiling(self, step):
    step.brief.data.clear()
    return "pear"


def zeroing(self, rows):
    rows[:] = 0
    return self.inner.predict(rows)


def invalid(self):
    return [bp.Check(name="ripe", subject="one", outcome="failed")]


def also_measuring(value, **declared):
    return variant(Family, metrics=("correct", "x"), measure=lambda *_: {"x": value}, **declared)


class Chat(bp.LiveEnvironment):
    async def start(self):
        self.briefs = (bp.Brief(text="Ask the grocer.", images=(bp.Image.of(b"GIF89a"),)),)

    async def respond(self, words):
        return await self.ask("grocer", words)


def live(environment=Chat, **declared):
    declared = {"features": ("conversation", "images"), "roles": ("grocer",)} | declared

    def tasks(self):
        return [task.model_copy(update=declared) for task in Family.tasks(self)]

    return variant(Family, tasks=tasks, open=lambda *_: environment([]))


class Attentive(bp.Adapter):
    task_features = ("conversation", "images")

    def see(self, images):
        return [image.base64 for image in images]

    def see_reply(self, reply):
        return self.see(reply.images)

    async def talk(self, step):
        while await step.say("Green.") is not None:
            pass

    async def play(self, step):
        step.log([step.prompt, self.see(step.brief.images)])
        for tool in step.tools:
            step.log(self.see_reply(await step.call(tool.name)))
        await self.talk(step)
        return "Green."


async def silent(self, step):
    pass


BROKEN = [
    ("families", "declares_what_it_uses", live(features=("images",))),
    ("families", "declares_what_it_uses", live(features=("conversation",))),
    ("families", "declares_what_it_uses", live(roles=())),
    ("families", "measuring_is_pure", variant(Family, derived_data=lambda *_: next(TICKS))),
    ("adapters", "has_the_features_it_claims", variant(Attentive, talk=silent)),
    ("adapters", "has_the_features_it_claims", variant(Attentive, see=lambda *_: None)),
    ("adapters", "has_the_features_it_claims", variant(Attentive, see_reply=lambda *_: None)),
    ("adapters", "has_the_features_it_claims", variant(Attentive, task_features=("sound",))),
    ("families", "loads", bp.TaskFamily),
    ("families", "corpus_is_valid", variant(Family, validate=invalid)),
    (
        "families",
        "survives_any_agent",
        variant(Family, measure=lambda self, task, trace: {"correct": not trace.answer.strip()}),
    ),
    (
        "families",
        "same_seed_same_result",
        variant(Family, listen=lambda self, task: bp.Reply(data=next(TICKS))),
    ),
    ("families", "same_seed_same_result", variant(Family, text=remembering)),
    ("families", "metrics_are_as_declared", also_measuring("ripe")),
    ("families", "metrics_are_as_declared", also_measuring(2)),
    ("families", "metrics_are_as_declared", also_measuring("ripe", categorical={"x": ["raw"]})),
    ("families", "inputs_unchanged", variant(Family, measure=scribbling)),
    ("families", "hashes_follow_content", variant(Family, digest=lambda self, name: "v1")),
    ("families", "hashes_follow_content", variant(Family, digest=lambda self, id: bp.digest(id))),
    ("families", "hashes_follow_content", variant(Family, digest=lambda *_: str(next(TICKS)))),
    (
        "families",
        "measuring_is_pure",
        variant(
            Family, listen=noting, measure=lambda self, *_: {"correct": hasattr(self, "heard")}
        ),
    ),
    (
        "families",
        "no_truth_in_the_brief",
        variant(Family, text=lambda self, task: f"Name the fruit. Solution: {WORDS[task.id]}"),
    ),
    (
        "families",
        "doing_nothing_scores_badly",
        variant(Family, measure=lambda self, task, trace: {"correct": not trace.calls}),
    ),
    ("adapters", "plays_to_the_end", variant(Adapter, play=lambda self, step: 1 / 0)),
    ("adapters", "same_seed_same_result", variant(Adapter, play=lambda *_: next(TICKS))),
    ("adapters", "inputs_unchanged", variant(Adapter, play=spoiling)),
    ("fitters", "predicts_every_configuration", fitter(predict=lambda self, rows: rows * np.nan)),
    (
        "fitters",
        "same_seed_same_result",
        fitter(predict=lambda self, rows: self.inner.predict(rows) + next(TICKS)),
    ),
    ("fitters", "inputs_unchanged", fitter(predict=zeroing)),
    (
        "fitters",
        "proposes_what_is_unknown",
        fitter(propose=lambda self, count, candidates=None: np.zeros((count, 3), int)),
    ),
    (
        "fitters",
        "intervals_are_ordered",
        fitter(interval=lambda self, *asked: self.inner.interval(*asked)[::-1]),
    ),
    ("profiles", "fits_its_family", profile(weights={"ripeness": 1})),
    ("profiles", "doing_nothing_scores_badly", profile(family="hpc", weights={"governance": 1})),
    (
        "reporters",
        "shows_any_run",
        variant(Reporter, write=lambda _, runs, out: out.write(f"{runs[-1].report.score.mean}")),
    ),
    (
        "reporters",
        "same_runs_same_result",
        variant(Reporter, write=lambda self, runs, out: out.write(str(next(TICKS)))),
    ),
    (
        "reporters",
        "inputs_unchanged",
        variant(Reporter, write=lambda self, runs, out: (runs[0].path / "cache").touch()),
    ),
    (
        "reporters",
        "text_stays_text",
        variant(Reporter, write=lambda _, runs, out: out.write(runs[0].manifest.tasks[0].id)),
    ),
]
SOUND = {
    "families": Family,
    "adapters": Adapter,
    "fitters": fitter(),
    "profiles": profile(),
    "reporters": Reporter,
}


def registry_with(kind, plugin):
    registry = bp.Registry()
    registry.add("families", "fruit", Family)
    registry.add("profiles", "plain", profile(family="subject" if kind == "families" else "fruit"))
    registry.add(kind, "subject", plugin)
    return registry


def check_named(kind, promise, plugin):
    found = checks("subject", registry=registry_with(kind, plugin))
    return next(each for each in found if str(each) == f"{kind}-subject-{promise}")


@pytest.mark.parametrize(("kind", "promise", "plugin"), BROKEN, ids=[each[1] for each in BROKEN])
def test_a_broken_promise_fails_its_check(kind, promise, plugin):
    assert check_named(kind, promise, plugin).outcome().outcome == "failed"
    assert check_named(kind, promise, SOUND[kind]).outcome().outcome == "passed"


def test_every_check_has_a_broken_plugin():
    every = {(kind, each.__name__) for kind, promises in PROMISES.items() for each in promises}
    elsewhere = {("families", "listing_is_light"), ("profiles", "listing_is_light")}
    assert every - {case[:2] for case in BROKEN} == elsewhere


def test_a_heavy_import_fails_the_check_of_listing(tmp_path, monkeypatch, cli):
    info = tmp_path / "heavy-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: heavy\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[benchproof.families]\nheavy = heavy:Echo\n[benchproof.profiles]\nheavy = heavy:PROFILE\n"
    )
    (tmp_path / "heavy.py").write_text("import scipy\nfrom benchproof_kit._echo import *\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    shown = cli("plugin", "check", "heavy", exits=1).stdout
    del sys.modules["heavy"]
    for kind in ("families", "profiles"):
        assert f"Failed: {kind}/heavy: listing_is_light: listing imports scipy" in shown


def test_under_pytest_a_check_raises_or_skips():
    with pytest.raises(AssertionError, match="predictions differ"):
        check_named("fitters", "same_seed_same_result", fitter(predict=lambda *_: next(TICKS)))()
    with pytest.raises(unittest.SkipTest, match="no intervals"):
        check_named("fitters", "intervals_are_ordered", fitter(interval=lambda *_: None))()


def test_a_plugin_that_does_not_load_fails_once():
    found = checks("subject", registry=registry_with("families", bp.TaskFamily))
    outcomes = [each.outcome().outcome for each in found]
    assert outcomes == ["failed", *["skipped"] * len(PROMISES["families"])]


@pytest.mark.parametrize(("metric", "exits"), [("correct", 0), ("x", 1)])
def test_a_profile_is_checked_as_a_file(cli, tmp_path, metric, exits):
    file = tmp_path / "mine.toml"
    file.write_text(f'name = "mine"\nfamily = "subject"\nweights = {{ {metric} = 1 }}')
    registry = registry_with("families", also_measuring(1))
    shown = cli("plugin", "check", file, exits=exits, registry=registry).stdout
    assert ("with no work, scores 1.00" in shown) == bool(exits)


def outcomes_of(kind, plugin):
    found = checks("subject", registry=registry_with(kind, plugin))
    return {(result := each.outcome()).name: result.outcome for each in found}


def test_a_live_family_keeps_every_promise():
    outcomes = outcomes_of("families", live())
    assert {name for name in outcomes if outcomes[name] != "passed"} == {"listing_is_light"}


@pytest.mark.parametrize(("repeatable", "outcome"), [(True, "failed"), (False, "skipped")])
def test_an_environment_may_say_that_it_is_not_repeatable(repeatable, outcome):
    async def finish(self):
        return next(TICKS)

    family = live(variant(Chat, repeatable=repeatable, finish=finish))
    assert check_named("families", "same_seed_same_result", family).outcome().outcome == outcome


def test_an_adapter_that_passes_everything_on_has_its_features():
    assert set(outcomes_of("adapters", Attentive).values()) == {"passed"}
