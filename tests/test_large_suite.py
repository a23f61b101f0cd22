"""A model plays a large condition, with every aid."""

import json
import re
import sys
from pathlib import Path

import pytest

import benchproof
from benchproof_whatworked import shipped_tables

sys.path.append(str(Path(__file__).resolve().parent.parent / "adapters/chat/tests/support"))

from chat_fixtures import server  # noqa: F401
from chat_server import MODEL, Say

PRIOR = {"formula": "0.5 + 0.05*A", "rules": [{"inert": "B", "when": "C", "equals": 0}]}


def buys_what_the_fitter_proposes(request):
    if not request.turn % 2:
        return Say(calls=[("fit", PRIOR | {"runs": 8})])
    if masks := request.results[-1]["data"]["next_runs"]:
        return Say(calls=[("observe", {"masks": masks})])
    return Say(calls=[("submit", PRIOR | {"fitter": "mixture"})])


def generous_token_count(text):
    """As a tokenizer would count that splits numbers into digits, and words into four letters."""
    return len(re.findall(r" ?[A-Za-z]{1,4}|\s+|.", text))


@pytest.mark.slow
def test_the_longest_brief_and_its_replies_fit_in_30000_tokens(server, cli):  # noqa: F811
    tables = [table for table in shipped_tables(large=True).values() if table.split == "dev"]
    longest = max(tables, key=lambda table: len(table.workflow.model_dump_json()))
    server.answer = buys_what_the_fitter_proposes
    flags = ["--suite", "large", "--assist", "--task", longest.instance, "--out", "run"]
    cli("run", "whatworked", *flags, "--adapter", f"openai:{MODEL}")
    [episode] = benchproof.load("run").episodes()
    assert episode.metrics["spent"] == 4 * longest.options
    assert episode.score == episode.metrics["together"] > 0.2
    last = server.requests[-1]
    ours = [text for role, text in last.history if role != "assistant"]
    assert generous_token_count(json.dumps(last.body["tools"]) + "".join(ours)) < 30_000
    assert "semantically equivalent" in cli("reproduce", "run").stdout
