"""What the harness itself costs: `python benchmarks/harness.py`."""

import json
import os
import tempfile
from pathlib import Path

from _timing import cpu_seconds, median_seconds

FEW, MANY = 1, 101
TASKS = 22


def measure_help() -> None:
    _, log = cpu_seconds("-X", "importtime", "-m", "benchproof", "--help")
    packages = {line.split("|")[-1].strip().split(".")[0] for line in log.splitlines()}
    heavy = sorted(
        name for name in packages if name.startswith(("numpy", "pydantic", "benchproof_"))
    )
    print(f"--help imports of NumPy, pydantic and plugins: {', '.join(heavy) or 'none'}")
    print(f"--help: {median_seconds('-m', 'benchproof', '--help') * 1000:.0f} ms of CPU")


def measure_episodes(folder: Path, submission: dict[str, object]) -> float:
    purchases = [["0011", "0101", "0110"], ["1000", "1001", "1010"], ["1100", "0001"]]
    calls = [{"name": "observe", "arguments": {"masks": masks}} for masks in purchases]
    calls.append({"name": "submit", "arguments": submission})
    script = folder / "script.jsonl"
    script.write_text(json.dumps({"task_id": "*", "tool_calls": calls}))
    command = [
        "-m",
        "benchproof",
        "run",
        "whatworked",
        "--suite=four",
        f"--adapter=script:{script}",
    ]
    few, many = (median_seconds(*command, f"--repeats={repeats}") for repeats in (FEW, MANY))
    return (many - few) / ((MANY - FEW) * TASKS)


def main() -> None:
    measure_help()
    table = {format(index, "04b"): index / 15 for index in range(16)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, submission in {"table": table, "fitter": "ridge-pair"}.items():
            seconds = measure_episodes(Path(scratch), {name: submission})
            print(f"Episode of four calls that submits a {name}: {seconds * 1000:.2f} ms of CPU")


if __name__ == "__main__":
    main()
