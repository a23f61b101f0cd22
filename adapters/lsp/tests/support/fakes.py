"""Profiles for the fake server, and what it saw."""

import json
import sys
from pathlib import Path

import benchproof as bp

SERVER = Path(__file__).with_name("fake_server.py")


def fake(behaviour="sound", **fields):
    profile = {
        "id": "fake",
        "name": "Fake",
        "languages": ["python"],
        "requestedVersion": "1.2.3",
        "source": "https://example.invalid/fake",
        "command": [sys.executable, "-S", str(SERVER), str(Path("log.jsonl").resolve()), behaviour],
        "fileExtensions": [".py"],
        "languageIds": {".py": "python"},
        "quietMilliseconds": 0,
    }
    Path("fake.json").write_text(json.dumps(profile | fields))
    return "lsp:fake.json"


def play(corpus, adapter, adapter_options=None, **options):
    out = f"run-{len(list(Path().glob('run-*')))}"
    return bp.run(
        "usages",
        adapter,
        options={"corpus": corpus, **options},
        adapter_options=adapter_options,
        out=out,
    )


def statuses(run):
    return [each.metrics["case_status"] for each in run.report.episodes]


def seen(method=None):
    log = Path("log.jsonl")
    lines = log.read_text().split("\n")[:-1] if log.exists() else []
    return [each for each in map(json.loads, lines) if each.get("method") == method]


def survivors():
    return [
        pid for start in seen("started") for pid in start["pids"] if Path(f"/proc/{pid}").exists()
    ]
