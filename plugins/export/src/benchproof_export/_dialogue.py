"""An episode as a dialogue, whichever adapter played it."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from benchproof import Call, Episode, Exchange, Image, Json, StepTrace, Usage

_SPOKEN = ("system", "user", "assistant", "tool")


@dataclass
class ToolUse:
    id: str
    name: str
    arguments: dict[str, Json]
    result: str | None = None
    """None if the episode ended before the call was made."""
    refused: bool = False
    images: Sequence[Image] = ()


@dataclass
class Turn:
    speaker: Literal["system", "user", "agent"]
    text: str = ""
    images: Sequence[Image] = ()
    reasoning: str = ""
    uses: list[ToolUse] = field(default_factory=list)
    usage: Usage | None = None
    seconds: float | None = None
    stop: str | None = None


def dialogue(episode: Episode) -> list[Turn]:
    # Providers' own ids need not be unique in an episode.
    ids = (f"call_{number}" for number in itertools.count(1))
    return [turn for step in episode.trace.steps for turn in _turns(step, ids)]


def log_lines(episode: Episode) -> list[Json]:
    """What the adapter logged beside the dialogue, such as failed requests."""
    messages = (message for step in episode.trace.steps for message in step.messages)
    return [message for message in messages if _role_of(message) not in _SPOKEN]


def agents_usage(episode: Episode) -> Usage | None:
    """What the play that counts consumed, even if a later attempt only judged it."""
    known = [step.usage for step in episode.trace.steps if step.usage]
    return sum(known[1:], known[0]) if known else None


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _turns(step: StepTrace, ids: Iterator[str]) -> Iterator[Turn]:
    system, prompt = step.system or _first(step, "system"), step.prompt or _first(step, "user")
    if system:
        yield Turn("system", system)
    yield Turn("user", prompt or "(This run did not store the prompt.)", step.images)
    if any(map(_is_a_models_turn, step.messages)):
        yield from _from_the_transcript(step, ids)
    else:
        yield from _from_the_trace(step, ids)


def _role_of(message: Json) -> Json:
    return message.get("role") if isinstance(message, dict) else None


def _first(step: StepTrace, role: str) -> str | None:
    texts = (message.get("text") for message in step.messages if _role_of(message) == role)
    return next((text for text in texts if isinstance(text, str)), None)


def _is_a_models_turn(message: Json) -> bool:
    """Whether it has the shape that the providers' adapters log. Any program may log a role."""
    return bool(
        _role_of(message) == "assistant"
        and {"text", "reasoning", "calls", "stop", "model", "tokens", "cost"} <= message.keys()
    )


def _from_the_transcript(step: StepTrace, ids: Iterator[str]) -> list[Turn]:
    turns: list[Turn] = []
    made = iter(step.calls)
    for message in step.messages:
        if _is_a_models_turn(message):
            turns.append(_models_turn(message, ids))
            waiting = iter(turns[-1].uses)
        elif turns and _role_of(message) == "user":
            turns.append(Turn("user", message["text"]))
        elif turns and _role_of(message) == "tool":
            use, reply = next(waiting), next(made).reply
            use.result, use.refused, use.images = (
                message["text"],
                reply.status != "ok",
                reply.images,
            )
    return turns


def _models_turn(message: dict[str, Json], ids: Iterator[str]) -> Turn:
    tokens = message["tokens"] or {}
    return Turn(
        "agent",
        message["text"],
        reasoning=message["reasoning"] or "",
        uses=[ToolUse(next(ids), it["name"], _named(it["arguments"])) for it in message["calls"]],
        usage=Usage(
            input_tokens=tokens.get("input"),
            output_tokens=tokens.get("output"),
            cost=message["cost"],
            models=tuple(filter(None, [message["model"]])),
        ),
        seconds=message.get("seconds"),
        stop=message["stop"],
    )


def _from_the_trace(step: StepTrace, ids: Iterator[str]) -> Iterator[Turn]:
    placed: list[tuple[int, Call | Exchange]] = [(it.after_calls, it) for it in step.exchanges]
    placed += enumerate(step.calls)
    # The sort is stable, so an exchange stays before the call that has its number.
    for _, event in sorted(placed, key=lambda pair: pair[0]):
        if isinstance(event, Call):
            reply, arguments = event.reply, _named(event.arguments)
            result, refused = as_text(reply.data), reply.status != "ok"
            use = ToolUse(next(ids), event.name, arguments, result, refused, reply.images)
            yield Turn("agent", uses=[use])
            continue
        yield Turn("agent", event.said)
        if event.heard is not None:
            yield Turn("user", event.heard)
    last_said = step.exchanges[-1].said if step.exchanges else None
    if step.answer is not None and as_text(step.answer) != last_said:
        yield Turn("agent", as_text(step.answer))


def _named(arguments: Json) -> dict[str, Json]:
    """Both formats want an object, which an agent's arguments need not be."""
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
        json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"malformed": arguments}
