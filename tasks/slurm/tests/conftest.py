import json
import sys
from itertools import count
from pathlib import Path

import pytest

import benchproof
from benchproof_slurm._requirements import why_unavailable

sys.path.append(str(Path(__file__).parent / "support"))


@pytest.fixture
def slurm(require):
    require(not why_unavailable(), f"no Slurm cluster can be started: {why_unavailable()}")


@pytest.fixture
def play(slurm):
    """Run commands in one task, and then answer. Return the episode."""
    numbers = count()

    def run(task, *commands, answer=""):
        calls = [{"name": "shell", "arguments": {"command": command}} for command in commands]
        script = Path(f"script{next(numbers)}.jsonl")
        script.write_text(json.dumps({"task_id": "*", "tool_calls": calls, "final_answer": answer}))
        [episode] = benchproof.run("slurm", f"script:{script}", tasks=[task]).episodes()
        assert episode.status == "ok", episode.failure
        return episode

    return run
