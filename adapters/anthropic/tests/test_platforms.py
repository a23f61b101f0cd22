"""Bedrock and Vertex, through the SDK's own clients, with made-up credentials."""

import json
import os
import sys
from pathlib import Path

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, replies_of
from chat_server import Cut, Raw, Say

import benchproof as bp

MODELS = {
    "bedrock": "us.anthropic.claude-opus-5",
    "bedrock-mantle": "anthropic.claude-opus-5",
    "vertex": "claude-opus-5",
}
CREDENTIALS = {
    "AWS_ACCESS_KEY_ID": "AKIAMADEUP",
    "AWS_SECRET_ACCESS_KEY": "made-up-secret-0123456789",
    "ANTHROPIC_VERTEX_API_KEY": "made-up-token-0123456789",
    "ANTHROPIC_API_KEY": "not-for-the-clouds-0123456789",
}
every_platform = pytest.mark.parametrize("platform", MODELS)


@pytest.fixture(autouse=True)
def _clouds(server, monkeypatch, tmp_path):
    """Leave the libraries that sign in nowhere to look but these variables."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "GOOGLE_", "CLOUD_ML_")):
            monkeypatch.delenv(name)
    absent = ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS")
    variables = {
        **dict.fromkeys(absent, str(tmp_path / "absent")),
        **CREDENTIALS,
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_GCE_CHECK": "true",
        "AWS_REGION": "us-east-1",
        "CLOUD_ML_REGION": "global",
        "ANTHROPIC_VERTEX_PROJECT_ID": "my-project",
        "ANTHROPIC_BEDROCK_BASE_URL": server.url,
        "ANTHROPIC_BEDROCK_MANTLE_BASE_URL": f"{server.url}/anthropic",
        "ANTHROPIC_VERTEX_BASE_URL": f"{server.url}/v1",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


@every_platform
@pytest.mark.parametrize("stream", [True, False])
def test_a_model_plays_signed_in_cached_and_priced(play, server, platform, stream):
    thoughtful = Say(calls=PEEK.calls, reasoning="Look first.")
    episode = play(thoughtful, DELIVER, model=MODELS[platform], platform=platform, stream=stream)
    assert (episode.score, replies_of(episode)[0]["reasoning"]) == (1, "Look first.")
    assert episode.usage.cost > 0
    for request in server.requests:
        assert (request.cloud, request.model, request.streams) == (
            platform,
            MODELS[platform],
            stream,
        )
        assert json.dumps(request.body).count("cache_control") == 1
        assert "cache_control" in request.body["messages"][-1]["content"][-1]
        signed = (
            "Bearer made-up" if platform == "vertex" else "AWS4-HMAC-SHA256 Credential=AKIAMADEUP"
        )
        assert request.headers["Authorization"].startswith(signed)
        assert "not-for-the-clouds" not in str(request.headers)
    assert not any("made-up" in path.read_text() for path in Path("run-0").glob("*.json*"))


@every_platform
def test_cut_streams_and_throttling_are_tried_again(play, platform, quick_retries):
    cuts = [Cut(DELIVER, how) for how in ("drop", "close", "error")]
    throttled = Raw({"message": "Too many requests, please wait before trying again."}, 429)
    episode = play(*cuts, throttled, DELIVER, model=MODELS[platform], platform=platform)
    assert faults_of(episode) == ["dropped", "bad_reply", "server_error", "rate_limit"]
    assert (episode.score, episode.usage.input_tokens) == (1, 400)


def test_bedrock_takes_a_key_of_its_own(play, server, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "made-up-bearer")
    play(DELIVER, platform="bedrock")
    assert server.requests[0].headers["Authorization"] == "Bearer made-up-bearer"


@pytest.mark.parametrize(
    ("platform", "region", "host"),
    [
        ("bedrock", "eu-west-1", "bedrock-runtime.eu-west-1.amazonaws.com"),
        ("bedrock-mantle", "eu-west-1", "bedrock-mantle.eu-west-1.api.aws/anthropic"),
        ("vertex", "global", "aiplatform.googleapis.com/v1"),
        ("vertex", "eu", "aiplatform.eu.rep.googleapis.com/v1"),
        ("vertex", "us-east5", "us-east5-aiplatform.googleapis.com/v1"),
    ],
)
def test_a_plan_pins_the_regions_server(registry, monkeypatch, platform, region, host):
    monkeypatch.delenv(f"ANTHROPIC_{platform.upper().replace('-', '_')}_BASE_URL")
    monkeypatch.setenv("CLOUD_ML_REGION" if platform == "vertex" else "AWS_REGION", region)
    spec, options = f"anthropic:{MODELS[platform]}", {"platform": platform}
    pins = bp.plan(
        "seven", spec, adapter_options=options, registry=registry
    ).adapter.provenance.pins
    assert (pins["server"], pins["price"]["input"]) == (host, 5 if platform == "vertex" else 5.5)


@pytest.mark.parametrize(
    ("platform", "unset", "remedy"),
    [
        ("bedrock", ["AWS_REGION"], "Set AWS_REGION"),
        ("vertex", ["ANTHROPIC_VERTEX_PROJECT_ID"], "Set ANTHROPIC_VERTEX_PROJECT_ID"),
        ("vertex", ["ANTHROPIC_VERTEX_API_KEY"], "signing in failed"),
        ("bedrock", ["AWS_SECRET_ACCESS_KEY"], "signing in failed"),
    ],
)
def test_what_is_missing_is_named_before_anything_is_sent(
    play, server, monkeypatch, platform, unset, remedy
):
    for name in unset:
        monkeypatch.delenv(name)
    # The SDK keeps a session, with its credentials, for each region.
    if "AWS_REGION" not in unset:
        monkeypatch.setenv("AWS_REGION", "ap-south-1")
    with pytest.raises(bp.UsageError, match=remedy):
        play(DELIVER, platform=platform)
    assert server.requests == []


@pytest.mark.parametrize(("platform", "library"), [("bedrock", "boto3"), ("vertex", "google.auth")])
def test_a_missing_extra_is_named(play, monkeypatch, platform, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(bp.UsageError, match=rf"pip install 'anthropic\[{platform}\]'"):
        play(DELIVER, platform=platform)
