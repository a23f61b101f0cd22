"""`mcp:`, with agents on the SDK's server."""

import json
import shlex
import socket
import sys
import threading
from pathlib import Path

import mcp_test_agent
import pytest
import quiz_family
import uvicorn
from quiz_family import failures, stored_text

import benchproof as bp
from benchproof_mcp import _step_server

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "mcp_agent.py"
BY_COMMAND = shlex.join([sys.executable, mcp_test_agent.__file__])
TOKEN = "planted-0123456789abcdef"


@pytest.fixture(scope="module")
def url():
    """The agents over HTTP: open at /mcp, for a token at /locked, and out of order at /down."""
    agents = mcp_test_agent.build().streamable_http_app()

    async def app(scope, receive, send):
        path = scope.get("path")
        if path == "/locked" and (b"authorization", f"Bearer {TOKEN}".encode()) in scope["headers"]:
            scope, path = scope | {"path": "/mcp"}, "/mcp"
        if status := {"/locked": 401, "/down": 503}.get(path):
            await send({"type": "http.response.start", "status": status})
            await send({"type": "http.response.body"})
        else:
            await agents(scope, receive, send)

    config = uvicorn.Config(app, ws="none", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"{address}/mcp"
        server.should_exit = True
        thread.join()


def quiz(server, *, name="quiz", family=None, limits=None, **options):
    return bp.run(
        name,
        f"mcp:{server}",
        options=family,
        adapter_options=options,
        limits=limits,
        jobs=3,
        out="run",
        registry=quiz_family.registry(),
    )


def test_an_agent_at_a_url_scores_the_published_figure(url):
    settings = {"options": {"suite": "four"}, "adapter_options": {"tool": "ridge"}, "jobs": 4}
    report = bp.run("whatworked", f"mcp:{url}", **settings).report
    assert (round(report.score.mean, 3), report.statuses["ok"]) == (0.612, 22)
    assert any("within its reach" in note for note in report.manifest.notes)


def test_the_example_plays_as_the_pair_ridge_does_and_is_pinned():
    run = bp.run("whatworked", f"mcp:{shlex.join([sys.executable, str(EXAMPLE)])}", tasks=["wine"])
    control = bp.run("whatworked", "control:ridge-pair", tasks=["wine"])
    assert run.report.score.mean == pytest.approx(control.report.score.mean)
    assert str(EXAMPLE) in run.manifest.adapter.provenance.pins["files"]


@pytest.mark.parametrize("options", [{}, {"tool": "connect"}])
def test_both_ways_to_the_tools_give_a_final_answer(url, options):
    assert quiz(url, **options).report.score.mean == 1


@pytest.mark.parametrize("tool", ["talk", "talk_at_url"])
def test_both_ways_to_the_tools_hold_a_conversation(url, tool):
    [episode] = quiz(url, name="talk", tool=tool).episodes()
    assert [each.heard for each in episode.trace.steps[0].exchanges] == ["wordq0", None]
    assert episode.score == 1


def test_images_are_refused_before_the_run(url):
    with pytest.raises(bp.UsageError, match="does not support images"):
        quiz(url, name="see")
    assert not Path("run").exists()


def test_a_command_can_be_confined(confinable, monkeypatch):
    monkeypatch.setenv("MY_SETTING", "on")
    shared, private = Path("shared").absolute(), Path("private").absolute()
    shared.touch()
    private.touch()
    family = {"size": 1, "text": f"{shared} {private}"}
    run = quiz(BY_COMMAND, family=family, tool="peek", sandbox=True, readable=[shared])
    assert json.loads(next(run.episodes()).trace.answer) == [True, False, False]
    assert "in a sandbox with no network" in run.manifest.notes[0]


@pytest.mark.parametrize(
    ("server", "message"), [("true", "need sandbox=true"), ("http://127.0.0.1/", "for mcp:CMD")]
)
def test_options_of_the_sandbox_are_refused_where_they_do_nothing(server, message):
    with pytest.raises(bp.UsageError, match=message):
        quiz(server, network=True)


def test_the_stored_options_are_those_of_the_first_release():
    stored = bp.plan("whatworked", "mcp:true").adapter.options
    assert stored == {"tool": None, "prompt_argument": "prompt", "token_variable": None}


def test_each_step_has_a_process_of_its_own():
    [episode] = quiz(BY_COMMAND, family={"size": 1, "steps": 2}, tool="count").episodes()
    first, second = (int(step.answer) for step in episode.trace.steps)
    assert first != second


def test_a_plain_tool_answers_a_task_without_tools(url):
    run = quiz(url, family={"tool": "", "size": 1}, tool="echo", prompt_argument="question")
    assert next(run.episodes()).trace.answer == "Say the word. {'letters': 6}"


def test_a_delivery_stands_though_the_agent_never_returns(url, monkeypatch):
    monkeypatch.setattr(_step_server, "_SECONDS_TO_WIND_UP", 0.05)
    run = bp.run("whatworked", f"mcp:{url}", tasks=["wine"], adapter_options={"tool": "linger"})
    assert failures(run) == [("ok", None)]


@pytest.mark.parametrize(
    ("tool", "limits", "failure"),
    [
        ("garble", None, ("agent_failure", "protocol_error")),
        ("fail", None, ("infrastructure_error", "agent_crashed")),
        ("ignore", None, ("infrastructure_error", "not_connected")),
        ("hang", bp.Limits(seconds=0.1), ("agent_failure", "time_limit")),
        ("play", bp.Limits(calls=1), ("agent_failure", "call_limit")),
        ("connect", bp.Limits(calls=0), ("agent_failure", "call_limit")),
    ],
)
def test_faults_end_their_episode(url, tool, limits, failure):
    assert failures(quiz(url, tool=tool, limits=limits)) == [failure] * 3


def test_a_crash_shows_the_end_of_stderr_without_the_key(monkeypatch):
    monkeypatch.setenv("PLANTED_KEY", TOKEN)
    [episode] = quiz(BY_COMMAND, family={"size": 1}, tool="crash").report.episodes
    assert (episode.status, episode.failure.kind) == ("infrastructure_error", "agent_crashed")
    assert episode.failure.message.endswith("My key is [PLANTED_KEY]")
    assert TOKEN not in stored_text("run")


def test_a_token_comes_from_its_variable_and_is_not_stored(url, monkeypatch):
    locked = url.replace("/mcp", "/locked")
    monkeypatch.setenv("AGENT_TOKEN", "a-wrong-token")
    with pytest.raises(bp.UsageError, match=r"401.*token_variable"):
        quiz(locked, token_variable="AGENT_TOKEN")
    monkeypatch.setenv("AGENT_TOKEN", TOKEN)
    assert bp.resume("run", registry=quiz_family.registry()).report.score.mean == 1
    assert TOKEN not in stored_text("run")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tool": "absent"}, "It has: play, ridge"),
        ({"tool": "echo"}, "It has: question, data"),
        ({"tool": "needy"}, "requires 'mood'"),
        ({"tool": "echo", "prompt_argument": "question"}, "cannot reach this task's tools"),
    ],
)
def test_a_tool_that_does_not_fit_stops_the_run(url, options, message):
    with pytest.raises(bp.UsageError, match=message):
        quiz(url, **options)
    assert failures(bp.load("run")) == []


def test_a_server_that_is_down_stops_the_run(url):
    with pytest.raises(bp.BenchproofError, match=r"Cannot reach the agent.*503"):
        quiz(url.replace("/mcp", "/down"))
    assert failures(bp.load("run")) == []


@pytest.mark.parametrize(
    ("code", "error"),
    [("exit('No such model')", "No such model"), ("print('x' * 2**25); input()", None)],
)
def test_a_program_that_is_no_server_is_named_as_such(code, error):
    command = shlex.join([sys.executable, "-c", code])
    if error:
        with pytest.raises(bp.BenchproofError, match=error):
            quiz(command)
    else:
        assert failures(quiz(command)) == [("agent_failure", "protocol_error")] * 3


@pytest.mark.parametrize(
    ("spec", "variable", "message"),
    [
        ("mcp", None, "mcp:URL or mcp:CMD"),
        ("mcp:http://me:hunter2@127.0.0.1/mcp", None, "no credentials"),
        ("mcp:http://127.0.0.1/mcp?key=hunter2", None, "no credentials"),
        ("mcp:http://me:hunter2", None, "needs a host"),
        ("mcp:http://127.0.0.1/mcp", "hunter2", "must end in TOKEN"),
        ("mcp:http://127.0.0.1/mcp", "UNSET_TOKEN", "Set UNSET_TOKEN"),
        ("mcp:http://agent.invalid/mcp", "UNSET_TOKEN", "only over https"),
        ("mcp:no-such-program", None, "Cannot find the program"),
        ("mcp:true", "UNSET_TOKEN", "is for mcp:URL"),
    ],
)
def test_a_wrong_spec_is_refused_without_repeating_its_secret(cli, spec, variable, message):
    flags = ["-o", f"token_variable={variable}"] if variable else []
    refused = cli("run", "whatworked", "--adapter", spec, "--dry-run", *flags, exits=2)
    assert message in refused.stderr
    assert "hunter2" not in refused.output
