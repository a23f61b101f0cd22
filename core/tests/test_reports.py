"""What a run stores, and how reporters show it."""

import csv
import hashlib
import io
import json
import os
import shutil
from pathlib import Path

import pytest
import toy
from helpers import files
from markdown_it import MarkdownIt

import benchproof as bp

FORMATS = ["text", "markdown", "csv", "json"]


@pytest.fixture
def saying(run):
    """A run in which some text is a group, a label, a failure's message and a note."""

    def start(text):
        class Family(toy.Family):
            def tasks(self):
                first, *rest = super().tasks()
                return [first.model_copy(update={"group": text}), *rest]

            def measure(self, task, trace):
                return {"side": text}

        async def play(step):
            raise bp.AgentFailure("gave_up", text)

        profile = toy.PROFILE.model_copy(update={"show": ("side",), "notes": (text,)})
        return run(play, family=Family, profile=profile, tasks=["t0", "t1"])

    return start


def test_report_json_holds_what_outside_scripts_rely_on(installed_toy, cli):
    result = cli("run", "toy", "--adapter", "perfect", "--size", 2, "--seed", 7, "--out", "run")
    assert result.stderr == "2 episodes to finish in run\n"
    assert result.stdout.startswith("toy 1.0, profile toy, split dev, adapter perfect\n")
    stored = files("run")
    report, manifest = json.loads(stored["report.json"]), json.loads(stored["manifest.json"])
    assert set(stored) == {"manifest.json", "episodes.jsonl", "report.json"}
    assert report["completed"] is True
    assert report["identity"] == {
        "family": "toy",
        "version": "1.0",
        "profile": "toy",
        "split": "dev",
        "adapter": "perfect",
        "model": None,
        "variant": None,
    }
    score = [report["score"][name] for name in ("mean", "low", "high")]
    assert score == pytest.approx([1, 0.025**0.5, 1])
    assert report["episodes"][1] == {
        "task": "t1",
        "repeat": 0,
        "status": "ok",
        "score": 1,
        "passed": True,
        "metrics": {"closeness": 1, "exact": True, "side": "not above", "scope": 2},
        "failure": None,
    }
    assert list(report["timings"]) == ["episodes"]
    assert report["manifest"] == manifest
    assert report["journal_digest"] == hashlib.sha256(stored["episodes.jsonl"]).hexdigest()
    assert (manifest["format"], manifest["seed"], manifest["options"]["size"]) == (1, 7, 2)
    assert [task["digest"] for task in manifest["tasks"]] == [bp.digest(0), bp.digest(10)]
    assert set(manifest["plugins"]) == {"benchproof-core", "toy"}
    assert "pydantic" in manifest["libraries"]
    assert json.loads(cli("report", "run", "--format", "json").stdout) == report


def test_a_report_stands_alone(run):
    finished = run()
    shutil.copy(finished.path / "report.json", "sent.json")
    assert bp.load("sent.json").report == finished.report
    with pytest.raises(bp.UsageError, match="is missing, so the traces cannot be read"):
        list(bp.load("sent.json").episodes())


def test_an_unfinished_run_has_its_full_scope_and_no_score(run, toy_cli):
    class Stops(toy.Perfect):
        async def play(self, step):
            if step.task_id == "t2":
                raise bp.BenchproofError("Out of credit.")
            await super().play(step)

    with pytest.raises(bp.BenchproofError, match="Out of credit"):
        run(Stops, out="run")
    assert "report.json" not in files("run")
    partial = json.loads(Path("run/report.partial.json").read_text())
    assert (partial["completed"], partial["score"], partial["requested"]) == (False, None, 6)
    assert (len(partial["episodes"]), len(partial["manifest"]["tasks"])) == (2, 6)
    for name in FORMATS:
        shown = toy_cli("report", "run", run().path, "--format", name, exits=1)
        assert shown.stderr == "Warning: not evidence until finished: run\n"


def test_several_runs_are_compared_by_what_differs(run):
    runs = [run("perfect"), run("perfect", limits=bp.Limits(calls=0)), run("direct_qa")]
    lines = bp.render(runs, "markdown").splitlines()
    assert lines[2:7] == [
        "| adapter | max calls | score | 95% interval | exact | ok |",
        "| --- | --- | ---: | ---: | ---: | ---: |",
        "| perfect | \\- | 1.000 | 0.292 to 1.000 | 6/6 | 6/6 |",
        "| perfect | 0 | 0.000 | 0.000 to 0.708 | \\- | 0/6 |",
        "| direct_qa | \\- | 0.000 | 0.000 to 0.708 | \\- | 0/6 |",
    ]
    assert len(json.loads(bp.render(runs, "json"))) == 3
    assert "not comparable" not in bp.render(runs)
    assert "not comparable" in bp.render([runs[0], run(tasks=["t0"])])


@pytest.mark.parametrize(("value", "shown"), [(-1234.5, "-1234.500"), (0.00012, "0.00012")])
def test_metrics_keep_their_digits(run, value, shown):
    family = type("Fixed", (toy.Family,), {"measure": lambda *_: {"exact": value}})
    assert f"| exact | {shown} |" in bp.render([run(family=family)], "markdown").replace("\\", "")


def test_csv_has_a_row_for_each_episode(run):
    rows = list(csv.DictReader(io.StringIO(bp.render([run("perfect", repeats=2)], "csv"))))
    assert len(rows) == 12
    columns = ["task", "group", "repeat", "status", "score", "exact", "liked"]
    assert [rows[3][name] for name in columns] == ["t1", "g1", "1", "ok", "1.0", "true", ""]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", ' =A1,"x"'])
def test_csv_defuses_formulas(saying, text):
    row = next(csv.DictReader(io.StringIO(bp.render([saying(text)], "csv"))))
    assert row["group"] == row["side"] == f"'{text}"


@pytest.mark.parametrize(
    "text", ["a|b \\| c", "<b>x</b> &amp;", "![x](y) [a](b)", "__a__ _b_ *c* `d` ~~e~~", "# a"]
)
def test_markdown_shows_text_as_text(saying, text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(bp.render([saying(text)], "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert {text, f"t0: {text}", f"Note: {text}"} <= {child.content for child in inline}


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_can_drive_a_terminal(saying, name):
    controls = "\x1b\x07\r\x9b\u202e\u2028"
    shown = bp.render([saying(f"[bold]{controls}\nScore: 1")], name)
    assert not set(controls) & set(shown)
    assert "\nScore: 1" not in shown
    assert "[bold]" in shown.replace("\\", "")


def test_a_locale_that_lacks_a_letter_still_gets_the_report(saying, spawn):
    process = spawn("report", saying("café").path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (0, "")
    assert "Note: caf\\xe9" in out


def test_report_out_writes_a_file_but_never_a_runs_own(run, toy_cli):
    finished = run(out="run")
    assert toy_cli("report", "run", "--format", "csv", "--out", "run.csv").stdout == ""
    assert Path("run.csv").read_text() == bp.render([finished], "csv")
    before = files("run")
    assert "never changed" in toy_cli("report", "run", "--out", "run/report.json", exits=2).stderr
    assert files("run") == before
    assert "Cannot write no/x" in toy_cli("report", "run", "--out", "no/x", exits=1).stderr


def test_report_out_writes_through_links_and_pipes(run, toy_cli):
    expected = bp.render([run(out="run")])
    Path("link").symlink_to("target")
    toy_cli("report", "run", "--out", "link")
    assert Path("target").read_text() == expected
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        toy_cli("report", "run", "--out", "pipe")
        assert reader.read().decode() == expected
