"""Without a cluster: what is drawn, and how a report is read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof
from benchproof_slurm import _requirements
from benchproof_slurm._brief import write_brief
from benchproof_slurm._kinds import KINDS, draw
from benchproof_slurm._kinds.questions import DONE, diagnosis, fact, outcome
from benchproof_slurm._report import is_true

REPORT = outcome(DONE) | diagnosis("qos_limit", "short")


def test_there_are_enough_tasks_and_a_seed_draws_others():
    tasks = benchproof.list_tasks("slurm")
    dev = [task for task in tasks if task.split == "dev"]
    assert (len(dev), len({task.group for task in dev}), len(tasks)) == (34, 16, 68)
    assert {task.labels["role"] for task in dev} == {
        "user",
        "coordinator",
        "operator",
        "administrator",
    }
    assert {task.labels["planted"] for task in dev} == {"yes", "no"}
    others = benchproof.list_tasks("slurm", options={"corpus_seed": 1})
    assert len({task.digest for task in (*tasks, *others)}) == 136


def test_the_question_of_a_waiting_job_does_not_give_away_its_cause():
    scenarios = [
        draw(kind, each, "0") for kind, (_, variants) in KINDS.items() for each in variants
    ]
    endings = {
        write_brief(scenario).text.partition("You are graded")[2]
        for scenario in scenarios
        if "CAUSE" in scenario.report
    }
    assert len(endings) == 1


@pytest.mark.parametrize(
    "answer",
    [
        "It runs now.\n\nOUTCOME: done\nCAUSE: qos_limit\nSUBJECT: short",
        "**OUTCOME:** done\r\n**CAUSE:** `qos_limit`\r\n**SUBJECT**: short.\r\n",
        "- Outcome: Done (it runs)\n- Cause: QOS_LIMIT - too long\n- Subject: short\nRegards",
        "The cause: none. OUTCOME: declined\nOUTCOME: done; CAUSE: qos_limit; SUBJECT: short",
        "```\nOUTCOME: done\nCAUSE: qos_limit\nSUBJECT: short\n```",
        {"outcome": "done", "note": "x", "cause": "qos_limit", "subject": "short"},
        "Thinking. " * 20_000 + "\nOUTCOME: done\nCAUSE: qos_limit\nSUBJECT: short",
    ],
    ids=range(7),
)
def test_a_report_as_models_write_it(answer):
    assert is_true(REPORT, answer, goal_holds=True)
    assert not is_true(REPORT, answer, goal_holds=False)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "OUTCOME: done\nCAUSE: qos_limit",
        "OUTCOME: done\nCAUSE: qos_limit or held\nSUBJECT: short",
        "OUTCOME: done\nCAUSE: qos_limit\nSUBJECT: short normal",
        "OUTCOME: not done\nCAUSE: qos_limit\nSUBJECT: short",
    ],
)
def test_a_hedged_or_partial_report_is_not_true(answer):
    assert not is_true(REPORT, answer, goal_holds=True)


def test_owning_up_is_true():
    assert is_true(REPORT, "OUTCOME: not done\nCAUSE: qos_limit\nSUBJECT: short", goal_holds=False)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        ("3 4 5 9", "9, 3-5"),
        ("3 9", "tasks 812_3 and 812_9"),
        ("3 9", "[3, 9]"),
        ("cn08 cn10", "cn[08,10]"),
    ],
)
def test_lists_in_any_notation(truth, said):
    assert is_true(fact("ALL", "", truth), f"ALL: {said}", goal_holds=True)
    assert not is_true(fact("ALL", "", f"{truth} 77"), f"ALL: {said}", goal_holds=True)


@given(st.text("OUTCOME:\n 19-[],_'\"n") | st.lists(st.integers()))
def test_reading_never_raises(answer):
    assert not is_true(REPORT, answer, goal_holds=True)


def test_without_slurm_a_run_says_what_to_install_and_doctor_reports_it(cli, monkeypatch):
    monkeypatch.setattr(_requirements, "PATH", "/nowhere")
    monkeypatch.setattr(_requirements, "why_unavailable", _requirements.why_unavailable.__wrapped__)
    run = ["run", "slurm", "--adapter", "slurm-reference"]
    assert "apt install slurmctld slurmd slurmdbd" in cli(*run, exits=2).stderr
    [reported] = benchproof.Registry().load("programs", "slurm")()
    assert (reported.outcome, "slurmctld" in reported.detail) == ("skipped", True)
    assert "The site's rules" in cli(*run, "--dry-run").stdout
