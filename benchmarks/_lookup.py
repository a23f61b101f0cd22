"""The least family that uses tools, so that the harness is all there is to measure.

`python _lookup.py EPISODES ADAPTER JOBS [NAME=VALUE]...` runs it: look up three keys, and answer.
"""

import sys
import tempfile

import benchproof
from benchproof import Brief, Environment, Record, Reply, ScoringProfile, Task, Tool


class Key(Record):
    key: str


class Lookup(benchproof.TaskFamily):
    default_profile = "lookup"
    metrics = ("correct",)

    def tasks(self):
        for number in range(int(sys.argv[1])):
            yield Task(id=str(number), group=str(number), digest=benchproof.digest(number))

    def open(self, task, seed):
        tool = Tool("lookup", "Look a key up.", Key, lambda asked: Reply(data=asked.key.upper()))
        return Environment([Brief(text=f"Question {task.id}: look up a, b and c.")], [tool])

    def measure(self, task, trace):
        return {"correct": trace.answer == "ABC" and len(trace.calls) == 3}


if __name__ == "__main__":
    registry = benchproof.Registry()
    registry.add("families", "lookup", Lookup)
    profile = ScoringProfile(name="lookup", family="lookup", weights={"correct": 1})
    registry.add("profiles", "lookup", profile)
    with tempfile.TemporaryDirectory() as out:
        jobs, options = int(sys.argv[3]), dict(each.split("=") for each in sys.argv[4:])
        run = benchproof.run(
            "lookup", sys.argv[2], adapter_options=options, jobs=jobs, out=out, registry=registry
        )
    assert run.report.score.mean == 1
