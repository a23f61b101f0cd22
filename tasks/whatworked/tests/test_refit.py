"""The shared-estimator protocol, and budget curves."""

import json
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import benchproof
from benchproof_whatworked import refit

COHORTS = ["flash_b8_original", "flash_b8_later", "pro_b8_original", "structure_diagnostic"]
COHORTS += ["flash_b20_full_original", "flash_b20_opaque_original"]
FITTERS = {
    "shared_gp": "gp-effect",
    "shared_ridge_main": "ridge-main",
    "shared_ridge_pair": "ridge-pair",
}


def play_recorded(recorded):
    rows, repeats = [], Counter()
    for episode in recorded["episodes"]:
        calls = [{"name": "observe", "arguments": {"masks": episode["purchased"]}}]
        if episode["valid"]:
            calls.append({"name": "submit", "arguments": {"table": episode["submitted"]}})
        task = episode["instance"]
        rows.append({"task_id": task, "repeat": repeats[task], "tool_calls": calls})
        repeats[task] += 1
    Path("script.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scope = {"tasks": list(repeats), "repeats": max(repeats.values())}
    options = {"budget": recorded["budget"], "view": recorded["view"]}
    return benchproof.run("whatworked", "script:script.jsonl", options=options, **scope)


@pytest.mark.parametrize("cohort", COHORTS)
@pytest.mark.slow
def test_the_recorded_episodes_give_the_papers_figures(shared, cohort):
    recorded = json.loads((shared / f"whatworked/episodes/{cohort}.json").read_text())
    published, run = recorded["published"], play_recorded(recorded)
    measured = {"delivered": run.report.score.mean}
    for name, fitter in FITTERS.items():
        report = refit(run, fitter).report
        measured[name] = report.score.mean
        assert report.metrics["delivered_recovery"].mean == pytest.approx(measured["delivered"])
    mean_fill = refit(run, "mean").report
    measured["mean_fill_valid_only"] = (mean_fill.valid_only or mean_fill.score).mean
    measured["projected"] = refit(run, project=True).report.score.mean
    recoveries = {name: value for name, value in published.items() if isinstance(value, float)}
    assert {name: measured[name] for name in recoveries} == pytest.approx(recoveries, abs=1e-8)
    assert len(recoveries) > 1


def test_a_failed_episode_keeps_its_status_and_its_observations_count(cli, write_table):
    write_table()
    masks = [format(index, "03b") for index in range(8)]
    call = {"name": "observe", "arguments": {"masks": masks}}
    Path("s.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": [call]}))
    cli("run", "whatworked", "--corpus", "corpus", "--adapter", "script:s.jsonl", "--out", "a")
    before = {path.name: path.read_bytes() for path in Path("a").iterdir()}
    lines = cli("refit", "a", "--fitter", "mean", "--out", "b").stdout.splitlines()
    assert lines[0].endswith("script:s.jsonl, refitted by mean")
    assert "Failed episodes are scored by their metrics here, and not as 0." in lines
    assert [
        line.split() for line in lines if line.split()[:1] in (["delivered_recovery"], ["recovery"])
    ] == [["delivered_recovery", "0.000"], ["recovery", "1.000"]]
    child = benchproof.load("b")
    assert (child.report.episodes[0].status, child.report.score.mean) == ("agent_failure", 1)
    assert child.manifest.parent.journal_digest == benchproof.load("a").report.journal_digest
    assert {path.name: path.read_bytes() for path in Path("a").iterdir()} == before
    rescored = benchproof.rescore("b", profile="whatworked-selection").report
    assert (rescored.score.mean, rescored.identity.variant) == (1, "refitted by mean")
    assert refit("b", project=True).report.score.mean == 0


def test_the_fitter_gets_the_rules_if_the_agent_did():
    run = benchproof.run(
        "whatworked", "control:gp-effect", options={"suite": "paired", "rules": True}
    )
    same = refit(run, "gp-effect", jobs=2).report
    assert [each.score for each in same.episodes] == [each.score for each in run.report.episodes]
    assert refit(run, "gp-effect", rules=False).report.metrics["violated_pairs"].mean > 0
    assert (
        refit(run, "gp-effect", rules=False, project=True).report.metrics["violated_pairs"].mean
        == 0
    )


def test_a_refit_that_cannot_be_made_says_why(cli, write_table):
    write_table()
    cli("run", "whatworked", "--corpus", "corpus", "--adapter", "control:mean", "--out", "a")
    assert "--fitter, or give --project" in cli("refit", "a", exits=2).stderr
    assert "Did you mean 'mixture'" in cli("refit", "a", "--fitter", "mixtur", exits=2).stderr
    write_table([0.5, 0.2, 0.4, 0.3, 0.5, 0.9, 0.6, 0.7])
    assert "played on other tasks" in cli("refit", "a", "--fitter", "mean", exits=2).stderr


def test_curves_tabulate_fitters_over_the_papers_budgets(cli):
    command = ["curves", "--suite", "four", "--fitter", "ridge-pair,gp-effect", "--out", "c"]
    printed = cli(*command).stdout
    rows = [line.split() for line in printed.splitlines() if line.startswith("control:")]
    assert [(row[1], row[2], row[6], row[7]) for row in rows[:4]] == [
        ("0", "0.040", "2/22", "0/22"),
        ("4", "0.153", "8/22", "0/22"),
        ("8", "0.612", "15/22", "3/22"),
        ("14", "1.000", "22/22", "22/22"),
    ]
    assert rows[6][:3] == ["control:gp-effect", "8", "0.701"]
    assert cli(*command, "--resume").stdout == printed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--suite four --fitter mean --budget 4,15", "budget 15 is too large"),
        ("--suite four --fitter mean,nope", "No fitter is named 'nope'"),
        ("--suite four --fitter mean --budget x", "write whole numbers"),
        ("--fitter mean", "Give --suite, or --budget"),
    ],
)
def test_a_wrong_curve_is_refused_before_anything_runs(cli, flags, message):
    assert message in cli("curves", *flags.split(), exits=2).stderr
    assert not Path("runs").exists()


def with_fitter(**methods):
    mean, registry = benchproof.Registry().load("fitters", "mean"), benchproof.Registry()

    class Faulty(mean):
        def fit(self, space, seen, *, seed):
            surface = super().fit(space, seen, seed=seed)
            return SimpleNamespace(
                **{"predict": surface.predict, "propose": surface.propose} | methods
            )

    registry.add("fitters", "faulty", Faulty)
    return registry


@pytest.mark.parametrize(
    ("methods", "fault"),
    [
        ({"predict": lambda rows: np.full(len(rows), np.nan)}, "did not predict a number"),
        ({"propose": lambda count: np.zeros((1, 4), dtype=int)}, "proposed ['0000']"),
    ],
)
def test_a_faulty_fitter_is_named(methods, fault):
    run = benchproof.run(
        "whatworked", "control:faulty", tasks=["nile"], registry=with_fitter(**methods)
    )
    assert f"The fitter Faulty {fault}" in run.report.episodes[0].failure.message


def test_a_refit_retries_its_own_errors_and_leaves_its_parents():
    broken = with_fitter(predict=lambda rows: np.full(len(rows), np.nan))
    sound = benchproof.run("whatworked", "control:mean", tasks=["nile"])
    failed = refit(sound, "faulty", registry=broken, out="own")
    assert "Retry them with 'benchproof resume own'" in benchproof.render(failed)
    assert benchproof.resume("own", registry=with_fitter()).report.statuses["ok"] == 1

    crashed = benchproof.run(
        "whatworked", "control:faulty", tasks=["nile"], registry=broken, out="parent"
    )
    inherited = refit(crashed, "mean", out="child")
    assert "Retry them with 'benchproof resume parent'" in benchproof.render("child").replace(
        f"{Path.cwd()}/", ""
    )
    assert benchproof.resume("child").report == inherited.report
