"""Runs `benchproof` beside a loopback model: `offline_run.py ARGUMENTS...`, with JSON on stdin.

It starts real coding agents, so it insists on a network that reaches nothing else.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from model_server import KEY, serving

BENCHPROOF = Path(__file__).resolve().parents[3] / "mcp/tests/support/quiz_family.py"

assert [name for _, name in socket.if_nameindex()] == ["lo"]
given = json.load(sys.stdin)
with serving(given["plans"], given["faults"]) as model:
    keys = dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], KEY)
    urls = dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], model.url)
    environment = os.environ | keys | urls | {"OPENAI_BASE_URL": f"{model.url}/v1"}
    command = [sys.executable, BENCHPROOF, *sys.argv[1:]]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
outcome = {"code": ended.returncode, "printed": ended.stdout + ended.stderr}
seen = {"requests": model.requests, "refusals": model.refusals, "results": model.results}
json.dump(outcome | seen, sys.stdout)
