"""Each sentence and count says what it covers, and no more."""

import io
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_parts import words

import benchproof as bp
import benchproof_html as html
from benchproof_html._spelling import spell_apart


def cut_short(run, kept):
    journal = run.path / "episodes.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:kept]))
    (run.path / "report.json").unlink()
    return bp.load(run.path)


def test_the_citation_of_some_tasks_says_how_many(play, render):
    cited = words(render(play(tasks=["task-2", "task-3"]))).partition("Cite as")[2]
    assert "; 2 of the split's 6 tasks;" in cited.partition("Copy")[0]


def test_the_citation_names_a_corpus_without_its_place(render):
    stored = Path(__file__).parents[3] / "tests/stored/format-1/runs/whatworked"
    run = bp.load(stored)
    manifest = run.manifest.model_copy(update={"options": {"corpus": "/home/me/mine"}})
    moved = bp.Run(stored, run.report.model_copy(update={"manifest": manifest}))
    cited = words(render(moved)).partition("Cite as")[2].partition("Copy")[0]
    assert ("corpus mine" in cited, "/home" in cited) == (True, False)


def test_runs_of_the_same_few_tasks_get_their_own_leaderboard(play, render):
    few = [play(agent, tasks=["task-3", "task-5"]) for agent in ("talker:3", "talker:5")]
    _, whole, part = words(render(*few, play())).split(" Leaderboard quiz ")
    assert ("6 tasks" in whole, "talker:3" in whole) == (True, False)
    assert "talker:3 ranks first" in part


def test_a_run_that_was_scored_on_few_of_its_tasks_is_not_ranked(registry, render):
    class Picky(bp.Adapter):
        async def play(self, step):
            return "yes" if step.brief.data == 5 else ""

    registry.add("adapters", "picky", Picky)
    skipped = bp.Condition(metric="worth", one_of=[0.0])
    profile = bp.ScoringProfile(name="p", family="quiz", weights={"worth": 1}, exclude_if=[skipped])
    runs = [bp.run("quiz", it, profile=profile, registry=registry) for it in ("picky", "talker")]
    text = words(render(*runs))
    assert re.search(r"1 talker .* picky .* 0.500 not ranked .* 1 of 6", text)
    assert "6 tasks, 1 of them scored" in text


@pytest.mark.parametrize(
    ("usage", "tokens"), [(None, "4,000 tokens in"), (bp.Usage(), "tokens unknown")]
)
def test_a_cost_that_some_episodes_lack_is_a_lower_bound(play, render, registry, usage, tokens):
    class Forgetful(bp.Adapter):
        async def play(self, step):
            spent = bp.Usage(input_tokens=1000, cost=0.25) if step.brief.data < 4 else usage
            if spent:
                step.spend(spent)
            return "yes"

    registry.add("adapters", "forgetful", Forgetful)
    run = play("forgetful")
    assert f"Cost at least $1.00 known for 4 of 6 episodes; {tokens}" in words(render(run))
    board = words(render(run, play())).partition("A difference is")[0]
    assert ("at least $1.00 known for 4 of 6" in board, "at least $1.50" in board) == (True, False)


def test_the_cost_and_time_of_an_unfinished_run_are_not_totals(play, render):
    text = words(render(cut_short(play(), 2)))
    assert "Cost at least $0.5000 the run is unfinished" in text
    assert ("Time so far" in text, "Cite as" in text) == (True, False)


def test_the_banner_blames_a_crash_on_the_agent_and_other_errors_on_nobody(play, render, registry):
    class Unlucky(bp.Adapter):
        async def play(self, step):
            kinds = {0: "agent_crashed", 1: "outage", 2: "outage"}
            if kind := kinds.get(step.brief.data):
                raise bp.InfrastructureError(kind, "Gone.")
            return {}["bug"] if step.brief.data == 3 else "yes"

    registry.add("adapters", "unlucky", Unlucky)
    text = words(render(play("unlucky")))
    assert "The agent's own program crashed in 1 episode, scored as 0." in text
    assert "3 episodes ended in an error, scored as 0: outage (2), adapter_error (1)." in text
    assert "fault" not in text


def test_the_tiles_count_what_did_not_pass(play, render):
    assert "Did not pass 4 3 scored less, 1 cut short" in words(render(play()))
    text = words(render(play("talker:none")))
    assert ("Did not pass 3 3 scored less, 0 cut short" in text, "none failed" in text) == (
        True,
        False,
    )


def test_caveats_are_not_in_pythons_notation(play, render):
    text = words(render(play(), play(limits=bp.Limits(calls=5), judges=["talker"])))
    caveats = text.partition("More than the agent differs")[2].partition("Scores with")[0]
    assert ("limit" in caveats, "judges" in caveats) == (True, True)
    assert not re.search(r"None|[][{}=]", caveats)


def test_what_a_judge_was_told_on_a_locked_split_stays_out(registry, render, blocks, monkeypatch):
    class Secret(bp.TaskFamily):
        def tasks(self):
            return [bp.Task(id="a", group="a", digest="a", split="test")]

        def open(self, task, seed):
            return bp.Environment([bp.Brief(text="Guess.", data=0)])

        def questions(self, task, trace):
            return {"right": bp.Brief(text="The answer is swordfish.", data=0)}

        def measure(self, task, trace):
            return {"score": 0.0}

        def mistakes(self, task, trace):
            return ["expected swordfish"]

    def shown():
        page = render(run)
        return page + str(blocks(page, "rows")) + str(blocks(page, "transcripts"))

    registry.add("families", "secret", Secret)
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    run = bp.run("secret", "talker", judges=["talker"], split="test", registry=registry)
    assert "swordfish" in shown()
    monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST")
    assert ("swordfish" in shown(), "give away the test split" in shown()) == (False, True)


@pytest.mark.parametrize("name", ["mine", "hpc", "usages", "whatworked", "slurm"])
def test_a_page_does_not_import_the_file_that_a_run_names(cli, name):
    Path(f"{name}.py").write_text(
        "import pathlib, benchproof as bp\n"
        "pathlib.Path('imported').touch()\n"
        "class Mine(bp.TaskFamily):\n"
        "    def tasks(self): return [bp.Task(id='a', group='a', digest='a')]\n"
        "    def open(self, task, seed): return bp.Environment([bp.Brief(text='Say.')])\n"
        "    def measure(self, task, trace): return {'score': 1.0}\n"
    )
    cli("run", f"./{name}.py", "--adapter", "direct_qa", "--out", "run")
    Path("imported").unlink()
    shutil.rmtree("__pycache__", ignore_errors=True)
    text = words(cli("report", "run", "--format", "html").stdout)
    assert ("Score 1.000" in text, "is not shown" in text) == (True, False)
    assert not Path("imported").exists()


def test_columns_that_fail_are_named_and_the_rows_remain(play, render, registry, blocks):
    class Odd(html.Panels):
        def columns(self, run, result):
            return {"score": "mine"} if result.passed else {"broken": float("nan")}

    registry.add("panels", "quiz", Odd)
    page = render(play())
    assert "Some columns of quiz are not shown." in words(page)
    added = [row.get("added") for row in blocks(page, "rows")]
    assert (len(added), added.count({"family.score": "mine"})) == (6, 2)


def test_a_narrow_interval_in_a_table_keeps_its_width():
    out = io.StringIO()
    rows = [(1200.21, 1200.24), (0.50001, 0.50004), (0.25, 0.75)]
    html.write_page(out, "T", {"S": [html.Table(title="", header=["low", "high"], rows=rows)]})
    assert "1,200.21 1,200.24 0.50001 0.50004 0.250 0.750" in words(out.getvalue())


@given(st.floats(1e-9, 1e15), st.floats(1e-7, 1))
def test_different_bounds_look_different(low, share):
    assert len(set(spell_apart([low, low * (1 + share)]))) == 2
