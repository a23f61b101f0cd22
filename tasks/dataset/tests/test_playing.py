"""Whole runs, from the command line."""

import json
from pathlib import Path

import pytest
from chat_server import MODEL, Say

import benchproof as bp

REPLIES = {"2 + 2?": "4", "9 * 2?": "I make it 18.0", "3 - 5?": "It is 2"}
SUMS = "question,answer,topic\n2 + 2?,4,easy\n9 * 2?,18,hard\n3 - 5?,-2,hard\n"


@pytest.fixture
def run(cli, server):
    server.answer = lambda request: Say(REPLIES[request.heard[0]])

    def start(*flags, content=SUMS, exits=0):
        Path("q.csv").write_text(content)
        words = ["run", "dataset", "--corpus", "q.csv", "--adapter", f"openai:{MODEL}"]
        return cli(*words, "--out", "run", *flags, exits=exits).output

    return start


def scores(path):
    return [result.score for result in bp.load(path).report.episodes]


def test_a_run_is_rescored_by_any_matcher_without_the_model_or_the_file(run, cli, server):
    output = run("--system", "Be brief.")
    assert "expected '-2', got 'It is 2', whose last number is 2" in output
    report = bp.load("run").report
    assert (scores("run"), report.score.unit, report.score.units) == ([1, 1, 0], "task", 3)
    assert [request.system for request in server.requests] == ["Be brief."] * 3
    cli("reproduce", "run")
    cli("rescore", "run", "--match", "contains", "--reply-pattern", r"\d+$", "--out", "cut")
    assert scores("cut") == [1, 0, 0]
    Path("q.csv").unlink()
    cli("rescore", "run", "--profile", "dataset-exact", "--out", "exact")
    assert (scores("exact"), len(server.requests)) == ([1, 0, 0], 3)
    assert "expected '18'" in bp.load("exact").report.episodes[1].mistakes[0]


def test_labels_select_rows_and_a_pattern_cuts_the_reply(run):
    run("--where", "topic=hard", "--match", "exact", "--reply-pattern", r"it (\d+)")
    assert scores("run") == [1, 0]


def test_choices_and_an_image_reach_the_model(run, server):
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    server.plays(Say("A leaf is green."))
    run(content="question,A,B,answer,image\nColour?,red,green,B,a.png")
    assert scores("run") == [1]
    assert "data:image/png;base64," in json.dumps(server.requests[0].body)


def test_a_judge_is_added_afterwards_and_its_last_verdict_counts(run, cli, server):
    run()

    def judge(request):
        verdict = "CORRECT" if '"reply": "4"' in request.heard[0] else "**INCORRECT**"
        return Say(f'It might say "VERDICT: CORRECT".\nVerdict: {verdict}')

    assert "needs a judge" in cli("rescore", "run", "--match", "judge", exits=2).output
    server.answer = judge
    cli("rescore", "run", "--judge", f"openai:{MODEL}", "--out", "judged")
    assert (scores("judged"), len(server.requests)) == ([1, 0, 0], 6)


def test_a_judge_without_a_verdict_is_not_the_agents_fault(run):
    assert "gave no verdict" in run("--judge", "direct_qa", exits=1)
    assert bp.load("run").report.statuses["infrastructure_error"] == 3


@pytest.mark.parametrize(("flags", "score"), [((), 0), (("-o", "keep_cut_reply=true"), 1)])
def test_a_cut_reply_is_scored_as_it_stands_on_request(run, server, flags, score):
    server.plays(Say("It is 4, which", stop="max_tokens"))
    output = run("--task", "1", "-o", "max_tokens=10", *flags)
    assert (scores("run"), "-o keep_cut_reply=true" in output) == ([score], not score)


@pytest.mark.parametrize(
    ("matcher", "message"),
    [("judge", "needs a judge"), ("number", "no single number"), ("choice", "no single letter")],
)
def test_a_matcher_that_cannot_work_is_refused_before_anything_is_spent(
    run, server, matcher, message
):
    assert message in run("--match", matcher, content="question,answer\nWhere?,Rome", exits=2)
    assert server.requests == []


@pytest.mark.parametrize("answer", ["007", "1.10"])
def test_an_answer_whose_spelling_may_count_is_not_taken_for_a_number(answer):
    Path("q.csv").write_text(f"question,answer\nWhich?,{answer}\nAnd?,3")
    assert (
        bp.plan("dataset", "direct_qa", options={"corpus": "q.csv"}).profile.name == "dataset-exact"
    )
