"""A small family, on which to try adapters and reporters."""

from collections.abc import Iterator

from benchproof import (
    Brief,
    Environment,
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

NAME = "kit-echo"
PROFILE = ScoringProfile(name=NAME, family=NAME, weights={"correct": 1})
ESCAPE = "\x1b[31m"
MARKUP = "<script>alert(1)</script>"


class Echo(TaskFamily):
    default_profile = NAME
    metrics = ("correct",)

    def tasks(self) -> Iterator[Task]:
        for name in ("plain", f"{ESCAPE}{MARKUP}"):
            yield Task(id=name, group=name, digest=digest(name))

    def open(self, task: Task, seed: int) -> Environment:
        tool = Tool("listen", "Hear the word.", Record, lambda _: Reply(data="echo"))
        brief = Brief(text="Listen, and answer with the word.", data={"tools": ["listen"]})
        return Environment([brief], [tool])

    def measure(self, task: Task, trace: Trace) -> Metrics:
        return {"correct": trace.answer == "echo"}
