"""The shell that an agent gets in a scratch folder."""

import asyncio
import tempfile
from pathlib import Path

import pytest

from benchproof import UsageError
from benchproof_sandbox import ScratchShell, _bubblewrap


@pytest.fixture(autouse=True)
def scratch(confinable, monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("scratch").resolve()))
    yield
    assert list(Path("scratch").iterdir()) == []


def session(*commands, given=None, **settings):
    """Run commands in one environment. Only the last one is given files."""

    async def main():
        shell = ScratchShell([], **settings)
        try:
            await shell.start()
            earlier = [await shell.run(command) for command in commands[:-1]]
            return [*earlier, await shell.run(commands[-1], given=given)]
        finally:
            await shell.stop()

    return asyncio.run(main())


def test_only_the_folder_lasts_from_one_command_to_the_next():
    results = session(
        "pwd; cat a/b.txt; echo kept > c; echo lost > /tmp/d; x=1; sleep 600 & cd a; exit 3",
        'cat c /tmp/d; echo "[$x]"',
        files={"a/b.txt": "é\n"},
    )
    assert results == [
        ("/tmp/work\né\n", 3),
        ("kept\ncat: /tmp/d: No such file or directory\n[]\n", 0),
    ]


def test_given_files_are_seen_by_their_command_alone_and_cannot_be_changed():
    unseen, seen = session(
        "ls /tmp/given", "echo no > /tmp/given/t; cat /tmp/given/t", given={"t": b"yes"}
    )
    assert unseen.exit_code == 2
    assert seen.output.endswith("Read-only file system\nyes")


def test_our_files_and_keys_are_out_of_reach_even_while_clearing_up(monkeypatch):
    monkeypatch.setenv("SOME_KEY", "made-up-value")
    ours = Path("ours.txt").resolve()
    ours.write_text("made-up-value")
    ours.chmod(0o444)
    locked = f"mkdir d; ln -s {ours} d/link; chmod 0 d ."
    results = session(f"env; cat {ours}", locked, "echo still here")
    assert "made-up-value" not in results[0].output
    assert results[2] == ("still here\n", 0)
    assert (ours.read_text(), ours.stat().st_mode & 0o777) == ("made-up-value", 0o444)


def test_long_commands_and_outputs_are_taken_and_endless_ones_stopped():
    long, endless = session(f"echo start{'x' * 200_000}end", "yes")
    assert (long.output[:6], long.output[-5:], long.exit_code) == ("startx", "xend\n", 0)
    assert "\n[180,009 bytes left out]\n" in long.output
    assert endless.exit_code is None
    assert session("sleep 600", seconds=0.5) == [("", None)]


def test_a_path_that_leaves_the_folder_is_refused():
    with pytest.raises(ValueError, match="not a path inside"):
        session("true", files={"../x": ""})


def test_without_a_sandbox_it_does_not_start(monkeypatch):
    monkeypatch.setattr(_bubblewrap, "why_unavailable", lambda: "it is not installed")
    with pytest.raises(UsageError, match="No sandbox is available"):
        session("true")
