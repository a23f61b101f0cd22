"""Comparing runs, their reliability, and verifying them."""

import itertools
import json
import random
import shutil
import statistics
from pathlib import Path

import helpers
import pytest
import scipy.stats
import toy

import benchproof as bp
from benchproof._evidence.compare import paired_difference
from benchproof._evidence.reliability import Spread, chances


def missing_by(miss, *, cost=None, model=None):
    """Make a player whose guess is too high by `miss(task number, repeat)`."""

    async def play(step):
        if cost is not None or model:
            step.spend(bp.Usage(cost=cost, models=(model,) if model else ()))
        hint = await step.call("hint")
        await step.call("submit", {"value": hint.data + miss(int(step.task_id[1:]), step.repeat)})

    return play


def test_a_difference_is_bounded_as_scores_are(run):
    ahead = run(missing_by(lambda number, _: 0), tasks=["t0", "t1"])
    behind = run(missing_by(lambda number, _: 90 * number), tasks=["t0", "t1"])
    comparison = bp.compare(behind, ahead)
    assert comparison.difference.cells() == ["+0.450", "-1.000 to +1.000"]
    assert comparison.detectable is None


def is_resolved(differences):
    found = paired_difference({"group": differences})
    return found.low is not None and (found.low > 0 or found.high < 0)


@pytest.mark.parametrize("groups", [2, 6, 8, 22])
@pytest.mark.parametrize(
    "score",
    [
        lambda draw: draw.gauss(0.5, 0.1),
        lambda draw: draw.betavariate(0.5, 3),
        lambda draw: float(draw.random() < 0.5),
        lambda draw: statistics.fmean(draw.random() < 0.7 for _ in range(4)),
    ],
    ids=["normal", "skewed", "pass or fail", "four passes or failures"],
)
def test_equal_agents_are_seldom_called_different(groups, score):
    draw = random.Random(groups)
    trials = [[score(draw) - score(draw) for _ in range(groups)] for _ in range(2000)]
    assert statistics.fmean(map(is_resolved, trials)) <= 0.07


def test_a_shift_of_1_2_deviations_is_found_with_8_groups():
    draw = random.Random(0)
    trials = [[draw.gauss(0.06, 0.05) for _ in range(8)] for _ in range(4000)]
    assert statistics.fmean(map(is_resolved, trials)) >= 0.8


def test_the_difference_is_a_paired_t_over_groups(run, toy_cli):
    a = run(missing_by(lambda n, _: 20 + 3 * n), out="a")
    b = run(missing_by(lambda n, _: n * n // 3), out="b")
    printed = json.loads(toy_cli("compare", "a", "b", "--json").stdout)
    groups = [list(each.report.groups.values()) for each in (b, a)]
    low, high = scipy.stats.ttest_rel(*groups).confidence_interval()
    mean = b.report.score.mean - a.report.score.mean
    assert [printed["difference"][key] for key in ("mean", "low", "high")] == pytest.approx(
        [mean, low, high]
    )
    assert (printed["resolved"], printed["caveats"], printed["detectable"]) == (True, [], None)
    assert printed["moved"][-1] == {"task": "t0", "a": 0.8, "b": 1.0}
    toy_cli("compare", "a", "b", "--fail-on-regression")
    assert "B is worse" in toy_cli("compare", "b", "a", "--fail-on-regression", exits=1).stdout


def test_an_unresolved_difference_says_what_could_have_been_shown(run, toy_cli):
    run("perfect", out="a")
    run(missing_by(lambda n, _: 30 * (n == 0)), out="b")
    printed = toy_cli("compare", "a", "b", "--fail-on-regression").stdout
    assert "Unresolved (Student's t over the differences of 3 groups)" in printed
    assert f"could have shown is {scipy.stats.t.ppf(0.975, 2) * 0.05:.3f}" in printed
    same = bp.compare("a", "a")
    assert (same.resolved, same.difference.low, same.moved) == (False, 0, ())


def test_an_equal_difference_needs_six_tasks(run):
    a, b = run("perfect"), run(missing_by(lambda *_: 10))
    assert bp.compare(a, b).resolved
    assert bp.compare(a, run("perfect", tasks=["t0", "t1"])).resolved is False
    assert bp.compare(run("perfect", tasks=["t0", "t1"]), b).difference.low is None


@pytest.mark.parametrize(
    ("specs", "is_noted"),
    [(("x:m-01", "x:m-02"), False), (("x:m", "x:m"), True), (("x:m", "x:n"), True)],
)
def test_other_models_need_care_unless_they_were_asked_for(run, specs, is_noted):
    def asked_as(spec, model):
        played = run(missing_by(lambda *_: 0, model=model))
        adapter = played.manifest.adapter.model_copy(update={"spec": spec})
        manifest = played.manifest.model_copy(update={"adapter": adapter})
        return bp.Run(played.path, played.report.model_copy(update={"manifest": manifest}))

    caveats = bp.compare(*map(asked_as, specs, ("m-01", "m-02"))).caveats
    assert ("model" in [caveat.about for caveat in caveats]) == is_noted


def test_reasons_for_care_come_in_order(run, registry):
    class Edited(toy.Family):
        def tasks(self):
            changes = {"t1": {"digest": "other"}, "t2": {"inputs": {"cluster": "other"}}}
            return [task.model_copy(update=changes.get(task.id)) for task in super().tasks()]

    a = run(missing_by(lambda n, _: n, model="m-01"))
    profile = toy.PROFILE.model_copy(update={"pass_threshold": 0.9})
    settings = {"family": Edited, "profile": profile, "options": {"size": 4}}
    b = run(missing_by(lambda *_: 0, model="m-02"), **settings)
    newer = b.manifest.model_copy(
        update={"identity": b.report.identity.model_copy(update={"version": "2"})}
    )
    comparison = bp.compare(a, bp.Run(b.path, b.report.model_copy(update={"manifest": newer})))
    abouts = [caveat.about for caveat in comparison.caveats]
    assert abouts == ["version", "corpus", "profile", "model", "snapshot", "options", "tasks"]
    assert comparison.caveats[-1].detail == "Only A has t4, t5. Both are scored on the 4 shared."
    assert comparison.a.score.mean == pytest.approx(1 - (0.015 + 0.01 + 0.02) / 3)


def test_runs_that_cannot_be_compared_are_refused(run, monkeypatch):
    dev = run("perfect", out="dev")
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    with pytest.raises(bp.UsageError, match=r"no scored task in common\. The split is dev in A"):
        bp.compare(dev, run("perfect", split="test"))
    Path("dev/report.json").unlink()
    for weigh in (
        bp.robustness,
        bp.verify,
        lambda path: bp.compare(path, dev),
        lambda path: bp.clear([path]),
    ):
        with pytest.raises(bp.UsageError, match="dev is unfinished"):
            weigh("dev")


@pytest.mark.parametrize("repeats", range(1, 8))
def test_chances_equal_an_enumeration(repeats):
    for passes, k in itertools.product(range(repeats + 1), range(1, repeats + 1)):
        draws = list(itertools.combinations([True] * passes + [False] * (repeats - passes), k))
        spread = Spread(
            task="t", repeats=repeats, passes=passes, mean=0, deviation=0, least=0, greatest=0
        )
        found = chances([spread], k)
        assert found.all_pass == pytest.approx(statistics.fmean(map(all, draws)))
        assert found.any_pass == pytest.approx(statistics.fmean(map(any, draws)))


def test_robustness_of_a_run(run, toy_cli):
    run(
        missing_by(lambda n, repeat: 60 * (n == 1 and repeat < 2)),
        tasks=["t0", "t1"],
        repeats=4,
        out="r",
    )
    lines = [line.split() for line in toy_cli("robustness", "r").stdout.splitlines()]
    assert ["2", f"{(1 + 1 / 6) / 2:.3f}", f"{(1 + 5 / 6) / 2:.3f}", "2"] in lines
    assert ["t1", "2/4", "0.700", "0.300", "0.400", "1.000"] in lines


def test_the_scorecard_shows_an_absent_axis_and_leaves_it_out_of_the_mean(run, toy_cli):
    profile = toy.PROFILE.model_copy(update={"scorecard": {"assurance": "exact"}})
    cheap = run(missing_by(lambda n, _: 10 * (n % 2), cost=1), profile=profile)
    dear = run(missing_by(lambda *_: 0, cost=3), profile=profile)
    first, second = bp.clear([cheap, dear])
    assert (first.dollars, first.cost, second.cost, first.assurance) == (1, 1, 0, 0.5)
    assert first.clear == pytest.approx((1 + first.latency + 0.95 + 0.5 + 1) / 5)
    printed = toy_cli("clear", cheap.path, run("perfect").path, "-k", 2).stdout
    assert "absent" in printed
    assert "CLEAR is the mean of latency, efficacy." in printed


def test_a_scorecard_of_unlike_runs_says_so(run, toy_cli):
    six, three = run("perfect"), run("perfect", options={"size": 3})
    warning = toy_cli("clear", six.path, three.path).stderr
    assert "They cover different tasks. The size is 6 in A and 3 in B." in warning
    assert not toy_cli("clear", six.path, run("async").path).stderr
    assert bp.clear(str(six.path)) == bp.clear([six])


def test_a_derived_run_keeps_its_parents_latency(run, registry):
    parent = run("async")
    [before], [after] = bp.clear([parent]), bp.clear([bp.rescore(parent, registry=registry)])
    assert after.seconds == pytest.approx(before.seconds)


def failed_checks(path):
    return {check.name for check in bp.verify(path) if check.outcome == "failed"}


@pytest.mark.parametrize(
    ("edit", "alone", "with_files"),
    [
        (lambda report: None, set(), set()),
        (lambda report: report["score"].update(mean=0.99), {"totals"}, set()),
        (lambda report: report["identity"].update(adapter="other"), {"totals"}, set()),
        (
            lambda report: report["episodes"][0].update(score=0.01),
            {"scores", "totals"},
            {"journal"},
        ),
        (lambda report: report["episodes"].pop(), {"scope"}, {"journal"}),
        (lambda report: report["usage"].update(cost=0), set(), {"journal"}),
        (lambda report: report["manifest"].update(seed=7), set(), {"digests"}),
        (
            lambda report: report["manifest"]["profile"].update(name="x"),
            {"profile digest"},
            {"digests"},
        ),
    ],
)
def test_verify_catches_an_edited_report(run, edit, alone, with_files):
    run("async", out="r")
    report = json.loads(Path("r/report.json").read_text())
    edit(report)
    Path("r/report.json").write_text(json.dumps(report))
    assert failed_checks(shutil.copy("r/report.json", "r/copy.json")) == alone
    assert failed_checks("r") == alone | with_files


def test_verify_catches_an_edited_trace(run, toy_cli):
    run("async", out="r")
    toy_cli("verify", "r")
    journal = Path("r/episodes.jsonl")
    journal.write_text(journal.read_text().replace("Thanks.", "Thanks!", 1))
    assert "digests: journal_digest is" in toy_cli("verify", "r", exits=1).stdout
    assert len(helpers.journal("r")) == 6
