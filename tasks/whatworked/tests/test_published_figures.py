"""The paper's figures, on its own tables and on the shipped ones."""

import json
import statistics

import numpy as np
import pytest

import benchproof
from benchproof_whatworked import reverses_sign, shipped_tables

SUITES = {"four_factor": "four", "paired_six": "paired", "added_six": "added"}
METHODS = {
    "design_degree1": ("ridge-main", False),
    "design_degree2": ("ridge-pair", False),
    "random_degree2": ("ridge-random", False),
    "gp_grid_variance": ("gp-grid", False),
    "gp_effect_variance": ("gp-effect", False),
    "code_canonical_design_degree1": ("ridge-main", True),
    "code_canonical_design_degree2": ("ridge-pair", True),
    "gp_code_effect_variance": ("gp-effect", True),
}
CASES = [
    (suite, method)
    for suite in SUITES
    for method, (_, rules) in METHODS.items()
    if suite == "paired_six" or not rules
]


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "whatworked/expected.json").read_text())


@pytest.fixture(params=["shipped", "published"])
def corpus(request):
    if request.param == "shipped":
        return ()
    return ("--corpus", request.getfixturevalue("shared") / "whatworked/published")


@pytest.mark.parametrize(
    ("flags", "printed"),
    [
        ("control:ridge-pair --suite four --budget 8", ["Score: 0.612", "15/22", " 3/22"]),
        ("control:gp-effect --suite four", ["Score: 0.701"]),
        ("control:gp-effect --suite paired", ["Score: 0.248"]),
        ("control:gp-effect --suite paired --budget 20 --rules", ["Score: 0.462"]),
        ("control:gp-effect --suite four --budget 14", ["Score: 1.000"]),
    ],
)
def test_headlines(cli, corpus, flags, printed):
    output = cli("run", "whatworked", *corpus, "--adapter", *flags.split()).stdout
    assert all(figure in output for figure in printed), output


def test_swapping_the_profile_scores_selection_alone(cli, corpus):
    flags = ["--adapter", "control:ridge-pair", "--suite", "four", "--out", "a"]
    cli("run", "whatworked", *corpus, *flags)
    cli("rescore", "a", "--profile", "whatworked-selection", "--out", "b")
    before, after = benchproof.load("a").report, benchproof.load("b").report
    assert after.passed == 15
    assert after.score.mean == pytest.approx(before.metrics["exact"].mean)


def test_sign_reversals_of_the_shipped_tables():
    dev = {name: table for name, table in shipped_tables().items() if table.split == "dev"}
    assert (len(dev), sum(len(table.truth) for table in dev.values())) == (36, 1248)
    assert [name for name, table in dev.items() if not reverses_sign(table.values)] == ["banknote"]
    assert sum(reverses_sign(table.values, 0.05) for table in dev.values()) == 24
    truth = dev["scifact__d6"].truth
    assert round(truth["010011"] - truth["010001"], 3) == 0.160
    assert round(truth["011011"] - truth["011001"], 3) == -0.084


def test_suites_and_rules_are_the_papers(shared, expected):
    options = {"corpus": shared / "whatworked/published"}
    for name, suite in SUITES.items():
        tasks = benchproof.list_tasks("whatworked", options=options | {"suite": suite})
        assert [task.id for task in tasks] == expected["suites"][name]
    registered = json.loads((shared / "whatworked/rules.json").read_text())["conditions"]
    for name, table in shipped_tables().items():
        if table.split == "dev":
            rules = registered.get(name, {"rules": []})["rules"]
            assert {(rule.inert, rule.when, rule.equals) for rule in table.rules} == {
                (rule["inactive"], rule["guard"], str(rule["guard_value"])) for rule in rules
            }


def in_stored_order(order):
    """Make a pair ridge that buys what the authors' run did, where round-off broke its ties."""
    ridge = benchproof.Registry().load("fitters", "ridge-pair")

    class Stored(ridge):
        def fit(self, space, seen, *, seed):
            surface = super().fit(space, seen, seed=seed)
            mask = order.split()[len(seen.values) - 2 :][:1]
            surface.propose = lambda count: np.array([[int(bit) for bit in mask[0]]])
            return surface

    registry = benchproof.Registry()
    registry.add("fitters", "ridge-pair", Stored)
    return registry


def control(shared, suite, method, budget, **arguments):
    fitter, rules = METHODS[method]
    corpus = shared / "whatworked/published"
    options = {"corpus": corpus, "suite": SUITES[suite], "budget": budget, "rules": rules}
    repeats = 20 if fitter == "ridge-random" else 1
    return benchproof.run(
        "whatworked", f"control:{fitter}", options=options, repeats=repeats, **arguments
    )


def as_the_authors_ran_it(shared, expected, suite, method, budget):
    """Return the score and the episodes."""
    orders = expected["purchase_orders"]
    if method == "code_canonical_design_degree2":
        runs = [
            control(shared, suite, method, budget, tasks=[task], registry=in_stored_order(order))
            for task, order in orders["code_canonical_pair_six"].items()
        ]
    elif method == "design_degree2" and suite != "four_factor":
        runs = [
            control(shared, suite, method, budget, registry=in_stored_order(orders["pair_six"]))
        ]
    else:
        runs = [control(shared, suite, method, budget)]
    # Each paired condition is a family of its own, so the mean of their runs is the macro mean.
    score = statistics.fmean(run.report.score.mean for run in runs)
    return score, [episode for run in runs for episode in run.episodes()]


def purchases(episode):
    return " ".join(mask for call in episode.trace.calls[:-1] for mask in call.arguments["masks"])


@pytest.mark.parametrize(("suite", "method"), CASES)
@pytest.mark.slow
def test_every_expected_figure(shared, expected, suite, method):
    per_task = expected["computed_per_task"][suite]
    for budget, aggregate in expected["computed_aggregates"][suite][method].items():
        score, episodes = as_the_authors_ran_it(shared, expected, suite, method, int(budget))
        assert score == pytest.approx(aggregate["recovery"], abs=1e-8)
        for count in aggregate.keys() - {"recovery"}:
            assert sum(episode.metrics[count] for episode in episodes) == aggregate[count]
        for task in expected["published_cells"].keys() & {episode.task for episode in episodes}:
            if (cell := expected["published_cells"][task].get(budget, {}).get(method)) is not None:
                own = [episode.score for episode in episodes if episode.task == task]
                assert statistics.fmean(own) == pytest.approx(cell, abs=1e-9)
        if int(budget) == per_task["budget"] and method in per_task:
            for episode in episodes:
                figures = per_task[method][episode.task]
                measured = episode.metrics | {"purchased": purchases(episode)}
                assert {name: measured[name] for name in figures} == pytest.approx(
                    figures, abs=1e-8
                )


def test_six_option_pair_designs_under_the_tie_rule(shared, expected):
    for suite, methods in expected["computed_with_lowest_index_ties"].items():
        for method, recovery in methods.items():
            run = control(shared, suite, method, None)
            assert run.report.score.mean == pytest.approx(recovery, abs=1e-8)


def test_random_trials_buy_the_papers_orders(shared, expected):
    for suite, task, key in [
        ("four_factor", "nile", "random_four"),
        ("paired_six", "co2__d6", "random_six"),
    ]:
        run = control(shared, suite, "random_degree2", 13, tasks=[task])
        for episode, order in zip(run.episodes(), expected["purchase_orders"][key], strict=True):
            assert purchases(episode).split() == order.split()[:13]


def test_projection_and_violations_of_the_recorded_diagnostic(shared, play):
    recorded = json.loads((shared / "whatworked/episodes/structure_diagnostic.json").read_text())
    for episode in recorded["episodes"]:
        metrics = play(
            ("observe", {"masks": episode["purchased"]}),
            ("submit", {"fitter": episode["estimator"].replace("_", "-")}),
            corpus=shared / f"whatworked/published/{episode['instance']}.json",
        ).metrics
        published = episode["published"]
        assert metrics["recovery"] == pytest.approx(published["delivered"], abs=1e-9)
        assert metrics["projected_recovery"] == pytest.approx(published["projected"], abs=1e-9)
        assert metrics["violated_pairs"] == published["violated_pairs"]


@pytest.mark.parametrize("fitter", ["gp-effect", "ridge-random"])
def test_jobs_and_task_order_change_nothing(fitter):
    tasks = ["wine", "nile", "co2__d6", "mitdb_102__d6", "scifact__d6"]
    common = {"options": {"rules": True}, "repeats": 2}
    serial = benchproof.run("whatworked", f"control:{fitter}", tasks=tasks, **common).report
    parallel = benchproof.run(
        "whatworked", f"control:{fitter}", tasks=tasks[::-1], jobs=2, **common
    ).report
    assert (parallel.episodes, parallel.score) == (serial.episodes, serial.score)
