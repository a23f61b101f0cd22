"""What a server is told, when it is believed, and what happens when it fails."""

import json
import tempfile
from pathlib import Path

import pytest
from fakes import fake, play, seen, statuses, survivors
from small_corpus import FILES, LOOKUP, REFERENCES, symbol, write_corpus

import benchproof as bp
from benchproof_lsp._profile import find_profile, with_what_we_know

CASE = REFERENCES | {"usageLookups": [LOOKUP]}


def test_each_document_in_the_profiles_languages_gets_one_server():
    write_corpus(CASE, name="elsewhere", language="go")
    write_corpus(CASE, name="second")
    run = play(write_corpus(CASE, CASE), fake())
    assert statuses(run) == ["passed"] * 3
    assert (len(seen("started")), len(seen("exit")), survivors()) == (2, 2, [])
    metrics = run.report.episodes[0].metrics
    assert metrics["analyzer_version"] == "v1.2.3"
    assert metrics["analyzer_capabilities"] == "references definition"
    assert metrics["analyzer_sha256"] == run.manifest.adapter.provenance.pins["executable_sha256"]
    assert {"setup", "readiness", "queries"} <= run.report.timings.keys()


def test_a_servers_complaint_reaches_the_user_once(caplog):
    run = play(write_corpus(CASE, CASE), fake("ailing", readinessNotification="status"))
    assert statuses(run) == ["passed"] * 2
    assert caplog.text.count("may answer badly. server_warning: no library\n") == 1


def test_the_conversation_follows_the_profile():
    corpus = write_corpus(CASE, files=FILES | {"node_modules/x.py": "", "bin.py": "", ".git/x": ""})
    configuration = {"a.b": 1, "c": {"d": 2}}
    profile = fake(
        workspaceFiles={"cart.py": "replaced", "added.py": "new"},
        prepareCommand=["touch", "{workspace}/prepared"],
        generateCompileCommands=True,
        configuration=configuration,
        clientCapabilities={"workspace": {"extra": True}},
        postInitializeNotifications=[{"method": "open", "params": {"uri": "{workspaceUri}/a"}}],
        acceptFirstActionRequests=True,
        projectContextRequest="contexts",
        surprise=1,
    )
    run = play(corpus, profile)
    assert statuses(run) == ["passed"]
    assert "surprise" in run.manifest.notes[0]
    [start], [hello] = seen("started"), seen("initialize")
    assert {"prepared", "compile_commands.json"} <= {*start["files"]}
    assert ".git" not in start["files"]
    assert not (corpus / "fixtures/shop/added.py").exists()
    offered = hello["params"]["capabilities"]
    assert offered["workspace"] == {"configuration": True, "workspaceFolders": True, "extra": True}
    assert seen("open")[0]["params"] == {"uri": hello["params"]["rootUri"] + "/a"}
    opened = [each["params"]["textDocument"] for each in seen("textDocument/didOpen")]
    assert [Path(each["uri"]).name for each in opened] == [
        "added.py",
        "bin.py",
        "cart.py",
        "till.py",
    ]
    assert opened[2]["text"] == FILES["cart.py"]
    assert {each["id"]: each["result"] for each in seen()} == {
        "settings": [1, 2, None, configuration],
        "edit": {"applied": False},
        "ask": {"title": "Go"},
        "other": None,
    }
    query = seen("textDocument/references")[0]["params"]
    assert query["context"] == {"includeDeclaration": False}
    assert query["textDocument"]["_vs_projectContext"] == "b"


def test_only_queried_files_are_opened_on_request_and_positions_are_utf_16():
    files = FILES | {"cart.py": '"📦"; total'}
    corpus = write_corpus(
        {"declaration": symbol("cart.py", 0, 8)}, files=files, positionEncoding="utf-8"
    )
    play(corpus, fake(documentOpenStrategy="query_documents"))
    assert len(seen("textDocument/didOpen")) == 1
    assert seen("textDocument/references")[0]["params"]["position"] == {"line": 0, "character": 6}


def test_an_operation_that_is_not_offered_has_no_fallback():
    cases = [
        {"usageLookups": [LOOKUP | {"operation": name}]}
        for name in ("declaration", "profile_default")
    ]
    run = play(write_corpus(*cases), fake(queryDeclaration=True))
    assert (statuses(run), run.report.excluded) == (["unsupported", "passed"], 1)


@pytest.mark.parametrize(
    ("behaviour", "fields"),
    [
        ("signal", {"readinessNotification": "status", "readinessRequiresQuiescent": True}),
        ("progress", {"readinessProgress": "index"}),
        ("progress", {"quietMilliseconds": 1}),
        ("growing", {"quietMilliseconds": None}),
    ],
)
def test_a_server_that_is_still_indexing_is_not_believed(behaviour, fields):
    corpus = write_corpus(REFERENCES)
    assert statuses(play(corpus, fake(behaviour, **fields))) == ["passed"]


def test_a_fixed_wait_believes_it():
    assert statuses(play(write_corpus(REFERENCES), fake("growing"), {"readiness": "fixed"})) == [
        "failed"
    ]


@pytest.mark.parametrize("behaviour", ["modified", "chatty"])
def test_retries_and_progress_for_each_request_do_no_harm(behaviour):
    assert statuses(play(write_corpus(REFERENCES), fake(behaviour, quietMilliseconds=1))) == [
        "passed"
    ]


def test_a_missing_signal_is_fatal_unless_the_profile_falls_back():
    corpus = write_corpus(CASE, CASE | {"unsupported": {"reason": "Hard."}})
    fields = {"readinessNotification": "never", "readinessTimeoutMilliseconds": 50}
    assert statuses(play(corpus, fake(**fields))) == ["error", "unsupported"]
    run = play(corpus, fake(**fields, readinessTimeoutFallsBackToSettle=True))
    assert statuses(run) == ["passed", "unsupported"]
    assert "diagnostics_digest" in run.report.episodes[0].metrics


@pytest.mark.parametrize(
    ("behaviour", "kind", "message"),
    [
        ("crash", "server_crashed", "exited with code 3"),
        ("hang", "timeout", "no reply in 1.5 seconds"),
        ("garbage", "malformed_reply", "{not json"),
        ("shapeless", "malformed_reply", '[{"uri": 7}]'),
        ("refuse", "error_reply", "content modified"),
        ("restless", "not_ready", "still changing"),
    ],
)
def test_a_failing_server_is_an_error_with_its_last_output(cli, behaviour, kind, message):
    profile = fake(behaviour, readinessTimeoutMilliseconds=200)
    flags = ["--corpus", write_corpus(CASE), "--query-timeout", 1.5, "--out", "run"]
    cli("run", "usages", "--adapter", profile, *flags, exits=1)
    report = bp.load("run").report
    [episode] = report.episodes
    assert (episode.status, episode.metrics["case_status"]) == ("infrastructure_error", "error")
    assert (episode.failure.kind, episode.metrics["true_positives"]) == (kind, 1)
    assert message in episode.failure.message
    assert "TIME last words in {workspace}" in episode.failure.message
    assert f"{tempfile.gettempdir()}/benchproof-lsp" not in episode.failure.message
    assert report.manifest.options["query_timeout"] == 1.5
    assert len(seen("$/cancelRequest")) == (behaviour == "hang")
    assert survivors() == []


@pytest.mark.parametrize(
    ("behaviour", "fields", "message"),
    [
        ("stillborn", {}, "no licence"),
        ("sound", {"prepareCommand": ["sh", "-c", "echo no disk; exit 1"]}, "no disk"),
        (
            "sound",
            {"prepareCommand": ["sleep", "600"], "prepareTimeoutMilliseconds": 50},
            "took over",
        ),
        (
            "sound",
            {
                "documentReadiness": {
                    "notification": "n",
                    "readyState": "idle",
                    "timeoutMilliseconds": 9,
                }
            },
            "cart.py was not idle",
        ),
    ],
)
def test_a_failed_start_fails_each_case_of_the_document(behaviour, fields, message):
    run = play(write_corpus(CASE, CASE), fake(behaviour, **fields))
    assert [message in each.failure.message for each in run.report.episodes] == [True, True]
    assert (statuses(run), survivors()) == (["error", "error"], [])
    assert len(seen("started")) <= 1


def test_a_version_prefix_is_enforced(cli):
    arguments = ["run", "usages", "--corpus", write_corpus(CASE), "--adapter"]
    cli(*arguments, fake(), "-o", "version_prefix=1.2", "--out", "right")
    refused = cli(*arguments, fake(resolvedVersionPrefix="2."), "--out", "wrong", exits=2)
    assert "'v1.2.3', which must start with '2.'" in refused.output
    assert (survivors(), Path("wrong/report.json").exists()) == ([], False)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"id": "pyright", "command": ["absent-server"]}, "Install it: npm install"),
        ({"workspaceFiles": {"../out": ""}}, "without '..'"),
        ({"command": []}, "command"),
    ],
)
def test_a_wrong_profile_is_refused(fields, message):
    with pytest.raises(bp.UsageError, match=message):
        play(write_corpus(CASE), fake(**fields))


@pytest.mark.parametrize(
    "name", ["pyright", "typescript", "gopls", "clangd", "rust-analyzer", "jedi", "bifrost"]
)
def test_each_shipped_profile_says_how_to_install_its_server(name):
    profile = find_profile(name).profile
    assert not profile.model_extra
    assert " install " in profile.install


def test_usagebench_profiles_load_and_need_no_wait(shared):
    files = sorted((shared / "usages/samples/profiles").glob("*.json"))
    profiles = [with_what_we_know(find_profile(str(file)).profile) for file in files]
    assert [(each.quiet_milliseconds, each.model_extra) for each in profiles] == [(0, {})] * 3
    assert "useSyntaxServer" in json.dumps(profiles[2].initialization_options)


@pytest.mark.parametrize(
    ("behaviour", "last"),
    [("sound", ["shutdown", "exit"]), ("deaf", ["shutdown", "exit"]), ("dying", ["shutdown"])],
)
def test_a_server_is_asked_to_shut_down_before_it_is_told_to_exit(behaviour, last, monkeypatch):
    if behaviour == "deaf":
        monkeypatch.setattr("benchproof_lsp._language_server._SECONDS_TO_SHUT_DOWN", 0.05)
    assert statuses(play(write_corpus(CASE), fake(behaviour))) == ["passed"]
    messages = [json.loads(line) for line in Path("log.jsonl").read_text().splitlines()]
    assert [each.get("method") for each in messages[-len(last) :]] == last
    assert "params" not in seen("shutdown")[0]
    assert survivors() == []
