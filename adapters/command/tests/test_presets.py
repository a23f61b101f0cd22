"""`agent:`, with a stand-in that a preset of our own describes. No real agent starts here."""

import json
import os
import sys
import textwrap
from pathlib import Path

import pytest
from quiz_family import failures, stored_text

import benchproof as bp
from benchproof_command._agent import adapter
from benchproof_kit import checks

KEY = "made-up-key-0123456789"
NOT_THE_AGENTS = ("provider_error", "no_reply", "agent_crashed")
PRESET = f"""
command = [{json.dumps(sys.executable)}, "agent.py", "--model={{model}}", "{{mcp_config}}"]
keys = ["ACME_KEY"]
variables = ["ACME_URL"]
environment = {{ SERVER = "at {{ACME_URL}}" }}
files = {{ "acme/settings" = '''first\nurl = "{{ACME_URL}}"''' }}
sign_in = {{ file = "acme/auth.json", environment = {{ SIGNED_IN = "yes" }} }}
event_files = "*.log"
faults = {{ key = "401", quota = "402", model = "404", refusal = "Never" }}

[events]
replied = "said != null"
answer = "said"
error = "error"
retry = "retry || stderr"
models = "models"
input_tokens = "tokens"
cost = "cost"
"""
PRELUDE = """\
import json, os, pathlib, socket, sys, time
if "--version" in sys.argv:
    sys.exit(print("acme 1.2.3"))
home = pathlib.Path.home()
def emit(**event): print(json.dumps(event), flush=True)
def connect():
    [entry] = json.load(open(sys.argv[-1]))["mcpServers"].values()
    server = socket.socket(socket.AF_UNIX)
    server.connect(entry["args"][-1])
    stream = server.makefile("rw")
    def request(method, **params):
        message = dict(jsonrpc="2.0", id=1, method=method, params=params)
        print(json.dumps(message), file=stream, flush=True)
        return json.loads(stream.readline())["result"]
    me = dict(name="acme", version="1")
    request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=me)
    request("tools/list")
    return lambda name, **given: json.loads(
        request("tools/call", name=name, arguments=given)["content"][0]["text"]
    )
"""


@pytest.fixture
def acme(confinable, monkeypatch):
    """Write the stand-in and its preset, and return the spec."""
    monkeypatch.setenv("ACME_KEY", KEY)

    def write(code, preset=PRESET):
        Path("acme").mkdir(exist_ok=True)
        Path("acme/agent.py").write_text(PRELUDE + textwrap.dedent(code))
        Path("acme/acme.toml").write_text(preset)
        return "agent:acme/acme.toml"

    return write


def answer_of(run):
    [episode] = run.episodes()
    assert episode.failure is None, episode.failure
    return json.loads(episode.trace.answer)


def test_events_give_the_answer_the_usage_and_the_transcript(acme, quiz):
    spec = acme("""
        emit(said="Let me look.", tokens=5, cost=0.25, models=["big"])
        print("Not an event")
        emit(said=connect()("look")["data"], tokens=9, cost=0.5)
        emit(tokens=-1, cost="free", models=[7])
        (home / "session.log").write_text('{"models": ["small"]}')
        (home / "linked.log").symlink_to(os.path.dirname(sys.argv[0]) + "/outside")
    """)
    Path("acme/outside").write_text('{"models": ["outside"]}')
    run = quiz(spec, options={"model": "big"}, max_cost=1)
    [episode] = run.episodes()
    assert episode.score == 1
    assert episode.usage == bp.Usage(input_tokens=9, cost=0.5, models=("big", "small"))
    prompt, first, stray, *_ = episode.trace.steps[0].messages
    assert "`benchproof`.\n\nSay the word." in prompt["text"]
    assert (first["event"]["said"], stray) == ("Let me look.", {"stdout": "Not an event"})
    provenance = run.manifest.adapter.provenance
    assert (provenance.model, provenance.pins["version"]) == ("big", "1.2.3")


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_agent_gets_a_fresh_home_and_only_its_variables(acme, quiz, monkeypatch, sandbox):
    monkeypatch.setenv("OTHER_KEY", "not for the agent")
    Path("truth").touch()
    spec = acme(f"""
        connect()
        files = {{it.name: it.read_text() for it in home.rglob("*") if it.is_file()}}
        seen = dict(files=files, truth=os.path.exists({str(Path("truth").resolve())!r}))
        emit(said=json.dumps(seen | dict(names=sorted(os.environ), flags=sys.argv[1:-1])))
    """)
    run = quiz(spec, options={"sandbox": sandbox})
    seen = answer_of(run)
    assert set(seen.pop("names")) - {"PWD"} == {"ACME_KEY", "HOME", "LANG", "PATH", "TMPDIR"}
    assert seen == {"files": {"settings": "first\n"}, "truth": not sandbox, "flags": []}
    assert ("within its reach" in " ".join(run.manifest.notes)) != sandbox


def test_placeholders_are_filled_as_text(acme, quiz, monkeypatch):
    url = 'http://user:password1@127.0.0.1:9/"\n{model}'
    monkeypatch.setenv("ACME_URL", url)
    spec = acme("""
        connect()
        quoted = (home / "acme/settings").read_text().splitlines()[1].removeprefix("url = ")
        assert json.loads(quoted) == os.environ["ACME_URL"] == os.environ["SERVER"][3:]
        emit(said=json.dumps(sys.argv[1]))
    """)
    run = quiz(spec, options={"model": "a;$b'c"})
    assert answer_of(run) == "--model=a;$b'c"
    assert run.manifest.adapter.provenance.pins["servers"] == {"ACME_URL": "127.0.0.1"}
    assert "password1" not in stored_text("run")


def test_a_sign_in_replaces_the_key_and_is_renewed_in_place_and_never_stored(
    acme, quiz, monkeypatch
):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    old, new = "old" * 12, "new" * 12
    Path("auth.json").write_text(json.dumps({"token": old}))
    spec = acme("""
        connect()
        shown = (home / "acme/auth.json").read_text()
        (home / "renewed").write_text(json.dumps(dict(token="new" * 12)))
        (home / "renewed").replace((home / "acme/auth.json").resolve())
        emit(shown=[shown, (home / "acme/auth.json").read_text()])
        emit(said=json.dumps([os.environ.get(it) for it in ("ACME_KEY", "SIGNED_IN")]))
    """)
    assert answer_of(quiz(spec, options={"sign_in": "~/auth.json"})) == [None, "yes"]
    assert new in Path("auth.json").read_text()
    assert old not in stored_text("run")
    assert new not in stored_text("run")


def test_episodes_that_overlap_share_a_renewed_sign_in(acme, quiz):
    Path("auth.json").write_text('{"token": "old"}')
    spec = acme("""
        word, file = connect()("look")["data"], home / "acme/auth.json"
        emit(said="")
        if word == "wordq0":
            file.write_text('{"token": "new"}')
        while "new" not in file.read_text():
            time.sleep(0.05)
        emit(said=word)
    """)
    settings = {"options": {"sign_in": "auth.json"}, "limits": bp.Limits(seconds=60)}
    assert quiz(spec, family={"size": 2}, jobs=2, **settings).report.score.mean == 1


@pytest.mark.parametrize(
    "change",
    [
        "write_text('{')",
        """write_text('{"token": "", "a": 1}')""",
        "symlink_to(sys.argv[0] + '.json')",
    ],
)
def test_only_a_whole_file_of_the_agents_own_replaces_a_sign_in(acme, quiz, change):
    Path("auth.json").write_text('{"token": "old"}')
    spec = acme(f"file = home / 'acme/auth.json'; file.unlink(); file.{change}; emit(said='')")
    Path("acme/agent.py.json").write_text('{"token": "outside"}')
    quiz(spec, options={"sign_in": "auth.json"})
    assert Path("auth.json").read_text() == '{"token": "old"}'


def test_a_program_is_found_with_its_package_and_its_interpreter(acme, quiz, monkeypatch):
    acme("connect(); emit(said=open(os.path.dirname(__file__) + '/../word').read())")
    script, interpreter = Path("modules/package/bin/acme.py"), Path("elsewhere/acme-python")
    for path in (script, interpreter, Path("bin/acme")):
        path.parent.mkdir(parents=True)
    script.write_text("#!/usr/bin/env acme-python\n" + Path("acme/agent.py").read_text())
    interpreter.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"')
    for path in (script, interpreter):
        path.chmod(0o755)
    Path("modules/package/word").write_text("wordq0")
    Path("bin/acme").symlink_to(script.resolve())
    folders = [str(Path(it).resolve()) for it in ("bin", "elsewhere")]
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
    preset = PRESET.replace(f'{json.dumps(sys.executable)}, "agent.py"', '"acme"')
    assert quiz(acme("", f'package_file = "word"{preset}')).report.score.mean == 1
    script.write_text(f"#!/bin/sh\ncat {script.resolve().parents[1]}/word && echo 1.0")
    with pytest.raises(bp.UsageError, match=r"(?s)gave no version.*readable=PATH"):
        quiz(acme("", preset), out="lacking")


def test_a_package_can_name_a_preset_and_a_changed_one_does_not_resume(acme, quiz, quiz_registry):
    acme("connect(); emit(error='402')")
    registry = quiz_registry.copy()
    registry.add("agents", "acme", Path("acme/acme.toml").resolve())
    with pytest.raises(bp.BenchproofError, match="quota"):
        quiz("agent:acme", registry=registry)
    acme("connect(); emit(error='402')", f"# Changed{PRESET}")
    with pytest.raises(bp.UsageError, match=r"pins\.preset"):
        bp.resume("run", registry=registry)


def test_the_adapter_keeps_the_promises_of_every_adapter(acme):
    spec = acme("""
        emit(said="")
        call, prompt = connect(), sys.stdin.read()
        call("view_images" if "`view_images`" in prompt else "listen")
        if "`send_message`" in prompt:
            while not call("send_message", text="echo").get("conversation_over"):
                pass
        emit(said="echo")
    """)
    outcomes = [each.outcome() for each in checks(spec)]
    unkept = [each.detail for each in outcomes if each.outcome != "passed"]
    assert len(outcomes) > len(unkept)
    assert all(detail.startswith("it says that it is not repeatable") for detail in unkept), unkept


def test_a_failed_self_test_is_a_caveat(acme, quiz):
    test = 'self_test = { arguments = ["--try"], caveat = "It has no shell." }'
    spec = acme("assert '--try' not in sys.argv; connect(); emit(said='wordq0')", test + PRESET)
    assert "It has no shell." in quiz(spec).manifest.notes


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("emit(error='500')", "provider_error"),
        ("emit(said='wordq0'); emit(error='500')", "provider_error"),
        ("time.sleep(600)", "provider_error"),
        ("emit(said=''); emit(retry='500'); time.sleep(600)", "provider_error"),
        (
            "emit(said=''); time.sleep(0.2); print(500, file=sys.stderr); time.sleep(600)",
            "provider_error",
        ),
        ("emit(unknown='wordq0')", "no_reply"),
        ("emit(said='wordq0'); sys.exit(3)", "agent_crashed"),
        ("emit(error='Never')", "refusal"),
        ("emit(said='')", "nothing_delivered"),
        ("emit(retry='500'); emit(said=''); time.sleep(600)", "time_limit"),
        ("print('x' * (17 << 20)); emit(said='wordq0')", None),
    ],
)
def test_only_the_agents_own_faults_are_scored(acme, quiz, code, kind):
    limits = bp.Limits(seconds=3 if "sleep" in code else None)
    [(status, found)] = failures(quiz(acme(f"connect(); {code}"), limits=limits))
    assert found == kind
    assert (status == "infrastructure_error") == (kind in NOT_THE_AGENTS)


def test_an_agent_that_never_connects_is_not_scored(acme, quiz):
    assert failures(quiz(acme("emit(said='wordq0')"))) == [
        ("infrastructure_error", "not_connected")
    ]


@pytest.mark.parametrize(("first", "charged"), [("pass", True), ("emit(retry='500')", False)])
def test_a_wait_counts_against_the_agent_unless_a_request_failed(acme, quiz, first, charged):
    spec = acme(f"""
        call = connect()
        before = call("look")["seconds_left"]
        {first}; time.sleep(2); emit(said=""); time.sleep(0.1)
        emit(said=str(before - call("look")["seconds_left"]))
    """)
    assert (answer_of(quiz(spec)) >= 2) == charged


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("emit(error='401 ' + os.environ['ACME_KEY'])", r"refused the key.*401 \[ACME_KEY\]"),
        ("emit(retry='401'); time.sleep(600)", "refused the key"),
        ("emit(error='404')", "refused the model"),
        ("emit(error='402')", "quota"),
        ("while True: emit(retry='503'); time.sleep(0.05)", "3 episodes in a row.*503"),
    ],
)
def test_what_would_befall_every_episode_stops_the_run(acme, quiz, monkeypatch, code, message):
    monkeypatch.setattr(adapter, "_LONGEST_OUTAGE_AT_THE_START", 0.1)
    with pytest.raises(bp.BenchproofError, match=message):
        quiz(acme(code), family={"size": 5})


def test_a_result_that_was_delivered_outlives_a_fault(acme):
    spec = acme("""
        emit(said="")
        connect()("submit", fitter="ridge-main")
        emit(error="402")
    """)
    assert failures(bp.run("whatworked", spec, tasks=["wine"])) == [("ok", None)]


def test_the_manuals_preset_is_valid(quiz):
    manual = (Path(__file__).resolve().parents[3] / "docs/agents.md").read_text()
    Path("mine.toml").write_text(manual.split("```toml\n")[1].partition("```")[0])
    with pytest.raises(bp.UsageError, match="Cannot find the program 'my-agent'"):
        quiz("agent:mine.toml", options={"sandbox": False})


def test_a_missing_key_is_named(acme, quiz, monkeypatch):
    monkeypatch.delenv("ACME_KEY")
    with pytest.raises(bp.UsageError, match=r"Set ACME_KEY, or use -o sign_in=~/acme/auth\.json"):
        quiz(acme(""))


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("{model}", "{modle}", {}, "{modle} is none of"),
        ("{model}", "{ACME_KEY}", {}, "cannot be in the command"),
        ("{mcp_config}", "", {}, "needs {mcp_config} or {mcp_url}"),
        ("acme/settings", "../settings", {}, "not a path inside"),
        ('answer = "said"', 'answer = "said["', {}, "events.answer"),
        ('"401"', '"("', {}, "faults.key"),
        ("--model={model}", "", {"model": "big"}, "takes no model"),
        ("", "", {"model": "--flag"}, "model"),
        ("", "", {"sign_in": "absent"}, "Sign in first"),
        ("", "", {"variables": "ABSENT"}, "not set"),
    ],
)
def test_a_wrong_preset_or_option_is_refused_before_the_run(acme, quiz, old, new, options, message):
    with pytest.raises(bp.UsageError, match=message):
        quiz(acme("", PRESET.replace(old, new)), options=options)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "claude-code, codex, gemini"),
        ("codecs", "Did you mean 'codex'"),
        ("claude-code", "npm install --global @anthropic-ai/claude-code"),
        ("codex", "npm install --global @openai/codex"),
        ("gemini", "npm install --global @google/gemini-cli"),
    ],
)
def test_an_agent_that_is_absent_is_named_with_the_remedy(quiz, monkeypatch, name, message):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(bp.UsageError, match=message):
        quiz(f"agent:{name}", options={"sandbox": False})
