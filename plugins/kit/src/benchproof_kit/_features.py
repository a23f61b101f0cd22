"""A family with a task for each feature. An episode's final state is what the adapter neglected.

An adapter that never reads the brief, as a script does not, has nobody to pass anything on to.
"""

import base64
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchproof import (
    Brief,
    Image,
    LiveEnvironment,
    Metrics,
    Record,
    Reply,
    ScoringProfile,
    Task,
    TaskFamily,
    Tool,
    Trace,
    digest,
)

NAME = "kit-features"
PROFILE = ScoringProfile(name=NAME, family=NAME, weights={"kept": 1})
# A red square, and a blue one.
_IN_THE_BRIEF = (
    "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAAA1BMVEX/AAAZ4gk3"
    "AAAADElEQVR42mNgGNwAAACgAAGO+7G0AAAAAElFTkSuQmCC"
)
_IN_THE_REPLY = (
    "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAAA1BMVEUAAP+KeNJX"
    "AAAADElEQVR42mNgGNwAAACgAAGO+7G0AAAAAElFTkSuQmCC"
)


class _Watching(LiveEnvironment):
    """Notes which parts of its brief and its images the adapter reads."""

    def __init__(self, text: str, *images: str) -> None:
        self.read = Counter[str]()
        read = self.read

        class WatchedBrief(Brief):
            def __getattribute__(self, name: str) -> Any:
                read[name] += 1
                return super().__getattribute__(name)

        super().__init__([WatchedBrief(text=text, images=tuple(map(self.watched, images)))])

    @property
    def has_read_the_text(self) -> bool:
        """The runner reads it once, to store it."""
        return self.read["text"] > 1

    def watched(self, encoded: str) -> Image:
        read = self.read

        class WatchedImage(Image):
            @property
            def content(self) -> bytes:
                read[encoded] += 1
                return super().content

        return WatchedImage.of(base64.b64decode(encoded))


class _Conversation(_Watching):
    def __init__(self) -> None:
        super().__init__("Greet me. Then answer my question.")
        self._messages = 0

    async def respond(self, words: str) -> str | None:
        self._messages += 1
        return "Which colour is grass?" if self._messages == 1 else None

    async def finish(self) -> str | None:
        if self.has_read_the_text and self._messages == 1:
            return "it stops when the environment answers. Pass its words on with `step.say`"
        return None


class _Pictures(_Watching):
    def __init__(self) -> None:
        super().__init__("Call `look`, and name the colours of both images.", _IN_THE_BRIEF)
        self.tools = {"look": Tool("look", "See the second image.", Record, self._look)}
        self._looked = False

    def _look(self, arguments: Record) -> Reply:
        self._looked = True
        return Reply(images=(self.watched(_IN_THE_REPLY),))

    async def finish(self) -> str | None:
        if self.has_read_the_text and _IN_THE_BRIEF not in self.read:
            return "it reads the brief's text and not its images"
        if self.has_read_the_text and self._looked and _IN_THE_REPLY not in self.read:
            return "it does not read the images in a tool's reply"
        return None


class Features(TaskFamily):
    default_profile = NAME
    metrics = ("kept",)

    def tasks(self) -> Iterator[Task]:
        for feature in ("conversation", "images"):
            yield Task(id=feature, group=feature, digest=digest([feature]), features=(feature,))

    def open(self, task: Task, seed: int) -> LiveEnvironment:
        return _Conversation() if task.id == "conversation" else _Pictures()

    def measure(self, task: Task, trace: Trace) -> Metrics:
        return {"kept": trace.state is None}
