"""The agent mends a file through a shell. Tests that it never sees decide the score."""

import benchproof as bp
from benchproof_sandbox import ScratchShell

CODE = "def median(values):\n    return sorted(values)[len(values) // 2]\n"
ISSUE = "median([1, 2]) in stats.py gives 2, and should give 1.5. Fix it, and then say so."
TESTS = """
from stats import median

assert median([3, 1, 2]) == 2
assert median([4, 1, 3, 2]) == 2.5
print("All passed.")
"""
PROFILE = bp.ScoringProfile(name="bugs", family="bugs", weights={"fixed": 1})


class Project(ScratchShell):
    async def finish(self) -> dict[str, bp.Json]:
        tested = await self.run("python - < /tmp/given/tests.py", given={"tests.py": TESTS})
        return {"output": tested.output, "exit_code": tested.exit_code}


class Bugs(bp.TaskFamily):
    default_profile, metrics = "bugs", ("fixed",)

    def tasks(self) -> list[bp.Task]:
        return [bp.Task(id="median", group="stats", digest=bp.digest([CODE, ISSUE, TESTS]))]

    def open(self, task: bp.Task, seed: int) -> Project:
        return Project([bp.Brief(text=ISSUE)], files={"stats.py": CODE})

    def measure(self, task: bp.Task, trace: bp.Trace) -> bp.Metrics:
        tested = trace.state or {"output": "", "exit_code": None}
        return {"fixed": tested["exit_code"] == 0 and tested["output"].endswith("All passed.\n")}
