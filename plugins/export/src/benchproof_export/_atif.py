"""Harbor's Agent Trajectory Interchange Format."""

import json
from collections.abc import Sequence
from typing import TextIO

from benchproof import Episode, Image, Json, Reporter, Run, Usage
from benchproof_export._dialogue import Turn, agents_usage, dialogue, log_lines
from benchproof_export._episodes import episodes_of

# The oldest with images and with an id for each trajectory.
_VERSION = "ATIF-v1.7"
_RESULT = {
    "task",
    "repeat",
    "status",
    "score",
    "passed",
    "metrics",
    "failure",
    "mistakes",
    "seconds",
}


class AtifReporter(Reporter):
    """A trajectory for each episode, each on a line of its own."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        for run in runs:
            for episode in episodes_of(run):
                out.write(json.dumps(_trajectory(run, episode)) + "\n")


def _trajectory(run: Run, episode: Episode) -> dict[str, Json]:
    identity = run.report.identity
    turns = dialogue(episode) or [Turn("system", "The episode ended before its first step.")]
    usage = agents_usage(episode)
    totals = {f"total_{name}": value for name, value in _spent(usage).items()}
    return {
        "schema_version": _VERSION,
        "session_id": run.manifest.id,
        "trajectory_id": f"{run.manifest.id}/{episode.task}/{episode.repeat}",
        "agent": _known(name=identity.adapter, version="unknown", model_name=identity.model),
        "steps": [_step(run, number, turn) for number, turn in enumerate(turns, start=1)],
        "final_metrics": {**totals, "total_steps": len(turns)},
        "extra": {
            "benchmark": identity.model_dump(exclude_none=True),
            **episode.model_dump(mode="json", include=_RESULT),
            "log": log_lines(episode),
        },
    }


def _step(run: Run, number: int, turn: Turn) -> dict[str, Json]:
    calls = [
        {"tool_call_id": use.id, "function_name": use.name, "arguments": use.arguments}
        for use in turn.uses
    ]
    results = [
        {
            "source_call_id": use.id,
            "content": _content(run, use.result, use.images),
            "extra": {"refused": use.refused},
        }
        for use in turn.uses
        if use.result is not None
    ]
    return _known(
        step_id=number,
        source=turn.speaker,
        model_name=next(iter(turn.usage.models), None) if turn.usage else None,
        message=_content(run, turn.text, turn.images),
        reasoning_content=turn.reasoning or None,
        tool_calls=calls or None,
        observation={"results": results} if results else None,
        metrics=_spent(turn.usage) or None,
    )


def _content(run: Run, text: str, images: Sequence[Image]) -> Json:
    """The format points to an image by its path, and the run's folder holds each one."""
    parts: list[Json] = [{"type": "text", "text": text}]
    for image in images:
        name = f"{image.digest}.{image.media_type.removeprefix('image/')}"
        source = {"media_type": image.media_type, "path": str(run.path.resolve() / "images" / name)}
        parts.append({"type": "image", "source": source})
    return parts if images else text


def _spent(usage: Usage | None) -> dict[str, Json]:
    usage = usage or Usage()
    return _known(
        prompt_tokens=usage.input_tokens, completion_tokens=usage.output_tokens, cost_usd=usage.cost
    )


def _known(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not None}
