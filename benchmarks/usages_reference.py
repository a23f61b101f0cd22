"""Make a canonical report for gopls and for Bifrost, and reproduce each offline from its image.

Then change one recorded fact at a time, and see that reproduction names it. Images are built from
a fresh clone of this repository's HEAD, which takes a minute or two for each.

    python benchmarks/usages_reference.py [RUNNER...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

EQUIVALENT = "reports are semantically equivalent"
FINGERPRINTS = {
    "another executable": "analyzer_sha256",
    "a moved location": "locations_digest",
    "a changed diagnostic": "diagnostics_digest",
}


def benchproof(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "benchproof", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def check(runner: str, folder: Path, clone: Path) -> bool:
    isolated = ("--isolated", "--source", clone)
    made = benchproof(
        *("run", "usages", "--adapter", f"lsp:{runner}", "--image", runner, *isolated),
        *("--out", folder / "first"),
    )
    if made.returncode:
        sys.exit(made.stdout + made.stderr)
    report = json.loads((folder / "first/report.json").read_bytes())
    statuses = report["metrics"]["case_status"]["counts"]
    print(f"{runner}: {report['venue']['scope']}, {statuses}")
    again = benchproof("reproduce", folder / "first", *isolated, "--yes", "--out", folder / "again")
    print(f"  reproduced: {(again.stdout or again.stderr).splitlines()[-1]}")
    holds = report["venue"]["scope"] == "canonical_reference" and again.stdout.endswith(
        f"{EQUIVALENT}\n"
    )

    for metric in FINGERPRINTS.values():
        report["episodes"][0]["metrics"][metric] = "0" * 16
    (folder / "changed.json").write_text(json.dumps(report))
    changed = benchproof(
        "reproduce", folder / "changed.json", *isolated, "--yes", "--out", folder / "changed"
    )
    for change, metric in FINGERPRINTS.items():
        caught = changed.returncode == 1 and f"episodes.0.metrics.{metric}" in changed.stdout
        print(f"  {change}: {'caught' if caught else 'MISSED'}")
        holds &= caught
    return holds


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", Path(__file__).parent.parent, clone], check=True)
        outcomes = []
        for runner in sys.argv[1:] or ["gopls", "bifrost"]:
            outcomes.append(check(runner, Path(scratch, runner), clone))
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
