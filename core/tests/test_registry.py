"""Installed plugins: found without importing, and named when they are broken."""

import subprocess
import sys
from pathlib import Path

import pytest
import toy

import benchproof as bp
from benchproof._plugins.installing import pip

pytestmark = pytest.mark.usefixtures("installed_toy")

RUN = ["run", "toy", "--adapter"]
HEADER = "import benchproof, toy\n"


def without_ours():
    """Spare `doctor` the import of every built-in plugin."""
    registry = bp.Registry()
    registry._installed = {
        kind: [plugin for plugin in plugins if not plugin.distribution.startswith("benchproof-")]
        for kind, plugins in registry._installed.items()
    }
    return registry


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("import absent_module", "needs the module 'absent_module', which is missing"),
        ("def (", "failed to import: SyntaxError"),
        ("raise SystemExit(0)", "failed to import: SystemExit"),
        ("", "failed to import: AttributeError"),
        ("Player = 3", "does not derive from Adapter"),
        (HEADER + "class Player(benchproof.Adapter): pass", "does not implement play"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_work(install, cli, source, fault):
    install("acme-bad", {"adapters": {"bad": "Player"}}, version="2.3", source=source)
    message = cli(*RUN, "bad", exits=2).stderr
    assert f"The adapter 'bad' (from acme-bad 2.3) {fault}" in message
    assert "pip uninstall acme-bad'" in message
    assert ["bad", "acme-bad", "2.3"] in map(str.split, cli("list", "adapters").stdout.splitlines())
    assert fault in cli("list", "adapters", "--check", exits=1).stderr
    assert fault in cli("doctor", exits=1, registry=without_ours()).stdout
    assert "Score: 1.000" in cli(*RUN, "perfect").stdout


@pytest.mark.parametrize("method", ["__init__", "provenance", "supports", "prepare"])
@pytest.mark.parametrize("error", ["KeyError('x')", "SystemExit(0)"])
def test_a_plugin_that_fails_before_playing_is_named(install, cli, method, error):
    source = f"{HEADER}class Player(toy.Perfect):\n    def {method}(*_): raise {error}"
    install("acme-bad", {"adapters": {"bad": "Player"}}, source=source)
    assert "'bad' (from acme-bad 1.0) failed: " in cli(*RUN, "bad", exits=2).stderr
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    "source",
    [
        "\n\nimport json; json.loads('')",
        "class Player(toy.Perfect):\n\n  supports = lambda *_: 1 / 0",
    ],
)
def test_the_line_of_a_plugin_that_raised_is_given(install, cli, source):
    install("acme-bad", {"adapters": {"bad": "Player"}}, source=HEADER + source)
    assert "acme_bad.py, line 4)" in cli(*RUN, "bad", exits=2).stderr


@pytest.mark.parametrize("debug", ["", "1"])
@pytest.mark.parametrize(
    ("source", "command"),
    [
        ("1 / 0", ["doctor"]),
        ("class Player(toy.Perfect):\n  async def play(*_): 1 / 0", [*RUN, "bad"]),
    ],
)
def test_debugging_shows_errors_that_are_survived(
    install, cli, monkeypatch, source, command, debug
):
    install("acme-bad", {"adapters": {"bad": "Player"}}, source=HEADER + source)
    monkeypatch.setenv("BENCHPROOF_DEBUG", debug)
    registry = without_ours() if command == ["doctor"] else None
    said = cli(*command, exits=1, registry=registry).stderr
    assert ('acme_bad.py", line' in said) == bool(debug)


def test_a_bare_command_is_told_where_it_goes(cli):
    assert "as NAME:ARGUMENT" in cli(*RUN, "python agent.py", exits=2).stderr


def test_a_clash_names_both_distributions_and_the_rest_work(install, cli):
    install("acme-twin", {"adapters": {"async": "Player"}}, version="0.2")
    clash = (
        "The adapter 'async' comes from both acme-twin 0.2 and toy 1.0. "
        f"Remove one: '{pip('uninstall')} acme-twin' or '{pip('uninstall')} toy'."
    )
    assert clash in cli("doctor", exits=1, registry=without_ours()).stdout
    assert clash in cli(*RUN, "async", exits=2).stderr
    assert clash in cli("list", "adapters").stderr
    assert "Score: 1.000" in cli(*RUN, "perfect").stdout


def test_damaged_metadata_hides_no_other_plugin(install, cli):
    (install("acme-torn", {}) / "entry_points.txt").write_text("[benchproof.adapters]\nnonsense\n")
    result = cli(*RUN, "perfect")
    assert "acme_torn.dist-info" in result.stderr
    assert "Score: 1.000" in result.stdout


def test_a_plugin_adds_a_command(install, cli):
    source = "import click\nhello = click.Command('hello', callback=lambda: click.echo('Hi.'))"
    install("acme-hello", {"commands": {"hello": "hello"}}, source=source)
    assert "About acme-hello." in cli("--help").stdout
    assert "acme_hello" not in sys.modules
    assert cli("hello").stdout == "Hi.\n"


@pytest.mark.parametrize("words", [["--help"], ["list", "adapters"]])
def test_help_and_listing_import_nothing_heavy(words):
    program = (
        "import sys; from benchproof._cli import main;"
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *words], capture_output=True, text=True, check=True
    )
    modules = done.stderr.split()
    assert "benchproof._cli" in modules
    heavy = ("numpy", "pydantic", "toy", "benchproof_", "benchproof._builtin")
    assert [name for name in modules if name.startswith(heavy)] == []


def test_every_public_name_resolves():
    assert [name for name in bp.__all__ if getattr(bp, name, None) is None] == []


def test_listeners_follow_a_run_and_one_that_fails_is_dropped(run, caplog):
    heard = []

    class Listener:
        @bp.hookimpl
        def run_started(self, pending):
            heard.append(pending)

        @bp.hookimpl
        def episode_finished(self, episode):
            heard.append((episode.task, len(bp.load("run").report.episodes)))

        @bp.hookimpl
        def run_finished(self, run):
            heard.append(run.report.score.mean)

    class Failing:
        @bp.hookimpl
        def episode_finished(self):
            raise OSError("offline")

    run("perfect", tasks=["t0", "t1"], out="run", listeners=[Failing(), Listener()])
    assert heard == [2, ("t0", 1), ("t1", 2), 1]
    [warning] = caplog.messages
    assert "(Failing) failed in episode_finished" in warning


def test_installed_listeners_are_heard_but_not_pinned(install, cli):
    source = (
        f"{HEADER}class Ear:\n    @benchproof.hookimpl\n    def run_finished(self): print('Heard.')"
    )
    install("acme-ear", {"listeners": {"ear": "Ear", "deaf": "Absent"}}, source=source)
    result = cli(*RUN, "perfect", "--out", "run")
    assert result.stdout.startswith("Heard.\n")
    assert "The listener 'deaf' (from acme-ear 1.0) failed to import" in result.stderr
    assert "acme-ear" not in bp.load("run").manifest.plugins


def test_an_added_plugin_hides_an_installed_one():
    registry = bp.Registry()
    registry.add("adapters", "async", toy.Perfect)
    assert bp.run("toy", "async", registry=registry).report.score.mean == 1


def test_doctor_shows_optional_programs_and_waits_for_optional_packages(install, cli, monkeypatch):
    source = (
        f"{HEADER}def programs():\n"
        "    yield benchproof.Check(name='tea', subject='pot', outcome='skipped', detail='Buy one')"
    )
    install("acme-tea", {"programs": {"tea": "programs"}}, source=source)
    install("acme-panel", {"panels": {"toy": "Panels"}}, source="import benchproof_html")
    monkeypatch.setitem(sys.modules, "benchproof_html", None)
    shown = cli("doctor", registry=without_ours()).stdout
    assert ["pot", "(tea)", "missing", "Buy", "one"] in map(str.split, shown.splitlines())
    assert shown.endswith("No plugin is broken, and none clash.\n")


def test_doctor_names_a_package_of_another_version(install, cli):
    install("benchproof-sweep", {}, version="9.9")
    shown = cli("doctor", exits=1, registry=without_ours()).stdout
    assert "benchproof-sweep is at 9.9, and the core at" in shown


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("hel", {"hello"}),
        ("run to", {"toy"}),
        ("run toy --adapter perf", {"perfect"}),
        ("report x --format mark", {"markdown"}),
        ("list ad", {"adapters"}),
    ],
)
def test_bash_completes_beside_a_broken_plugin(install, cli, typed, offered):
    install("acme-hello", {"commands": {"hello": "hello"}}, source="raise OSError")
    words = ["benchproof", *typed.split()]
    script = f"""{cli("completion", "bash").stdout}
        compopt() {{ :; }}; COMP_WORDS=({" ".join(words)}); COMP_CWORD={len(words) - 1}
        _benchproof_completion {Path(sys.executable).with_name("benchproof")}
        echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert (set(done.stdout.split()), done.stderr) == (offered, "")
