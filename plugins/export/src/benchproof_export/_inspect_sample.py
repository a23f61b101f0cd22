"""An episode as a sample of an Inspect log: its messages, and the events that the viewer shows."""

from collections.abc import Iterator, Mapping, Sequence

from benchproof import Episode, Image, Json, Run, Task, Usage, UsageError, digest
from benchproof_export._dialogue import ToolUse, Turn, agents_usage, as_text, dialogue, log_lines

SCORER = "score"
_STOPS = {
    "max_tokens": "max_tokens",
    "context_overflow": "model_length",
    "refusal": "content_filter",
}


def model_of(run: Run) -> str:
    """Inspect spells a model PROVIDER/NAME."""
    identity = run.report.identity
    adapter, _, argument = identity.adapter.partition(":")
    return f"{adapter}/{identity.model or argument or 'none'}"


def spent(usages: Mapping[str, Usage | None]) -> dict[str, Json]:
    return {name: known for name, usage in usages.items() if (known := _usage(usage))}


def sample(run: Run, task: Task, episode: Episode) -> dict[str, Json]:
    model, turns, failure = model_of(run), dialogue(episode), episode.failure
    messages: list[Json] = []
    events: list[Json] = []
    output: Json = {"model": model}
    shown = 0
    for turn in turns:
        if turn.speaker != "agent":
            messages.append({"role": turn.speaker, "content": _content(turn.text, turn.images)})
            continue
        output = _output(model, turn)
        # Only what is new since the last turn, or a log would grow with the square of its turns.
        asked = {"input": messages[shown:], "tools": [], "tool_choice": "auto", "config": {}}
        events.append({"event": "model", "model": model, **asked, "output": output})
        messages.append(output["choices"][0]["message"])
        for use in (use for use in turn.uses if use.result is not None):
            messages.append(_tool_message(use))
            events.append(_tool_event(use))
        shown = len(messages)
    score = _score(episode)
    events += [{"event": "info", "source": "log", "data": line} for line in log_lines(episode)]
    events.append({"event": "score", "score": score, "scorer": SCORER})
    uuid = digest([run.manifest.id, episode.task, episode.repeat])[:22]
    # A run keeps durations, and no times of day.
    when = {"timestamp": run.manifest.created.isoformat(), "working_start": 0}
    usage = agents_usage(episode)
    error = None
    if failure and failure.status == "infrastructure_error":
        text = failure.message
        error = {
            "message": f"{failure.kind}: {failure.gist}",
            "traceback": text,
            "traceback_ansi": text,
        }
    return {
        "id": episode.task,
        "epoch": episode.repeat + 1,
        "uuid": uuid,
        "input": next((turn.text for turn in turns if turn.speaker == "user"), ""),
        "target": "",
        "messages": [message | {"id": f"{uuid}-m{n}"} for n, message in enumerate(messages)],
        "output": output,
        "scores": {SCORER: score},
        "metadata": {**task.labels, "group": task.group, "status": episode.status},
        "events": [event | when | {"uuid": f"{uuid}-e{n}"} for n, event in enumerate(events)],
        "model_usage": spent({model: usage}),
        "total_time": episode.seconds,
        "error": error,
    }


def _output(model: str, turn: Turn) -> dict[str, Json]:
    thought = [{"type": "reasoning", "reasoning": turn.reasoning}] if turn.reasoning else []
    calls = [{"id": use.id, "function": use.name, "arguments": use.arguments} for use in turn.uses]
    message = {
        "role": "assistant",
        "content": [*thought, {"type": "text", "text": turn.text}] if thought else turn.text,
        "tool_calls": calls or None,
    }
    stop = _STOPS.get(turn.stop or "", "tool_calls" if calls else "stop")
    return {
        "model": model,
        "choices": [{"message": message, "stop_reason": stop}],
        "completion": turn.text,
        "usage": _usage(turn.usage),
        "time": turn.seconds,
    }


def _tool_message(use: ToolUse) -> dict[str, Json]:
    content = _content(use.result or "", use.images)
    about = {"tool_call_id": use.id, "function": use.name, "error": _refusal(use)}
    return {"role": "tool", "content": content, **about}


def _tool_event(use: ToolUse) -> dict[str, Json]:
    call = {"id": use.id, "function": use.name, "arguments": use.arguments}
    result = _content(use.result or "", use.images)
    return {"event": "tool", **call, "result": result, "error": _refusal(use)}


def _refusal(use: ToolUse) -> Json:
    return {"type": "unknown", "message": use.result} if use.refused else None


def _content(text: str, images: Sequence[Image]) -> Json:
    return [{"type": "text", "text": text}, *map(_image, images)] if images else text


def _image(image: Image) -> Json:
    try:
        return {"type": "image", "image": f"data:{image.media_type};base64,{image.base64}"}
    except UsageError as error:
        return {"type": "text", "text": str(error)}


def _score(episode: Episode) -> dict[str, Json]:
    answer = episode.trace.answer
    return {
        "value": episode.score,
        "answer": None if answer is None else as_text(answer),
        "explanation": "\n\n".join(_reasons(episode)) or None,
        "metadata": {"passed": episode.passed, **episode.metrics},
    }


def _reasons(episode: Episode) -> Iterator[str]:
    if episode.failure:
        yield f"{episode.failure.kind}: {episode.failure.message}"
    if not episode.passed:
        yield from episode.mistakes
    for verdict in episode.trace.verdicts:
        yield f"{verdict.judge} on {verdict.question}: {as_text(verdict.step.answer)}"


def _usage(usage: Usage | None) -> Json:
    """Inspect would show an unknown count as 0, so then there is none."""
    if usage is None or usage.input_tokens is None or usage.output_tokens is None:
        return None
    return {
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "total_tokens": usage.input_tokens + usage.output_tokens,
        "total_cost": usage.cost,
    }
