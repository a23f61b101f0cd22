"""The JSON Lines protocol, with good agents and bad."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from quiz_family import failures, stored_text

import benchproof as bp
from benchproof_command import _child, _transcript

ROOT = Path(__file__).resolve().parents[3]
EXAMPLE = ROOT / "examples" / "agent.py"
OK = [("ok", None)]
KEY = "sk-planted-" + "0123456789abcdef" * 6


def only_step(run):
    [episode] = run.episodes()
    [step] = episode.trace.steps
    return step


def test_the_example_scores_the_published_figure(cli):
    # Without site-packages, so it needs only the standard library.
    spec = f"command:{shlex.join([sys.executable, '-S', str(EXAMPLE)])}"
    done = cli("run", "whatworked", "--suite", "four", "--adapter", spec, "--jobs", 2)
    assert "Score: 0.612" in done.stdout
    assert "22 ok" in done.stdout
    assert "the truth was within its reach" in done.stdout


def test_the_manual_shows_the_example_whole():
    blocks = re.findall(
        r"```py\n(.*?)```", (ROOT / "docs/agent-protocols.md").read_text(), re.DOTALL
    )
    assert EXAMPLE.read_text() in blocks
    assert len(EXAMPLE.read_text().splitlines()) <= 30


def test_a_shell_script_can_play(quiz):
    Path("agent.sh").write_text("""read start; echo '{"type": "answer", "answer": "wordq0"}'""")
    assert quiz("command:sh agent.sh").report.score.mean == 1


def test_the_start_has_the_brief_and_never_the_task(agent, quiz):
    start = only_step(quiz(agent("send(type='answer', answer=read())"))).answer
    assert "q0" not in str(start)
    assert start.pop("prompt").startswith("Say the word.")
    assert [tool["name"] for tool in start.pop("tools")] == ["look"]
    assert 0 < start.pop("seconds_left") <= 1800
    assert start.pop("seed") == next(bp.load("run").episodes()).seed
    expected = {"type": "start", "protocol": 1, "data": {"letters": 6}}
    assert start == expected | {"deliver_with": None, "workspace": None}


def test_each_step_has_a_new_process_in_a_new_folder(agent, quiz):
    spec = agent("send(type='answer', answer=[os.getcwd(), os.listdir()]); open('memo', 'w')")
    [episode] = quiz(spec, family={"steps": 2}).episodes()
    (first, _), (second, found) = (step.answer for step in episode.trace.steps)
    assert (first != second, found, Path(first).exists()) == (True, [], False)


def test_refused_calls_can_be_made_again(agent, quiz):
    spec = agent("""
        read()
        for name, arguments in ("peek", {}), ("look", "{"), ("look", {"x": float("nan")}):
            assert call(name, arguments)["status"] == "error"
        solve()
    """)
    assert quiz(spec).report.score.mean == 1


def test_logs_stray_output_and_usage_are_kept_even_after_the_answer(agent, quiz):
    spec = agent("""
        read()
        print("Loading...\\n\\n[1]")
        os.write(1, b"\\xff\\n")
        send(type="log", message={"thought": "hm"})
        send(type="usage", input_tokens=3, output_tokens=1, cost=0.25, model="m")
        solve()
        send(type="usage", input_tokens=4, cost=0.25)
    """)
    step = only_step(quiz(spec))
    strays = [{"stdout": text} for text in ("Loading...", "[1]", "\ufffd")]
    assert step.messages == (*strays, {"thought": "hm"})
    assert step.usage == bp.Usage(input_tokens=7, cost=0.5, models=("m",))


def test_reported_costs_count_towards_the_cap(agent, quiz):
    spec = agent("read(); send(type='usage', cost=1); solve()")
    with pytest.raises(bp.BenchproofError):
        quiz(spec, family={"size": 3}, options={"reports_cost": True}, max_cost=1.5)
    assert failures(bp.load("run")) == OK * 2


def test_floods_are_cut_short(agent, quiz, monkeypatch):
    monkeypatch.setattr(_transcript, "_MAX_LOGGED_BYTES", 10_000)
    spec = agent("""
        read()
        sys.stderr.write("noise " * 5_000_000 + "last")
        print("stray\\n" * 5000)
        for _ in range(100):
            send(type="log", message="x" * 1000)
        solve()
    """)
    step = only_step(quiz(spec))
    assert step.answer == "wordq0"
    assert "The log is cut here" in step.messages[-2]
    assert step.messages[-1]["stderr"].endswith("noise last")
    assert len(str(step.messages)) < 20_000


@pytest.mark.parametrize(
    ("code", "kind", "message"),
    [
        ("pass", "nothing_delivered", "no answer"),
        ("send(type='answer')", "nothing_delivered", "no answer"),
        ("send(name='look'); time.sleep(600)", "protocol_error", "its type must be"),
        ("send(type='call', tool='look')", "protocol_error", "call.name"),
        ("print({'type': 'call'}, flush=True); time.sleep(600)", "protocol_error", "not JSON"),
        ("send(type='usage', cost=-1)", "protocol_error", "usage.cost"),
        ("send(type='answer', answer=float('inf'))", "protocol_error", "infinity"),
        ("while True: os.write(1, b'x' * 65536)", "protocol_error", "longer than 16 MiB"),
        ("while True: send(type='call', name='look')", "call_limit", "1000 tool calls"),
    ],
)
def test_the_agent_s_own_faults(agent, quiz, code, kind, message):
    failure = only_step(quiz(agent(code))).failure
    assert (failure.status, failure.kind) == ("agent_failure", kind)
    assert message in failure.message


@pytest.mark.parametrize("code", ["time.sleep(600)", "os.close(1); time.sleep(600)"])
def test_a_child_that_never_reads_runs_out_of_time(agent, quiz, code):
    run = quiz(agent(code), family={"text": "x" * 2**20}, limits=bp.Limits(seconds=0.3))
    assert failures(run) == [("agent_failure", "time_limit")]


def test_a_child_may_answer_without_reading(agent, quiz):
    run = quiz(agent("send(type='answer', answer='wordq0')"), family={"text": "x" * 2**20})
    assert failures(run) == OK


def test_unread_replies_do_not_pile_up(agent, quiz, monkeypatch):
    monkeypatch.setattr(_child, "_MAX_UNREAD_BYTES", 1000)
    run = quiz(
        agent("send(type='call', name='look'); time.sleep(600)"), family={"text": "x" * 2**21}
    )
    assert failures(run) == [("agent_failure", "protocol_error")]


def test_an_answer_stands_though_the_child_never_exits(agent, quiz, monkeypatch):
    monkeypatch.setattr(_child, "_SECONDS_TO_WIND_UP", 0.05)
    assert quiz(agent("read(); solve(); time.sleep(600)")).report.score.mean == 1


def test_a_crash_is_explained_and_played_again(agent, quiz, quiz_registry, monkeypatch):
    run = quiz(agent("read(); os.environ['PROVIDER_IS_UP']; solve()"))
    assert failures(run) == [("infrastructure_error", "agent_crashed")]
    message = only_step(run).failure.message
    assert message.startswith("The agent exited with code 1.")
    assert message.endswith("KeyError: 'PROVIDER_IS_UP'")
    assert "stderr: ... KeyError: 'PROVIDER_IS_UP'" in bp.render(run)
    monkeypatch.setenv("PROVIDER_IS_UP", "yes")
    assert failures(bp.resume("run", registry=quiz_registry)) == OK


def test_a_planted_key_appears_nowhere(agent, spawn, monkeypatch):
    monkeypatch.setenv("PLANTED_API_KEY", KEY)
    spec = agent("""
        key = os.environ["PLANTED_API_KEY"]
        print("My key:", key)
        send(type="log", message={key: key})
        read()
        call("observe", {"masks": [key]})
        # So often that the end of stderr is cut in the middle of one.
        print(f"{key} " * 200, file=sys.stderr)
        raise RuntimeError(key)
    """)
    process = spawn("run", "whatworked", "--task", "wine", "--adapter", spec, "--out", "run")
    everything = "".join(process.communicate()) + stored_text("run")
    assert process.returncode == 1
    assert "RuntimeError: [PLANTED_API_KEY]" in everything
    assert "0123456789abcdef" not in everything
