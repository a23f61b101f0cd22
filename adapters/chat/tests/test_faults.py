"""What each fault of a provider becomes."""

import asyncio
import contextlib
import json
import random
import socket

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, pair_ridge, replies_of
from chat_server import DROP, HANG, TORN, Cut, Raw, Say, error, events

import benchproof as bp
from benchproof_chat import Endpoint, ProviderError, _health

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
    events(),
    *(
        Cut(Say("I will submit.", DELIVER.calls), how)
        for how in ("drop", "close", "error", "stall")
    ),
    *(Cut(Say("Nothing can be done here."), how) for how in ("drop", "close", "error")),
    Say("I will", stop="cut_off"),
    Say(calls=[("submit", '{"fit')], stop="max_tokens"),
]


MALFORMED = error(500, "error parsing tool call: raw='{}]', err=invalid character ']'")
LIMIT = "This model's maximum context length is 8192 tokens. However, you requested"


def too_large(max_tokens, context, prompt):
    """vLLM's words."""
    return (
        f"'max_tokens' or 'max_completion_tokens' is too large: {max_tokens}. This model's maximum "
        f"context length is {context} tokens and your request has {prompt} input tokens."
    )


@pytest.mark.slow
def test_a_fifth_of_requests_failing_changes_no_score(run, server, monkeypatch):
    # Otherwise the wait for each hang grows with the load on this machine.
    monkeypatch.setattr(_health.Health, "patience", lambda _, begun: 2)
    settings = {"options": {"suite": "four"}, "repeats": 10, "jobs": 32}
    server.answer = pair_ridge
    calm = run("whatworked", **settings).report
    assert (len(calm.episodes), round(calm.score.mean, 3)) == (220, 0.612)

    chance, served = random.Random(0), []

    def unreliable(request):
        if chance.random() >= 0.2:
            return pair_ridge(request)
        served.append(fault := PASSING[len(served) % len(PASSING)])
        return fault

    server.answer = unreliable
    stormy = run("whatworked", **settings)
    assert (stormy.report.episodes, stormy.report.score) == (calm.episodes, calm.score)
    assert sum(len(faults_of(episode)) for episode in stormy.episodes()) >= len(served) > 80
    # No fragment of a cut stream was taken for a reply.
    assert {len(replies_of(episode)) for episode in stormy.episodes()} == {2}


def test_failed_attempts_and_waits_are_not_the_agents_time(play):
    wait = error(429, headers={"Retry-After": "1"})
    limits = {"limits": bp.Limits(seconds=2)}
    episode = play(HANG, wait, DELIVER, timeout=2, settings=limits)
    assert (episode.status, faults_of(episode)) == ("ok", ["timeout", "rate_limit"])


def test_a_failed_attempt_is_billed_but_not_held_against_the_agent(play, prices, quick_retries):
    cut = Say("I", stop="cut_off")
    episode = play(
        cut, Say("I", stop="cut_off", tokens=None), error(500), PEEK, DELIVER, max_step_tokens=200
    )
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
        (400, "You have reached your specified API usage limits.", "quota"),
        (400, "You have reached your specified workspace API usage limits.", "quota"),
        (429, '{"error": {"code": "project_spend_limit_exceeded"}}', "quota"),
        (429, '{"error": {"code": "credit_balance_exhausted"}}', "quota"),
        (429, "Rate limit reached on requests per day (RPD)", "quota"),
        (429, "Rate limit exceeded: free-models-per-day.", "quota"),
        (429, '{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}', "quota"),
        (429, '{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel"}', "rate_limit"),
        (500, "error parsing tool call: raw='prompt is too long', err=EOF", "malformed_call"),
        (400, '{"error": {"code": "tool_use_failed"}}', "malformed_call"),
        (400, "registry/smol does not support tools", "rejected"),
        (400, '{"error": {"message": "No.", "param": "logit_bias"}}', "rejected"),
        (400, "max_tokens: 200000 > 128000, which is the maximum allowed", "rejected"),
        (400, too_large(30_000, 32_768, 3000), "rejected"),
        (400, too_large(2048, 8192, 7000), "no_room"),
        (
            400,
            f"{LIMIT} 9000 tokens (900 in the messages, 8100 in the completion).",
            "rejected",
        ),
        (
            400,
            f"{LIMIT} 17100 tokens (9000 in the messages, 8100 in the completion).",
            "context_overflow",
        ),
        (
            400,
            f"{LIMIT} 8000 output tokens and your prompt contains at least 193 input tokens",
            "rejected",
        ),
        (
            400,
            f"{LIMIT} 0 output tokens and your prompt contains at least 8193 input tokens",
            "context_overflow",
        ),
        (400, "messages.0.content.1.image.source.base64: image exceeds 5 MB maximum", "bad_prompt"),
        (
            400,
            '{"error": {"message": "String too long.", "param": "input[2].output"}}',
            "bad_prompt",
        ),
        (400, "Request contains an invalid argument.", "bad_request"),
        (400, '{"message": "Input is too long for requested model."}', "context_overflow"),
        (400, '{"message": "The provided model identifier is invalid."}', "model"),
        (200, '{"error": {"type": "overloaded_error"}}', "server_error"),
        (200, '{"error": {"code": "rate_limit_exceeded"}}', "rate_limit"),
        (200, '{"error": {"code": "insufficient_quota"}}', "quota"),
        (200, '{"error": {"code": "bio_policy"}}', "refusal"),
        (200, '{"error": {"code": "image_too_large"}}', "bad_prompt"),
        (200, '{"error": {"code": "context_length_exceeded"}}', "context_overflow"),
    ],
)
def test_what_servers_say(status, said, kind):
    assert ProviderError.from_response(status, {}, said).kind == kind


def test_gemini_puts_its_error_in_a_list_and_the_wait_in_the_error():
    body = json.dumps([{"error": {"message": "Too many.", "details": [{"retryDelay": "17s"}]}}])
    fault = ProviderError.from_response(429, {}, body)
    assert (str(fault), fault.retry_after) == ("HTTP 429: Too many.", 17)


@pytest.mark.parametrize("said", ["messages.0: image too large", "Invalid argument."])
def test_a_400_that_one_episode_draws_ends_only_that_one(run, server, registry, said):
    server.plays(error(400, said), DELIVER)
    first = run(options={"tasks": 3})
    assert [each.status for each in first.report.episodes] == ["infrastructure_error", "ok", "ok"]
    assert said in first.report.episodes[0].failure.message
    assert len(server.requests) == 3
    assert bp.resume(first.path, registry=registry).report.score.mean == 1


@pytest.mark.parametrize(("tasks", "repeats", "sent"), [(100, 1, 5), (1, 100, 25)])
def test_a_400_that_every_episode_draws_stops_the_run(run, server, tasks, repeats, sent):
    server.plays(error(400, "Invalid argument."))
    with pytest.raises(bp.UsageError, match="rejected every task"):
        run(options={"tasks": tasks}, repeats=repeats)
    assert len(server.requests) == sent


@pytest.mark.parametrize(
    "answers",
    [
        [*[error(400, "messages.0: image too large")] * 7, DELIVER],
        [DELIVER, error(400, "Invalid argument.")],
        [DELIVER, error(400, too_large(2048, 8192, 7000))],
    ],
)
def test_many_rejected_prompts_stop_no_run_whose_settings_may_be_right(run, server, answers):
    server.plays(*answers)
    statuses = run(options={"tasks": 8}, adapter_options={"max_tokens": 2048}).report.statuses
    assert (statuses["ok"], statuses["infrastructure_error"]) == (1, 7)


def test_a_history_that_leaves_no_room_for_a_modest_reply_is_the_agents_failure(play):
    episode = play(PEEK, error(400, too_large(2048, 8192, 7000)), max_tokens=2048)
    assert (episode.status, episode.failure.kind) == ("agent_failure", "context_overflow")


def test_the_model_is_told_of_a_call_that_the_server_could_not_read(play, server, prices):
    episode = play(MALFORMED, DELIVER, max_step_tokens=1000)
    assert (episode.score, episode.usage.cost, faults_of(episode)) == (1, 0.02, [])
    assert [reply["stop"] for reply in replies_of(episode)] == ["malformed_call", "end"]
    assert "malformed" in server.requests[1].heard[-1]
    assert "invalid character ']'" in server.requests[1].heard[-1]


def test_malformed_calls_in_a_row_are_the_agents_failure(play, server):
    episode = play(*[MALFORMED] * 4, PEEK, MALFORMED)
    assert (episode.status, episode.failure.kind) == ("agent_failure", "malformed_call")
    assert len(server.requests) == 10


@pytest.mark.parametrize(
    ("count", "plain"), [(-1, False), (1.5, True), ("many", False), (None, True), (10**30, False)]
)
def test_a_reply_with_an_odd_count_is_kept_at_an_unknown_cost(play, server, prices, count, plain):
    server.ignores_stream = plain
    episode = play(Say(calls=DELIVER.calls, tokens=(count, 10)))
    assert (episode.score, episode.usage.cost, len(server.requests)) == (1, None, 1)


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
        (error(429, "Slow down", {"Retry-After": "3600"}), 1, "60 minutes"),
        (error(429, "Limit reached on tokens per day (TPD)"), 1, "quota is used up"),
        (error(400, "You have reached your specified API usage limits."), 1, "quota is used up"),
        (error(400, too_large(2048, 8192, 7000)), 2, "lower max_tokens"),
        (error(400, too_large(9000, 8192, 700)), 2, "without the option"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run(cli, registry, spec, server, answer, exits, remedy):
    server.plays(answer)
    arguments = ["run", "seven", *spec, "-o", "max_tokens=2048", "--repeats", 5]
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
