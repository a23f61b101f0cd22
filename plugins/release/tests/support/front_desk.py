"""A family with a conversation, a role, images and a final state, as another package would add."""

import json
import shutil
from pathlib import Path

import benchproof as bp

PHOTO = b"GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
PROFILE = bp.ScoringProfile(name="desk", family="desk", weights={"served": 1})
ENTRY_POINTS = """
[benchproof.families]
desk = front_desk:Desk
[benchproof.profiles]
desk = front_desk:PROFILE
[benchproof.adapters]
paid = front_desk:Paid
"""


class Visit(bp.LiveEnvironment):
    def __init__(self):
        photo = bp.Image.of(PHOTO)
        look = bp.Tool("look", "", bp.Record, lambda _: bp.Reply(images=(photo,)))
        super().__init__([bp.Brief(text="Serve the guest.", images=(photo,))], [look])
        self.wishes = []

    async def respond(self, words):
        if not self.wishes:
            self.wishes.append(await self.ask("guest", words))
            return self.wishes[0]
        return None

    async def finish(self):
        return {"wishes": self.wishes}


class Desk(bp.TaskFamily):
    default_profile = "desk"
    metrics = ("served",)

    def tasks(self):
        needs = {"features": ("conversation", "images"), "roles": ("guest",)}
        return [bp.Task(id=name, group=name, digest=bp.digest([name]), **needs) for name in "ab"]

    def open(self, task, seed):
        return Visit()

    def measure(self, task, trace):
        if Path(__file__).with_name("outage").exists():
            raise OSError("an outage")
        return {"served": trace.state == {"wishes": [trace.answer]}}


class Paid(bp.Adapter):
    """A guest who costs a dollar, and leaves a line in the file that its argument names."""

    async def play(self, step):
        with Path(self.argument).open("a") as bill:
            bill.write(f"{step.task_id}\n")
        step.spend(bp.Usage(cost=1))
        return "Tea."


def install(site):
    """Make a folder that has this package installed, and return it."""
    info = site / "front_desk-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: front-desk\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    shutil.copy(__file__, site)
    return site


def script(name, answer, *calls):
    Path(name).write_text(json.dumps({"task_id": "*", "tool_calls": calls, "final_answer": answer}))
    return f"script:{name}"


def arguments(guest=None):
    """Those of a run that scores 1 if the guest wants tea."""
    agent = script("agent.jsonl", "Tea.", {"name": "look"}, {"say": "Yes?"})
    guest = guest or script("guest.jsonl", "Tea.")
    return ["run", "desk", "--adapter", agent, "--role", f"guest={guest}"]
