"""The requests of `_lookup.py` on an SDK alone: `python _bare_loop.py EPISODES API MODEL JOBS`.

It streams with `create`, which costs less than the SDKs' helpers that join the events.
"""

import asyncio
import json
import sys

EPISODES, API, MODEL, JOBS = int(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])
KEY = {"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]}
TOOL = {"name": "lookup", "description": "Look a key up."}


def look_up(arguments):
    return json.loads(arguments)["key"].upper()


async def responses(client, history):
    """Play one turn, and return the answer if it is the last."""
    tools = [{"type": "function", **TOOL, "parameters": KEY, "strict": False}]
    stream = await client.responses.create(
        model=MODEL, input=history, tools=tools, store=False, stream=True
    )
    async for event in stream:
        if event.type == "response.completed":
            response = event.response
    history += [item.to_dict() for item in response.output]
    if (call := response.output[-1]).type != "function_call":
        return response.output_text
    output = look_up(call.arguments)
    history.append({"type": "function_call_output", "call_id": call.call_id, "output": output})
    return None


async def chat(client, history):
    stream = await client.chat.completions.create(
        model=MODEL,
        messages=history,
        tools=[{"type": "function", "function": {**TOOL, "parameters": KEY}}],
        stream=True,
        stream_options={"include_usage": True},
    )
    text, call_id, arguments = "", None, ""
    async for chunk in stream:
        for choice in chunk.choices:
            text += choice.delta.content or ""
            for piece in choice.delta.tool_calls or ():
                call_id, arguments = call_id or piece.id, arguments + piece.function.arguments
    if call_id is None:
        return text
    function = {"name": "lookup", "arguments": arguments}
    call = {"id": call_id, "type": "function", "function": function}
    history.append({"role": "assistant", "content": text, "tool_calls": [call]})
    history.append({"role": "tool", "tool_call_id": call_id, "content": look_up(arguments)})
    return None


async def messages(client, history):
    tools = [{**TOOL, "input_schema": KEY}]
    stream = await client.messages.create(
        model=MODEL, max_tokens=64_000, messages=history, tools=tools, stream=True
    )
    text, call_id, arguments = "", None, ""
    async for event in stream:
        if event.type == "content_block_start" and event.content_block.type == "tool_use":
            call_id = event.content_block.id
        elif event.type == "content_block_delta" and event.delta.type == "text_delta":
            text += event.delta.text
        elif event.type == "content_block_delta":
            arguments += event.delta.partial_json
    if call_id is None:
        return text
    call = {"type": "tool_use", "id": call_id, "name": "lookup", "input": json.loads(arguments)}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": look_up(arguments)}
    history.append({"role": "assistant", "content": [{"type": "text", "text": text}, call]})
    history.append({"role": "user", "content": [result]})
    return None


async def play(client, numbers):
    turn = {"responses": responses, "chat": chat, "messages": messages}[API]
    for number in numbers:
        history = [{"role": "user", "content": f"Question {number}: look up a, b and c."}]
        while (answer := await turn(client, history)) is None:
            pass
        assert answer == "ABC"


async def main():
    if API == "messages":
        from anthropic import AsyncAnthropic as Client
    else:
        from openai import AsyncOpenAI as Client
    numbers = iter(range(EPISODES))
    async with Client() as client:
        await asyncio.gather(*(play(client, numbers) for _ in range(JOBS)))


asyncio.run(main())
