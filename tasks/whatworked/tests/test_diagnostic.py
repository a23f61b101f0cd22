"""Reporting rules before measuring."""

import pytest

import benchproof

SUBMIT = ("submit", {"fitter": "ridge-main"})
OBSERVE = ("observe", {"masks": ["010"]})


def report(*rules):
    claims = [{"inert": inert, "when": when, "equals": value} for inert, when, value in rules]
    return ("report_rules", {"rules": claims})


@pytest.fixture(autouse=True)
def _one_table(write_table):
    # Beside its registered rule, B happens to do nothing while A is 1.
    values = [0.1, 0.1, 0.4, 0.4, 0.5, 0.9, 0.5, 0.9]
    write_table(values, rules=[{"inert": "C", "when": "A", "equals": 0}])


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([report(("C", "A", 0), ("c", "a", "0"))], (1, 1, 0, 0, True)),
        ([report(("C", "A", 0), ("B", "A", 1))], (2, 1, 0, 0, True)),
        ([report(("C", "A", 0), ("C", "A", 1))], (2, 1, 0, 1, False)),
        ([report()], (0, 0, 1, 0, False)),
        ([], (0, 0, 1, 0, False)),
    ],
)
def test_a_report_is_graded_against_the_true_rules(play, calls, expected):
    metrics = play(*calls, SUBMIT, diagnostic=True).metrics
    names = ["reported", "found", "missed", "false", "correct"]
    assert tuple(metrics[f"rules_{name}"] for name in names) == expected


def test_rules_come_once_and_before_any_measurement(play):
    calls = [OBSERVE, report(("Z", "A", 0)), report(), OBSERVE, report(("C", "A", 0)), SUBMIT]
    episode = play(*calls, diagnostic=True)
    statuses = [call.reply.status for call in episode.trace.calls]
    assert statuses == ["error", "error", "ok", "ok", "error", "ok"]
    assert (episode.metrics["rules_found"], episode.metrics["spent"]) == (0, 1)


def test_a_control_reports_the_rules_that_it_was_given():
    options = {"corpus": "corpus", "diagnostic": True, "rules": True, "budget": 2}
    [result] = benchproof.run("whatworked", "control:gp-effect", options=options).report.episodes
    assert (result.metrics["rules_correct"], result.metrics["violated_pairs"]) == (True, 0)
