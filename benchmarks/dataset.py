"""A file of questions, in both: `python benchmarks/dataset.py [ENVIRONMENT]`.

Each plays the same CSV file through its own model loop, against one loopback model.
Inspect AI is installed into ENVIRONMENT, a folder of its own, unless it is there already.
"""

import json
import random
import re
import shutil
import tempfile
from pathlib import Path

import benchproof
from _inspect import HERE, JOBS, MODEL, Say, inspect_python, loopback, per_episode
from _timing import measure

FEW, MANY = 10, 600
FORMS = ("{}", "{}.", "The sum is {}.", "I add the two numbers.\nThe answer is {}", "It is {:,}")


def answer(request):
    """Add up, and be wrong three times in ten. The question alone decides the reply."""
    prompt = request.heard[0]
    left, right = map(int, re.search(r"(\d+) \+ (\d+)", prompt).groups())
    chance = random.Random(f"{left} {right}")
    total = left + right + (chance.random() < 0.3)
    if letter := re.search(rf"^([A-D])\) {total}$", prompt, re.MULTILINE):
        return Say(f"I add the two numbers.\nANSWER: {letter[1]}")
    return Say(chance.choice(FORMS).format(total))


def write(rows, *, choices=False):
    chance = random.Random(0)
    lines = ["question,answer" + ",A,B,C,D" * choices]
    for _ in range(rows):
        left, right = chance.randrange(100, 900), chance.randrange(100, 900)
        offered = chance.sample(range(left + right, left + right + 4), 4)
        cells = ["ABCD"[offered.index(left + right)], *offered] if choices else [left + right]
        lines.append(",".join(map(str, [f"What is {left} + {right}?", *cells])))
    corpus.write_text("\n".join(lines))


def ours(rows, *, choices=False):
    write(rows, choices=choices)
    shutil.rmtree(run, ignore_errors=True)
    flags = ["--adapter", f"openai:{MODEL}", "-o", "api=chat", "--jobs", JOBS, "--out", run]
    return measure("-m", "benchproof", "run", "dataset", "--corpus", corpus, *flags)


def theirs(rows, matchers=("number",), out=""):
    write(rows, choices="choice" in matchers)
    arguments = (corpus, MODEL, JOBS, out, *matchers)
    return measure(HERE / "_dataset_inspect.py", *arguments, python=python)


def compare_scores(matchers):
    ours(MANY, choices="choice" in matchers)
    theirs(MANY, matchers, verdicts)
    results = benchproof.load(run).report.episodes
    for matcher, by_task in json.loads(verdicts.read_text()).items():
        pairs = [(each.metrics[matcher], by_task[each.task]) for each in results]
        our, their = (sum(side) / MANY for side in zip(*pairs, strict=True))
        same = sum(mine == other for mine, other in pairs)
        print(f"| `{matcher}` | {our:.3f} | {their:.3f} | {same} of {MANY} |")


with inspect_python() as python, loopback(answer), tempfile.TemporaryDirectory() as scratch:
    corpus, run, verdicts = (Path(scratch, name) for name in ("sums.csv", "run", "verdicts.json"))
    print("| Matcher | benchproof | Inspect AI | Equal verdicts |\n|---|---:|---:|---:|")
    compare_scores(("exact", "contains", "number"))
    compare_scores(("choice",))
    print("\n" + per_episode((ours, theirs), FEW, MANY))
