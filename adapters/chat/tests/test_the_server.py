"""The loopback server itself: the SDKs read what it writes, and it refuses what it should."""

import json
import re

import anthropic
import httpx2
import openai
import pytest
from chat_server import MODEL, Say

SAY = Say("Let me look.", [("peek", {"at": "everything"}), ("peek", {})], reasoning="Hm.")
HELLO = [{"role": "user", "content": "Hello."}]
PATHS = {"chat": "chat/completions", "responses": "responses", "messages": "messages"}


def test_the_sdks_own_types_and_helpers_take_its_streams(server, api):
    server.plays(SAY)
    strict = {"api_key": "none", "_strict_response_validation": True}
    if api == "messages":
        with (
            anthropic.Anthropic(base_url=server.url, **strict) as client,
            client.messages.stream(model=MODEL, max_tokens=50, messages=HELLO) as stream,
        ):
            _, said, call, _ = stream.get_final_message().content
        read = (said.text, call.input)
    elif api == "responses":
        with (
            openai.OpenAI(base_url=f"{server.url}/v1", **strict) as client,
            client.responses.stream(model=MODEL, input=HELLO) as stream,
        ):
            response = stream.get_final_response()
        read = (response.output_text, json.loads(response.output[2].arguments))
    else:
        with (
            openai.OpenAI(base_url=f"{server.url}/v1", **strict) as client,
            client.chat.completions.stream(model=MODEL, messages=HELLO) as stream,
        ):
            message = stream.get_final_completion().choices[0].message
        read = (message.content, json.loads(message.tool_calls[0].function.arguments))
    assert read == (SAY.text, SAY.calls[0][1])


def history(body):
    return body.get("input") or body["messages"]


def without_reasoning(body):
    if "input" in body:
        del body["input"][1]
    elif "tool_calls" in body["messages"][1]:
        del body["messages"][1]["tool_calls"][0]["extra_content"]
    else:
        del body["messages"][1]["content"][0]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda body: body.update(top_q=1), "top_q: Extra inputs"),
        (lambda body: body.update(tools={}), "tools: Input should be a list"),
        (lambda body: history(body)[0].update(content=7), "0.content: Input should be"),
        (lambda body: history(body)[0].pop("content"), "0.content: Field required"),
        (lambda body: history(body).pop(), "tool|must end with a user"),
        (without_reasoning, "thought_signature|'reasoning'|`thinking`"),
    ],
)
def test_it_refuses_a_spoiled_request(play, server, api, spoil, reason):
    play(SAY, Say(calls=[("submit", {"value": 7})]), model="gemini-mock")
    spoil(body := server.requests[1].body)
    version = {"anthropic-version": "2023-06-01"}
    response = httpx2.post(f"{server.url}/v1/{PATHS[api]}", json=body, headers=version)
    [said] = server.take_refusals()
    assert response.status_code == 400
    assert re.search(reason, said)
