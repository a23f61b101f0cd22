"""What `anthropic:` sends, and how it reads messages and streams."""

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, replies_of
from chat_server import MODEL, Raw, Say, error, events
from chat_wire import sealed

import benchproof as bp

THINKING = {"type": "thinking", "thinking": "Look first.", "signature": sealed("Look first.")}
REDACTED = {"type": "redacted_thinking", "data": "b3BhcXVl"}
PEEK_BLOCK = {"type": "tool_use", "id": "a", "name": "peek", "input": {}}
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
START = {
    "type": "message_start",
    "message": {"content": [], "usage": {"input_tokens": 100, "output_tokens": 1}},
}


def message(*blocks, stop_reason="tool_use", usage=None):
    return Raw({"content": blocks, "stop_reason": stop_reason, "usage": usage})


def block(index, start, *deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def end(stop_reason, output_tokens=10):
    usage = {"input_tokens": None, "output_tokens": output_tokens}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def submission(index, *pieces):
    start = {"type": "tool_use", "id": "b", "name": "submit", "input": {}}
    return block(index, start, *({"partial_json": piece} for piece in pieces))


def test_by_default_the_prompt_is_cached_and_nothing_is_tuned(play, server):
    play(DELIVER)
    sent = server.requests[0].body
    assert sent.pop("tools")[1]["input_schema"]["required"] == ["value"]
    assert sent.pop("messages")[0]["role"] == "user"
    assert sent == {
        "model": MODEL,
        "max_tokens": 64_000,
        "stream": True,
        "cache_control": {"type": "ephemeral"},
    }
    assert server.requests[0].headers["Content-Type"] == "application/json"
    assert server.requests[0].headers["anthropic-version"]


@pytest.mark.parametrize(
    ("options", "field", "value"),
    [
        ({"thinking": "adaptive"}, "thinking", {"type": "adaptive", "display": "summarized"}),
        ({"thinking": "2048"}, "thinking", {"type": "enabled", "budget_tokens": 2048}),
        ({"reasoning_effort": "high"}, "output_config", {"effort": "high"}),
        ({"temperature": "0"}, "temperature", 0),
        ({"cache": "false"}, "cache_control", None),
        ({"extra_body": '{"system": "Be brief."}'}, "system", "Be brief."),
    ],
)
def test_options_are_sent(play, server, options, field, value):
    play(DELIVER, **options)
    assert server.requests[0].body.get(field) == value


def test_a_thinking_budget_must_fit(play):
    with pytest.raises(bp.UsageError, match="below max_tokens"):
        play(DELIVER, thinking=20_000, max_tokens=20_000)


def test_thinking_goes_back_unchanged_and_results_go_in_one_message(play, server):
    unknown = {**PEEK_BLOCK, "id": "b", "name": "nonesuch"}
    blank = {"type": "text", "text": "\n"}
    episode = play(message(THINKING, REDACTED, blank, PEEK_BLOCK, unknown), DELIVER)
    _, assistant, results = server.requests[1].body["messages"]
    assert assistant["content"] == [THINKING, REDACTED, PEEK_BLOCK, unknown]
    answered = [(each["tool_use_id"], each["is_error"]) for each in results["content"]]
    assert answered == [("a", False), ("b", True)]
    assert episode.trace.steps[0].messages[1]["reasoning"] == "Look first."


def test_cached_tokens_are_part_of_the_input(play):
    usage = {
        "input_tokens": 5,
        "cache_read_input_tokens": 60,
        "cache_creation_input_tokens": 35,
        "output_tokens": 10,
        "output_tokens_details": {"thinking_tokens": 8},
    }
    episode = play(message(PEEK_BLOCK, usage=usage), DELIVER)
    counted = {"input": 100, "output": 10, "cache_read": 60, "cache_write": 35, "reasoning": 8}
    assert episode.trace.steps[0].messages[1]["tokens"] == counted


def test_a_full_context_is_the_agents_failure(play):
    episode = play(message(THINKING, stop_reason="model_context_window_exceeded"))
    assert (episode.status, episode.failure.kind) == ("agent_failure", "context_overflow")


def test_a_stream_goes_back_as_the_blocks_that_it_makes(play, server):
    blank = {"type": "thinking", "thinking": ""}
    pieces = [{"thinking": "Look "}, {"thinking": "first."}, {"signature": THINKING["signature"]}]
    thought = [*block(0, blank, *pieces), {"type": "ping"}, *block(1, REDACTED)]
    first = events(START, *thought, *block(2, PEEK_BLOCK, {"partial_json": ""}), *end("tool_use"))
    second = events(START, *submission(0, '{"val', 'ue": 7}'), *end("tool_use"))
    episode = play(first, second)
    assert server.requests[0].body["stream"] is True
    assert server.requests[1].body["messages"][1]["content"] == [THINKING, REDACTED, PEEK_BLOCK]
    assert (episode.score, episode.usage.input_tokens, episode.usage.output_tokens) == (1, 200, 20)


def test_a_stream_that_breaks_off_is_billed_and_asked_for_again(play, quick_retries):
    torn = events(START, *submission(0, '{"val'), OVERLOADED)
    whole = events(START, *submission(0, '{"value": 7}'), *end("tool_use"))
    headless = events(*submission(0, "{}"))
    episode = play(events(OVERLOADED), torn, headless, events(), whole)
    assert (episode.score, episode.usage.input_tokens) == (1, 200)


def test_a_stream_that_reaches_max_tokens_is_the_agents_failure(play):
    cut = events(START, *submission(0, '{"val'), *end("max_tokens", 64_000))
    assert play(cut).failure.kind == "output_limit"


@pytest.mark.parametrize("empty", [Say(), Say(" \n"), Say(reasoning="Done.")])
def test_an_empty_turn_is_the_models(play, server, empty):
    episode = play(PEEK, empty)
    assert (episode.status, episode.failure.kind) == ("agent_failure", "nothing_delivered")
    assert (faults_of(episode), len(server.requests), episode.usage.output_tokens) == ([], 4, 40)


def test_an_empty_turn_can_be_the_final_answer(play, server):
    episode = play(Say(), settings={"options": {"prose": True}})
    assert (episode.trace.answer, len(server.requests)) == ("", 1)


@pytest.mark.parametrize(
    ("model", "max_tokens", "thinks", "is_an_alias"),
    [
        ("claude-opus-5", 128_000, True, False),
        ("claude-haiku-5-5", 128_000, True, False),
        ("claude-opus-4-8", 128_000, False, False),
        ("us.anthropic.claude-opus-4-6-v1", 128_000, False, False),
        ("claude-haiku-4-5", 64_000, False, True),
        ("claude-haiku-4-5@20251001", 64_000, False, False),
        ("claude-sonnet-4-20250514", 64_000, False, False),
        ("claude-opus-4-1", 32_000, False, True),
        ("claude-3-7-sonnet-latest", 64_000, False, True),
    ],
)
def test_defaults_follow_the_model(play, server, model, max_tokens, thinks, is_an_alias):
    episode = play(Say(calls=PEEK.calls, reasoning="Look first."), DELIVER, model=model)
    sent, manifest = server.requests[0].body, bp.load("run-0").manifest
    assert sent["max_tokens"] == manifest.adapter.provenance.pins["max_tokens"] == max_tokens
    assert ("thinking" in sent) == thinks == (replies_of(episode)[0]["reasoning"] == "Look first.")
    assert any("alias" in note for note in manifest.notes) == is_an_alias


def test_our_max_tokens_yields_to_the_servers_limit_but_the_users_does_not(play, server):
    assert play(PEEK, DELIVER, model="claude-3-haiku-20240307", retries=0).score == 1
    assert [request.body["max_tokens"] for request in server.requests] == [64_000, 4096, 4096]
    with pytest.raises(bp.UsageError, match="8000 > 4096"):
        play(DELIVER, model="claude-3-haiku-20240307", max_tokens=8000)
    assert len(server.take_refusals()) == 2


def test_our_max_tokens_makes_room_once_before_the_context_counts_as_full(play, server):
    episode = play(error(400, "input length and `max_tokens` exceed context limit"))
    assert [request.body["max_tokens"] for request in server.requests] == [64_000, 16_384]
    assert episode.failure.kind == "context_overflow"


def test_a_server_that_cannot_display_thinking_is_not_asked_to(play, server):
    play(
        error(400, "thinking.display: Extra inputs are not permitted"), DELIVER, thinking="adaptive"
    )
    assert server.requests[1].body["thinking"] == {"type": "adaptive"}


def test_a_reply_that_reaches_our_max_tokens_is_believed_without_a_count(play, server):
    assert play(Say("Well", stop="max_tokens", tokens=None)).failure.kind == "output_limit"
    assert len(server.requests) == 1
