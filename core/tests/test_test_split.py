"""The lock on the test split, and the count of its uses."""

from pathlib import Path

import pytest
from helpers import interrupt, played

import benchproof as bp

UNLOCK = "BENCHPROOF_UNLOCK_TEST"
RUN = ["run", "toy", "--adapter", "async"]


@pytest.fixture
def stored(run, monkeypatch):
    """A finished and an unfinished run on the test split, which is locked again."""
    with monkeypatch.context() as patch:
        patch.setenv(UNLOCK, "1")
        run(split="test", out="finished")
        run(split="test", out="unfinished")
    Path("unfinished/report.json").unlink()
    Path("unfinished/episodes.jsonl").unlink()
    played()


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize("value", [None, "", "0", "true", "yes", " 1", "1 ", "01", "1.0", "11"])
def test_only_exactly_1_opens_any_route(toy_cli, run, registry, monkeypatch, value):
    if value is not None:
        monkeypatch.setenv(UNLOCK, value)
    for words in [
        [*RUN, "--split", "test"],
        [*RUN, "--split", "TEST"],
        [*RUN, "--task", "t6"],
        [*RUN, "--task", "t0", "--task", "t6", "--split", "dev"],
        ["resume", "unfinished"],
        ["rescore", "finished"],
    ]:
        assert f"{UNLOCK}=1" in toy_cli(*words, exits=2).stderr
    for call in [
        lambda: run(split="test"),
        lambda: run(tasks=["t7"]),
        lambda: bp.resume("unfinished", registry=registry),
        lambda: bp.rescore(bp.load("finished"), registry=registry),
    ]:
        with pytest.raises(bp.UsageError, match="The test split is locked"):
            call()
    assert played() == []
    assert {path.name for path in Path().iterdir()} == {"finished", "unfinished"}


@pytest.mark.usefixtures("stored")
def test_the_tasks_decide_and_not_the_manifests_label(toy_cli):
    path = Path("unfinished/manifest.json")
    path.write_text(path.read_text().replace('"split": "test"', '"split": "dev"', 1))
    assert "locked" in toy_cli("resume", "unfinished", exits=2).stderr


def test_dev_is_the_default_even_when_unlocked(run, monkeypatch):
    monkeypatch.setenv(UNLOCK, "1")
    report = run().report
    assert (report.identity.split, report.requested, report.test_split_runs) == ("dev", 6, None)
    with pytest.raises(bp.UsageError, match="A run covers one split"):
        run(tasks=["t0", "t6"])


def test_reports_count_runs_but_not_resumes_or_rescores(toy_cli, run, registry, monkeypatch):
    monkeypatch.setenv(UNLOCK, "1")
    assert "has been run once on this machine" in toy_cli(*RUN, "--split", "test").stdout
    second = run(tasks=["t6"])
    assert (second.report.identity.split, second.report.test_split_runs) == ("test", 2)
    interrupt(second.path)
    assert bp.resume(second.path, registry=registry).report.test_split_runs == 2
    assert bp.rescore(second.path, registry=registry).report.test_split_runs == 2
    monkeypatch.delenv(UNLOCK)
    assert "has been run 2 times" in toy_cli("report", second.path).stdout
