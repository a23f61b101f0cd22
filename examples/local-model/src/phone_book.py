"""The least task that needs a tool: the number is nowhere but in its reply."""

import benchproof as bp

EXTENSIONS = {"Alice": 4817, "Maria": 7052, "Robert": 2963}
PROFILE = bp.ScoringProfile(name="phone-book", family="phone-book", weights={"right": 1})


class Person(bp.Record):
    name: str


def get_extension(person: Person) -> bp.Reply:
    return bp.Reply(data=EXTENSIONS.get(person.name, "Nobody has that name."))


class PhoneBook(bp.TaskFamily):
    default_profile, metrics = "phone-book", ("right",)

    def tasks(self) -> list[bp.Task]:
        return [
            bp.Task(id=name, group=name, digest=bp.digest([name, number]))
            for name, number in EXTENSIONS.items()
        ]

    def open(self, task: bp.Task, seed: int) -> bp.Environment:
        # A limit would add sentences to the brief, and those distract a model this small.
        unlimited = bp.Limits(seconds=None, calls=None)
        brief = bp.Brief(text=f"What is the extension of {task.id}?", limits=unlimited)
        purpose = "Get the phone extension of a person."
        return bp.Environment([brief], [bp.Tool("get_extension", purpose, Person, get_extension)])

    def measure(self, task: bp.Task, trace: bp.Trace) -> bp.Metrics:
        return {"right": str(EXTENSIONS[task.id]) in str(trace.answer)}
