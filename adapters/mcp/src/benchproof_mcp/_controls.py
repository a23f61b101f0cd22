"""What a client of `serve` is told, and the tools by which it moves through a run."""

import json

from pydantic import Field, field_validator

from benchproof import Json, Record, ToolSpec
from benchproof_mcp._tools import described

NEXT = "next_episode"
END = "end_episode"
CALL = "call_tool"

INSTRUCTIONS = (
    f"This server sets you a series of tasks, called episodes. Call `{NEXT}` and do what its "
    "`prompt` says, using only this server's tools. An episode is over when a reply says "
    f"`episode_over`, or when you call `{END}` to give your final answer or to give up. "
    f"Then call `{NEXT}` again, until it says `done`. No score is shown."
)
TOOLS_CHANGE = (
    "The tools change between episodes, so your list may be out of date. Use only those in this "
    f"episode's `tools`, and reach any that you lack through `{CALL}`."
)


class Next(Record):
    """Start the next episode and its clock, and get its prompt and its tools. During an episode,
    get them again. Keep calling this after each episode, until the reply says `done`.
    """

    with_data: bool = Field(default=False, description="Also give the prompt's facts as JSON.")


class End(Record):
    """End the episode with your final answer, or with none to give up. Where the episode names a
    tool in `deliver_with`, deliver with that tool instead: an answer here counts for nothing.
    """

    answer: Json = Field(default=None, description="Text, unless the prompt asks for other JSON.")

    @field_validator("answer")
    @classmethod
    def _refuse_nan(cls, answer: Json) -> Json:
        json.dumps(answer, allow_nan=False)
        return answer


class Call(Record):
    """Call a tool of the current episode that is missing from your list of tools, or that has
    changed since you read the list.
    """

    name: str
    arguments: dict[str, Json] = {}


CONTROLS: dict[str, type[Next | End | Call]] = {NEXT: Next, END: End, CALL: Call}


def with_controls(tools: list[ToolSpec]) -> list[ToolSpec]:
    """List the controls and a step's tools. One that has a control's name needs `call_tool`."""
    controls = [described(name, model) for name, model in CONTROLS.items()]
    return [*controls, *(tool for tool in tools if tool.name not in CONTROLS)]
