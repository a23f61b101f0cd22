"""Conversations, roles, system prompts, images and saved turns."""

import base64
import json
from pathlib import Path

import pytest
from chat_fixtures import DELIVER, PEEK
from chat_server import MODEL, Say, Server, error

import benchproof as bp

CHART, PHOTO = bp.Image.of(b"\x89PNG\r\n chart"), bp.Image.of(b"\xff\xd8\xff photo")


class Counter(bp.LiveEnvironment):
    async def respond(self, words):
        return None if "Goodbye" in words else await self.ask("user", words)


class Shop(bp.TaskFamily):
    default_profile = "shop"
    metrics = ("polite",)

    def tasks(self):
        features = ("conversation", "images")
        return [bp.Task(id="only", group="only", digest="0", features=features, roles=("user",))]

    def open(self, task, seed):
        look = bp.Tool("look", "", bp.Record, lambda _: bp.Reply(data="Here.", images=(PHOTO,)))
        return Counter([bp.Brief(text="Hello.", system="Be kind.", images=(CHART,))], [look])

    def measure(self, task, trace):
        return {"polite": trace.answer == "Goodbye."}


@pytest.fixture
def customer(monkeypatch):
    with Server() as customer:
        customer.plays(Say("It is 12."))
        monkeypatch.setenv("CUSTOMER_BASE_URL", f"{customer.url}/v1")
        monkeypatch.setenv("CUSTOMER_API_KEY", "sk-of-the-customer")
        yield customer


@pytest.fixture
def shop(cli, spec, customer):
    registry = bp.Registry()
    registry.add("families", "shop", Shop)
    profile = bp.ScoringProfile(name="shop", family="shop", weights={"polite": 1})
    registry.add("profiles", "shop", profile)

    def episode():
        role = ["--role", f"user=openai:{MODEL}", "--role-option", "user.env_prefix=CUSTOMER"]
        cli("run", "shop", *spec, *role, "--out", "run", registry=registry)
        [played] = bp.load("run").episodes()
        return played

    return episode


def test_words_are_answered_in_the_same_context_by_a_role_on_its_own_server(shop, server, customer):
    server.plays(Say("Your order number?"), Say("Goodbye."))
    assert shop().score == 1
    first, second = server.requests
    assert (first.system, first.heard[0][:6]) == ("Be kind.", "Hello.")
    assert second.history[2:] == [("assistant", "Your order number?"), ("user", "It is 12.")]
    [asked] = customer.requests
    assert asked.heard == ["Your order number?"]
    assert asked.headers["Authorization"] == "Bearer sk-of-the-customer"
    assert "sk-of-the-customer" not in str(first.headers)


def test_images_are_sent_and_the_transcript_has_only_their_hashes(shop, server):
    server.plays(Say(calls=[("look", {}), ("look", {})]), Say("Goodbye."))
    system, user, _, tool, *_ = shop().trace.steps[0].messages
    sent = json.dumps(server.requests[1].body)
    assert (sent.count(CHART.base64), sent.count(PHOTO.base64)) == (1, 2)
    assert system == {"role": "system", "text": "Be kind."}
    assert (user["images"], tool["images"]) == ([CHART.digest], [PHOTO.digest])
    assert base64.b64encode(PHOTO.content) not in Path("run/episodes.jsonl").read_bytes()


def test_a_resumed_episode_gets_its_turns_back_without_paying(run, server, registry, prices):
    server.plays(Say("Hm.", PEEK.calls), PEEK, error(401), DELIVER)
    with pytest.raises(bp.UsageError):
        run(out="run")
    resumed = bp.resume("run", registry=registry)
    _, _, refused, repeated = server.requests
    assert repeated.body == refused.body
    assert resumed.report.usage.cost == pytest.approx(0.06)
    [episode] = resumed.episodes()
    roles = [message["role"] for message in episode.trace.steps[0].messages]
    assert (episode.score, roles) == (1, ["user", *["assistant", "tool"] * 3])


@pytest.mark.parametrize(
    "body", [{"api_key": "sk-0123456789abcdefghij"}, {"a": "planted-0123456789"}]
)
def test_a_key_in_an_option_is_refused_before_anything_is_sent(run, server, monkeypatch, body):
    monkeypatch.setenv("OPENAI_API_KEY", "planted-0123456789")
    with pytest.raises(bp.UsageError, match="was given a key"):
        run(adapter_options={"extra_body": json.dumps(body)}, out="run")
    assert (server.requests, Path("run").exists()) == ([], False)
