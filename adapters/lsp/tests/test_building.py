"""Analyzers that are built from a commit."""

import sys
from pathlib import Path

import pytest
from fakes import SERVER, fake, play, statuses
from small_corpus import REFERENCES, commit, write_corpus

import benchproof as bp


def profile(revision, command="cp server.py built && chmod +x built"):
    build = {
        "repository": "upstream",
        "commit": revision,
        "command": ["sh", "-c", command],
        "executable": "built",
    }
    return fake(
        build=build,
        command=["{executable}", str(Path("log.jsonl").resolve()), "sound"],
        toolchains={"compiler": ["cat", str(Path("compiler").resolve())]},
    )


@pytest.fixture
def revision(tmp_path):
    Path("compiler").write_text("1")
    return commit(
        tmp_path / "upstream", {"server.py": f"#!{sys.executable} -S\n{SERVER.read_text()}"}
    )


def test_a_work_folder_keeps_a_build_until_something_changes(tmp_path, revision):
    write_corpus(REFERENCES, name="second")
    corpus = write_corpus(REFERENCES)

    def builds(adapter, work_dir="work"):
        run = play(corpus, adapter, work_dir=work_dir)
        assert statuses(run) == ["passed", "passed"]
        timings = run.report.timings
        assert "hashing" in timings
        assert ("checkout" in timings) == ("build" in timings)
        return "build" in timings

    assert builds(profile(revision))
    assert not builds(profile(revision))
    [executable] = Path("work").rglob("built")
    executable.write_text("changed")
    assert builds(profile(revision))
    assert builds(profile(revision, "install server.py built"))
    assert builds(profile(commit(tmp_path / "upstream", {"new": ""})))
    assert not builds(profile(revision))
    assert builds(profile(revision), work_dir=None)
    Path("compiler").write_text("2")
    assert builds(profile(revision))


@pytest.mark.parametrize(
    ("command", "message"), [("echo no linker; false", "no linker"), ("true", "made no file")]
)
def test_a_failed_build_stops_the_run(revision, command, message):
    with pytest.raises(bp.UsageError, match=message):
        play(write_corpus(REFERENCES), profile(revision, command), work_dir="work")


def test_a_commit_that_does_not_exist_is_named(revision):
    with pytest.raises(bp.UsageError, match="1" * 40):
        play(write_corpus(REFERENCES), profile("1" * 40))
