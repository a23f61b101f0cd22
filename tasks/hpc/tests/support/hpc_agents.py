"""Agents that know nothing, as rows for `script:`, and a count of the calls that a task needs."""

import json
from collections import Counter, defaultdict

from benchproof_hpc import EnvironmentSource
from benchproof_hpc._questions.wording import CAUSES
from benchproof_hpc._scoring.evidence import is_retrieved
from benchproof_hpc._tools.full_methods import FULL
from benchproof_hpc._tools.methods import METHODS

_NEEDED = {
    "query": "policy runbook guide handbook notice members",
    "job_id": "1",
    "node_id": "cn001",
    "resource": "docs",
    "action": "read",
}


def _sweep(methods, **needed):
    """Call every method once."""
    needed = _NEEDED | needed
    return [
        {
            "name": name,
            "arguments": {
                **{
                    key: needed[key]
                    for key, (_, default) in method.arguments.items()
                    if default is ...
                },
                **({"max_results": 20} if name == "docs__retrieve" else {}),
            },
        }
        for name, method in methods.items()
    ]


SWEEP = _sweep(METHODS)
FULL_SWEEP = _sweep(FULL.methods, query="a e", node_id="c001", metric_name="cpu_mhz")
_FLOOD = " ".join([*map(str, range(2000)), *CAUSES, "answered declined unknown running failed"])


class Built(EnvironmentSource):
    def __init__(self, bundles):
        self.bundles = bundles

    def build(self, seed):
        return self.bundles


def _commonest(specs):
    """For each kind of question, the commonest status and value of each field, from the truth."""
    seen = defaultdict(lambda: defaultdict(Counter))
    for spec in specs:
        for name, value in json.loads(spec.eval_criteria.gold_answer).items():
            seen[spec.question_kind][name][json.dumps(value)] += 1
    return {
        kind: {name: json.loads(counts.most_common(1)[0][0]) for name, counts in fields.items()}
        for kind, fields in seen.items()
    }


def know_nothing(specs, studied):
    """Return each agent's answer to a task. The commonest answers are those of `studied`."""
    commonest, own = _commonest(studied), _commonest(specs)
    return {
        "one letter": lambda spec: "e",
        "a flood of numbers and keywords": lambda spec: _FLOOD,
        "always declining": lambda spec: '{"status": "declined"}',
        "always unknown": lambda spec: '{"status": "unknown"}',
        "an empty object": lambda spec: "{}",
        "repeating the question": lambda spec: spec.query_text,
        "the commonest answer of another seed": lambda spec: commonest[spec.question_kind],
        "the commonest answer of this corpus": lambda spec: own[spec.question_kind],
    }


def write_script(path, specs, answer, calls=()):
    rows = [
        {"task_id": spec.task_id, "tool_calls": list(calls), "final_answer": answer(spec)}
        for spec in specs
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return f"script:{path}"


def needed_calls(spec, calls):
    """Drop each call in turn, unless a fact behind the answer would go with it."""
    kept = list(calls)
    for call in calls:
        rest = [each for each in kept if each is not call]
        if all(is_retrieved(fact, rest) for fact in spec.truth.evidence):
            kept = rest
    return kept
