"""The work of `_lookup.py` for Inspect AI: `python _lookup_inspect.py EPISODES MODEL JOBS`."""

import sys
import tempfile

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import match
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool


@tool
def lookup():
    async def execute(key: str):
        """Look a key up.

        Args:
            key: The key.
        """
        return key.upper()

    return execute


samples = [
    Sample(input=f"Question {number}: look up a, b and c.", target="ABC")
    for number in range(int(sys.argv[1]))
]
task = inspect_ai.Task(dataset=samples, solver=[use_tools(lookup()), generate()], scorer=match())
with tempfile.TemporaryDirectory() as out:
    model = get_model(f"openai/{sys.argv[2]}", responses_api=False)
    [log] = inspect_ai.eval(
        task, model=model, log_dir=out, display="none", max_connections=int(sys.argv[3])
    )
assert log.results.scores[0].metrics["accuracy"].value == 1
