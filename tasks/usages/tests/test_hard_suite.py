"""The hard suite, and that the basic one is as it was released."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import benchproof as bp

LABELS = Path(__file__).parents[3] / "benchmarks" / "usages_labels.py"
LANGUAGES = ["python", "typescript", "go", "cpp", "rust", "java"]


def test_the_basic_suite_keeps_its_hashes():
    digests = sorted([task.id, task.digest] for task in bp.list_tasks("usages"))
    assert bp.digest(digests) == "e81cb3577993b8b7ae6afdf85d6b8365f9fff5460444fefc92c72943c41e9c05"


def test_it_is_valid_and_beyond_a_text_search(cli):
    cli("validate", "usages", "--suite", "hard")
    report = bp.run("usages", "text-search", options={"suite": "hard"}, out="run").report
    languages = Counter(task.labels["language"] for task in report.manifest.tasks)
    assert languages == dict.fromkeys(LANGUAGES, 16)
    assert report.statuses["ok"] == 96
    assert report.score.mean < 0.5


def test_a_suite_is_not_a_corpus(cli):
    refused = cli("validate", "usages", "--suite", "hard", "--corpus", ".", exits=2)
    assert "takes no --corpus" in refused.output


@pytest.mark.slow
def test_renaming_confirms_the_python_labels():
    command = [sys.executable, LABELS, "python", "--suite", "hard"]
    assert "16 of 16 cases hold" in subprocess.run(command, capture_output=True, text=True).stdout
