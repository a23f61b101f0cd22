"""An agent that is given its whole folder still cannot read the truth in it."""

import asyncio
import importlib.util
import shutil
import sys
from pathlib import Path

import benchproof
from benchproof_sandbox import Allowance, Sandbox, run_python
from benchproof_whatworked._corpus import SHIPPED
from benchproof_workflows._catalogue import installed_conditions

LISTS_FILES = """
import json, pathlib
names = sorted(str(path) for path in pathlib.Path().rglob("*") if path.is_file())
print(json.dumps({"type": "log", "message": names}))
"""


def test_the_corpus_a_clone_and_the_run_are_hidden(confinable, tmp_path, monkeypatch):
    Path("agent.py").write_text(LISTS_FILES)
    for folder in ("work/mine", "work/clone/src/benchproof_whatworked/corpus"):
        Path(folder).mkdir(parents=True)
        shutil.copy(SHIPPED / "nile.json", folder)
    monkeypatch.chdir("work")
    Path("notes.txt").touch()
    run = benchproof.run(
        "whatworked",
        f"command:{sys.executable} ../agent.py",
        options={"corpus": "mine"},
        adapter_options={"sandbox": True, "cwd": "."},
    )
    [episode] = run.episodes()
    assert episode.trace.steps[0].messages[0] == ["notes.txt"]


def test_no_raw_data_of_a_workflow_can_be_read_in_the_sandbox(confinable):
    """With it and the code in its brief, an agent could compute the whole table."""
    conditions = installed_conditions(benchproof.Registry()).values()
    files = {file for it in conditions for copy in it.source.copies() for file in copy.files}
    paths = [
        str(Path(importlib.util.find_spec(file.package).origin).parent / file.path)
        for file in files
        if file.package
    ]
    assert len(paths) > 20
    assert all(Path(path).stat().st_size for path in paths)
    code = f"import os\n[path for path in {paths} if os.path.isfile(path)]"
    outcome = asyncio.run(run_python(code, allowance=Allowance(), sandbox=Sandbox()))
    assert outcome == ("[]\n", "finished")
