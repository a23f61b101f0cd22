"""The requests of `_lookup.py` on the SDK alone: `python _bare_loop.py EPISODES JOBS`."""

import asyncio
import json
import sys

import openai

KEY = {"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]}
TOOL = {"name": "lookup", "description": "Look a key up.", "parameters": KEY}


async def play(client, numbers):
    for number in numbers:
        messages = [{"role": "user", "content": f"Question {number}: look up a, b and c."}]
        while True:
            completion = await client.chat.completions.create(
                model="mock", messages=messages, tools=[{"type": "function", "function": TOOL}]
            )
            message = completion.choices[0].message
            if not message.tool_calls:
                break
            messages.append(message.to_dict())
            for call in message.tool_calls:
                content = json.loads(call.function.arguments)["key"].upper()
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
        assert message.content == "ABC"


async def main(episodes, jobs):
    numbers = iter(range(episodes))
    async with openai.AsyncOpenAI() as client:
        await asyncio.gather(*(play(client, numbers) for _ in range(jobs)))


asyncio.run(main(*map(int, sys.argv[1:])))
