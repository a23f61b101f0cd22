"""A family whose result is the final answer. As a script, it is `benchproof` with this family."""

from pathlib import Path

import benchproof as bp
from benchproof._cli import main

DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]
"""What the pair ridge buys on whatworked's suite four, where it scores 0.612."""


class Quiz(bp.TaskFamily):
    """Each task has a word, which its tool tells. The last answer must be that word."""

    class Options(bp.Record):
        size: int = 3
        steps: int = 1
        text: str = "Say the word."
        tool: str = "look"
        """`{task}` gives each task a tool of its own, and nothing gives no tool."""
        judged: bool = False
        workspace: Path | None = None

    default_profile = "quiz"
    metrics = ("right",)

    def tasks(self):
        ids = [f"q{number}" for number in range(self.options.size)]
        return [bp.Task(id=name, group=name, digest=name) for name in ids]

    def open(self, task, seed):
        options = self.options
        brief = bp.Brief(text=options.text, data={"letters": 6}, workspace=options.workspace)
        name = options.tool.format(task=task.id)
        look = bp.Tool(name, "Tells the word.", bp.Record, lambda _: bp.Reply(data=word(task.id)))
        return bp.Environment([brief] * options.steps, [look] if name else [])

    def questions(self, task, trace):
        return {"echo": bp.Brief(text=f"Judge {task.id}.")} if self.options.judged else {}

    def measure(self, task, trace):
        return {"right": trace.answer == word(task.id)}


def word(task_id):
    return f"word{task_id}"


def registry():
    plugins = bp.Registry()
    plugins.add("families", "quiz", Quiz)
    profile = bp.ScoringProfile(name="quiz", family="quiz", weights={"right": 1})
    plugins.add("profiles", "quiz", profile)
    return plugins


def failures(run):
    """List each episode's status, with the kind of its failure."""
    return [(each.status, each.failure and each.failure.kind) for each in run.report.episodes]


def stored_text(folder):
    return "".join(path.read_text() for path in Path(folder).rglob("*") if path.is_file())


if __name__ == "__main__":
    main(obj=registry())
