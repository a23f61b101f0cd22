"""The family's panels in the HTML report."""

import json

import pytest

import benchproof
from benchproof_whatworked import refit
from benchproof_whatworked._panels.plugin import WhatWorkedPanels


@pytest.fixture
def panels():
    return WhatWorkedPanels(benchproof.Registry())


@pytest.fixture
def toy(write_table, tmp_path):
    """A and B each help alone and hurt together. The agent buys 01, and guesses 10 is low."""

    def run(**fields):
        write_table((0.2, 0.6, 0.8, 0.4), **fields)
        table = {"00": 0.9, "01": 0.9, "10": 0.1, "11": 0.9}
        split = fields.get("split", "dev")
        script = tmp_path / "script.jsonl"
        calls = [("observe", {"masks": ["01"]}), ("submit", {"table": table})]
        tool_calls = [{"name": name, "arguments": arguments} for name, arguments in calls]
        script.write_text(json.dumps({"task_id": "*", "tool_calls": tool_calls}))
        options = {"corpus": tmp_path / "corpus"}
        return benchproof.run("whatworked", f"script:{script}", options=options, split=split)

    return run


def test_effects_are_those_of_the_table_as_it_was_graded(toy, panels):
    run = toy()
    [episode] = run.episodes()
    scatter, by_option = panels.conditional_effects(run, episode)
    found = {point.label: (round(point.x, 9), round(point.y, 9)) for point in scatter.points}
    assert found == {
        "A in *0": (0.6, -0.1),
        "A in *1": (-0.2, -0.2),
        "B in 0*": (0.4, 0.4),
        "B in 1*": (-0.4, 0.3),
    }
    wrong = [point.label for point in scatter.points if point.series == "wrong sign"]
    assert wrong == ["A in *0", "B in 1*"]
    assert by_option.intervals[0].spread == pytest.approx((-0.2, 0.6))
    pooled, reversals = panels.effects_and_reversals(run)
    assert max(point.x for point in pooled.points) == pytest.approx(1)
    assert reversals.rows == (
        ("missed", "toy", "A", "-0.200 to +0.600"),
        ("missed", "toy", "B", "-0.400 to +0.400"),
    )


def test_purchases(toy, panels):
    run = toy()
    [episode] = run.episodes()
    masks, utilities = panels.purchases(run, episode)
    assert [(cell.row, cell.value) for cell in masks.cells] == [("A", 0), ("B", 1)]
    assert [(point.x, point.y, point.label) for point in utilities.points] == [(1, 0.6, "01")]
    [[cell]] = (panel.cells for panel in panels.order_of_purchases(run))
    assert (cell.row, cell.column, cell.value) == ("1", "1", 1)


@pytest.mark.parametrize("how", [{"fitter": "ridge-pair", "rules": True}, {"project": True}])
def test_a_refit_shows_the_table_that_replaced_the_agents(panels, how):
    parent = benchproof.run("whatworked", "control:ridge-main", tasks=["wine__d6", "scifact"])
    run = refit(parent, **how)
    [scatter] = panels.refitted_recovery(run)
    scores = [[result.score for result in each.report.episodes] for each in (parent, run)]
    assert scores[0] != scores[1]
    assert [(point.x, point.y) for point in scatter.points] == list(zip(*scores, strict=True))
    for episode in run.episodes():
        points = next(panels.conditional_effects(run, episode)).points
        error = sum(abs(p.y - p.x) for p in points) / sum(abs(p.x) for p in points)
        assert max(0, 1 - error) == pytest.approx(episode.score)
    assert not list(panels.refitted_recovery(parent))


def test_budget_curves_join_only_runs_that_are_otherwise_alike(panels):
    def run(**options):
        return benchproof.run("whatworked", "control:mean", options=options, tasks=["wine"])

    runs = [run(budget=4), run(budget=2), run(budget=2, view="opaque")]
    [curves] = panels.budget_curves(runs)
    assert [(point.series, point.x, point.y) for point in curves.points] == [
        ("control:mean, view full", 2, runs[1].report.score.mean),
        ("control:mean, view full", 4, runs[0].report.score.mean),
        ("control:mean, view opaque", 2, runs[2].report.score.mean),
    ]
    assert not list(panels.budget_curves(runs[1:]))


def test_a_corpus_that_changed_or_went_is_not_shown_as_the_truth(toy, write_table):
    run = toy()
    path = write_table((0.2, 0.6, 0.7, 0.4))
    page = benchproof.render(run, "html")
    assert "no longer holds the table of toy" in page
    assert "True against predicted" not in page
    assert "What was bought" in page
    path.unlink()
    assert "It needs the true tables." in benchproof.render(run, "html")


def test_the_truth_of_the_test_split_stays_locked(toy, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    run = toy(split="test")
    assert "True against predicted" in benchproof.render(run, "html")
    monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST")
    assert "True against predicted" not in benchproof.render(run, "html")


def test_an_episode_that_delivered_nothing_has_no_gap(panels):
    run = benchproof.run("whatworked", "direct_qa", tasks=["wine"])
    [episode] = run.episodes()
    assert not [*panels.conditional_effects(run, episode), *panels.purchases(run, episode)]
    [said] = [*panels.effects_and_reversals(run), *panels.order_of_purchases(run)]
    assert said.paragraphs == ("From 0 of 1 tasks. Left out: 1 with no graded table.",)


def test_figures_say_how_many_tasks_have_no_table(panels, tmp_path):
    submit = {"name": "submit", "arguments": {"table": {f"{n:04b}": n / 16 for n in range(16)}}}
    rows = [{"task_id": "wine", "tool_calls": [submit]}, {"task_id": "*", "final_answer": "No."}]
    (tmp_path / "some.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run = benchproof.run("whatworked", "script:some.jsonl", tasks=["wine", "nile", "co2"])
    scatter, reversals = panels.effects_and_reversals(run)
    for figure in (scatter, reversals):
        assert "From 1 of 3 tasks. Left out: 2 with no graded table." in figure.caption
    assert {tuple(point.where.values()) for point in scatter.points} == {("wine", 0)}


def test_a_large_table_is_summed_up_and_its_losses_add_up_to_the_score(panels):
    options = {"suite": "large"}
    run = benchproof.run("whatworked", "control:ridge-main", options=options, tasks=["codec_cat"])
    [episode] = run.episodes()
    losses, best = panels.losses_and_choice(run, episode)
    assert 0 < episode.score == pytest.approx(1 - sum(bar.value for bar in losses.bars))
    masks, _, true, ranks = zip(*best.rows, strict=True)
    assert (masks[0], min(ranks)) == (episode.metrics["selected"], 1)
    assert max(true) - true[0] == pytest.approx(episode.metrics["regret"])
    scatter, _ = panels.conditional_effects(run, episode)
    assert len(scatter.points) < 1100
    assert f"{len(scatter.points):,} of " in scatter.caption
