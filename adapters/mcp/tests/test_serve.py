"""`benchproof serve`, played by the SDK's client and by one that writes JSON-RPC itself."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import httpx2
import pytest
import quiz_family
from mcp import Client, StdioServerParameters, stdio_client
from quiz_family import DESIGN, failures

import benchproof as bp


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    reply = json.loads(result.content[0].text)
    assert result.is_error == (reply["status"] != "ok")
    return reply


async def play_the_ridge(client):
    """Play from the instructions and one listing. Return all that the server said."""
    assert "next_episode" in client.instructions
    names = {tool.name for tool in (await client.list_tools()).tools}
    assert names >= {"next_episode", "end_episode", "observe", "submit"}
    said = []
    while not (episode := await call(client, "next_episode", with_data=True))["data"]["done"]:
        said += [episode, await call(client, "observe", masks=DESIGN)]
        said.append(await call(client, "submit", fitter="ridge-pair"))
        assert said[-1]["episode_over"]
    return json.dumps(said)


class RawClient:
    """Speaks an old version of the protocol on a server's pipes."""

    def __init__(self, process):
        self.process, self.notifications = process, []
        me = {"name": "raw", "version": "1"}
        self.request("initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=me)
        self._send(method="notifications/initialized")

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method, **params):
        self._send(id=1, method=method, params=params)
        while "method" in (message := json.loads(self.process.stdout.readline())):
            self.notifications.append(message["method"])
        return message["result"]

    def call(self, tool, /, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        return json.loads(result["content"][0]["text"])

    def solve(self):
        assert not self.call("next_episode")["data"]["done"]
        return self.call("end_episode", answer=self.call("look")["data"])

    def leave(self):
        printed, errors = self.process.communicate()
        assert printed == ""
        assert "Traceback" not in errors
        return self.process.returncode, errors


@pytest.fixture
def serve():
    started = []

    def start(*flags, family="quiz"):
        command = [sys.executable, quiz_family.__file__, "serve", family, "--out", "run", *flags]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        started.append(subprocess.Popen(command, text=True, **pipes))
        return RawClient(started[-1])

    yield start
    for process in started:
        with process:
            process.kill()


def test_the_sdk_client_scores_the_published_figure_on_stdio():
    flags = ["--suite", "four", "--view", "opaque", "--client", "sdk", "--out", "run"]
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "benchproof", "serve", "whatworked", *flags]
    )

    async def play(errors):
        async with Client(stdio_client(server, errlog=errors)) as client:
            return await play_the_ridge(client)

    with Path("errors").open("w") as errors:
        said = asyncio.run(play(errors))
    report = bp.load("run").report
    assert (round(report.score.mean, 3), report.statuses["ok"]) == (0.612, 22)
    assert report.identity.adapter == "serve:sdk"
    assert not any(episode.task in said for episode in report.episodes)
    assert '"score"' not in said
    for expected in ("Score: 0.612", "shared one context", "the truth was within its reach"):
        assert expected in Path("errors").read_text()


def test_http_serves_only_its_own_origin_and_ends_with_the_run(spawn):
    process = spawn("serve", "whatworked", "--task", "wine", "--http", 0, "--out", "run")
    url = process.stderr.readline().split()[-1]
    assert url.startswith("http://127.0.0.1:")
    foreign = httpx2.post(url, json={}, headers={"Origin": "http://x.invalid"}, trust_env=False)
    assert foreign.status_code == 403

    async def play():
        async with Client(url) as client:
            await play_the_ridge(client)

    asyncio.run(play())
    printed, errors = process.communicate()
    assert (process.returncode, printed) == (0, ""), errors
    assert failures(bp.load("run")) == [("ok", None)]


def test_the_report_is_written_before_the_last_reply(serve):
    client = serve("--steps", "2", "--size", "2")
    for _ in range(4):
        assert client.solve()["episode_over"]
    client.process.kill()
    report = bp.load("run/report.json").report
    assert (report.completed, report.score.mean) == (True, 1)


@pytest.mark.parametrize(("stop", "code"), [(None, 1), (signal.SIGTERM, 1), (signal.SIGINT, 130)])
def test_a_run_that_is_left_midway_resumes(serve, cli, stop, code):
    client = serve("--resume")
    client.solve()
    client.call("next_episode")
    if stop:
        client.process.send_signal(stop)
        client.process.wait()
    exited, errors = client.leave()
    assert exited == code
    assert "--out run --resume" in errors
    assert "benchproof resume" not in errors
    assert failures(bp.load("run")) == [("ok", None)]
    refused = cli("resume", "run", exits=2, registry=quiz_family.registry())
    assert "benchproof serve" in refused.stderr

    client = serve("--resume")
    client.solve()
    client.solve()
    assert client.call("next_episode")["data"] == {"done": True}
    assert client.leave()[0] == 0
    assert failures(bp.load("run")) == [("ok", None)] * 3


def test_a_finished_run_is_served_as_done(serve):
    client = serve("--size", "1")
    client.solve()
    client.leave()
    client = serve("--size", "1", "--resume")
    assert len(client.request("tools/list")["tools"]) == 3
    assert client.call("look")["status"] == "error"
    assert client.call("next_episode")["data"] == {"done": True}
    assert client.leave()[0] == 0


def test_mistakes_are_answered_and_limits_end_only_their_episode(serve):
    client = serve("--max-calls", "2")
    assert "next_episode" in client.call("look")["data"]
    assert "unknown name" in client.call("next_episode", task="q2")["data"]
    first = client.call("next_episode")["data"]
    assert "data" not in first
    assert client.call("next_episode", with_data=True)["data"] == first | {"data": {"letters": 6}}
    assert "No tool is named" in client.call("peek")["data"]
    assert client.call("look", closely=True)["status"] == "error"
    stopped = client.call("look")
    assert stopped["episode_over"]
    assert "limit of 2 tool calls" in stopped["data"]
    client.call("next_episode")
    assert client.call("end_episode", answer=float("nan"))["status"] == "error"
    assert client.call("end_episode")["episode_over"]
    client.solve()
    assert client.leave()[0] == 0
    assert [kind for _, kind in failures(bp.load("run"))] == [
        "call_limit",
        "nothing_delivered",
        None,
    ]


def test_the_clock_runs_only_once_an_episode_is_taken(serve):
    client = serve("--max-seconds", "0.05", "--size", "2")
    client.call("next_episode")
    while (reply := client.call("look"))["status"] == "ok":
        time.sleep(0.01)
    assert reply["episode_over"]
    # Longer than the limit: were the second episode's clock running, it would be scored by now.
    time.sleep(0.2)
    assert client.leave()[0] == 1
    assert failures(bp.load("run")) == [("agent_failure", "time_limit")]


@pytest.mark.parametrize("tool", ["look_{task}", "next_episode"])
def test_a_client_that_lists_once_reaches_every_tool(serve, tool):
    client = serve("--tool", tool)
    names = [each["name"] for each in client.request("tools/list")["tools"]]
    assert len(names) == len(set(names))
    while not (episode := client.call("next_episode")["data"])["done"]:
        reply = client.call("call_tool", name=episode["tools"][0]["name"])
        client.call("end_episode", answer=reply["data"])
    assert bp.load("run").report.score.mean == 1


@pytest.mark.parametrize(("tool", "changes"), [("look", False), ("look_{task}", True)])
def test_a_client_that_does_not_list_again_is_told_in_words(serve, tool, changes):
    client = serve("--tool", tool)
    client.request("tools/list")
    assert "note" not in client.call("next_episode")
    client.call("end_episode")
    assert ("call_tool" in client.call("next_episode").get("note", "")) == changes
    assert client.notifications == ["notifications/tools/list_changed"] * changes


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_is_told_when_the_role_brings_other_tools(spawn, transport, mode):
    family_type = bp.Registry().load("families", "hpc")
    family = family_type(family_type.Options(), bp.Registry())
    tasks = [task for task in family.tasks() if task.split == "dev"]
    by_tools = {tuple(family.open(task, 0).tools): task for task in tasks}
    assert len(by_tools) > 1
    tasks = [f"--task={task.id}" for task in by_tools.values()]
    words = ["serve", "hpc", *tasks, "--out", "run"]
    server = StdioServerParameters(command=sys.executable, args=["-m", "benchproof", *words])
    if transport == "http":
        server = spawn(*words, "--http", 0).stderr.readline().split()[-1]

    async def play():
        told = asyncio.Queue()
        async with Client(server, mode=mode, message_handler=told.put) as client:
            assert client.server_capabilities.tools.list_changed
            listening = client.listen(tools_list_changed=True) if mode == "auto" else nullcontext()
            async with listening:
                for number in range(len(tasks)):
                    if number:
                        await call(client, "end_episode")
                        heard = await asyncio.wait_for(told.get(), 60)
                        assert heard.method == "notifications/tools/list_changed"
                    listed = [tool.name for tool in (await client.list_tools()).tools]
                    episode = await call(client, "next_episode")
                    assert listed[3:] == [tool["name"] for tool in episode["data"]["tools"]]
                    assert ("note" in episode) == bool(number)

    asyncio.run(play())


def test_a_client_talks_with_the_player_of_a_role(serve):
    Path("teller.jsonl").write_text('{"task_id": "*", "final_answer": "wordq0"}')
    client = serve("--asks", "--role", "teller=script:teller.jsonl", family="talk")
    assert client.request("tools/list")["tools"][-1]["name"] == "send_message"
    assert client.call("next_episode")["data"]["prompt"].startswith("Be brief.")
    heard = client.call("send_message", text="Which word?")["data"]
    assert client.call("send_message", text=heard)["episode_over"]
    assert client.leave()[0] == 0
    [episode] = bp.load("run").episodes()
    assert (episode.score, len(episode.trace.roles)) == (1, 1)


def test_a_client_sees_the_images_of_briefs_and_replies(serve):
    client = serve("--size", "1", family="see")
    results = [client.request("tools/call", name=name) for name in ("next_episode", "look")]
    images = [part for result in results for part in result["content"] if part["type"] == "image"]
    client.call("end_episode", answer=" ".join(f"{it['mimeType']} {it['data']}" for it in images))
    assert bp.load("run").report.score.mean == 1


def test_wrong_usage_stores_nothing(cli):
    assert "benchproof serve" in cli("run", "whatworked", "--adapter", "serve", exits=2).stderr
    assert "No task" in cli("serve", "whatworked", "--http", 0, "--task", "x", exits=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "whatworked", "--http", taken.getsockname()[1], exits=2)
    assert "Cannot listen" in refused.stderr
    assert not list(Path().iterdir())
