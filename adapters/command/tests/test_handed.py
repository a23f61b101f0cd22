"""Commands with placeholders: a prompt in, tools over MCP, and the answer on stdout."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from quiz_family import failures

import benchproof as bp
from benchproof_mcp import _step_server

SDK_CLIENT = """
import asyncio, json, sys
from mcp import Client, StdioServerParameters

async def look(server):
    async with Client(server) as client:
        return json.loads((await client.call_tool("look")).content[0].text)["data"]

entry = json.load(open(sys.argv[1]))["mcpServers"]["benchproof"]
assert asyncio.run(look(StdioServerParameters(**entry))) == asyncio.run(look(sys.argv[2]))
print(asyncio.run(look(sys.argv[2])))
"""


def test_overlapping_episodes_score_the_published_figure(coding_agent):
    spec = coding_agent("--config={mcp_config}", "ridge")
    run = bp.run("whatworked", spec, options={"suite": "four"}, jobs=4)
    assert (round(run.report.score.mean, 3), run.report.statuses["ok"]) == (0.612, 22)
    assert {episode.trace.answer for episode in run.episodes()} == {"I have submitted."}


def test_stdout_is_the_final_answer(coding_agent, quiz):
    run = quiz(coding_agent("{mcp_config}", "quiz"), family={"size": 3, "steps": 2}, jobs=3)
    assert run.report.score.mean == 1


def test_the_sdk_client_attaches_by_configuration_and_by_url(quiz):
    command = shlex.join([sys.executable, "-c", SDK_CLIENT, "{mcp_config}", "{mcp_url}"])
    assert quiz(f"command:{command}").report.score.mean == 1


def test_an_agent_that_goes_on_is_stopped(coding_agent, quiz, monkeypatch):
    monkeypatch.setattr(_step_server, "_SECONDS_TO_WIND_UP", 0.05)
    looping = quiz(coding_agent("{mcp_config}", "loop"), limits=bp.Limits(calls=3))
    assert failures(looping) == [("agent_failure", "call_limit")]
    lingering = bp.run("whatworked", coding_agent("{mcp_config}", "linger"), tasks=["wine"])
    assert failures(lingering) == [("ok", None)]


@pytest.mark.parametrize("text", ["$(touch hit); `touch hit` '\" {mcp_config} \\1", "--help", "@x"])
def test_a_prompt_stays_one_argument_of_text(agent, quiz, text):
    spec = agent("print(json.dumps(sys.argv[1:]))", "{prompt}", "--say={prompt}")
    [episode] = quiz(spec, family={"text": text, "tool": ""}, options={"cwd": "."}).episodes()
    bare = f" {text}" if text[0] in "-@" else text
    assert episode.trace.answer == json.dumps([bare, f"--say={text}"])
    assert not Path("hit").exists()


def test_a_command_can_judge(agent, quiz):
    judge = "command:printf %s {prompt}"
    [episode] = quiz(agent("read(); solve()"), family={"judged": True}, judges=[judge]).episodes()
    assert [verdict.step.answer for verdict in episode.trace.verdicts] == ["Judge q0."]


@pytest.mark.parametrize(
    ("code", "limits", "failure"),
    [
        ("print('Rate limited'); sys.exit(1)", None, ("infrastructure_error", "agent_crashed")),
        ("print()", None, ("agent_failure", "nothing_delivered")),
        ("while True: os.write(1, b'x\\n' * 65536)", None, ("agent_failure", "protocol_error")),
        ("time.sleep(600)", bp.Limits(seconds=0.2), ("agent_failure", "time_limit")),
    ],
)
def test_faults_end_their_episode(agent, quiz, code, limits, failure):
    spec = agent(code, "{mcp_config}", "{mcp_url}")
    assert failures(quiz(spec, family={"tool": ""}, limits=limits)) == [failure]


@pytest.mark.parametrize(
    ("code", "seconds", "kind", "message"),
    [
        ("print('wordq0')", None, "not_connected", "finished without connecting"),
        ("time.sleep(600)", 0.2, "not_connected", "agent:claude-code"),
        ("sys.exit('No such flag')", None, "agent_crashed", "No such flag"),
    ],
)
def test_an_agent_that_never_connects_is_not_scored(agent, quiz, code, seconds, kind, message):
    run = quiz(agent(code, "{mcp_config}"), limits=bp.Limits(seconds=seconds))
    assert failures(run) == [("infrastructure_error", kind)]
    assert message in run.report.episodes[0].failure.message


def test_the_time_before_connecting_counts_against_the_agent(coding_agent, quiz):
    [episode] = quiz(coding_agent("{mcp_config}", "late")).episodes()
    assert int(episode.trace.answer) <= 1798


@pytest.mark.parametrize(
    ("family", "message"),
    [({}, "cannot reach this task's tools"), ({"tool": "", "text": "x" * 2**17}, "from stdin")],
)
def test_a_command_that_cannot_work_stops_the_run(quiz, family, message):
    with pytest.raises(bp.UsageError, match=message):
        quiz("command:echo {prompt}", family=family)


def test_only_the_mcp_placeholders_need_the_mcp_package(agent, quiz, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("benchproof_mcp.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "benchproof_mcp", None)
    with pytest.raises(bp.UsageError, match="benchproof-mcp"):
        quiz("command:cat {mcp_config}")
    assert quiz(agent("read(); solve()")).report.score.mean == 1
