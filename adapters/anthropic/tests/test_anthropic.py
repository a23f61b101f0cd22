"""What `anthropic:` sends, and how it reads messages and streams."""

import json

import anthropic
import pytest
from chat_fixtures import DELIVER
from chat_server import MODEL, Raw, Say

import benchproof as bp
from benchproof_anthropic._adapter import _MOST_TOKENS_UNSTREAMED

THINKING = {"type": "thinking", "thinking": "Look first.", "signature": "c2lnbmVk"}
REDACTED = {"type": "redacted_thinking", "data": "b3BhcXVl"}
PEEK_BLOCK = {"type": "tool_use", "id": "a", "name": "peek", "input": {}}
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
START = {
    "type": "message_start",
    "message": {"content": [], "usage": {"input_tokens": 100, "output_tokens": 1}},
}


def message(*blocks, stop_reason="tool_use", usage=None):
    return Raw({"content": blocks, "stop_reason": stop_reason, "usage": usage})


def stream(*events):
    text = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
    return Raw(text.encode(), headers={"Content-Type": "text/event-stream"})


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
    assert sent == {"model": MODEL, "max_tokens": 16384, "cache_control": {"type": "ephemeral"}}
    assert server.requests[0].headers["Content-Type"] == "application/json"
    assert server.requests[0].headers["anthropic-version"]


@pytest.mark.parametrize(
    ("options", "field", "value"),
    [
        ({"thinking": "adaptive"}, "thinking", {"type": "adaptive"}),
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
        play(DELIVER, thinking=20_000)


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


def test_streaming_begins_where_the_sdk_demands_it(server):
    server.plays(Say("Hello."))
    request = {"model": MODEL, "messages": [{"role": "user", "content": "Hello."}]}
    with anthropic.Anthropic(api_key="none", base_url=server.url) as client:
        client.messages.create(max_tokens=_MOST_TOKENS_UNSTREAMED, **request)
        with pytest.raises(ValueError, match="Streaming is required"):
            client.messages.create(max_tokens=_MOST_TOKENS_UNSTREAMED + 1, **request)


def test_a_long_request_is_streamed(play, server):
    blank = {"type": "thinking", "thinking": ""}
    pieces = [{"thinking": "Look "}, {"thinking": "first."}, {"signature": THINKING["signature"]}]
    thought = [*block(0, blank, *pieces), {"type": "ping"}, *block(1, REDACTED)]
    first = stream(START, *thought, *block(2, PEEK_BLOCK, {"partial_json": ""}), *end("tool_use"))
    second = stream(START, *submission(0, '{"val', 'ue": 7}'), *end("tool_use"))
    episode = play(first, second, max_tokens=64_000)
    assert server.requests[0].body["stream"] is True
    assert server.requests[1].body["messages"][1]["content"] == [THINKING, REDACTED, PEEK_BLOCK]
    assert (episode.score, episode.usage.input_tokens, episode.usage.output_tokens) == (1, 200, 20)


def test_a_stream_that_breaks_off_is_billed_and_asked_for_again(play, quick_retries):
    torn = stream(START, *submission(0, '{"val'), OVERLOADED)
    whole = stream(START, *submission(0, '{"value": 7}'), *end("tool_use"))
    headless = stream(*submission(0, "{}"))
    episode = play(stream(OVERLOADED), torn, headless, stream(), whole, max_tokens=64_000)
    assert (episode.score, episode.usage.input_tokens) == (1, 200)


def test_a_stream_that_reaches_max_tokens_is_the_agents_failure(play):
    cut = stream(START, *submission(0, '{"val'), *end("max_tokens", 64_000))
    assert play(cut, max_tokens=64_000).failure.kind == "output_limit"
