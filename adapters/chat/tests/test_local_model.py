"""A real model behind a real server: SmolLM2 on llama.cpp, which speaks all three APIs."""

import os
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest
from chat_fixtures import replies_of

import benchproof as bp

pytestmark = pytest.mark.xdist_group("local-model")

SERVE = Path(__file__).resolve().parents[3] / "examples/local-model/serve.sh"


def is_ready(url):
    try:
        return httpx2.get(f"{url}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def llama(require, tmp_path_factory):
    folder = os.environ.get("LOCAL_MODEL_FOLDER")
    require(folder, "llama.cpp and its model are absent: source .ci/local-model")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log, url = tmp_path_factory.mktemp("llama") / "log", f"http://127.0.0.1:{port}"
    with (
        log.open("w") as output,
        subprocess.Popen([SERVE, folder, str(port)], stdout=output, stderr=output) as process,
    ):
        try:
            while not is_ready(url):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def test_it_calls_a_tool_and_answers_from_the_reply(llama, install, spawn, spec, monkeypatch):
    install("examples/local-model")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{llama}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", llama)
    options = ["-o", "temperature=0", "-o", "max_tokens=60", "-o", "max_turns=3"]
    process = spawn("run", "phone-book", "--task", "Alice", *spec, *options, "--out", "run")
    printed, errors = process.communicate()
    assert "Score: 1.000" in printed, printed + errors
    [episode] = bp.load("run").episodes()
    [call] = episode.trace.calls
    assert (call.name, call.arguments, call.reply.data) == (
        "get_extension",
        {"name": "Alice"},
        4817,
    )
    first, second = (reply["tokens"]["input"] for reply in replies_of(episode))
    assert 0 < first < second
