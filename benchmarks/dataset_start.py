"""How soon a large file's first question is asked: `python benchmarks/dataset_start.py`."""

import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from _inspect import MODEL, TRIALS, Say, loopback
from _timing import measure

ROWS, LIMIT = 100_000, 100
WORDS = "the a of each and how many apples train hours left more than does she have in all".split()  # noqa: SIM905
FILES = ("sums.csv", "sums.jsonl", "sums.json", "sums.parquet", "sums.xlsx", "choices.jsonl")


def write(folder):
    """Write questions of 50 words, about as long as GSM8K's."""
    import pandas as pd

    chance = random.Random(0)
    questions = [" ".join(chance.choices(WORDS, k=50)) + "?" for _ in range(ROWS)]
    frame = pd.DataFrame({"question": questions, "answer": range(ROWS)})
    frame["subject"] = [f"subject {row % 57}" for row in range(ROWS)]
    frame.to_csv(folder / "sums.csv", index=False)
    frame.to_json(folder / "sums.jsonl", orient="records", lines=True)
    frame.to_json(folder / "sums.json", orient="records")
    frame.to_parquet(folder / "sums.parquet")
    frame.to_excel(folder / "sums.xlsx", index=False)
    frame["choices"] = [chance.sample(WORDS, 4) for _ in range(ROWS)]
    frame["answer"] %= 4
    frame.to_json(folder / "choices.jsonl", orient="records", lines=True)


def cpu_seconds_of_the_run():
    """Unlike the clock, this hardly depends on what else the machine is doing."""
    [child] = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    fields = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def trial(corpus, out):
    arrivals = []

    def answer(_):
        arrivals.append((time.monotonic() - started, cpu_seconds_of_the_run()))
        return Say("7")

    with loopback(answer):
        started = time.monotonic()
        flags = ["--adapter", f"openai:{MODEL}", "--limit", LIMIT, "--out", out]
        cost = measure("-m", "benchproof", "run", "dataset", "--corpus", corpus, *flags)
    assert len(arrivals) == LIMIT
    return *arrivals[0], cost.mebibytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # Elsewhere, as a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write, Path(scratch)).result()
        print("| File | Seconds to the first request | CPU s to it | Peak MiB |")
        print("|---|---:|---:|---:|")
        for name in FILES:
            trials = [
                trial(Path(scratch, name), Path(scratch, f"{name}{n}")) for n in range(TRIALS)
            ]
            medians = map(statistics.median, zip(*trials, strict=True))
            print("| {} | {:.1f} | {:.1f} | {:.0f} |".format(name, *medians), flush=True)
    print(f"\nLoad average {os.getloadavg()[0]:.1f}")
