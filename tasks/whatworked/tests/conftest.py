import itertools
import json

import pytest

import benchproof


@pytest.fixture
def write_table(tmp_path):
    """Write a table into the folder `corpus`, and return the file."""

    def write(values=(0.1, 0.2, 0.4, 0.3, 0.5, 0.9, 0.6, 0.7), instance="toy", **fields):
        width = len(values).bit_length() - 1
        truth = {format(index, f"0{width}b"): value for index, value in enumerate(values)}
        path = tmp_path / "corpus" / f"{instance}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"instance": instance, "family": "f", "truth": truth} | fields))
        return path

    return write


@pytest.fixture
def play(tmp_path):
    """Play calls, each a tool's name and its arguments, on `corpus`. Return the one episode."""
    numbers = itertools.count()

    def run(*calls, **options):
        script = tmp_path / f"script{next(numbers)}.jsonl"
        tool_calls = [{"name": name, "arguments": arguments} for name, arguments in calls]
        script.write_text(json.dumps({"task_id": "*", "tool_calls": tool_calls}))
        options = {"corpus": tmp_path / "corpus"} | options
        [episode] = benchproof.run("whatworked", f"script:{script}", options=options).episodes()
        return episode

    return run
