"""Real runs, reproduced from another folder."""

import shutil
import sys
from pathlib import Path

import pytest

AGENT = Path(__file__).resolve().parent.parent / "examples/agent.py"


@pytest.mark.parametrize(
    ("adapter", "flags"),
    [("control:mixture", ["--jobs", 2]), (f"command:{sys.executable} {AGENT}", ["--yes"])],
    ids=["control", "command"],
)
def test_a_run_and_its_refit(cli, monkeypatch, adapter, flags):
    cli("run", "whatworked", "--task", "wine", "--task", "nile", "--adapter", adapter, "--out", "r")
    cli("refit", "r", "--fitter", "gp-effect", "--out", "refitted")
    Path("elsewhere").mkdir()
    shutil.copy("r/report.json", "elsewhere")
    shutil.move("refitted", "elsewhere")
    shutil.rmtree("r")
    monkeypatch.chdir("elsewhere")
    assert cli("reproduce", "report.json", *flags).stdout.startswith("Played again")
    assert cli("reproduce", "refitted").stdout.startswith("Replayed")
