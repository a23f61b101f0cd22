"""The examples, run as their readers would."""

import subprocess
import sys
from pathlib import Path

import benchproof

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def test_the_demo_ends_in_a_table_of_the_controls():
    done = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith("control:")]
    scores = {row[0]: float(row[1]) for row in rows}
    assert len(scores) == 6
    assert scores["control:gp-effect"] > scores["control:ridge-random"] > scores["control:mean"]


def test_a_third_party_adds_a_workflow_and_a_csv(install, spawn):
    def benchproof_(*arguments):
        process = spawn(*arguments)
        printed, errors = process.communicate()
        assert process.returncode == 0, printed + errors
        return printed

    install("examples/own-workflow")
    ids = ["kiln_regression", "kiln_compression"]
    assert "kiln_compression, kiln_regression" in benchproof_("workflows", "list")
    benchproof_("workflows", "replay", *ids, "--out", "mine")
    benchproof_("workflows", "vary", *ids, "--seed", 5, "--out", "mine", "--jobs", 1)
    checks = benchproof_("validate", "whatworked", "--corpus", "mine").splitlines()
    assert ["rules", "hold", "2", "0", "0"] in map(str.split, checks)
    flags = ["--adapter", "control:gp-effect", "--rules", "--out", "run"]
    benchproof_("run", "whatworked", "--corpus", "mine", *flags)
    report = benchproof.load("run").report
    assert (report.statuses["ok"], list(report.groups)) == (4, ["compression", "regression"])
