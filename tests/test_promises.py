"""What programs call keeps working, and what users stored keeps opening."""

import json
import re
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest

import benchproof
from benchproof._base.record import FORMAT_VERSION
from benchproof._cli import main
from benchproof_study import Analysis

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tools"))

import build_catalogue  # noqa: E402
import build_snapshots  # noqa: E402
import build_stored  # noqa: E402

RECORDED = set(build_snapshots.INTERFACE.read_text().splitlines())
FORMATS = [f"format-{version}" for version in range(1, FORMAT_VERSION + 1)]
RUNS = [
    (report.parts[-4], report.parent.name)
    for report in sorted(ROOT.glob("tests/stored/*/runs/*/report.json"))
]


def test_nothing_public_is_gone_and_all_of_it_is_on_record():
    now = build_snapshots.interface()
    assert sorted(RECORDED - now) == [], "This breaks programs written against a release."
    assert sorted(now - RECORDED) == [], "If this is meant to be public: make snapshots"


def test_a_removal_would_be_seen(monkeypatch):
    compare = main.commands["compare"]
    monkeypatch.setattr(compare, "params", compare.params[:-1])
    monkeypatch.delattr(benchproof.Step, "call_sync")
    monkeypatch.setattr(benchproof, "load", lambda path, finished: None)
    assert RECORDED - build_snapshots.interface() >= {
        "$ benchproof compare --json",
        "benchproof.Step.call_sync",
        "benchproof.load needs only (path)",
    }


def test_the_catalogue_and_the_schemas_are_current():
    assert build_catalogue.CATALOGUE.read_text() == build_catalogue.catalogue(), "make snapshots"
    published = {path.name: path.read_text() for path in build_snapshots.SCHEMAS.iterdir()}
    assert published == build_snapshots.schemas(), "make snapshots"


@pytest.fixture(params=FORMATS)
def stored(request):
    return Path(shutil.copytree(ROOT / "tests/stored" / request.param, "stored"))


def holds(opened, written):
    """Say whether all that was written was read. A later format may add to it."""
    if isinstance(written, dict):
        return all(key in opened and holds(opened[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(opened) == len(written) and all(map(holds, opened, written))
    return opened == written


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(("stored", "name"), RUNS, indirect=["stored"])
def test_a_stored_run_opens_whole(stored, name):
    folder = stored / "runs" / name
    run = benchproof.load(folder)
    assert holds(
        run.report.model_dump(mode="json"), json.loads((folder / "report.json").read_text())
    )
    episodes = [episode.model_dump(mode="json") for episode in run.episodes()]
    latest = {(line["task"], line["repeat"]): line for line in lines_of(folder / "episodes.jsonl")}
    assert holds(episodes, list(latest.values()))
    assert {check.outcome for check in benchproof.verify(run)} == {"passed"}
    assert benchproof.rescore(run).report.score == run.report.score
    for reporter in ("text", "markdown", "json", "csv", "html"):
        assert run.report.identity.adapter in benchproof.render(run, reporter)


def test_an_unfinished_run_opens(stored):
    run = benchproof.load(stored / "runs/unfinished")
    assert (run.report.completed, run.report.requested) == (False, 3)
    assert [episode.trace.answer for episode in run.episodes()] == ["An incident is open."]


def test_an_unfinished_run_resumes(stored):
    class Mended(build_stored.Mock):
        async def play(self, step):
            return dict.fromkeys(step.brief.data.get("criteria", ["answer"]), True)

    registry = benchproof.Registry()
    registry.add("adapters", "mock", Mended)
    # As a new run, since the family's code is not what it was.
    run = benchproof.resume(stored / "runs/unfinished", out="resumed", registry=registry)
    assert run.report.statuses["ok"] == 3
    assert next(run.episodes()).trace.answer == "An incident is open."


def test_a_run_of_format_1_resumes_where_it_is():
    folder = shutil.copytree(ROOT / "tests/stored/format-1/runs/whatworked", Path("run"))
    whole, journal = benchproof.load(folder).report, folder / "episodes.jsonl"
    journal.write_bytes(journal.read_bytes().splitlines(keepends=True)[0])
    (folder / "report.json").unlink()
    resumed = benchproof.resume(folder).report
    assert (resumed.format, resumed.manifest_digest) == (1, whole.manifest_digest)
    assert resumed.score.mean == pytest.approx(whole.score.mean)


def test_stored_stages_are_not_paid_for_again():
    shutil.copytree(ROOT / "tests/stored/format-2/runs/interrupted", "run")
    report = benchproof.resume("run", registry=build_stored.hotel_registry()).report
    assert report.score.mean == 1
    assert (report.usage.cost, report.role_usage["guest"].cost) == (0.02, 0.01)


def test_a_stored_study_opens_whole(stored, cli):
    plan = stored / "study/study.toml"
    runs = cli("study", "runs", plan, "--format", "csv").stdout
    assert (runs.count(",ok,"), runs.count(",failed,")) == (5, 1)
    written = (stored / "study/analysis.json").read_text()
    assert holds(Analysis.model_validate_json(written).model_dump(mode="json"), json.loads(written))
    assert json.loads(cli("study", "show", plan, "--json").stdout)["outcome"] == "score"


def test_a_frozen_release_passes_its_checks(stored, cli):
    cli("freeze", "--check", stored / "release")


@pytest.mark.parametrize(
    ("schema", "files"),
    [
        ("manifest", "runs/*/manifest.json"),
        ("report", "runs/*/report*.json"),
        ("episode", "runs/*/episodes.jsonl"),
        ("release", "release/release.json"),
        ("study-journal", "study/*/journal.jsonl"),
        ("study-analysis", "study/analysis.json"),
    ],
)
def test_stored_files_follow_their_schemas(stored, schema, files):
    described = json.loads((build_snapshots.SCHEMAS / f"{schema}.json").read_text())
    validator = jsonschema.Draft202012Validator(described)
    records = [
        record
        for path in stored.glob(files)
        for record in (
            lines_of(path) if path.suffix == ".jsonl" else [json.loads(path.read_text())]
        )
    ]
    assert [list(validator.iter_errors(record)) for record in records] == [[]] * len(records) != []
    assert not validator.is_valid(records[0] | {"format": "one"})


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("runs/usages/report.json", "report stored/runs/usages"),
        ("runs/unfinished/manifest.json", "resume stored/runs/unfinished"),
        ("runs/unfinished/episodes.jsonl", "report stored/runs/unfinished"),
        ("release/release.json", "freeze --check stored/release"),
        ("study/study.runs/journal.jsonl", "study show stored/study/study.toml"),
    ],
)
def test_a_newer_format_is_named(stored, cli, file, command):
    text = (stored / file).read_text()
    (stored / file).write_text(re.sub(r'"format": ?\d+', '"format": 999, "novel": 1', text))
    message = cli(*command.split(), exits=2).stderr
    assert "format version 999" in message
    assert "Upgrade benchproof" in message
