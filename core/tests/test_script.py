"""The built-in adapters: `script:FILE` and `direct_qa`."""

import json
from pathlib import Path

import pytest

import benchproof as bp


def row(task, value, **more):
    calls = [{"name": "submit", "arguments": {"value": value}}]
    return json.dumps({"task_id": task, "tool_calls": calls, **more}, ensure_ascii=False)


@pytest.fixture
def play(run):
    def start(content, **settings):
        Path("s.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("script:s.jsonl", tasks=["t0", "t1"], **settings)

    return start


def test_the_most_specific_row_plays(play):
    rows = [row("*", 1), row("t1", 2), row("t1", 3, repeat=1), row("*", 4, repeat=2)]
    episodes = play("\n".join(rows), repeats=3).episodes()
    assert [each.trace.calls[0].arguments["value"] for each in episodes] == [1, 1, 4, 2, 3, 2]


@pytest.mark.parametrize(
    ("ending", "encoding"),
    [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8"), (" \n\n\t\n", "utf-8")],
)
def test_how_a_file_was_saved_does_not_matter(play, ending, encoding):
    text = ending.join([row("t0", 0, final_answer="é\u2028"), row("t1", 30), ""])
    episodes = play(text.encode(encoding)).episodes()
    assert [(each.score, each.trace.answer) for each in episodes] == [(1, "é\u2028"), (0.8, None)]


def test_missing_rows_and_unused_keys_are_noted(play):
    report = play(row("t0", 0, answer="typo")).report
    assert [result.status for result in report.episodes] == ["ok", "agent_failure"]
    unused, missing = report.manifest.notes
    assert unused == "The script's keys answer are not used."
    assert "no row for 1 of 2 tasks, such as 't1'" in missing


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [('{"value": 1, "value": 2}', "duplicate key 'value'"), ('{"value": NaN}', "not a finite")],
)
def test_bad_arguments_reach_the_tool_as_written(play, arguments, reason):
    text = f'{{"task_id": "*", "tool_calls": [{{"name": "submit", "arguments": {arguments}}}]}}'
    [call] = next(play(text).episodes()).trace.calls
    assert call.arguments == arguments
    assert reason in call.reply.data


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "the script has no rows"),
        (row("t0", 0) + "\n{oops", "line 2: not valid JSON"),
        (f"[{row('t0', 0)}]", "line 1: a list"),
        ("3", "line 1: Input should be an object"),
        ("{}", "line 1: task_id: Field required"),
        (f"{row('t0', 0)}\n{row('t0', 1)}", "line 2: line 1 already plays 't0'"),
        ('{"task_id": "a", "task_id": "b"}', "the key 'task_id' is given twice"),
        ('{"task_id": "a", "tool_calls": [{"name": "x", "name": "y"}]}', "'name' is given twice"),
        ('{"task_id": "a", "final_answer": NaN}', "final_answer holds NaN"),
        (row("t0", 0).encode("utf-16"), "not UTF-8"),
        (row("é", 0).encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_wrong_script_is_named_with_its_cause(play, content, cause):
    with pytest.raises(bp.UsageError, match=rf"s\.jsonl.*{cause}"):
        play(content)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (row("*", 0).replace("submit", "Submit"), "No tool is named 'Submit'"),
        (row("*", "5"), 'value: Input should be a valid integer, got "5"'),
    ],
)
def test_the_report_says_why_a_scripted_call_was_refused(play, text, cause):
    assert cause in bp.render([play(text)])


def test_direct_qa_answers_without_a_tool(run):
    [episode] = run("direct_qa", tasks=["t0"]).episodes()
    assert (episode.trace.answer, episode.trace.calls) == ("[DirectQA: no answer provided]", ())
    assert episode.score == 0
