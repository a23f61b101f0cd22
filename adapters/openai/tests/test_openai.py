"""What `openai:` sends over Chat Completions, and the unstreamed replies that it reads."""

import pytest
from chat_fixtures import DELIVER
from chat_server import MODEL, Raw

import benchproof as bp
from benchproof_openai import _adapter

PEEK_CALL = {"id": "a", "type": "function", "function": {"name": "peek", "arguments": "{}"}}


def reply(finish_reason="stop", usage=None, **message):
    return Raw({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


def test_only_what_the_user_set_is_sent(play, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-the-test")
    play(DELIVER)
    [request] = server.requests
    assert request.body.keys() == {"model", "messages", "tools", "stream", "stream_options"}
    assert request.body["model"] == MODEL
    assert request.body["tools"][1]["function"]["parameters"]["required"] == ["value"]
    assert request.headers["Authorization"] == "Bearer sk-for-the-test"
    assert request.headers["Content-Type"] == "application/json"


def test_options_are_sent_and_pinned(play, server):
    server.tolerated = {"top_k"}
    options = {"temperature": "0", "top_p": "0.9", "max_tokens": "64", "reasoning_effort": "low"}
    episode = play(DELIVER, **options, send_seed="true", extra_body='{"top_k": 5}')
    expected = {"temperature": 0, "top_p": 0.9, "max_tokens": 64, "reasoning_effort": "low"}
    sent = server.requests[0].body
    assert sent.items() >= {**expected, "seed": episode.seed, "top_k": 5}.items()
    assert bp.load("run-0").manifest.adapter.options.items() >= expected.items()


def test_openai_and_azure_get_the_new_name_of_max_tokens(play, server, monkeypatch):
    monkeypatch.setattr(_adapter, "_HOSTS_WITH_THE_NEW_NAME", ("127.0.0.1",))
    play(DELIVER, max_tokens=64)
    assert server.requests[0].body["max_completion_tokens"] == 64
    assert "max_tokens" not in server.requests[0].body


def test_calls_without_ids_or_with_object_arguments_go_back_in_standard_form(play, server):
    calls = [
        {"function": {"name": "peek"}},
        {"id": "twice", "function": {"name": "submit", "arguments": {"value": "many"}}},
        {"id": "twice", "function": {"name": "submit", "arguments": '{"value": '}},
    ]
    episode = play(reply(tool_calls=calls), DELIVER)
    _, assistant, *results = server.requests[1].body["messages"]
    ids = [call["id"] for call in assistant["tool_calls"]]
    assert ids == [result["tool_call_id"] for result in results]
    assert len(set(ids)) == 3
    arguments = [call["function"]["arguments"] for call in assistant["tool_calls"]]
    assert arguments == ["{}", '{"value": "many"}', "{}"]
    assert episode.trace.calls[2].arguments == '{"value": '


def test_reasoning_goes_back_and_nothing_else_does(play, server):
    server.tolerated = {"reasoning_content", "reasoning_details", "extra_content"}
    reasoning = {
        "reasoning_content": "Look first.",
        "reasoning_details": [{"type": "reasoning.encrypted", "data": "abc", "index": 0}],
    }
    signed = {**PEEK_CALL, "extra_content": {"google": {"thought_signature": "xyz"}}}
    sent = reply(content="", tool_calls=[{**signed, "index": 0}], annotations=[], **reasoning)
    episode = play(sent, DELIVER)
    returned = server.requests[1].body["messages"][1]
    assert returned == {"role": "assistant", "content": "", "tool_calls": [signed], **reasoning}
    assert episode.trace.steps[0].messages[1]["reasoning"] == "Look first."


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 60}}, {"input": 100, "cache_read": 60}),
        ({"prompt_cache_hit_tokens": 60}, {"input": 100, "cache_read": 60}),
        ({"completion_tokens_details": {"reasoning_tokens": 8}}, {"output": 10, "reasoning": 8}),
        ({"total_tokens": 150}, {"output": 50}),
    ],
)
def test_cached_and_reasoning_tokens_are_recorded(play, usage, counted):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, **usage}
    episode = play(reply(usage=usage, tool_calls=[PEEK_CALL]), DELIVER)
    assert episode.trace.steps[0].messages[1]["tokens"].items() >= counted.items()


@pytest.mark.parametrize(
    "usage",
    [
        None,
        {},
        "n/a",
        {"prompt_tokens": 0, "completion_tokens": 0},
        {"prompt_tokens": 5, "completion_tokens": 1, "prompt_cache_hit_tokens": 6},
    ],
)
def test_usage_that_was_not_counted_is_unknown(play, prices, usage):
    episode = play(reply(usage=usage, tool_calls=[PEEK_CALL]), DELIVER)
    assert (episode.score, episode.usage.cost) == (1, None)


def test_content_in_parts_and_without_a_finish_reason_is_an_answer(play):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "7"}]
    assert play(reply(None, content=parts), settings={"options": {"prose": True}}).score == 1


@pytest.mark.parametrize(
    "broken",
    [
        reply(content=""),
        Raw({"choices": []}),
        Raw({"choices": [{"message": None}]}),
        reply("tool_calls", content="I will submit."),
        reply(None, tool_calls=[{"function": {"name": "submit", "arguments": '{"va'}}]),
        reply("insufficient_system_resource", content="I"),
        reply(content="7" * (16 << 20)),
        Raw(b"[" * 100_000),
    ],
)
def test_a_broken_reply_is_asked_for_again(play, server, broken, quick_retries):
    assert play(broken, DELIVER).score == 1
    assert server.requests[0].body == server.requests[1].body


def test_a_refusal_is_the_agents_failure(play):
    assert play(reply(refusal="I cannot help.")).failure.kind == "refusal"


def test_an_error_inside_a_200_counts_as_its_own_status(play):
    with pytest.raises(bp.BenchproofError, match="Add credit"):
        play(Raw({"error": {"code": 402, "message": "Insufficient credits"}}))
