"""Models play through the reading tools."""

import json
import sys
from pathlib import Path

import pytest
from small_corpus import CALL, DECLARATION, FILES, LOOKUP, REFERENCES, answered, at, write_corpus

import benchproof as bp

sys.path.append(str(Path(__file__).parents[3] / "adapters" / "chat" / "tests" / "support"))

from chat_fixtures import server  # noqa: F401
from chat_server import MODEL, Say


def reply_to(corpus, name, **arguments):
    row = {"task_id": "*", "tool_calls": [{"name": name, "arguments": arguments}]}
    Path("script.jsonl").write_text(json.dumps(row))
    out = f"run-{len(list(Path().glob('run-*')))}"
    [episode] = bp.run(
        "usages", "script:script.jsonl", options={"corpus": corpus}, out=out
    ).episodes()
    return episode.trace.calls[0].reply


def test_a_model_gets_each_query_in_a_fresh_context(server):  # noqa: F811
    openings = []

    def model(request):
        if request.turn == 0:
            openings.append(json.dumps(request.body["messages"]))
            return Say(calls=[("search", {"text": "total"})])
        wanted = at(CALL if "every usage" in openings[-1] else DECLARATION)
        matches = request.results[0]["data"]["matches"]
        found = [wanted for match in matches if wanted.items() <= match.items()]
        return Say(calls=[("submit", {"locations": found})])

    server.answer = model
    corpus = write_corpus(REFERENCES | {"usageLookups": [LOOKUP]})
    run = bp.run("usages", f"openai:{MODEL}", options={"corpus": corpus}, out="run")
    lookup, references = openings
    assert "cart.py" not in lookup
    assert "till.py" not in references
    assert run.report.score.mean == 1
    assert bp.reproduce("run", out="again", agree=lambda action: True).mismatches == []


def test_the_tools_list_read_and_search():
    corpus = write_corpus(REFERENCES, files=FILES | {"more/many.py": "📦 subtotal\n" * 201})
    assert reply_to(corpus, "list_files").data == {"files": ["cart.py", "more/many.py", "till.py"]}
    assert (
        reply_to(corpus, "read_file", path="cart.py", first_line=2, lines=1).data["text"]
        == "2\t    pass"
    )
    assert reply_to(corpus, "search", text="total", path="more").data == {"matches": []}
    page = reply_to(corpus, "search", text="total", path="more", whole_word=False).data
    assert (page["matches"][0]["column"], page["next_offset"]) == (6, 200)


@pytest.mark.parametrize(
    "path", ["../../benchmarks/cases/shop.yaml", "{corpus}/benchmarks", "a\0", ".git/config"]
)
def test_no_tool_leaves_the_workspace(path):
    corpus = write_corpus(REFERENCES, files=FILES | {".git/config": "total"})
    path = path.format(corpus=corpus)
    replies = [
        reply_to(corpus, "list_files", path=path),
        reply_to(corpus, "read_file", path=path),
        reply_to(corpus, "search", path=path, text="total"),
        reply_to(corpus, "submit", locations=[{"path": path, "line": 1}]),
    ]
    assert [(each.status, each.data[:7]) for each in replies] == [("error", "Refused")] * 4


def test_a_program_works_in_a_copy_of_the_source():
    corpus = write_corpus(REFERENCES)
    marker = Path("ran").resolve()
    spoiler = f"command:sh -c 'rm cart.py && touch {marker}'"
    bp.run("usages", spoiler, options={"corpus": corpus}, out="run")
    assert marker.exists()
    assert (corpus / "fixtures/shop/cart.py").exists()


def test_an_agent_cannot_call_a_query_unsupported():
    episode = answered(
        write_corpus(REFERENCES), {"locations": [], "status": "unsupported"}, adapter="agent"
    )
    assert (episode.status, episode.metrics["case_status"]) == ("agent_failure", "failed")


@pytest.mark.parametrize("profile", ["usages-exact", "usages-destinations"])
def test_marked_cases_stay_out_of_the_rates_of_an_agent_that_fails(profile):
    marked = [
        REFERENCES | {marker: {"reason": "Hard."}} for marker in ("unsupported", "notPlanned")
    ]
    corpus = write_corpus({"declaration": DECLARATION}, *marked)
    report = bp.run(
        "usages", "direct_qa", options={"corpus": corpus}, profile=profile, out="run"
    ).report
    assert [each.metrics["case_status"] for each in report.episodes] == [
        "failed",
        "unsupported",
        "not_planned",
    ]
    assert (report.excluded, report.score.mean) == (2, 0)


@pytest.mark.parametrize(
    ("tool", "arguments", "limit"),
    [
        ("submit", {"locations": [{"path": "a" * 4097, "line": 1}]}, "at most 4096"),
        ("submit", {"locations": [{"path": "a", "line": 1}] * 50_001}, "at most 50000"),
        ("search", {"text": "a" * 1001}, "at most 1000"),
    ],
)
def test_limits_that_the_schemas_leave_out_still_hold(tool, arguments, limit):
    reply = reply_to(write_corpus(REFERENCES), tool, **arguments)
    assert (reply.status, limit in reply.data) == ("error", True)
