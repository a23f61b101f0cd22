"""Torn, damaged and newer files in a run's folder."""

import json
from pathlib import Path

import pytest
from helpers import journal, outcome, played

import benchproof as bp
from benchproof._store.journal import Journal


def test_a_last_line_cut_at_any_byte_costs_only_its_episode(run):
    async def answer(step):
        return "naïve ✓"

    path = run(answer, tasks=["t0", "t1"]).path / "episodes.jsonl"
    first, last = path.read_bytes().splitlines(keepends=True)
    episode = bp.Episode.model_validate_json(last)
    for cut in range(len(last) + 1):
        path.write_bytes(first + last[:cut])
        torn = Journal(path, bp.Episode)
        whole = cut >= len(last) - 1
        assert [each.task for _, each in torn.read()] == (["t0", "t1"] if whole else ["t0"])
        torn.open()
        torn.append(episode)
        torn.close()
        assert path.read_bytes() == first + last * (2 if whole else 1)


@pytest.mark.parametrize(("cut", "again"), [(1, []), (2, [("t5", 0)]), (300, [("t5", 0)])])
def test_resume_plays_only_the_torn_episode(run, registry, cut, again):
    whole = run()
    expected = outcome(whole)
    path = whole.path / "episodes.jsonl"
    path.write_bytes(path.read_bytes()[:-cut])
    (whole.path / "report.json").unlink()
    played()
    assert outcome(bp.resume(whole.path, registry=registry)) == expected
    assert played() == again
    assert len(journal(whole.path)) == 6


def test_damage_inside_the_journal_is_named_and_left_alone(run, toy_cli):
    path = run(out="run").path / "episodes.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    damaged = b"".join([lines[0], lines[1][:50] + b"\n", *lines[2:]])
    path.write_bytes(damaged)
    assert "episodes.jsonl, line 2, is damaged" in toy_cli("resume", "run", exits=2).stderr
    assert path.read_bytes() == damaged


def test_an_unreadable_journal_is_named(run, toy_cli):
    path = run(out="run").path / "episodes.jsonl"
    path.unlink()
    path.mkdir()
    assert "episodes.jsonl: Is a directory" in toy_cli("resume", "run", exits=2).stderr


def test_another_runs_episodes_are_refused(run, toy_cli):
    ours, theirs = run(out="run"), run()
    (ours.path / "episodes.jsonl").write_bytes((theirs.path / "episodes.jsonl").read_bytes())
    assert "under another manifest" in toy_cli("resume", "run", exits=2).stderr


@pytest.mark.parametrize("extra", [{}, {"invented_later": 1}])
@pytest.mark.parametrize("name", ["manifest.json", "report.json", "episodes.jsonl"])
def test_a_newer_format_asks_for_an_upgrade(run, toy_cli, name, extra):
    path = run(out="run", tasks=["t0"]).path / name
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3} | extra) + "\n")
    message = toy_cli("resume", "run", exits=2).stderr
    assert name in message
    assert "has format version 3, and this benchproof reads up to 2. Upgrade" in message


@pytest.mark.parametrize("command", ["resume", "report", "rescore"])
def test_what_is_not_a_run_is_said_so(toy_cli, command):
    assert "nowhere is not a run" in toy_cli(command, "nowhere", exits=2).stderr
    assert not Path("nowhere").exists()
