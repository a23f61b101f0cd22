"""Reproducing, resuming and freezing analyzers' runs."""

import json
import shutil
import sys
import time
from pathlib import Path

import pytest
from fakes import SERVER, fake, play, seen, statuses, survivors
from preregistration import preregister
from small_corpus import LOOKUP, REFERENCES, write_corpus, write_files

import benchproof as bp

BIFROST = {
    "id": "bifrost",
    "runner": "bifrost",
    "requestedVersion": "0.10.5",
    "source": "https://github.com/BrokkAi/bifrost",
    "advertised": True,
}


def differences(run):
    again = bp.reproduce(
        run, out=f"again-{len(list(Path().glob('again-*')))}", agree=lambda action: True
    )
    return {mismatch.path.rpartition(".")[2] for mismatch in again.mismatches}


def test_reproduction_sees_a_moved_location_and_another_executable(monkeypatch):
    server = Path("server").resolve()
    server.write_text(f"#!{sys.executable} -S\n{SERVER.read_text()}")
    server.chmod(0o755)
    monkeypatch.setenv("FAKE_COLUMN", "17")
    run = play(
        write_corpus(REFERENCES),
        fake(command=["./server", str(Path("log").resolve()), "environment"]),
    )
    assert differences(run) == set()
    # The location stays on the import's line, so no status and no count changes.
    monkeypatch.setenv("FAKE_COLUMN", "16")
    assert "locations_digest" in differences(run)
    monkeypatch.setenv("FAKE_COLUMN", "17")
    server.write_text(server.read_text() + "\n")
    assert {"executable_sha256", "analyzer_sha256"} <= differences(run)


def test_reproduction_sees_a_changed_diagnostic_but_not_times_or_folders(monkeypatch):
    monkeypatch.setenv("FAULT", "disk")
    command = ["sh", "-c", 'echo "$(date +%T.%N) $PWD $FAULT"; false']
    run = play(write_corpus(REFERENCES), fake(prepareCommand=command))
    assert differences(run) == set()
    monkeypatch.setenv("FAULT", "memory")
    assert {"diagnostics_digest", "message"} <= differences(run)


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_run_cannot_be_frozen_until_it_has_resumed(cli, spawn, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    corpus = write_corpus({"usageLookups": [LOOKUP]}, REFERENCES)
    process = spawn("run", "usages", "--corpus", corpus, "--adapter", fake("hang"), "--out", "run")
    wait_until(lambda: seen("textDocument/references"))
    process.kill()
    wait_until(lambda: not survivors())
    assert [path.name for path in Path("run").glob("report*")] == ["report.partial.json"]
    assert (
        "partial report" in cli("freeze", "run/report.partial.json", "--out", "v1", exits=1).output
    )
    monkeypatch.setenv("FAKE_RECOVERED", "1")
    cli("resume", "run")
    assert statuses(bp.load("run")) == ["passed", "passed"]
    cli("freeze", "run", "--out", "v1")


def register(corpus, *others, **fields):
    candidate = {
        "id": "fake",
        "runner": "lsp",
        "requestedVersion": "1.2.3",
        "source": "https://example.invalid/fake",
        "profile": "fake.json",
        "profileSha256": bp.digest(Path("fake.json").read_bytes()),
        "advertised": True,
        "resolvedVersionPrefix": "1.2",
    }
    registry = {"schemaVersion": 1, "candidates": [candidate | fields, *others]}
    write_files(corpus, {"adapters/candidates.json": json.dumps(registry)})


def refusal(cli, *runs):
    return " ".join(cli("freeze", *runs, "--out", "refused", exits=1).output.split())


def test_freeze_holds_a_run_to_the_registry(cli):
    corpus = write_corpus(REFERENCES, REFERENCES | {"notPlanned": {"reason": "Too *hard*."}})
    run, other = play(corpus, fake()).path, play(corpus, "text-search").path
    for fields, message in [
        ({"advertised": False}, "not an advertised candidate"),
        ({"profileSha256": "0"}, "profileSha256"),
        ({"requestedVersion": "2"}, "requestedVersion"),
        ({"resolvedVersionPrefix": "1.3"}, "must start with"),
        ({"referenceRunner": "fake"}, "must be a canonical report"),
    ]:
        register(corpus, **fields)
        assert message in refusal(cli, run)
    register(corpus)
    assert "one report of each" in refusal(cli, run, play(corpus, fake()).path)
    assert "--include-unsupported" in refusal(
        cli, run, play(corpus, "text-search", include_unsupported=True).path
    )
    cli("freeze", run, other, "--out", "v1")
    cli("freeze", "--check", "v1")
    results = Path("v1/results.md").read_text()
    assert "| v1.2.3 | host_specific | 2 | 1 not_planned | 1/1 | 1/1 |" in results
    assert r"| shop/case-1 | not_planned | Too \*hard\*. |" in results
    assert "| exact | 1 | 0 | 1 | 0 | 0 |" in Path("v1/case-comparison.md").read_text()


@pytest.fixture
def evaluate(require, monkeypatch):
    require(shutil.which("bifrost"), "bifrost is missing: source .ci/analyzers")
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    return lambda corpus: [
        bp.run("usages", adapter, options={"corpus": corpus}, split="test", out=out).path
        for adapter, out in ((fake(), "fake-run"), ("lsp:bifrost", "bifrost-run"))
    ]


def test_an_evaluation_is_frozen_with_exactly_its_candidates(cli, evaluate):
    corpus = preregister()
    runs = evaluate(corpus)
    assert "needs a registry" in refusal(cli, *runs)
    register(corpus, BIFROST)
    assert "one run each of" in refusal(cli, runs[0])
    cli("freeze", *runs, "--out", "v1")
    cli("freeze", "--check", "v1")
    results = Path("v1/results.md").read_text()
    for expected in ("These repositories only.", "| huge | Too large. |", "| Does not build. |"):
        assert expected in results
    (corpus / "evidence/first-prompt.txt").write_text("changed")
    assert "evidence/first-prompt.txt has the SHA-256" in refusal(cli, *runs)


def test_what_only_agents_reviewed_cannot_be_frozen(cli, evaluate):
    corpus = preregister(document=lambda each: each["groundTruth"].update(status="agent_reviewed"))
    runs = evaluate(corpus)
    register(corpus, BIFROST)
    assert "only agent_reviewed" in refusal(cli, *runs)
