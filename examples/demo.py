"""`make demo`: run real workflows, let seven controls probe them under a budget, and grade them."""

import subprocess
import sys
from datetime import datetime
from pathlib import Path

import benchproof

# Installed packages ship the data of these, so nothing is downloaded.
SOURCES = ["breast_diagnostic", "wine", "co2", "elnino", "nile", "sunspots"]
SOURCES += ["astronaut", "coffee", "hubble_deep_field", "rocket"]
FITTERS = ["mean", "ridge-random", "ridge-main", "ridge-pair", "gp-grid", "gp-effect", "mixture"]
LARGE = "network_digits"

folder = Path("runs", f"demo-{datetime.now():%Y%m%d-%H%M%S}")
tables = folder / "tables"

print("Running ten workflows under all 16 settings of their four options.\n", flush=True)
replay = [sys.executable, "-m", "benchproof", "workflows", "replay", *SOURCES, "--out", str(tables)]
# Exit code 1 only says that this machine's tables differ from the shipped ones.
if subprocess.run(replay).returncode > 1:
    sys.exit(1)

print("\nEach control sees 2 settings, buys 8 more, and predicts all 32 conditional effects.")
print("The score is the share of those effects that it recovers.\n")
runs = [
    benchproof.run(
        "whatworked",
        f"control:{fitter}",
        options={"corpus": tables, "budget": 8},
        out=folder / fitter,
    )
    for fitter in FITTERS
]
print(benchproof.render(runs))

print(f"Now a network's training recipe, {LARGE}, whose table is shipped.")
print("Each control buys four runs for each option, out of thousands of settings.\n", flush=True)
runs = [
    benchproof.run(
        "whatworked",
        f"control:{fitter}",
        options={"suite": "large"},
        tasks=[LARGE],
        out=folder / f"large-{fitter}",
    )
    for fitter in ("ridge-pair", "gp-effect", "mixture")
]
for run in runs:
    print(f"{run.report.identity.adapter:20}{run.report.episodes[0].score:.3f}")
