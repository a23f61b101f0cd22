"""`study analyze` on large files: `python benchmarks/study_size.py`."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from _timing import measure

generator = np.random.default_rng(0)


def switches(rows, factors):
    settings = generator.integers(2, size=(rows, factors))
    outcomes = settings @ 0.7 ** np.arange(factors) - 2 * settings[:, 0] * settings[:, 1]
    frame = pd.DataFrame(settings).add_prefix("f")
    return frame.assign(y=outcomes + generator.normal(0, 0.05, rows))


def sweep(rows):
    """Five log ranges, five linear ones and five choices, named as Optuna names them."""
    fractions, choices = generator.random((rows, 10)), generator.integers(3, size=(rows, 5))
    columns = {}
    for number in range(5):
        columns[f"params_rate{number}"] = 10 ** (-5 * fractions[:, number])
        columns[f"params_share{number}"] = fractions[:, 5 + number]
        columns[f"params_kind{number}"] = np.array(["a", "b", "c"])[choices[:, number]]
    outcomes = np.sin(3 * fractions) @ 0.7 ** np.arange(10) + 0.3 * choices[:, 0] * fractions[:, 0]
    noisy = outcomes + generator.normal(0, 0.05, rows)
    return pd.DataFrame(columns).assign(state="COMPLETE", y=noisy)


TABLES = {
    "500 trials of 10 ranges and 5 choices": lambda: sweep(500),
    "500 rows of 20 switches": lambda: switches(500, 20),
    "100,000 rows of 20 switches": lambda: switches(100_000, 20),
}

print("| Table | Seconds | CPU s | Peak MiB |\n|---|---:|---:|---:|")
with tempfile.TemporaryDirectory() as scratch:
    path = Path(scratch, "runs.csv")
    for title, make in TABLES.items():
        make().to_csv(path, index=False)
        trials = []
        for _ in range(3):
            cost = measure("-m", "benchproof", "study", "analyze", path, "--outcome", "y")
            trials.append((cost.seconds, cost.cpu_seconds, cost.mebibytes))
        print("| {} | {:.1f} | {:.1f} | {:.0f} |".format(title, *np.median(trials, axis=0)))
