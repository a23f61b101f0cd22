"""Taking results out: rows of episodes, and agents by benchmarks."""

import csv
import io
import shutil
from pathlib import Path

import pytest
import toy

import benchproof as bp


class Telling(toy.Family):
    def mistakes(self, task, trace):
        return (f"digit {number} of {self.secrets[task.id]}" for number in range(23))


async def answering(step):
    step.spend(bp.Usage(input_tokens=7, output_tokens=2, cost=0.5))
    await step.call("submit", {"value": 100 if step.task_id == "t1" else 30})
    return f"=said {step.task_id}"


def test_a_row_has_the_answer_labels_tokens_cost_seconds_and_prompt(run):
    done = run(answering, family=Telling)
    frame = done.frame().set_index("task")
    assert frame.loc["t1", ["answer", "parity", "input_tokens", "cost"]].tolist() == [
        "=said t1",
        "odd",
        7,
        0.5,
    ]
    assert frame["prompt"].str.startswith("Guess.").all()
    assert frame["seconds"].tolist() == [episode.seconds for episode in done.episodes()]
    assert frame["mistakes"].notna().tolist() == (~frame["passed"]).tolist()
    rows = list(csv.DictReader(io.StringIO(bp.render(done, "csv"))))
    assert rows[1]["answer"] == "'=said t1"
    assert sum(float(row["cost"]) for row in rows) == done.report.usage.cost


def test_a_row_has_the_cost_of_every_attempt(run, registry):
    failing = [True]

    class Flaky(bp.Adapter):
        async def play(self, step):
            if failing:
                step.spend(bp.Usage(input_tokens=1, output_tokens=1, cost=0.25))
                raise ConnectionError
            return await answering(step)

    done = run(Flaky, tasks=["t0"])
    failing.clear()
    [row] = bp.resume(done.path, registry=registry).rows()
    assert (row["cost"], row["input_tokens"], row["answer"]) == (0.75, 8, "=said t0")


def test_a_report_without_its_journal_still_gives_rows(run, caplog):
    shutil.copy(run(answering).path / "report.json", "alone.json")
    assert [row["answer"] for row in bp.load("alone.json").rows()] == [None] * 6
    assert "Answers and costs are left out" in caplog.text


def test_mistakes_are_shown_for_what_did_not_pass_and_survive_a_rescore(run, registry):
    done = bp.rescore(run(answering, family=Telling), out="again", registry=registry)
    assert done.report.episodes[1].mistakes[-2:] == ("digit 19 of 10", "and 3 more")
    for format in ("text", "markdown"):
        assert "digit 0 of 10" in bp.render(done, format)
        assert "digit 0 of 20" not in bp.render(done, format)


def test_the_truth_of_a_test_split_is_never_stored(run, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    done = run(answering, family=Telling, split="test")
    assert "digit" not in (done.path / "episodes.jsonl").read_text()


@pytest.fixture
def runs(run):
    """Two agents on two corpora, of which one run is missing."""
    for name, secret in (("easy_set", 5), ("50% & more", 99)):
        Path(f"{name}.json").write_text(f'{{"t0": {secret}}}')
    return [
        run(player, options={"corpus": f"{name}.json"}).path
        for player, name in (
            (answering, "easy_set"),
            ("perfect", "easy_set"),
            ("perfect", "50% & more"),
        )
    ]


def test_markdown_has_agents_by_benchmarks(runs):
    header, _, first, second = (
        line for line in bp.render(runs, "markdown").splitlines() if "|" in line
    )
    assert header == r"| agent | toy easy_set | cost | toy 50% \& more |"
    mean, interval = bp.load(runs[0]).report.score.cells()
    assert first == rf"| custom | {mean} ({interval}) | \$3.00 | \- |"
    assert second.startswith("| perfect | 1.000 (")


def test_latex_has_the_same_and_its_name_chooses_it(runs, toy_cli):
    toy_cli("report", *runs, "--out", "table.tex")
    written, score = Path("table.tex").read_text(), bp.load(runs[0]).report.score
    assert r"\multicolumn{3}{c}{toy easy\_set} & \multicolumn{2}{c}{toy 50\% \& more}" in written
    row = (
        rf"custom & {score.mean:.3f} & $[{score.low:.3f}, {score.high:.3f}]$ & \$3.00 & -- & -- \\"
    )
    assert row in written.splitlines()


def test_runs_share_a_column_only_if_they_can_be_compared(run):
    runs = [
        run("perfect"),
        run("perfect", seed=1),
        run("async", limit=2),
        run("async", limits=bp.Limits(calls=5)),
    ]
    written = bp.render(runs, "latex")
    assert all(name in written for name in ("{toy}", "{toy, 2 of 6 tasks}", "{toy, max calls 5}"))
    assert "\nperfect, run 2 & 1.000" in written


@pytest.mark.parametrize(
    ("name", "start"), [("x.CSV", "run,"), ("x.json", "{"), ("v1.2.tex", "%"), ("x.log", "toy ")]
)
def test_the_format_follows_the_files_name(run, toy_cli, name, start):
    path = run().path
    toy_cli("report", path, "--out", name)
    assert Path(name).read_text().startswith(start)
    toy_cli("report", path, "--out", name, "--format", "json")
    assert Path(name).read_text().startswith("{")


@pytest.mark.parametrize(("name", "warns"), [("x.pdf", True), ("x.txt", False), ("x.md", False)])
def test_a_name_of_no_format_gets_a_warning(run, toy_cli, name, warns):
    assert ("plain text" in toy_cli("report", run().path, "--out", name).stderr) == warns


def test_a_long_failure_keeps_its_end(run):
    async def crashing(step):
        raise RuntimeError("start" + "x" * 9000 + "the cause")

    message = run(crashing, tasks=["t0"]).report.episodes[0].failure.message
    assert (message[:19], message[-9:], len(message)) == ("RuntimeError: start", "the cause", 4000)
