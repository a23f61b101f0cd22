"""An agent that is given its whole folder still cannot read the truth in it."""

import shutil
import sys
from pathlib import Path

import benchproof
from benchproof_sandbox import why_unavailable
from benchproof_whatworked._corpus import SHIPPED

LISTS_FILES = """
import json, pathlib
names = sorted(str(path) for path in pathlib.Path().rglob("*") if path.is_file())
print(json.dumps({"type": "log", "message": names}))
"""


def test_the_corpus_a_clone_and_the_run_are_hidden(require, tmp_path, monkeypatch):
    require(why_unavailable() is None, why_unavailable())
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
