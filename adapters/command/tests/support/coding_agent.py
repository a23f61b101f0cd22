"""Attaches as a coding agent does: `coding_agent.py --config=FILE PLAN`, with a prompt on stdin."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

config, plan = sys.argv[1].removeprefix("--config="), sys.argv[2]
[entry] = json.loads(Path(config).read_text())["mcpServers"].values()
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
server = subprocess.Popen([entry["command"], *entry["args"]], **pipes)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def request(method, **params):
    send(id=1, method=method, params=params)
    return json.loads(server.stdout.readline())["result"]


def call(name, **arguments):
    return json.loads(request("tools/call", name=name, arguments=arguments)["content"][0]["text"])


if plan == "late":
    time.sleep(1)
me = {"name": "stand-in", "version": "1"}
request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=me)
send(method="notifications/initialized")
tools = [tool["name"] for tool in request("tools/list")["tools"]]
prompt = sys.stdin.read()
if plan == "quiz":
    assert (tools, prompt[:13]) == (["look"], "Say the word.")
    print(call("look")["data"])
elif plan == "late":
    print(call("look")["seconds_left"])
elif plan == "talk":
    assert prompt.startswith("Be brief.\n\nAsk for the word.")
    assert f"`{tools[-1]}`" in prompt
    assert call(tools[-1], words="What?")["status"] == "error"
    word = call(tools[-1], text="Which word?")["data"]
    assert call(tools[-1], text=word)["conversation_over"]
    assert call(tools[0])["status"] == "error"
    print("We have talked.")
elif plan == "see":
    assert "`view_images`" in prompt
    parts = [request("tools/call", name=name)["content"][1] for name in ("view_images", "look")]
    print(*(f"{part['mimeType']} {part['data']}" for part in parts))
elif plan == "loop":
    while True:
        call("look")
else:
    call("observe", masks=["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"])
    call("submit", fitter="ridge-pair")
    if plan == "linger":
        signal.pause()
    print("I have submitted.")
