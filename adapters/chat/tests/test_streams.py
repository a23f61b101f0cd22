"""Streams that are slow, silent, cut or absent."""

import json

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, replies_of
from chat_server import HANG, Cut, Say, Slow, error
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof_chat import Endpoint, _health, _sse, _turn

WORDY = Say("Let me think about this for a while. " * 4, DELIVER.calls)


@pytest.fixture
def patience(monkeypatch):
    def set_to(seconds):
        monkeypatch.setattr(_health.Health, "patience", lambda _, begun: seconds)
        monkeypatch.setattr(_turn, "LEAST_PATIENCE", 0.25)

    return set_to


@pytest.mark.parametrize("answer", [Slow(WORDY, 0.05), Slow(DELIVER, 0.05, keep_alives=40)])
def test_a_slow_stream_is_not_sent_again(play, server, patience, answer):
    patience(1.5)
    episode = play(answer)
    assert (episode.score, len(server.requests)) == (1, 1)
    assert replies_of(episode)[0]["seconds"] > 2


def test_a_reply_that_is_still_being_written_outlives_the_timeout(play, server):
    [reply] = replies_of(play(Slow(WORDY, 0.05), timeout=1.5))
    assert (reply["text"], len(server.requests)) == (WORDY.text, 1)
    assert reply["seconds"] > 2


def test_but_not_the_agents_time(play, server):
    episode = play(Slow(WORDY, 0.1), timeout=1.5, settings={"limits": bp.Limits(seconds=1)})
    assert (episode.status, episode.failure.kind) == ("agent_failure", "time_limit")
    assert (faults_of(episode), len(server.requests)) == (["too_slow"], 1)


def test_keep_alives_alone_end_at_the_timeout(play):
    episode = play(Cut(WORDY, "keep_alive"), DELIVER, timeout=1)
    assert (episode.score, faults_of(episode)) == (1, ["timeout"])


def test_a_stream_that_goes_silent_is_sent_again_and_both_are_counted(
    play, server, patience, api, caplog
):
    patience(1)
    episode = play(Cut(WORDY, "stall"), DELIVER)
    assert (episode.score, faults_of(episode), len(server.requests)) == (1, ["timeout"], 2)
    # Only Anthropic reports usage before the end.
    assert episode.usage.input_tokens == (200 if api == "messages" else 100)
    assert ("no usage for 1 of the requests" in caplog.text) == (api != "messages")


def test_a_silent_request_may_still_answer(run, server, patience):
    patience(0.1)

    def first_answers_once_repeated(request):
        if request is not server.requests[0]:
            return HANG
        while len(server.requests) < 2:
            server.closing.wait(0.01)
        return DELIVER

    server.answer = first_answers_once_repeated
    [episode] = run(adapter_options={"retries": 1}).episodes()
    assert (episode.score, faults_of(episode)) == (1, ["timeout"])


def test_each_request_has_one_entry_though_a_silent_one_fails_late(run, server, patience):
    patience(0.1)

    def first_fails_once_repeated(request):
        while len(server.requests) < 2:
            server.closing.wait(0.01)
        return error(500) if request is server.requests[0] else Slow(DELIVER, 0.02)

    server.answer = first_fails_once_repeated
    [episode] = run(adapter_options={"retries": 1}).episodes()
    assert (episode.score, len(faults_of(episode)), len(server.requests)) == (1, 1, 2)


@pytest.mark.parametrize("how", ["drop", "close", "error"])
def test_half_an_answer_is_not_an_answer(play, quick_retries, how):
    prose = {"options": {"prose": True}}
    episode = play(Cut(Say("7" + " " * 40 + "is wrong"), how), Say("8"), settings=prose)
    assert (episode.trace.answer, len(faults_of(episode))) == ("8", 1)


@pytest.mark.parametrize("tokens", [(100, 10), None])
def test_a_server_may_ignore_stream(play, server, tokens):
    server.ignores_stream = True
    episode = play(Say("Hm.", PEEK.calls, tokens=tokens, reasoning="Look."), DELIVER)
    assert (episode.score, episode.usage.input_tokens) == (1, tokens and 200)
    assert [request.streams for request in server.requests] == [True, True]


def test_streaming_can_be_turned_off(play, server):
    assert play(PEEK, DELIVER, stream="false").usage.input_tokens == 200
    assert not any(request.streams for request in server.requests)


def test_a_stream_has_a_largest_size(play, monkeypatch, quick_retries):
    monkeypatch.setattr(_sse, "MAX_STREAM_MEBIBYTES", 1)
    episode = play(Say("7" * (1 << 20)), DELIVER)
    assert "longer than 1 MiB" in episode.trace.steps[0].messages[1]["text"]


def test_patience_follows_the_models_usual_pace():
    health = _health.Health(Endpoint("OPENAI", "http://127.0.0.1"), retries=1)
    assert (health.patience(begun=False), health.patience(begun=True)) == (300, 60)
    health.replied(20)
    assert health.patience(begun=True) == 600
    for _ in range(20):
        health.replied(0.01)
    assert health.patience(begun=False) == 5


def test_a_slow_first_reply_does_not_send_every_job_twice():
    health = _health.Health(Endpoint("OPENAI", "http://127.0.0.1"), retries=1)
    assert [health.allows_resend() for _ in range(4)] == [True, True, False, False]
    health.replied(200)
    assert health.allows_resend()


@given(
    values=st.lists(st.lists(st.text(), max_size=2), max_size=4),
    ending=st.sampled_from(["\n", "\r\n"]),
    opening=st.sampled_from(["", "\ufeff", "\n", ": hello\n\n"]),
    indent=st.sampled_from([None, 1]),
    size=st.integers(1, 40),
)
def test_events_are_the_same_however_the_bytes_arrive(values, ending, opening, indent, size):
    lines = []
    for value in values:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
        lines += ["event: x", *(f"data: {line}" for line in text.split("\n")), ""]
    sent, body = (opening + ending.join(lines[:-1])).encode(), _sse.Body()
    read = [data for at in range(0, len(sent), size) for data in body.feed(sent[at : at + size])]
    assert [json.loads(data) for data in [*read, body.rest()] if data] == values
