"""Runs whose manifests were written before there was a choice of API, or any pinned price."""

import json
from pathlib import Path

import pytest
from chat_fixtures import DELIVER
from chat_server import error

import benchproof as bp
from benchproof_openai import _adapter

SHARED = {
    **dict.fromkeys(["temperature", "top_p", "max_tokens", "reasoning_effort", "max_turns"]),
    **dict.fromkeys(["max_step_tokens", "max_step_cost"]),
    "extra_body": {},
    "retries": 10,
    "resend": True,
    "timeout": 900.0,
}
PLAYERS = {
    "openai:gpt-5": (SHARED | {"send_seed": False}, "localhost/v1"),
    "anthropic:claude-opus-5": (
        SHARED | {"max_tokens": 16384, "thinking": None, "cache": True},
        "localhost",
    ),
}


@pytest.mark.parametrize("by_its_flags", [False, True])
@pytest.mark.parametrize("spec", PLAYERS)
def test_a_released_run_resumes_as_it_began(server, registry, monkeypatch, spec, by_its_flags):
    monkeypatch.setattr(_adapter, "_HOSTS_WITH_RESPONSES", ("127.0.0.1",))
    server.plays(error(401), DELIVER)
    with pytest.raises(bp.UsageError):
        bp.run("seven", spec, out="run", registry=registry)
    path, (options, pinned) = Path("run/manifest.json"), PLAYERS[spec]
    manifest = json.loads(path.read_text())
    manifest["adapter"]["options"] = options
    manifest["adapter"]["provenance"]["pins"] = {"server": pinned}
    del manifest["revisions"]
    path.write_text(json.dumps(manifest))
    Path("run/report.partial.json").unlink()

    if by_its_flags:
        report = bp.run("seven", spec, out="run", resume=True, registry=registry).report
    else:
        report = bp.resume("run", registry=registry).report
    assert (report.score.mean, report.usage.cost > 0) == (1, True)
    new, old = server.requests
    if spec.startswith("openai"):
        assert (new.api, old.api) == ("responses", "chat")
    else:
        assert (new.body["max_tokens"], old.body["max_tokens"]) == (128_000, 16_384)
