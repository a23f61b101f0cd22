"""The work of `_lookup.py` for Inspect AI: `python _lookup_inspect.py EPISODES`."""

import sys
import tempfile

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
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


def reply(messages, *_):
    done = sum(message.role == "tool" for message in messages)
    if done < 3:
        output = ModelOutput.for_tool_call("mockllm", "lookup", {"key": "abc"[done]})
    else:
        output = ModelOutput.from_content("mockllm", "ABC")
    # Otherwise the mock would count tokens, which is no part of the harness.
    output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
    return output


samples = [
    Sample(input=f"Question {number}: look up a, b and c.", target="ABC")
    for number in range(int(sys.argv[1]))
]
task = inspect_ai.Task(dataset=samples, solver=[use_tools(lookup()), generate()], scorer=match())
with tempfile.TemporaryDirectory() as out:
    model = get_model("mockllm/model", custom_outputs=reply)
    [log] = inspect_ai.eval(task, model=model, log_dir=out, display="none")
assert log.results.scores[0].metrics["accuracy"].value == 1
