"""What each fault of a provider becomes."""

import asyncio
import contextlib
import random
import socket

import pytest
from chat_fixtures import DELIVER, PEEK, pair_ridge
from chat_server import DROP, HANG, MODEL, TORN, Raw, Say, error

import benchproof as bp
from benchproof_chat import Endpoint, ProviderError, _health, _turn

PASSING = [
    error(429, headers={"Retry-After": "0"}),
    error(429, headers={"Retry-After-Ms": "20"}),
    error(429, headers={"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"}),
    error(429),
    error(500),
    Raw(b"<html>Bad gateway</html>", 502),
    error(503),
    error(529, "Overloaded", type="overloaded_error"),
    DROP,
    TORN,
    HANG,
    Raw(b""),
    Raw(b"<html>Please wait</html>", headers={"Content-Type": "text/html"}),
    Raw(b'{"model": "mo'),
    Raw({}),
    Raw(None),
    Raw({"type": "error", "error": {"message": "Upstream failed", "code": 502}}),
    Say(),
    Say("I will", stop="cut_off"),
    Say(calls=[("submit", '{"fit')], stop="max_tokens"),
]


def faults_of(episode):
    messages = episode.trace.steps[0].messages
    return [message["kind"] for message in messages if message["role"] == "fault"]


def test_a_fifth_of_requests_failing_changes_no_score(provider, server):
    def run(out):
        settings = {"options": {"suite": "four"}, "repeats": 10, "jobs": 32, "out": out}
        return bp.run("whatworked", f"{provider}:{MODEL}", **settings)

    server.answer = pair_ridge
    calm = run("calm").report
    assert (len(calm.episodes), round(calm.score.mean, 3)) == (220, 0.612)

    chance, served = random.Random(0), []

    def unreliable(request):
        if chance.random() >= 0.2:
            return pair_ridge(request)
        served.append(fault := PASSING[len(served) % len(PASSING)])
        return fault

    server.answer = unreliable
    stormy = run("stormy")
    assert (stormy.report.episodes, stormy.report.score) == (calm.episodes, calm.score)
    assert sum(len(faults_of(episode)) for episode in stormy.episodes()) >= len(served) > 80


def test_failed_attempts_and_waits_are_not_the_agents_time(play):
    wait = error(429, headers={"Retry-After": "1"})
    limits = {"limits": bp.Limits(seconds=2)}
    episode = play(HANG, wait, DELIVER, timeout=2, settings=limits)
    assert (episode.status, faults_of(episode)) == ("ok", ["timeout", "rate_limit"])


def test_a_request_that_seems_to_hang_may_still_answer(run, server, monkeypatch):
    monkeypatch.setattr(_health, "_FIRST_PATIENCE", 0)
    monkeypatch.setattr(_turn, "LEAST_PATIENCE", 0.25)

    def first_answers_once_repeated(request):
        if request is not server.requests[0]:
            return HANG
        while len(server.requests) < 2:
            server.closing.wait(0.01)
        return DELIVER

    server.answer = first_answers_once_repeated
    [episode] = run(adapter_options={"retries": 1}).episodes()
    assert (episode.score, faults_of(episode)) == (1, ["timeout"])


def test_patience_follows_the_models_usual_pace():
    health = _health.Health(Endpoint("OPENAI", "http://127.0.0.1"), retries=1)
    assert health.patience == 60
    health.replied(10)
    assert health.patience == 300
    for _ in range(20):
        health.replied(0.01)
    assert health.patience == 5


def test_a_failed_attempt_is_billed_but_not_held_against_the_agent(play, prices, quick_retries):
    episode = play(Say(), Say(tokens=None), error(500), PEEK, DELIVER, max_step_tokens=200)
    assert (episode.score, episode.usage.input_tokens) == (1, 300)
    assert episode.usage.cost == pytest.approx(0.06)


def test_a_rate_limit_holds_every_episode(run, server, monkeypatch):
    held = []
    monkeypatch.setattr(_health.Health, "hold", lambda _, seconds: held.append(seconds))
    server.plays(error(429, headers={"Retry-After-Ms": "30"}), error(500), DELIVER)
    assert run().report.score.mean == 1
    assert held == [0.03]


def test_nothing_is_sent_during_a_hold():
    health = _health.Health(Endpoint("OPENAI", "http://127.0.0.1"), retries=1)
    health.hold(3600)
    health.hold(0)
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(health.released(), 0.01))


def test_rate_limits_use_no_retries_while_other_requests_succeed(play, monkeypatch, quick_retries):
    def another_episode_gets_through(health, seconds):
        health.replied(0)

    monkeypatch.setattr(_health.Health, "hold", another_episode_gets_through)
    assert play(*[error(429)] * 5, DELIVER, retries=1).status == "ok"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "0.5"}, 0.5),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "Fri, 02 Jan 2015 00:00:30 GMT", "date": "Fri Jan  2 00:00:00 2015"}, 30),
        ({"retry-after": "Friday, 02-Jan-15 00:00:30 GMT"}, 0),
        *(({"retry-after": junk}, None) for junk in ("", "soon", "-1", "nan", "inf")),
    ],
)
def test_retry_after_in_each_form(headers, seconds):
    assert ProviderError.from_response(429, headers, "").retry_after == seconds


@pytest.mark.parametrize(
    ("status", "said", "kind"),
    [
        (400, '{"error": {"code": "context_length_exceeded"}}', "context_overflow"),
        (400, "This model's maximum context length is 4096 tokens.", "context_overflow"),
        (400, "request (4476 tokens) exceeds the available context size", "context_overflow"),
        (500, "the input length exceeds the context length", "context_overflow"),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", "context_overflow"),
        (400, "input length and `max_tokens` exceed context limit", "context_overflow"),
        (413, "Request exceeds the maximum size", "context_overflow"),
        (413, "Request too large on tokens per minute", "rejected"),
        (400, '{"error": {"code": "content_filter"}}', "refusal"),
        (429, "You exceeded your current quota. Please retry in 20s.", "rate_limit"),
        (429, '{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}', "quota"),
        (400, "Your credit balance is too low", "quota"),
        (400, "API key not valid.", "key"),
        (400, "Model Not Exist", "model"),
        (500, "tools param requires --jinja flag", "rejected"),
        (408, "", "server_error"),
    ],
)
def test_what_servers_say(status, said, kind):
    assert ProviderError.from_response(status, {}, said).kind == kind


def test_a_context_overflow_is_the_agents_failure(play, server):
    episode = play(PEEK, error(400, "prompt is too long"))
    assert (episode.status, episode.failure.kind) == ("agent_failure", "context_overflow")
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("answer", "exits", "remedy"),
    [
        (error(401, "Incorrect API key"), 2, "_API_KEY"),
        (error(404, "No such model"), 2, "Check the model's name"),
        (error(400, "Unsupported value: 'temperature'"), 2, "without the option"),
        (error(429, "No more", code="insufficient_quota"), 1, "Add credit"),
        (error(429, "Daily limit", {"Retry-After": "7200"}), 1, "120 minutes"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run(
    cli, registry, provider, server, answer, exits, remedy
):
    server.plays(answer)
    arguments = ["run", "seven", "--adapter", f"{provider}:{MODEL}", "--repeats", 5]
    said = cli(*arguments, exits=exits, registry=registry).stderr
    assert answer.body["error"]["message"] in said
    assert remedy in said
    assert len(server.requests) == 1


def test_what_still_fails_is_played_again_by_resume(run, server, registry, quick_retries):
    server.plays(*[error(503)] * 11, DELIVER)
    first = run(repeats=2)
    assert [each.status for each in first.report.episodes] == ["infrastructure_error", "ok"]
    assert (first.report.score.mean, first.report.valid_only.mean) == (0.5, 1)
    assert bp.resume(first.path, registry=registry).report.score.mean == 1
    assert len(server.requests) == 13


def test_a_provider_that_stays_down_stops_the_run(run, server, quick_retries):
    server.plays(error(503))
    with pytest.raises(bp.BenchproofError, match="seems to be down"):
        run(repeats=1000)
    assert len(server.requests) == 11 + 24 * 5


def test_a_long_silence_stops_the_run_sooner(run, server, monkeypatch):
    monkeypatch.setattr(_health, "_LONGEST_OUTAGE", 0)
    server.plays(HANG)
    with pytest.raises(bp.BenchproofError, match="2 episodes in a row"):
        run(repeats=1000, adapter_options={"timeout": 0.05, "retries": 0})


def test_an_address_where_nothing_listens_stops_the_run(run, provider, monkeypatch, quick_retries):
    with contextlib.closing(socket.socket()) as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url)
        with pytest.raises(bp.BenchproofError, match=f"Cannot connect to {url}"):
            run(repeats=1000)


def test_a_slow_first_reply_does_not_send_every_job_twice():
    health = _health.Health(Endpoint("OPENAI", "http://127.0.0.1"), retries=1)
    assert [health.allows_resend() for _ in range(4)] == [True, True, False, False]
    health.replied(200)
    assert health.allows_resend()
