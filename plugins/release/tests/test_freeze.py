import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import benchproof
from benchproof import Check, Registry, Table
from benchproof_release import ReleasePolicy
from benchproof_whatworked import shipped_tables


@pytest.fixture
def corpus(tmp_path):
    shipped = Path(sys.modules[shipped_tables.__module__].__file__).with_name("corpus")
    (tmp_path / "tables").mkdir()
    for name in ("airfoil.json", "banknote.json"):
        shutil.copy(shipped / name, tmp_path / "tables")
    return tmp_path / "tables"


@pytest.fixture
def release(cli, play, corpus):
    play("a", "control:ridge-main", "--corpus", corpus)
    play("b", "control:mean", "--corpus", corpus)
    cli("freeze", "a", "b/report.json", "--out", "v1")
    return Path("v1")


def refused(cli, *runs, registry=None):
    output = cli("freeze", *runs, "--out", "v2", exits=1, registry=registry).stdout
    assert not list(Path().glob("*v2*"))
    return output


def test_a_bundle_reproduces_by_its_own_page_once_all_else_is_gone(
    cli, release, corpus, monkeypatch
):
    for folder in ("a", "b", corpus):
        shutil.rmtree(folder)
    monkeypatch.chdir(release.rename("moved"))
    commands = [line for line in Path("reproduce.md").read_text().splitlines() if "bench" in line]
    outputs = [cli(*shlex.split(command)[1:]).stdout for command in commands]
    assert sum(output.endswith("semantically equivalent\n") for output in outputs) == 2


def test_the_page_holds_the_scores_and_their_difference(release):
    a, b = (benchproof.load(name).report.score.mean for name in "ab")
    page = (release / "results.md").read_text()
    assert all(f"{value:.3f}" in page for value in (a, b, abs(a - b)))


def test_runs_under_other_options_are_shown_so_and_not_compared(cli, play, corpus):
    play("a", "control:ridge-main", "--corpus", corpus, "--budget", 4)
    play("b", "control:mean", "--corpus", corpus, "--budget", 14)
    cli("refit", "a", "--fitter", "gp-effect", "--out", "c")
    cli("freeze", "a", "b", "c", "--out", "v1")
    page = Path("v1/results.md").read_text()
    assert "| control-mean |  | budget 14 |" in page
    assert "Note on control-mean: The budget buys every mask" in page
    assert "resolved" not in page


def test_a_stale_page_is_found_and_written_again(cli, release):
    page = (release / "results.md").read_text()
    (release / "results.md").write_text(page.replace("0.", "1.", 3))
    assert "results.md: page: it is stale" in cli("freeze", "--check", release, exits=1).stdout
    cli("freeze", "--pages", release)
    assert (release / "results.md").read_text() == page


def test_a_change_to_any_bound_file_is_named(cli, release):
    names = json.loads((release / "release.json").read_text())["files"]
    assert len(names) == 8
    for name in names:
        content = (release / name).read_bytes()
        (release / name).write_bytes(content + b" ")
        assert f"{name}: file: it has changed" in cli("freeze", "--check", release, exits=1).stdout
        (release / name).unlink()
        assert f"{name}: file: it is missing" in cli("freeze", "--pages", release, exits=1).stdout
        (release / name).write_bytes(content)
    (release / "corpus/extra.json").touch()
    assert "not in the release" in cli("freeze", "--check", release, exits=1).stdout


def test_an_edited_summary_or_a_newer_format_is_named(cli, release):
    manifest = json.loads((release / "release.json").read_text())
    manifest["runs"][0]["score"]["mean"] = 1
    (release / "release.json").write_text(json.dumps(manifest))
    assert "summary" in cli("freeze", "--check", release, exits=1).stdout.splitlines()[-1]
    (release / "release.json").write_text(json.dumps(manifest | {"format": 99}))
    assert "Upgrade" in cli("freeze", "--check", release, exits=2).stderr


def test_a_partial_report_is_refused(cli, play):
    play("a")
    Path("a/report.json").unlink()
    assert "partial report" in refused(cli, "a")


def test_infrastructure_errors_are_refused(cli):
    class Down(benchproof.Adapter):
        def play(self, step):
            raise benchproof.InfrastructureError("outage", "The provider is down.")

    registry = Registry()
    registry.add("adapters", "down", Down)
    benchproof.run("whatworked", "down", tasks=["airfoil"], out="a", registry=registry)
    assert "1 infrastructure errors" in refused(cli, "a")


def test_what_cannot_stand_together_is_refused(cli, play, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    play("dev")
    play("test", "control:mean", "--split", "test", "--task", "airfoil__v17e022")
    play("other", "control:mean", "--profile", "whatworked-selection")
    cli("reproduce", "dev", "--replay", "--out", "replay")
    assert "they mix dev and test" in refused(cli, "dev", "test")
    assert "one profile: they mix" in refused(cli, "dev", "other")
    assert "given twice" in refused(cli, "dev", "dev")
    assert "never played" in refused(cli, "replay")


def test_an_edited_total_or_corpus_is_refused(cli, play, corpus):
    play("a", "control:mean", "--corpus", corpus)
    report = json.loads(Path("a/report.json").read_text())
    Path("edited.json").write_text(json.dumps(report | {"passed": 9}))
    assert "passed is 9" in refused(cli, "edited.json")
    (corpus / "airfoil.json").unlink()
    assert "differ in the corpus: airfoil" in refused(cli, "a")


def test_a_link_out_of_the_corpus_is_refused(cli, play, corpus):
    play("a", "control:mean", "--corpus", corpus)
    (corpus / "notes.txt").symlink_to(Path("a/report.json").resolve())
    assert "is a link" in cli("freeze", "a", "--out", "v2", exits=2).stderr


def test_a_family_adds_checks_and_pages(cli, play):
    class Policy(ReleasePolicy):
        def checks(self, runs):
            outcome = "passed" if len(runs) == 2 else "failed"
            yield Check(name="pair", subject="all", outcome=outcome, detail="two are needed")

        def pages(self, runs):
            return {"tasks": [Table(["task"], [["<b>|"], [next(iter(self.family.tasks())).id]])]}

    registry = Registry()
    registry.add("release_policies", "whatworked", Policy)
    play("a")
    play("b")
    assert "two are needed" in refused(cli, "a", registry=registry)
    cli("freeze", "a", "b", "--out", "v1", registry=registry)
    assert r"\<b\>\|" in Path("v1/tasks.md").read_text()
    assert {path.name for path in Path("v1/runs").iterdir()} == {
        "control-ridge-main",
        "control-ridge-main-2",
    }
