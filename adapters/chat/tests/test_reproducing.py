"""A model's run, reproduced without its server."""

import shutil

from chat_fixtures import pair_ridge
from chat_server import Server


def test_a_run_is_replayed_from_another_folder_after_its_server_has_stopped(cli, spec, monkeypatch):
    with Server() as server:
        server.answer = pair_ridge
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        cli("run", "whatworked", "--suite", "four", *spec, "--out", "r")
    monkeypatch.chdir(shutil.move("r", "elsewhere"))
    assert cli("reproduce", "report.json", "--out", "../again").stdout.splitlines() == [
        "Replayed the recorded calls and rescored them, in ../again.",
        "reports are semantically equivalent",
    ]
