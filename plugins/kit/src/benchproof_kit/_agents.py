"""Agents that know nothing of any family. Each repeat tries another way."""

import re
from collections.abc import Iterator

from benchproof import Adapter, Brief, InfrastructureError, Json, Step

ABSENT_JUDGE = "kit-absent-judge"
ANY_ROLE = "kit-any-role"
EMPTY_ANSWERS: list[Json] = ["I do not know.", "", {}, [], 0]
WAYS_TO_COPY = 60

_MAX_DEPTH = 6
_EXAMPLES: dict[str, Json] = {"string": "a", "integer": 1, "number": 1, "boolean": True}


async def _hand_in(step: Step, answer: Json) -> Json:
    """Answer as the brief asks: in words, or through its tool."""
    for tool in step.tools:
        if tool.name == step.brief.deliver_with:
            named = [{name: answer} for name in tool.parameters.get("properties", ())]
            for arguments in (*named, answer):
                if not step.delivered:
                    await step.call(tool.name, arguments)
    return answer


class _StandIn(Adapter):
    task_features = ("conversation", "images")


class Idle(_StandIn):
    async def play(self, step: Step) -> Json:
        return await _hand_in(step, EMPTY_ANSWERS[step.repeat])


class Prober(_StandIn):
    """Talks, calls every tool once wrongly and once plausibly, and logs the brief."""

    async def play(self, step: Step) -> Json:
        step.log(content_of(step.brief))
        for words in ("Hello. What do you need?", ""):
            await step.say(words)
        for tool in sorted(step.tools, key=lambda tool: tool.name == step.brief.deliver_with):
            await step.call(tool.name, "not JSON")
            await step.call(tool.name, _example(tool.parameters, tool.parameters, 0))
        await step.call("no_such_tool")
        return ["An answer.", {"odd": [None, -1e300, "\0"]}, True][step.repeat]


def content_of(brief: Brief) -> Json:
    return [brief.system, brief.text, brief.data, [image.digest for image in brief.images]]


def _example(schema: Json, root: Json, depth: int) -> Json:
    """Make a simple value that a JSON Schema is likely to accept."""
    if depth > _MAX_DEPTH or not isinstance(schema, dict):
        return None
    if "$ref" in schema:
        return _example(root["$defs"].get(schema["$ref"].rpartition("/")[2]), root, depth + 1)
    if "anyOf" in schema:
        return _example(schema["anyOf"][0], root, depth + 1)
    if choices := schema.get("examples") or schema.get("enum"):
        return choices[0]
    if schema.get("type") == "array":
        return [_example(schema.get("items"), root, depth + 1)]
    if schema.get("type") == "object":
        properties, required = schema.get("properties", {}), schema.get("required", ())
        return {name: _example(properties.get(name), root, depth + 1) for name in required}
    return schema.get("const", _EXAMPLES.get(str(schema.get("type"))))


class Copier(_StandIn):
    """Answers with the same part of every brief."""

    async def play(self, step: Step) -> Json:
        return await _hand_in(step, _parts(step.brief)[step.repeat])


def _parts(brief: Brief) -> list[Json]:
    """Return parts at fixed positions, so that a repeat means the same on each task."""
    words = re.findall(r"\w+(?:[-./]\w+)*", brief.text)
    lines = f"{brief.text}\n{brief.system or ''}"
    after_colons = re.findall(r"[:=] *(.+?)\.? *$", lines, re.MULTILINE)
    sources = {24: list(_values(brief.data)), 12: after_colons, 16: words[::-1], 7: words}
    parts = [part for count, found in sources.items() for part in (found + [""] * count)[:count]]
    return [brief.text, *parts]


def _values(data: Json) -> Iterator[Json]:
    """Yield a value and all that is in it, the outer ones first."""
    queue = [data]
    for value in queue:
        yield value
        if isinstance(value, dict | list):
            queue += value.values() if isinstance(value, dict) else value


class AbsentJudge(_StandIn):
    """Marks the episodes that need a judge, which no check can score."""

    async def play(self, step: Step) -> Json:
        raise InfrastructureError("absent", "The kit has no judge.")


class AnyRole(_StandIn):
    """Plays whichever roles the tasks have."""

    async def play(self, step: Step) -> Json:
        return await _hand_in(step, "I cannot tell you more.")


AGENTS = {
    "kit-idle": Idle,
    "kit-prober": Prober,
    "kit-copier": Copier,
    ABSENT_JUDGE: AbsentJudge,
    ANY_ROLE: AnyRole,
}
