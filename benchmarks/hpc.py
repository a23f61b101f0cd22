"""The CPU time and peak memory of `direct_qa` on AOBench's dev split, start-up included.

Usage: python benchmarks/hpc.py AOBENCH_FOLDER
"""

import resource
import statistics
import sys
import tempfile
from pathlib import Path

from _timing import cpu_seconds

TRIALS = 5


def report(title: str, *flags: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ("-m", "benchproof", "run", "hpc", *flags, "--out")
        times = [cpu_seconds(*command, Path(folder, str(trial)))[0] for trial in range(TRIALS)]
    # The peak is that of all children so far, so the leaner run has to come first.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{title}: {statistics.median(times):.2f} CPU s, {peak:.0f} MiB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report("AOBench, direct_qa", "--corpus", sys.argv[1], "--adapter", "direct_qa")
    report("Embedded corpus, hpc-reference", "--adapter", "hpc-reference")
