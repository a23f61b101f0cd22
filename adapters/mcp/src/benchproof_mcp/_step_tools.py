"""A step for an agent that can only call tools: talking and seeing images become tools too."""

import asyncio
from collections.abc import Collection

from pydantic import ValidationError

from benchproof import Json, Record, Reply, Step, explain
from benchproof_mcp._tools import ToolResult, described, refusal, shown

_ENDED = "The conversation is over, and so is the task."


class Message(Record):
    """Say something to the person whom you are talking with, and get their answer."""

    text: str


class Images(Record):
    """Show the images that come with the task."""


class StepTools:
    """The step's own tools, with `send_message` and `view_images` where it needs them.

    Attributes:
        specs: all of them.
        prompt: the step's, with a word on those that were added.
        conversation_ended: true once nobody answers any more.
    """

    def __init__(self, step: Step, *, images_are_shown: bool = False) -> None:
        """With `images_are_shown`, the caller shows the brief's images itself."""
        self.specs, self.prompt = step.tools, step.prompt
        self.conversation_ended = False
        self._step = step
        self._one_at_a_time = asyncio.Lock()
        self._send_message = self._view_images = ""
        taken = {tool.name for tool in self.specs}
        if step.brief.images and not images_are_shown:
            self._view_images = _free_name("view_images", taken)
            self.specs.append(described(self._view_images, Images))
            self.prompt += f"\n\nThis task comes with images. Call `{self._view_images}` first."
        if step.converses:
            self._send_message = _free_name("send_message", taken)
            self.specs.append(described(self._send_message, Message))
            self.prompt += (
                f"\n\nThis is a conversation. Say everything with the tool `{self._send_message}`, "
                "which returns the answer, and go on until it says that the conversation is over. "
                "If you finish before that, you will hear no more."
            )

    @property
    def over(self) -> bool:
        """Whether the agent has nothing left to do."""
        return self._step.delivered or self.conversation_ended

    async def call(self, name: str, arguments: Json) -> ToolResult:
        """Raises what `Step.call` raises."""
        step = self._step
        async with self._one_at_a_time:
            if self.conversation_ended:
                return refusal(_ENDED)
            if name and name == self._send_message:
                return await self._say(arguments)
            if name and name == self._view_images:
                return shown(step, Reply(images=step.brief.images))
            return shown(step, await step.call(name, arguments))

    async def _say(self, arguments: Json) -> ToolResult:
        try:
            if isinstance(arguments, str):
                message = Message.model_validate_json(arguments)
            else:
                message = Message.model_validate(arguments or {})
        except ValidationError as error:
            return refusal(f"Refused, and nothing was said. {explain(error)}")
        heard = await self._step.say(message.text)
        if heard is not None:
            return shown(self._step, Reply(data=heard))
        self.conversation_ended = True
        return shown(self._step, Reply(data=_ENDED)).adding(conversation_over=True)


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name
