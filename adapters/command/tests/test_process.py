"""Finding, pinning, confining and ending the agent's process."""

import os
import signal
import socket
import tempfile
from pathlib import Path

import pytest
from quiz_family import failures

import benchproof as bp
import benchproof_whatworked
from benchproof_command import _confinement

# The child, a grandchild and a detached one hold a pipe open, which ends when all have died.
FAMILY = """
    held = os.open(os.environ["LIFE_SIGN"], os.O_WRONLY)
    for detached in (False, sys.platform == "linux"):
        subprocess.Popen(["sleep", "600"], pass_fds=[held], start_new_session=detached)
    os.write(held, b"alive")
"""


@pytest.fixture
def life_sign(monkeypatch):
    os.mkfifo("life-sign")
    monkeypatch.setenv("LIFE_SIGN", str(Path("life-sign").absolute()))
    return Path("life-sign")


@pytest.fixture
def _own_temporary_folder(monkeypatch):
    """A killed run cannot remove its scratch folders. pytest's paths are too long for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield


@pytest.mark.usefixtures("_own_temporary_folder")
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("arguments", [[], ["{mcp_config}", "{mcp_url}"]])
def test_no_descendant_outlives_the_run(agent, spawn, life_sign, stop, arguments):
    spec = agent(FAMILY + "    time.sleep(600)", *arguments)
    process = spawn("run", "whatworked", "--task", "wine", "--adapter", spec, "--out", "run")
    with life_sign.open("rb") as sign:
        assert sign.read(5) == b"alive"
        process.send_signal(stop)
        assert sign.read() == b""
    errors = process.communicate()[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert "Traceback" not in errors
    assert failures(bp.load("run")) == []


def test_descendants_end_with_their_step(agent, quiz, life_sign):
    with os.fdopen(os.open(life_sign, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as sign:
        run = quiz(agent(FAMILY + "    sys.exit(3)"))
        assert (sign.read(5), sign.read(1)) == (b"alive", b"")
    assert failures(run) == [("infrastructure_error", "agent_crashed")]


def test_a_run_resumes_from_any_folder_unless_a_file_changed(
    agent, quiz, quiz_registry, monkeypatch
):
    settings = Path("my settings").absolute()
    settings.write_text("calm")
    code = "read(); open(sys.argv[1].split('=')[1]); os.environ['READY']; solve()"
    run = quiz(agent(code, "--settings=my settings")).path.absolute()
    monkeypatch.chdir(run)
    monkeypatch.setenv("READY", "yes")
    settings.write_text("bold")
    with pytest.raises(bp.UsageError, match=r"Cannot resume.*my settings"):
        bp.resume(run, registry=quiz_registry)
    settings.write_text("calm")
    assert bp.resume(run, registry=quiz_registry).report.score.mean == 1


def test_words_reach_the_program_without_a_shell(agent, quiz):
    Path("build").mkdir()
    words = ["$HOME", "a b", ";", "*", "build", "", "x" * 5000]
    [episode] = quiz(agent("send(type='answer', answer=sys.argv[1:])", *words)).episodes()
    assert episode.trace.answer == words


def test_it_starts_in_the_workspace_or_where_it_is_told(agent, quiz):
    Path("project").mkdir()
    spec = agent("send(type='answer', answer=os.getcwd())")
    for out, options, expected in (("a", {}, "project"), ("b", {"cwd": "."}, ".")):
        [episode] = quiz(spec, family={"workspace": "project"}, options=options, out=out).episodes()
        assert Path(episode.trace.answer) == Path(expected).resolve()


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("", {}, "Name the program"),
        ("no-such-program", {}, "Cannot find the program"),
        ("./agent.py", {}, "Put its interpreter first"),
        ("echo 'open", {}, "No closing quotation"),
        ("sh -c 'echo {prompt}'", {}, "whole argument"),
        ("true", {"cwd": "absent"}, "not a folder"),
        ("true", {"network": True}, "need sandbox=true"),
        ("true", {"sandbox": True, "variables": "A=b"}, "no value"),
        ("true", {"sandbox": True}, "Cannot use sandbox=true: it is absent"),
        ("echo {prompt}", {"reports_cost": True}, "speaks JSON Lines"),
    ],
)
def test_a_wrong_command_stores_nothing(agent, quiz, monkeypatch, command, options, message):
    monkeypatch.setattr(_confinement, "why_unavailable", lambda: "it is absent")
    agent("pass")
    with pytest.raises(bp.UsageError, match=message):
        quiz(f"command:{command}", options=options)
    assert not Path("run").exists()


@pytest.fixture
def confined(confinable):
    return {"sandbox": True}


@pytest.mark.parametrize("sharing", [False, True])
def test_the_sandbox_shows_only_what_is_shared(agent, quiz, confined, monkeypatch, sharing):
    monkeypatch.setenv("MY_SETTING", "on")
    notes = Path("notes").absolute()
    notes.write_text("mine")
    truth = Path(benchproof_whatworked.__file__).with_name("corpus") / "wine.json"
    assert truth.exists()
    shares = {"network": True, "readable": [notes], "variables": "MY_SETTING"} if sharing else {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        spec = agent(f"""
            import socket
            open("scratch", "w")
            send(type="answer", answer={{
                "hidden": [os.path.exists(p) for p in {[str(truth), str(Path("run").absolute())]}],
                "shared": [
                    os.path.exists({str(notes)!r}),
                    "MY_SETTING" in os.environ,
                    socket.socket().connect_ex({listener.getsockname()}) == 0,
                ],
            }})
        """)
        run = quiz(spec, options=confined | shares)
    assert next(run.episodes()).trace.answer == {"hidden": [False] * 2, "shared": [sharing] * 3}
    [note] = run.manifest.notes
    assert "agent.py" in note
    assert [each in note for each in (str(notes), "MY_SETTING", "the network")] == [sharing] * 3


def test_mcp_works_in_the_sandbox_without_a_network(coding_agent, quiz, confined):
    run = quiz(coding_agent("{mcp_config}", "quiz"), family={"size": 2}, options=confined, jobs=2)
    assert run.report.score.mean == 1


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("echo {mcp_url}", {}, "needs network=true"),
        ("true", {"readable": "absent"}, "does not exist"),
        ("true", {"variables": "NO_SUCH_NAME"}, "is not set"),
    ],
)
def test_the_sandbox_refuses_what_cannot_work(quiz, confined, command, options, message):
    with pytest.raises(bp.UsageError, match=message):
        quiz(f"command:{command}", options=confined | options)
