"""`study analyze` on large files: `python benchmarks/study_size.py`."""

import resource
import tempfile
from pathlib import Path

import numpy as np

from _timing import cpu_seconds

generator = np.random.default_rng(0)
with tempfile.TemporaryDirectory() as scratch:
    # In rising order of memory, as the system reports only the largest child's.
    for rows, factors in [(500, 20), (100_000, 10), (100_000, 20)]:
        settings = generator.integers(2, size=(rows, factors))
        outcomes = settings @ 0.7 ** np.arange(factors) - 2 * settings[:, 0] * settings[:, 1]
        table = np.column_stack([settings, outcomes + generator.normal(0, 0.05, rows)])
        path, header = Path(scratch, "runs.csv"), [f"f{number}" for number in range(factors)]
        np.savetxt(path, table, "%g", ",", header=",".join([*header, "y"]), comments="")
        seconds, _ = cpu_seconds("-m", "benchproof", "study", "analyze", path, "--outcome", "y")
        # Linux counts in KiB.
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(
            f"{rows:,} rows of {factors} factors: {seconds:.1f} CPU seconds, at most {peak:.0f} MiB"
        )
