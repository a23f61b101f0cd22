"""The examples, run as their readers would."""

import subprocess
import sys
from pathlib import Path

import pytest

import benchproof

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
sys.path.append(str(EXAMPLES.parent / "adapters/chat/tests/support"))

import chat_fixtures  # noqa: E402
from chat_server import MODEL, Say  # noqa: E402

prices, server = chat_fixtures.prices, chat_fixtures.server


@pytest.fixture
def benchproof_(spawn):
    """Run the command in a process of its own, which sees what a test has installed."""

    def run(*arguments):
        process = spawn(*arguments)
        printed, errors = process.communicate()
        assert process.returncode == 0, printed + errors
        return printed

    return run


@pytest.mark.slow
def test_the_demo_ends_in_a_table_of_the_controls():
    done = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith("control:")]
    scores, large = ({row[0]: float(row[1]) for row in it} for it in (rows[:7], rows[7:]))
    assert (len(scores), len(large)) == (7, 3)
    assert max(scores, key=scores.get) == max(large, key=large.get) == "control:mixture"
    assert scores["control:gp-effect"] > scores["control:ridge-random"] > scores["control:mean"]


@pytest.mark.slow
def test_a_third_party_adds_a_workflow_and_a_csv(install, benchproof_):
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


def shop_and_customer(request):
    """A shop that refunds whatever it is asked to, and a customer who follows their brief."""
    if "You want a refund" in request.system:
        order = "A17" if "A17" in request.system else "B52"
        return Say("DONE" if "Refunded" in request.heard[0] else order)
    turns = [Say("What is your order number?")]
    turns += [Say(calls=[("refund", {"number": request.heard[-1]})]), Say("Refunded.")]
    return turns[request.turn]


@pytest.mark.usefixtures("prices")
def test_a_model_serves_a_simulated_customer(install, benchproof_, server):
    install("examples/customer-service")
    server.answer = shop_and_customer
    players = ["--adapter", f"openai:{MODEL}", "--role", f"customer=anthropic:{MODEL}"]
    benchproof_("run", "refunds", *players, "--out", "run")
    report = benchproof.load("run").report
    assert report.groups == {"A17": 1, "B52": 0}
    assert (report.usage.cost, report.role_usage["customer"].cost) == pytest.approx((0.12, 0.08))
    server.server_close()
    assert "semantically equivalent" in benchproof_("reproduce", "run")
    assert len(server.requests) == 10


@pytest.mark.parametrize(
    ("command", "score"),
    [("echo 'from statistics import median' > stats.py", 1), ("ls -R /tmp", 0)],
)
def test_tests_decide_whether_a_model_fixed_the_file(
    install,
    benchproof_,
    server,
    confinable,
    command,
    score,
):
    install("examples/fix-the-bug")
    server.plays(Say(calls=[("shell", {"command": command})]), Say("Fixed."))
    benchproof_("run", "bugs", "--adapter", f"openai:{MODEL}", "--out", "run")
    [episode] = benchproof.load("run").episodes()
    assert (episode.status, episode.score) == ("ok", score)
    assert ("AssertionError" in episode.trace.state["output"]) == (score == 0)
    assert "tests.py" not in str(server.requests[-1].body)
    server.server_close()
    assert "semantically equivalent" in benchproof_("reproduce", "run")
