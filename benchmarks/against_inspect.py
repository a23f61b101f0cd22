"""The same work for both: `python benchmarks/against_inspect.py [ENVIRONMENT]`.

Inspect AI is installed into ENVIRONMENT, a folder of its own, unless it is there already.
"""

import json
import sys
import tempfile
from pathlib import Path

from _timing import measure, median_seconds

HERE = Path(__file__).parent
FEW, MANY = 10, 2000

with tempfile.TemporaryDirectory() as scratch:
    environment = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/inspect")
    theirs = environment / "bin/python"
    if not theirs.exists():
        measure("-m", "uv", "venv", environment)
        measure("-m", "uv", "pip", "install", "--compile-bytecode", "-p", theirs, "inspect-ai")
    calls = [{"name": "lookup", "arguments": {"key": key}} for key in "abc"]
    script = Path(scratch, "script.jsonl")
    script.write_text(json.dumps({"task_id": "*", "tool_calls": calls, "final_answer": "ABC"}))
    ours = [measure(HERE / "_lookup.py", n, f"script:{script}", 10) for n in (FEW, MANY)]
    peers = [measure(HERE / "_lookup_inspect.py", n, python=theirs) for n in (FEW, MANY)]
    rows = {
        "CPU ms for an episode": [
            (many.cpu_seconds - few.cpu_seconds) / (MANY - FEW) * 1000
            for few, many in (ours, peers)
        ],
        f"CPU s for {MANY:,} episodes, with start-up": [ours[1].cpu_seconds, peers[1].cpu_seconds],
        f"Peak MiB at {MANY:,} episodes": [ours[1].mebibytes, peers[1].mebibytes],
        "CPU ms for `--help`": [
            median_seconds("-m", "benchproof", "--help") * 1000,
            median_seconds(environment / "bin/inspect", "--help", python=theirs) * 1000,
        ],
    }
    version = measure(environment / "bin/inspect", "--version", python=theirs).output.strip()
print(f"| | benchproof | Inspect AI {version} | Ratio |\n|---|---:|---:|---:|")
for title, (our, their) in rows.items():
    print(f"| {title} | {our:.4g} | {their:.4g} | {their / our:.1f} |")
