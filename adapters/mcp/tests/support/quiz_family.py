"""A family whose result is the final answer. As a script, it is `benchproof` with this family."""

from pathlib import Path

import benchproof as bp
from benchproof._cli import main

DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]
"""What the pair ridge buys on whatworked's suite four, where it scores 0.612."""
WEIGHTS = {"right": 1}
IMAGES = (bp.Image.of(b"GIF89a in the brief"), bp.Image.of(b"\xff\xd8\xff in the reply"))
SEEN = " ".join(f"{image.media_type} {image.base64}" for image in IMAGES)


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


class Talk(Quiz):
    """The word is told in a conversation, by the role `teller` if `asks`. Saying it ends that."""

    class Options(bp.Record):
        size: int = 1
        tool: str = "look"
        asks: bool = False

    default_profile = "talk"

    def tasks(self):
        needs = {"features": ("conversation",), "roles": ("teller",) if self.options.asks else ()}
        return [task.model_copy(update=needs) for task in super().tasks()]

    def open(self, task, seed):
        class Teller(bp.LiveEnvironment):
            async def respond(self, words):
                if words == word(task.id):
                    return None
                return await self.ask("teller", words) if task.roles else word(task.id)

        idle = bp.Tool(self.options.tool, "Does nothing.", bp.Record, lambda _: bp.Reply())
        return Teller([bp.Brief(system="Be brief.", text="Ask for the word.")], [idle])

    def questions(self, task, trace):
        return {}


class See(Quiz):
    """The answer is `SEEN`: the image in the brief, then the one in the tool's reply."""

    default_profile = "see"

    def tasks(self):
        return [task.model_copy(update={"features": ("images",)}) for task in super().tasks()]

    def open(self, task, seed):
        look = bp.Tool("look", "Shows more.", bp.Record, lambda _: bp.Reply(images=IMAGES[1:]))
        return bp.Environment([bp.Brief(text="What do you see?", images=IMAGES[:1])], [look])

    def measure(self, task, trace):
        return {"right": trace.answer == SEEN}


def word(task_id):
    return f"word{task_id}"


def registry():
    plugins = bp.Registry()
    for name, family in {"quiz": Quiz, "talk": Talk, "see": See}.items():
        plugins.add("families", name, family)
        plugins.add("profiles", name, bp.ScoringProfile(name=name, family=name, weights=WEIGHTS))
    return plugins


def failures(run):
    """List each episode's status, with the kind of its failure."""
    return [(each.status, each.failure and each.failure.kind) for each in run.report.episodes]


def stored_text(folder):
    return "".join(path.read_text() for path in Path(folder).rglob("*") if path.is_file())


if __name__ == "__main__":
    main(obj=registry())
