"""Claude Code, Codex and Gemini CLI themselves, which `source .ci/agents` installs.

Each starts with a made-up key and nothing else of ours, in a network that has only loopback.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from quiz_family import DESIGN, failures, stored_text

import benchproof as bp

SUPPORT = Path(__file__).resolve().parent / "support"
sys.path.append(str(SUPPORT))

from model_server import INPUT_TOKENS, KEY, OUTPUT_TOKENS  # noqa: E402

AGENTS = {
    "claude-code": SimpleNamespace(
        program="claude",
        model="claude-sonnet-5-6",
        read={"name": "Bash", "arguments": {"command": "cat note.txt"}},
        failures_until_it_tells=1,
    ),
    "codex": SimpleNamespace(
        program="codex",
        model="gpt-6.2-sol",
        read={"name": "exec_command", "arguments": {"cmd": "cat note.txt; env"}},
        failures_until_it_tells=5,
    ),
    "gemini": SimpleNamespace(
        program="gemini",
        model="gemini-3.1-pro-preview",
        read={"name": "read_file", "arguments": {"file_path": "note.txt"}},
        failures_until_it_tells=1,
    ),
}


@pytest.fixture(params=AGENTS)
def real(request, require, confinable):
    agent = AGENTS[request.param]
    # Only the pinned copy, as another version may print other events.
    agent.folder = Path(sys.prefix, "agents/node_modules/.bin")
    found = shutil.which(agent.program)
    present = found and Path(found).parent.resolve() == agent.folder.resolve()
    require(present, "the pinned coding agents are not on PATH: source .ci/agents")
    return SimpleNamespace(name=request.param, **vars(agent))


@pytest.fixture
def play(real, tmp_path_factory):
    """Run `benchproof run` with the agent, into `run`."""

    def run(*arguments, plans, faults=(), exits=0):
        flags = ["--adapter", f"agent:{real.name}", "-o", f"model={real.model}", "--out", "run"]
        folders = [real.folder, *(Path(shutil.which(it)).parent for it in ("node", "bwrap"))]
        environment = {
            "HOME": tmp_path_factory.mktemp("home"),
            "PATH": os.pathsep.join([*map(str, folders), os.defpath]),
        }
        offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
        ended = subprocess.run(
            [*offline, sys.executable, SUPPORT / "offline_run.py", "run", *arguments, *flags],
            env=environment,
            input=json.dumps({"plans": plans, "faults": faults}),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        outcome = SimpleNamespace(**json.loads(ended.stdout))
        assert outcome.code == exits, outcome.printed
        assert KEY not in outcome.printed + stored_text("run")
        return outcome

    return run


def whatworked_plans():
    calls = [
        {"name": "observe", "arguments": {"masks": DESIGN}},
        {"name": "submit", "arguments": {"fitter": "ridge-pair"}},
    ]
    return [{"task_id": "wine", "tool_calls": calls, "final_answer": "I have submitted."}]


def hpc_plans():
    """What the reference solver does in two roles. Each cue is a whole brief."""
    family_type = bp.Registry().load("families", "hpc")
    family = family_type(family_type.Options(), bp.Registry())
    by_role = {task.labels["role"]: task for task in family.tasks() if task.split == "dev"}
    tasks = {task.id: task for task in list(by_role.values())[:2]}
    return [
        {
            "task_id": episode.task,
            "cue": family.open(tasks[episode.task], episode.seed).briefs[0].text,
            "tool_calls": [
                it.model_dump(include={"name", "arguments"}) for it in episode.trace.calls
            ],
            "final_answer": as_text(episode.trace.answer),
        }
        for episode in bp.run("hpc", "hpc-reference", tasks=list(tasks), out="solved").episodes()
    ]


def as_text(answer):
    return answer if isinstance(answer, str) else json.dumps(answer)


def moves(episode):
    calls = [(it.name, it.arguments, it.reply.status) for it in episode.trace.calls]
    return calls, episode.trace.answer


@pytest.mark.parametrize(
    ("family", "make_plans"), [("whatworked", whatworked_plans), ("hpc", hpc_plans)]
)
def test_it_scores_what_a_script_of_the_same_calls_scores(real, play, family, make_plans):
    plans = make_plans()
    tasks = [plan["task_id"] for plan in plans]
    Path("script.jsonl").write_text("\n".join(map(json.dumps, plans)))
    scripted = bp.run(family, "script:script.jsonl", tasks=tasks, out="scripted")
    assert all(episode.score > 0 for episode in scripted.episodes())

    outcome = play(family, "--jobs", "2", *(f"--task={it}" for it in tasks), plans=plans)
    run = bp.load("run")
    played = {episode.task: episode for episode in run.episodes()}
    for expected in scripted.episodes():
        episode = played[expected.task]
        assert moves(episode) == moves(expected)
        # The last digits follow the BLAS kernel, which a variable of ours may choose.
        assert episode.score == pytest.approx(expected.score, abs=1e-12)
        assert episode.metrics == pytest.approx(expected.metrics, abs=1e-12)
    assert not outcome.refusals
    usage, requests = run.report.usage, len(outcome.requests)
    assert usage.input_tokens == requests * INPUT_TOKENS
    assert usage.output_tokens == requests * OUTPUT_TOKENS
    assert usage.models == (real.model,)
    assert bool(usage.cost) == (real.name == "claude-code")
    version = run.manifest.adapter.provenance.pins["version"]
    assert f"@{version}" in Path(sys.prefix, "agents.installed").read_text()
    assert "does not start" not in outcome.printed
    offered = json.dumps([outcome.requests[0].get(it) for it in ("tools", "input")])
    for tool in ("WebSearch", "WebFetch", "web_search", "google_web_search", "web_fetch"):
        assert f'"{tool}"' not in offered


def test_it_reads_a_workspace_and_takes_a_prompt_for_text(real, play):
    Path("workspace").mkdir()
    Path("workspace/note.txt").write_text("from the workspace")
    text = "/help me, @nobody: $(touch hit) {mcp_url}"
    plan = {"cue": text, "tool_calls": [real.read], "final_answer": "wordq0"}
    flags = ["--size=1", "--workspace=workspace", f"--text={text}"]
    outcome = play("quiz", *flags, plans=[plan])
    assert "from the workspace" in json.dumps(outcome.results)
    assert KEY not in json.dumps(outcome.results)
    assert bp.load("run").report.score.mean == 1


def test_a_wrong_key_stops_the_run(play):
    outcome = play("quiz", plans=[], faults=["key"] * 20, exits=2)
    assert "The provider refused the key" in outcome.printed
    assert "0 finished episodes are kept" in outcome.printed


def test_each_fault_falls_to_whoever_has_it(real, play):
    """One episode outlasts an outage, one overflows its context, and one meets the quota."""
    faults = [*["outage"] * real.failures_until_it_tells, None, "overflow", "quota"]
    outcome = play("quiz", plans=[{"final_answer": "wordq0"}], faults=faults, exits=1)
    assert "asks its provider again" in outcome.printed
    assert "The quota at the provider is used up" in outcome.printed
    assert failures(bp.load("run")) == [("ok", None), ("agent_failure", "context_overflow")]
