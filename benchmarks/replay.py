"""What sharing work between masks saves: `python benchmarks/replay.py DATA_FOLDER`."""

import sys

from _timing import cpu_seconds

replay = ["-m", "benchproof", "workflows", "replay", "--data", sys.argv[1], "--jobs", 1]
shared, _ = cpu_seconds(*replay)
unshared, _ = cpu_seconds(*replay, "--no-sharing")
print(f"Sharing work: {shared:.0f} CPU seconds")
print(f"Each mask from scratch: {unshared:.0f} CPU seconds, {unshared / shared:.1f} times as much")
