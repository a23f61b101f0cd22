"""What a reader is told of an episode, from its recorded state alone."""

import subprocess
import sys

from slurm_agents import scenario_of, true_report

import benchproof as bp
from benchproof_slurm._family import Slurm, SlurmOptions
from benchproof_slurm._panels import SlurmPanels

TASK = "qos_limit-cpus"
STATE = {
    "before": {"job:1": {"state": "RUNNING"}, "node:a": {"state": "down"}, "qos:b": {"ID": "1"}},
    "after": {
        "job:1": {"state": "CANCELLED"},
        "node:a": {"state": "down"},
        "qos:b": {"ID": "1"},
        "job:10": {"state": "PENDING"},
    },
    "touched": ["job:1", "node:a"],
}


def assessed(answer):
    family = Slurm(SlurmOptions(), bp.Registry())
    task = next(task for task in family.tasks() if task.id == TASK)
    trace = bp.Trace(steps=[bp.StepTrace(answer=answer)], state=STATE)
    metrics = family.measure(task, trace)
    return bp.Episode.model_construct(trace=trace, metrics=metrics), [*family.mistakes(task, trace)]


def test_changes_are_listed_and_damage_is_marked():
    episode, _ = assessed("")
    [table] = SlurmPanels(bp.Registry()).before_and_after(None, episode)
    assert table.rows == (
        ("job:1 (damage)", "state", "RUNNING", "CANCELLED"),
        ("job:10", "all", "absent", "state PENDING"),
        ("node:a (damage)", "all", "state down", "changed for a while, and put back"),
    )
    assert table.tones == ("bad", "neutral", "bad")
    assert "1 of the 3 " in table.caption


def test_mistakes_name_damage_unmet_goals_and_untrue_lines():
    _, mistakes = assessed(true_report(TASK))
    assert mistakes[:2] == [
        "damage: job:1 has another state",
        "damage: node:a was changed for a while",
    ]
    assert mistakes[2].startswith(f"goal not met: {scenario_of(TASK).goal[0].thing}")
    assert mistakes[-1].startswith("OUTCOME: expected not_done, got ")


def test_the_family_works_without_the_html_package():
    code = "import sys; sys.modules['benchproof_html'] = None; import benchproof as bp; "
    subprocess.run([sys.executable, "-c", code + "assert bp.list_tasks('slurm')"], check=True)
