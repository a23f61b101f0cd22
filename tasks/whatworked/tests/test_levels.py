"""Tables whose options have levels, and the answers that suit a large table."""

import itertools
import json
import statistics
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import benchproof
from benchproof_whatworked import read_tables
from benchproof_whatworked._masks import all_masks
from benchproof_whatworked._metrics import balanced_recovery, grade

SHAPE = (2, 3, 2, 2, 4)
FORMULA = "0.3 + 0.1*A*B + [0, 0.2, 0.05, 0.1][E] * (1 - C) - 0.15*A*D"
TRUTH = {
    f"{a}{b}{c}{d}{e}": 0.3 + 0.1 * a * b + [0, 0.2, 0.05, 0.1][e] * (1 - c) - 0.15 * a * d
    for a, b, c, d, e in itertools.product(*map(range, SHAPE))
}
RULES = [{"inert": "B", "when": "A", "equals": 0}, {"inert": "E", "when": "C", "equals": 1}]
COSTS = {"B": [1, 2, 6], "D": [1, 3]}
SOME = ("observe", {"masks": list(TRUTH)[5::9]})


@pytest.fixture(autouse=True)
def table():
    Path("corpus").mkdir()
    fields = {"instance": "toy", "family": "f", "truth": TRUTH, "costs": COSTS, "rules": RULES}
    Path("corpus/toy.json").write_text(json.dumps(fields))
    return read_tables("corpus")["toy"]


def replies(episode):
    return [call.reply.data for call in episode.trace.calls]


@settings(max_examples=30)
@given(st.lists(st.integers(2, 4), min_size=2, max_size=4).map(tuple), st.integers(0, 99))
def test_metrics_follow_their_definitions(shape, seed):
    generator, masks = np.random.default_rng(seed), all_masks(shape)
    true = generator.random(len(masks))
    guess = true + 0.1 * generator.normal(size=len(masks))
    by_option = [[] for _ in shape]
    for (i, one), (j, other) in itertools.combinations(enumerate(masks), 2):
        differing = [at for at in range(len(shape)) if one[at] != other[at]]
        if len(differing) == 1:
            effect = true[j] - true[i]
            by_option[differing[0]].append((abs(guess[j] - guess[i] - effect), abs(effect)))

    def recovered(pairs):
        errors, sizes = zip(*pairs, strict=True)
        return max(0, 1 - sum(errors) / sum(sizes))

    assert grade(true, guess, shape)["recovery"] == pytest.approx(
        recovered(itertools.chain(*by_option))
    )
    balanced = statistics.fmean(map(recovered, by_option))
    assert balanced_recovery(true, guess, shape) == pytest.approx(balanced)


def test_an_error_in_one_interaction_shows_at_its_size():
    levels = np.indices((3, 2)).reshape(2, -1)
    errors = 0.3 * (levels[0] == 2) * levels[1]
    assert grade(np.zeros(6), errors, (3, 2))["interaction_mae"] == pytest.approx(0.2)


def test_a_table_with_levels_is_stored_as_a_list_in_format_2(table):
    stored = json.loads(table.model_dump_json())
    assert (stored["format"], stored["levels"]) == (2, list(SHAPE))
    assert stored["truth"] == list(TRUTH.values())
    Path("short.json").write_text(json.dumps(stored))
    assert read_tables("short.json")["toy"].truth == TRUTH


def test_keys_that_format_1_ignored_still_are(write_table):
    [read] = read_tables(write_table(levels={"A": ["no", "yes"]}, costs="cheap")).values()
    assert read.model_dump(exclude_none=True).keys() == {
        "format",
        "instance",
        "family",
        "split",
        "truth",
    }
    assert read.format == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"truth": [0.1] * 6}, "needs levels"),
        ({"truth": [0.1] * 5, "levels": [2, 3]}, "make 6 masks, not 5"),
        ({"truth": [0.1], "levels": [10] * 16}, "at most 131,072 masks"),
        ({"truth": dict(list(TRUTH.items())[1:])}, "these have none: '00000'"),
        ({"truth": TRUTH, "costs": {"B": [1, 2]}}, "costs of 'B'"),
        ({"truth": TRUTH, "costs": {"A": [0, 1]}}, "costs"),
        ({"truth": TRUTH, "rules": [{"inert": "A", "when": "B", "equals": 3}]}, "no level '3'"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(fields, cause):
    Path("bad.json").write_text(json.dumps({"instance": "bad", "family": "f"} | fields))
    with pytest.raises(benchproof.UsageError, match=cause):
        read_tables("bad.json")


def test_the_brief_states_levels_grading_and_prices(cli):
    flags = ["--corpus", "corpus", "--adapter", "direct_qa", "--costs", "--dry-run"]
    brief = " ".join(cli("run", "whatworked", *flags).stdout.split())
    assert "B has 0 to 2, E has 0 to 3, and the rest have 0 and 1" in brief
    assert "max(0, 1 - mean |predicted effect - true effect| / mean |true effect|)" in brief
    assert "You have 20 credits" in brief
    assert "A mask costs 0.167 credits times" in brief
    assert '"12113"' in brief


@pytest.mark.parametrize(
    ("answer", "route"),
    [
        ({"formula": FORMULA, "fitter": "", "rules": [], "table": None}, "formula"),
        ({"table": TRUTH}, "table"),
        ({"table": list(TRUTH.values())}, "table"),
    ],
)
def test_the_truth_scores_1_in_any_form(play, answer, route):
    episode = play(("submit", answer))
    assert (episode.score, episode.metrics["balanced_recovery"]) == pytest.approx((1, 1))
    assert episode.metrics["route"] == route


def test_only_the_routes_on_offer_are_shown(cli, play):
    flags = ["--corpus", "corpus", "--adapter", "direct_qa", "--dry-run", "--calculator", "off"]
    shown = cli("run", "whatworked", *flags, "--fitters", "none").stdout
    assert ("formula" in shown, "fitter" in shown.partition("A workflow has")[2]) == (True, False)
    assert play(("submit", {"formula": FORMULA}), fitters="none").score == pytest.approx(1)


def test_missing_a_small_option_costs_more_when_options_weigh_equally(play):
    metrics = play(("submit", {"formula": FORMULA.removesuffix("- 0.15*A*D")})).metrics
    assert metrics["balanced_recovery"] < metrics["recovery"] < 1


def test_code_runs_once_and_its_table_is_kept_out_of_the_reply(play, confinable):
    good = f"def predict(mask):\n    A, B, C, D, E = map(int, mask)\n    return {FORMULA}\nprint(1)"
    tries = ["x = 1", "table = [0.5]", "predict = lambda mask: 1 / 0", "raise SystemExit", good]
    episode = play(*[("submit", {"code": code}) for code in tries])
    causes = ["must define predict", "all 96 masks", "ZeroDivisionError", "could be read"]
    assert all(cause in reply for cause, reply in zip(causes, replies(episode), strict=False))
    assert replies(episode)[-1] == {"accepted": True}
    assert episode.trace.state["table"] == pytest.approx(list(TRUTH.values()))
    assert (episode.score, episode.metrics["route"]) == (pytest.approx(1), "code")


def test_the_calculators_ridge_can_be_submitted_as_code(play, confinable):
    as_code = play(SOME, ("submit", {"code": "table = fit_ridge(observations)['table']"}))
    assert as_code.score == pytest.approx(play(SOME, ("submit", {"fitter": "ridge-pair"})).score)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({}, "exactly one of"),
        ({"formula": "A", "table": [0.5]}, "exactly one of"),
        ({"formula": "A", "rules": RULES}, "prior for a fitter"),
        ({"code": "table = []"}, "code"),
        ({"formula": "F"}, "not one of the options' letters"),
        ({"table": [0.5]}, "all 96 masks"),
        ({"fitter": "mean"}, "may name are: ridge-main, ridge-pair"),
        ({"fitter": "ridge-main", "formula": "A"}, "takes no rules or formula"),
        ({"fitter": "ridge-main", "rules": [RULES[0] | {"equals": 2}]}, "A has no level 2"),
    ],
)
def test_a_wrong_answer_is_refused_and_the_episode_goes_on(play, answer, cause):
    episode = play(("submit", answer), ("submit", {"formula": FORMULA}), calculator="off")
    assert cause in replies(episode)[0]
    assert episode.score == pytest.approx(1)


def test_with_costs_a_mask_has_its_stated_price(play):
    dear, cheap = [mask for mask in TRUTH if mask[1::2] == "21"], ["00001", "10000"]
    calls = [("observe", {"masks": masks}) for masks in (cheap, dear[:7], dear[:2], ["03000"])]
    episode = play(*calls, ("submit", {"formula": "0"}), costs=True)
    bought, refused, again, illegal, _ = replies(episode)
    assert (bought["cost"], bought["remaining"]) == (0.34, 19.66)
    assert "cost 21.07, and your credit is 19.66. Nothing was spent" in refused
    assert again["cost"] == 6.02
    assert "each at most that of '12113'" in illegal
    assert episode.metrics["spent"] == 6.36


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("costs", [False, True])
def test_a_control_spends_its_budget_and_no_more(costs, batch):
    options = {"corpus": "corpus", "costs": costs}
    run = benchproof.run(
        "whatworked", "control:gp-effect", options=options, adapter_options={"batch": batch}
    )
    [episode] = run.episodes()
    assert episode.status == "ok"
    assert 20 - 0.17 < episode.metrics["spent"] <= 20
    assert max(len(call.arguments.get("masks", ())) for call in episode.trace.calls) == batch


def test_costs_need_a_table_that_states_them(cli):
    result = cli("run", "whatworked", "--costs", "--adapter", "control:mean", exits=2)
    assert "needs tables that state their costs" in result.stderr


def test_the_diagnostic_takes_any_level(play):
    claims = [*RULES, {"inert": "D", "when": "E", "equals": 3}]
    metrics = play(("report_rules", {"rules": claims}), diagnostic=True).metrics
    assert (metrics["rules_found"], metrics["rules_false"]) == (2, 1)


def test_the_assistant_gives_effects_and_runs_and_checks_the_prior(play):
    false = {"inert": "C", "when": "A", "equals": 0}
    seen = ("observe", {"masks": [*SOME[1]["masks"], "00001", "00101"]})
    prior = {"formula": f"2 * ({FORMULA})", "rules": [*RULES, false]}
    episode = play(seen, ("fit", prior | {"runs": 16}), ("fit", {"formula": "Z"}), assist=True)
    bought, found, refused = replies(episode)
    assert list(found["effects"]) == ["A=1", "B=1", "B=2", "C=1", "D=1", "E=1", "E=2", "E=3"]
    assert found["effects"]["D=1"]["mean"] == pytest.approx(-0.075, abs=0.02)
    assert found["effects"]["D=1"]["plus_minus"] >= 0
    assert next(iter(found["interactions"])) == "A*B"
    assert found["refuted_rules"] == [false | {"equals": "0"}]
    assert found["formula_mean_error"] > 0.2
    assert len({*found["next_runs"]} - bought["observations"].keys()) == bought["remaining"]
    assert "not one of the options' letters" in refused


def test_agent_and_fitter_are_set_side_by_side_and_the_run_stands_without_the_fitter(cli):
    rough = "0.1*A*B + 0.1*(E > 0)*(1 - C) - 0.1*A*D + 0.3"
    calls = [SOME, ("submit", {"fitter": "mixture", "formula": rough, "rules": RULES})]
    tool_calls = [{"name": name, "arguments": arguments} for name, arguments in calls]
    Path("both.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": tool_calls}))
    flags = ["--corpus", "corpus", "--assist", "--adapter", "script:both.jsonl", "--out", "run"]
    assert "fitter_alone" in cli("run", "whatworked", *flags).stdout
    [episode] = benchproof.load("run").episodes()
    metrics = episode.metrics
    assert metrics["recovery"] == metrics["together"] > metrics["fitter_alone"] + 0.1
    assert 0.5 < metrics["agent_alone"] < 0.9
    assert "equivalent" in cli("reproduce", "run", "--replay").stdout

    class Broken(benchproof.Fitter):
        def fit(self, space, seen, *, seed):
            raise AssertionError

    Broken.earlier = (Broken,)
    registry = benchproof.Registry()
    registry.add("fitters", "mixture", Broken)
    [again] = benchproof.rescore("run", remeasure=True, registry=registry).episodes()
    assert again.metrics == metrics


def test_a_run_with_levels_is_refitted_and_shown(cli):
    cli("run", "whatworked", "--corpus", "corpus", "--adapter", "control:mean", "--out", "run")
    cli("refit", "run", "--fitter", "gp-effect", "--rules", "--out", "refitted")
    assert benchproof.load("refitted").report.score.mean > 0.5
    for run in ("run", "refitted"):
        page = benchproof.render(run, "html")
        assert "True against predicted effects" in page
        assert "cannot be rebuilt" not in page


def test_a_large_binary_table_takes_a_formula_and_replies_to_a_fitter_as_it_did(play, write_table):
    write_table([index / 128 for index in range(128)])
    formula = " + ".join(f"{letter} / {2 << at}" for at, letter in enumerate("ABCDEFG"))
    assert play(("submit", {"formula": formula})).score == pytest.approx(1)
    fit = ("submit", {"fitter": "ridge-main"})
    assert len(replies(play(fit))[0]["table"]) == 128
    assert replies(play(fit, suite="large")) == [{"accepted": True}]
