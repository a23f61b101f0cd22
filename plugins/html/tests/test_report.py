"""What a page says, read without a browser."""

import base64
import dataclasses
import io
import random
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_parts import words
from pydantic import ValidationError

import benchproof as bp
import benchproof_html as html
from benchproof_html import _episodes
from benchproof_html._source import excerpt
from benchproof_html._transcript import Teller


def page_of(*panels):
    out = io.StringIO()
    html.write_page(out, "Title", {"Section": panels, "Empty": []})
    return out.getvalue()


def test_the_summary_is_the_reports_own(play, render, blocks):
    run = play()
    page, score = render(run), run.report.score
    text = words(page)
    bounds = f"95% interval {score.low:.3f} to {score.high:.3f}"
    assert (
        f"Cite as 0.183 ({bounds}) on {run.report.identity}; 6 tasks; size 6; host_specific" in text
    )
    assert "Without the episodes that were cut short: 0.200" in text
    assert "Cost $1.50 6,000 tokens in, 120 out" in text
    assert "gave_up agent failure 1 task-4" in text
    rows = blocks(page, "rows")
    assert [(row["task"], row["score"]) for row in rows] == [
        (result.task, result.score) for result in run.report.episodes
    ]
    assert {(row["calls"], row["tokens"], row["cost"]) for row in rows} == {(1, 1020, 0.25)}
    assert page.isascii()
    assert page == render(run)


def test_a_reference_run_says_so(play, render):
    run = play()
    venue = bp.Venue(scope="canonical_reference", isolation="podman", image={"tag": "abc"})
    text = words(
        render(dataclasses.replace(run, report=run.report.model_copy(update={"venue": venue})))
    )
    assert "scope canonical_reference isolation podman image tag abc" in text
    assert "host_specific" not in text


def test_the_leaderboard_gives_the_differences_of_compare(play, render):
    hopeless = ",".join(map(str, range(30)))
    worst, close, best = (play(f"talker:{skipped}", size=30) for skipped in (hopeless, "9", "0"))
    text = words(render(worst, close, best, play(family="exam")))
    for run, verdict in ((close, "unresolved"), (worst, "resolved")):
        mean, bounds = bp.compare(best, run).difference.cells()
        assert f"{mean} {verdict} {bounds}" in text
    assert "talker:0 ranks first, but its lead over 1 of the others is not" in text
    assert "#1 talker:0 +0.030 ? +0.450 #2 talker:9 +0.420" in text
    assert "Leaderboard exam" in text


def test_runs_of_different_tasks_and_runs_alike(play, render):
    text = words(render(play(tasks=["task-5"]), play(tasks=["task-2"])))
    assert text.count("Leaderboard quiz") == 2
    assert "ranks first" not in text
    assert "talker (run0)" in text
    assert "talker, seed 3" in words(render(play(seed=3), play()))


def test_a_journal_that_has_changed_is_not_shown(play, render, blocks):
    run = play()
    journal = run.path / "episodes.jsonl"
    journal.write_text(journal.read_text().replace("Found it", "Lost it"))
    page = render(run)
    assert "Its journal is not the one" in words(page)
    assert (len(blocks(page, "rows")), blocks(page, "transcripts")) == (6, [])


def test_transcripts_are_capped_with_failures_first(play, render, registry, blocks, monkeypatch):
    class Wordy(bp.Adapter):
        async def play(self, step):
            noise = random.Random(step.seed)
            for _ in range(4):
                step.log(base64.b64encode(noise.randbytes(12_000)).decode())
            if (step.task_id, step.repeat) == ("task-5", 9):
                raise bp.AgentFailure("late", "The very last one.")
            return f"{step.task_id}/{step.repeat}"

    registry.add("adapters", "wordy", Wordy)
    run = play("wordy", repeats=10)
    monkeypatch.setenv("BENCHPROOF_HTML_MIB", "0.5")
    page = render(run)
    rows = blocks(page, "rows")
    held = [row for row in rows if row["transcript"]]
    assert 7 <= len(held) == len(blocks(page, "transcripts")) < 16
    assert f"the transcripts of {len(held)} of 60 episodes" in words(page)
    assert rows[-1] in held
    assert all(row in held for row in rows if row["repeat"] == 0)
    ordered = sorted(held, key=lambda row: row["transcript"])
    for row, transcript in list(zip(ordered, blocks(page, "transcripts"), strict=True))[1:]:
        assert f"{row['task']}/{row['repeat']}" in unescape(transcript)
    monkeypatch.setenv("BENCHPROOF_HTML_MIB", "0")
    assert blocks(render(run), "transcripts") == []
    for wrong in ("lots", "-1", "nan"):
        monkeypatch.setenv("BENCHPROOF_HTML_MIB", wrong)
        with pytest.raises(bp.UsageError, match="Give a number of MiB"):
            render(run)


class Fragile(html.Panels):
    @html.for_run
    def first(self, run):
        yield html.Text(title="Before", paragraphs=[])
        raise KeyError("lost")

    @html.for_run
    def not_a_number(self, run):
        yield html.Bars(title="", axis="", bars=[html.Bar(label="", value=float("nan"))])

    @html.for_run
    def wrong_kind(self, run):
        yield "text"

    @html.for_run
    def last(self, run):
        yield html.Text(title="After", paragraphs=[])

    @html.for_episode
    def each(self, run, episode):
        yield html.Text(title="Of an episode", paragraphs=[])

    @html.for_runs
    def together(self, runs):
        yield html.Text(title=f"Of {len(runs)} runs", paragraphs=[])


def test_a_panel_that_raises_is_named_and_the_rest_are_shown(play, render, registry):
    registry.add("panels", "quiz", Fragile)
    text = words(render(play()))
    assert "Before The panel 'first' of quiz is not shown. KeyError: 'lost'" in text
    assert re.search("'not a number' of quiz is not shown. .*finite number", text)
    assert "TypeError: str is not a kind of panel After" in text
    assert "Of 1 runs" not in text
    assert "Of 2 runs" in words(render(play(), play(), play(family="exam")))


def test_a_panel_that_raises_gives_one_warning(play, render, registry, caplog):
    registry.add("panels", "quiz", Fragile)
    render(play(), play())
    assert caplog.text.count("'first' of quiz could not be made: KeyError: 'lost'") == 1


def test_a_broken_plugin_is_named(play, render, registry):
    registry.add("panels", "quiz", dict)
    assert re.search("panels of quiz is not shown.*not derive from Panels", words(render(play())))


def test_panels_of_episodes_are_capped(play, render, registry, blocks, monkeypatch):
    registry.add("panels", "quiz", Fragile)
    monkeypatch.setattr(_episodes, "MAX_WITH_PANELS", 4)
    page = render(play(), play())
    having = ["Of an episode" in each for each in blocks(page, "transcripts")]
    assert having == [True, True, False, False, False, False] * 2
    assert "8 transcripts come without them" in words(page)


def test_large_panels_are_cut_and_say_so():
    table = html.Table(title="", header=["n"], rows=[(n,) for n in range(2001)])
    bars = html.Bars(title="", axis="", bars=[html.Bar(label="", value=1)] * 201)
    spans = [html.Span(line=5000, label="")]
    text = words(page_of(table, bars, html.Source(title="", text="x\n" * 1500, spans=spans)))
    for cut in ("2,000 of 2,001 rows", "200 of 201 bars", "1,000 of 1,501 lines"):
        assert f"The first {cut} are shown." in text
    assert "Marks beyond the end of the text: 1." in text
    assert "Empty" not in text


def test_panels_refuse_what_cannot_be_drawn():
    with pytest.raises(ValidationError, match="every row needs 2 cells"):
        html.Table(title="", header=["a", "b"], rows=[(1,)])
    with pytest.raises(ValidationError, match="both low and high"):
        html.Point(x=0, y=0, low=0)


def test_source_shows_the_lines_around_marks():
    spans = [
        html.Span(line=2, column=2, end_line=3, end_column=1, label="first"),
        html.Span(line=8, column=1, end_column=1, label="empty"),
    ]
    source = html.Source(title="", text="a\r\nb\fcd\nef\rg\nh\ni\nj\nk", spans=spans, context=1)
    lines = excerpt(source).lines
    assert [line.number for line in lines] == [1, 2, 3, 4, 7, 8]
    assert [line.number for line in lines if line.after_gap] == [7]
    assert [text for line in lines for text, span in line.pieces if span] == ["cd", "e"]
    assert lines[-1].starting == [("neutral", "empty")]


SMALL = st.integers(1, 6)
SPANS = st.builds(
    html.Span,
    label=st.just(""),
    line=SMALL,
    column=SMALL,
    end_line=st.none() | SMALL,
    end_column=st.none() | SMALL,
)


@given(st.text("ab\n"), st.lists(SPANS, max_size=4))
def test_marks_never_change_the_text(text, spans):
    lines = excerpt(html.Source(title="", text=text, spans=spans, context=None)).lines
    assert "\n".join("".join(piece for piece, _ in line.pieces) for line in lines) == text


KEYS = st.sampled_from(["role", "text", "name", "seconds", "content"])
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["tool", "assistant", "lookup"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


@given(st.lists(JSON, max_size=5), JSON)
def test_every_call_is_shown_once_whatever_an_adapter_logs(messages, arguments):
    calls = [bp.Call(name=n, arguments=arguments, reply=bp.Reply(), seconds=0) for n in "ab"]
    shown = Teller().turns(bp.StepTrace(messages=messages, calls=calls))
    assert [turn.title for turn in shown if turn.kind == "call"] == ["a", "b"]


def test_a_long_transcript_loses_its_middle_and_keeps_both_ends():
    step = bp.StepTrace(messages=list(map(str, range(2003))), answer="y" * 20_002 + "end")
    *shown, answer = Teller().turns(step)
    assert shown[1000].remark.startswith("3 more turns")
    assert [turn.parts[0].text for turn in (shown[0], shown[-1])] == ["0", "2002"]
    [part] = answer.parts
    assert (len(part.text), part.cut, part.end[-4:]) == (10_000, 5, "yend")
    *whole, answer = Teller(whole=True).turns(step)
    assert (len(whole), answer.parts[0].text) == (2003, step.answer)


@given(st.lists(st.sampled_from(["log", "call", "say"]), max_size=8))
def test_logs_calls_and_words_are_told_in_the_order_in_which_they_came(events):
    messages, calls, exchanges, places = [], [], [], []
    for number, event in enumerate(events):
        if event == "log":
            messages.append(str(number))
            continue
        places.append(len(messages))
        if event == "call":
            calls.append(bp.Call(name="look", arguments=str(number), reply=bp.Reply(), seconds=0))
        else:
            said = {"said": str(number), "heard": "", "after_calls": len(calls), "seconds": 0}
            exchanges.append(bp.Exchange(**said))
    step = bp.StepTrace(messages=messages, calls=calls, exchanges=exchanges, logged_before=places)
    told = [turn.parts[0].text for turn in Teller().turns(step) if turn.kind != "heard"]
    assert told == list(map(str, range(len(events))))


def test_a_run_that_did_not_record_the_order_of_its_logs_says_so():
    call = bp.Call(name="look", arguments={}, reply=bp.Reply(), seconds=0)
    log, _ = Teller().turns(bp.StepTrace(messages=["hm"], calls=[call]))
    assert log.remark == "its place among the calls was not recorded"
