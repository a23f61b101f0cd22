"""Fixtures for the tests of the loop and of each provider, with a tiny family to play."""

import itertools
import os

import pytest
from chat_server import MODEL, Say, Server

import benchproof as bp
from benchproof_chat import _turn

__all__ = ["play", "prices", "provider", "quick_retries", "registry", "run", "server", "spec"]

DELIVER = Say(calls=[("submit", {"value": 7})])
PEEK = Say(calls=[("peek", {})])
_PAIR_DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]


def pair_ridge(request):
    """Play whatworked: buy the pair-ridge design, and submit that fitter."""
    if request.turn == 0:
        return Say(calls=[("observe", {"masks": _PAIR_DESIGN})], reasoning="Pairs matter.")
    assert request.results[0]["status"] == "ok"
    return Say(calls=[("submit", {"fitter": "ridge-pair"})])


def faults_of(episode):
    messages = episode.trace.steps[0].messages
    return [message["kind"] for message in messages if message["role"] == "fault"]


def replies_of(episode):
    return [each for each in episode.trace.steps[0].messages if each["role"] == "assistant"]


class Guess(bp.Record):
    value: int


class Seven(bp.TaskFamily):
    """The answer is 7: by the tool `submit`, or with `prose` as the final text."""

    class Options(bp.Record):
        prose: bool = False
        judged: bool = False
        tasks: int = 1

    default_profile = "seven"
    metrics = ("right",)

    def tasks(self):
        return [bp.Task(id=str(n), group="only", digest="0") for n in range(self.options.tasks)]

    def open(self, task, seed):
        brief = bp.Brief(text="Find it.", deliver_with=None if self.options.prose else "submit")
        peek = bp.Tool("peek", "Tells it.", bp.Record, lambda _: bp.Reply(data=7))
        return bp.Environment([brief], [peek, bp.Tool("submit", "", Guess, lambda _: bp.Reply())])

    def questions(self, task, trace):
        return {"fine": bp.Brief(text="Was that fine?")} if self.options.judged else {}

    def measure(self, task, trace):
        submitted = any(call.arguments == {"value": 7} for call in trace.calls)
        return {"right": submitted or trace.answer == "7"}


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """The only server that a test can reach, whatever the developer's own variables say."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    (tmp_path / "prices.toml").touch()
    monkeypatch.setenv("BENCHPROOF_PRICES", str(tmp_path / "prices.toml"))
    with Server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
    assert server.refusals == [], "A real server would have refused a request."


@pytest.fixture
def prices(tmp_path):
    """Make `Say`'s 100 tokens in and 10 out cost two cents."""
    path = tmp_path / "prices.toml"
    path.write_text(f'"{MODEL}" = {{ input = 100, output = 1000, cache_read = 10 }}')
    return path


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(_turn, "_FIRST_WAIT", 1e-6)


@pytest.fixture(scope="session")
def registry():
    registry = bp.Registry()
    registry.add("families", "seven", Seven)
    profile = bp.ScoringProfile(name="seven", family="seven", weights={"right": 1})
    registry.add("profiles", "seven", profile)
    return registry


@pytest.fixture
def provider(api):
    return "anthropic" if api == "messages" else "openai"


@pytest.fixture
def spec(provider, api):
    """The flags that choose the model and the API."""
    return ["--adapter", f"{provider}:{MODEL}", *["-o", "api=responses"] * (api == "responses")]


@pytest.fixture
def run(provider, api, registry):
    numbers = itertools.count()

    def start(family="seven", model=MODEL, **settings):
        settings.setdefault("out", f"run-{next(numbers)}")
        if api == "responses":
            settings["adapter_options"] = {"api": api, **settings.get("adapter_options", {})}
        return bp.run(family, f"{provider}:{model}", registry=registry, **settings)

    return start


@pytest.fixture
def play(run, server):
    """Play one episode against these answers, with these options of the adapter."""

    def episode(*answers, settings=None, model=MODEL, **options):
        server.plays(*answers)
        [played] = run(model=model, adapter_options=options, **(settings or {})).episodes()
        return played

    return episode
