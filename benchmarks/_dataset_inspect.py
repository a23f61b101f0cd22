"""Play a CSV file in Inspect AI, and write each scorer's verdicts as JSON.

`python _dataset_inspect.py FILE MODEL JOBS OUT MATCHER...`
"""

import json
import sys
import tempfile
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample, csv_dataset
from inspect_ai.model import get_model
from inspect_ai.scorer import choice, includes, match, value_to_float
from inspect_ai.solver import generate, multiple_choice

path, name, jobs, out, *matchers = sys.argv[1:]
SCORERS = {
    "exact": lambda: match("exact"),
    "contains": includes,
    "number": lambda: match(numeric=True),
    "choice": choice,
}


def sample(row):
    choices = [row[letter] for letter in "ABCD" if letter in row]
    return Sample(input=row["question"], target=row["answer"], choices=choices or None)


task = inspect_ai.Task(
    dataset=csv_dataset(path, sample),
    solver=multiple_choice() if "choice" in matchers else generate(),
    scorer=[SCORERS[matcher]() for matcher in matchers],
)
with tempfile.TemporaryDirectory() as logs:
    model = get_model(f"openai/{name}", responses_api=False)
    [log] = inspect_ai.eval(
        task, model=model, log_dir=logs, display="none", max_connections=int(jobs)
    )
    assert log.status == "success", log.error
    # This reads the whole log back, so a run that is timed leaves it out.
    if out:
        verdicts = {
            matcher: {str(each.sample_id): value_to_float()(each.value) for each in scores.samples}
            for matcher, scores in zip(matchers, log.reductions, strict=True)
        }
        Path(out).write_text(json.dumps(verdicts))
