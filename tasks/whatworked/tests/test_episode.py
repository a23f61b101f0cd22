"""Observing and submitting, as an agent meets them."""

import json

import pytest

import benchproof

MASKS = [format(index, "03b") for index in range(8)]
FLAT = dict.fromkeys(MASKS, 0.5)
SUBMIT = ("submit", {"table": FLAT})


@pytest.fixture(autouse=True)
def _one_table(write_table):
    write_table()


def test_anchors_and_repeats_are_free(play):
    episode = play(
        ("observe", {"masks": ["000", "010", "010", "111"]}),
        ("observe", {"masks": ["010", "101"]}),
        ("observe", {"masks": []}),
        SUBMIT,
        budget=2,
    )
    assert [call.reply.data for call in episode.trace.calls[:3]] == [
        {"observations": {"000": 0.1, "010": 0.4, "111": 0.7}, "cost": 1, "remaining": 1},
        {"observations": {"010": 0.4, "101": 0.9}, "cost": 1, "remaining": 0},
        {"observations": {}, "cost": 0, "remaining": 0},
    ]
    assert episode.metrics["spent"] == 2


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"masks": ["001", "01"]}, "'01': a mask is 3 characters"),
        ({"masks": ["001", "0x1"]}, "'0x1': a mask is 3 characters"),
        ({"masks": ["001", "01\n"]}, "a mask is 3 characters"),
        ({"masks": ["001", 101]}, "masks.1: Input should be a valid string"),
        ({"masks": "001"}, "masks: Input should be a valid array"),
        ({"mask": ["001"]}, "masks: Field required"),
        ({"masks": ["001", "010", "011"]}, "cost 3, and your credit is 2"),
    ],
)
def test_a_bad_request_is_refused_whole_and_spends_nothing(play, arguments, advice):
    episode = play(("observe", arguments), ("observe", {"masks": ["100", "110"]}), SUBMIT, budget=2)
    refused, accepted, _ = (call.reply for call in episode.trace.calls)
    assert refused.status == "error"
    assert advice in refused.data
    assert accepted.data["remaining"] == 0
    assert episode.metrics["spent"] == 2


def with_value(text):
    return json.dumps({"table": FLAT}).replace('"011": 0.5', text)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (with_value('"011": NaN'), "table.011: NaN is not a finite number"),
        (with_value('"011": 1e999'), "table.011: Infinity is not a finite number"),
        (with_value('"011": true'), "table.011: Input should be a valid number, got true"),
        (with_value('"011": "0.5"'), "table.011: Input should be a valid number"),
        (with_value('"011": null'), "table.011: Input should be a valid number"),
        (with_value('"011": 1.0000001'), "table.011: Input should be less than or equal to 1"),
        (with_value('"011": -0.1'), "table.011: Input should be greater than or equal to 0"),
        (with_value('"011": 0.5, "011": 0.6'), "duplicate key '011'"),
        (with_value('"011": 0.5, "0111": 0.6'), "'0111': a mask is 3 characters"),
        (with_value('"011": 0.5,').replace('"011": 0.5,,', ""), "these have none: '011'"),
        ({}, "either 'table' or 'fitter'"),
        ({"table": FLAT, "fitter": "ridge-pair"}, "either 'table' or 'fitter'"),
        ({"fitter": "gp-effect"}, "one of these fitters: ridge-main, ridge-pair"),
    ],
)
def test_a_bad_submission_is_refused_and_the_episode_stays_open(play, arguments, advice):
    episode = play(("submit", arguments), SUBMIT)
    refused, accepted = (call.reply for call in episode.trace.calls)
    assert refused.status == "error"
    assert advice in refused.data
    assert accepted.data == {"accepted": True}
    assert episode.status == "ok"


def test_whole_numbers_are_utilities(play):
    table = dict.fromkeys(MASKS, 0) | {"101": 1}
    assert play(("submit", {"table": table})).metrics["selected"] == "101"


def test_nothing_can_be_bought_or_changed_after_submitting(play):
    late = play(SUBMIT, ("observe", {"masks": ["101"]}), ("submit", {"fitter": "ridge-main"}))
    assert [call.reply.status for call in late.trace.calls] == ["ok", "error", "error"]
    assert late.metrics == play(SUBMIT).metrics


def test_observed_masks_are_graded_at_their_true_values(play):
    episode = play(("observe", {"masks": MASKS}), SUBMIT)
    assert (episode.score, episode.metrics["strict"], episode.metrics["route"]) == (
        1,
        True,
        "table",
    )


def test_no_submission_scores_zero_even_with_every_mask_seen(play):
    episode = play(("observe", {"masks": MASKS}))
    assert (episode.status, episode.score) == ("agent_failure", 0)
    assert episode.metrics == {
        "spent": 6,
        "recovery": 0,
        "exact": False,
        "near": False,
        "strict": False,
    }


def test_a_named_fitter_is_fitted_to_the_observations(play):
    episode = play(
        ("observe", {"masks": ["101"]}), ("submit", {"fitter": "mean"}), fitters=["mean"]
    )
    expected = dict.fromkeys(MASKS, (0.1 + 0.7 + 0.9) / 3) | {"000": 0.1, "101": 0.9, "111": 0.7}
    assert episode.trace.calls[-1].reply.data["table"] == pytest.approx(expected)
    assert episode.metrics["route"] == "mean"


def briefs(**options):
    seen = []

    class Reader(benchproof.Adapter):
        async def play(self, step):
            seen.append(step.brief)

    registry = benchproof.Registry()
    registry.add("adapters", "reader", Reader)
    tasks = options.pop("tasks", ())
    benchproof.run("whatworked", "reader", options=options, tasks=tasks, registry=registry)
    return seen


def test_the_full_view_shows_the_workflow_and_no_outcome_but_the_anchors():
    from benchproof_whatworked import shipped_tables

    [brief] = briefs(tasks=["concrete__d6"])
    truth = shipped_tables()["concrete__d6"].truth
    for fact in ("regression", "concrete", "- D (penalise). Off: alpha = 1.0", "class Regression("):
        assert fact in brief.text
    shown = {value for value in truth.values() if repr(value)[:9] in brief.model_dump_json()}
    assert shown == {truth["000000"], truth["111111"]}
    assert (brief.data["budget"], brief.data["rules"], brief.limits.seconds) == (20, None, 1800)


def test_the_opaque_view_names_nothing_and_rules_come_by_letter():
    [brief] = briefs(tasks=["concrete__d6"], view="opaque", rules=True)
    for secret in ("concrete", "regression", "polynomial"):
        assert secret not in brief.model_dump_json()
    assert "E has no effect while C is 0.\n- F has no effect while B is 0." in brief.text


@pytest.mark.parametrize(
    ("options", "budget"),
    [
        ({"suite": "four"}, 8),
        ({"suite": "paired"}, 20),
        ({"suite": "added"}, 32),
        ({"suite": "added", "budget": 0}, 0),
        ({"tasks": ["wine"]}, 8),
        ({"tasks": ["mitdb_100__d6"]}, 20),
        ({"corpus": "corpus"}, 6),
    ],
)
def test_default_budgets(options, budget):
    assert {brief.data["budget"] for brief in briefs(**options)} == {budget}
