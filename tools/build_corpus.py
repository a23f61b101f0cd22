"""Rebuild the tables that benchproof-whatworked ships: `make corpus [DATA=DIR]`.

`python tools/build_corpus.py large [FLAG]...` rebuilds those of the suite `large`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchproof import digest
from benchproof_whatworked import Origin, read_tables

CORPUS = Path(__file__).parent.parent / "tasks/whatworked/src/benchproof_whatworked/corpus"
TEST_SEED = 7_340_032_519

# From WhatWorkedBench, by mask. Its 64 queries were never published, so nobody can recompute it.
ARGUANA = [
    0.10634296089296032,
    0.46003252951232265,
    0.36134480681645276,
    0.5443912711095352,
    0.3946158093861665,
    0.45315663561007363,
    0.46128691563791036,
    0.5398393425849302,
    0.09880415341855885,
    0.4139666022819477,
    0.3816226996490379,
    0.4968729277606544,
    0.38180783366047266,
    0.41294569170843287,
    0.44541741809903557,
    0.48935679224276063,
]
ARGUANA_CREDIT = "Values: Ning, Li, Kong and Li 2026, WhatWorkedBench. Data: {}"


def workflows(*arguments: object, compares: bool = False) -> None:
    command = [sys.executable, "-m", "benchproof", "workflows", *map(str, arguments)]
    code = subprocess.run(command, env=os.environ | {"BENCHPROOF_UNLOCK_TEST": "1"}).returncode
    # After a workflow has changed, its tables are expected to differ from the shipped ones.
    if code > compares:
        sys.exit(code)


def carry_arguana(folder: Path) -> None:
    """Put the published values in place of our own cohort's, whose workflow they share."""
    own_file = folder / "arguana_own.json"
    [own] = read_tables(own_file).values()
    own_file.unlink()
    assert own.workflow is not None
    assert own.origin is not None
    truth = dict(zip(own.truth, ARGUANA, strict=True))
    about_documents = {name: fact for name, fact in own.workflow.summary.items() if "doc" in name}
    settings = {name: value for name, value in own.workflow.settings.items() if name != "seed"}
    carried = {
        "instance": "arguana",
        "truth": truth,
        "workflow": own.workflow.model_copy(
            update={"summary": about_documents, "settings": settings}
        ),
        "origin": Origin(
            credit=ARGUANA_CREDIT.format(own.origin.credit),
            licence=f"Apache-2.0 (values), {own.origin.licence} (data)",
            replayable=False,
            truth_sha256=digest(truth),
            workflow_sha256=own.origin.workflow_sha256,
        ),
    }
    text = own.model_copy(update=carried).model_dump_json(indent=1, exclude_none=True)
    (folder / "arguana.json").write_bytes(text.encode() + b"\n")


def install(folder: Path, home: Path) -> None:
    for file in home.glob("*.json"):
        file.unlink()
    shutil.copytree(folder, home, dirs_exist_ok=True)
    lines = [f"{digest(file.read_bytes())}  {file.name}\n" for file in sorted(home.glob("*.json"))]
    (home / "SHA256SUMS").write_bytes("".join(lines).encode())


def build_papers(folder: Path, flags: list[str]) -> None:
    workflows("replay", "--out", folder, *flags, compares=True)
    carry_arguana(folder)
    # The test split is drawn to be unlike the shipped dev tables, so those go first.
    install(folder, CORPUS)
    workflows("vary", "--seed", TEST_SEED, "--split", "test", "--out", folder, *flags)
    install(folder, CORPUS)


def build_large(folder: Path, flags: list[str]) -> None:
    flags = ["--suite", "large", "--out", str(folder), *flags]
    workflows("replay", *flags, compares=True)
    install(folder, CORPUS / "large")
    workflows("vary", "--seed", TEST_SEED, "--split", "test", "--tries", 1, *flags)
    install(folder, CORPUS / "large")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:2] == ["large"]:
            build_large(Path(scratch, "tables"), sys.argv[2:])
        else:
            build_papers(Path(scratch, "tables"), sys.argv[1:])


if __name__ == "__main__":
    main()
