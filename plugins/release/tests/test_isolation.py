import json
import shutil
import sys
from pathlib import Path

import pytest

import benchproof
from benchproof_release import _isolated
from benchproof_whatworked import shipped_tables

pytestmark = pytest.mark.usefixtures("confinable")

# The report is all that comes out, so the probe says what it found by failing.
PROBE = """
import json, os, socket, sys

def works(action):
    try:
        action()
    except OSError:
        return False
    return True

port, corpus, private = sys.argv[1:]
sys.stdin.readline()
open("/output/extra", "w").close()
found = {
    "connects": works(lambda: socket.create_connection(("127.0.0.1", int(port)), 2)),
    "reads": works(lambda: open(corpus + "/airfoil.json").close()),
    "writes": [
        works(lambda: open(path, "a").close())
        for path in (corpus + "/airfoil.json", corpus + "/new", "/new", sys.prefix + "/new")
    ],
    "sees_more": os.path.exists(private.replace("@", "/")),
    "root": os.getuid() == 0,
    "powers": "CapPrm:\\t0000000000000000" not in open("/proc/self/status").read(),
    "key": "MY_API_KEY" in os.environ,
}
sys.exit("FOUND" + json.dumps(found) + "END")
"""


@pytest.fixture
def corpus(tmp_path):
    """One table, which anyone could overwrite but for the isolation."""
    (tmp_path / "corpus").mkdir()
    shipped = Path(sys.modules[shipped_tables.__module__].__file__).with_name("corpus")
    shutil.copyfile(shipped / "airfoil.json", tmp_path / "corpus" / "airfoil.json")
    for path in (tmp_path / "corpus", tmp_path / "corpus" / "airfoil.json"):
        path.chmod(0o777)
    return tmp_path / "corpus"


def test_a_control_reproduces_in_isolation_from_another_folder(cli, play, tmp_path, monkeypatch):
    play("first")
    (tmp_path / "elsewhere").mkdir()
    shutil.copy("first/report.json", "elsewhere/report.json")
    monkeypatch.chdir("elsewhere")
    result = cli("reproduce", "report.json", "--isolated", "--out", "again")
    assert result.stdout == "Played again, in again.\nreports are semantically equivalent\n"
    assert [path.name for path in Path("again").iterdir()] == ["report.json"]
    venue = benchproof.load("again").report.venue
    assert (venue.scope, venue.isolation) == ("host_specific", "bubblewrap")


def test_an_edited_report_differs_in_isolation_too(cli, play):
    play("first")
    report = json.loads(Path("first/report.json").read_text())
    report["episodes"][0]["score"] = 0.123
    Path("edited.json").write_text(json.dumps(report))
    result = cli("reproduce", "edited.json", "--isolated", "--out", "again", exits=1)
    assert json.loads(result.stdout.splitlines()[1])["path"] == "episodes.0.score"


def test_the_calculator_has_its_own_sandbox_inside(cli, play):
    calls = [{"name": "calculator", "arguments": {"code": "6 * 7"}}]
    Path("script.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": calls}))
    play("first", "script:script.jsonl")
    assert "42" in str(next(benchproof.load("first").episodes()).trace.calls[0].reply.data)
    cli("reproduce", "first", "--isolated", "--out", "played")
    cli("reproduce", "first", "--isolated", "--replay", "--out", "replayed")


def test_inside_there_is_no_network_no_root_and_nothing_to_write(
    play, corpus, loopback_port, tmp_path, monkeypatch
):
    monkeypatch.setenv("MY_API_KEY", "a-long-enough-secret")
    Path("probe.py").write_text(PROBE)
    Path("private.txt").touch()
    private = str(tmp_path / "private.txt").replace("/", "@")
    adapter = f"command:{sys.executable} probe.py {loopback_port} {corpus} {private}"
    play("out", adapter, "--corpus", corpus, "--isolated", exits=1)
    [episode] = benchproof.load("out").report.episodes
    assert json.loads(episode.failure.message.partition("FOUND")[2].partition("END")[0]) == {
        "connects": False,
        "reads": True,
        "writes": [False] * 4,
        "sees_more": False,
        "root": False,
        "powers": False,
        "key": False,
    }
    assert [path.name for path in Path("out").iterdir()] == ["report.json"]


def test_a_command_in_a_report_still_needs_agreement(cli, play, capfd):
    play("first", "command:true")
    cli("reproduce", "first", "--isolated", "--out", "again", exits=2)
    assert "agree with --yes" in capfd.readouterr().err
    assert not Path("again").exists()


def test_the_test_split_stays_locked_and_counted(play, monkeypatch):
    flags = ["--split", "test", "--task", "airfoil__v17e022"]
    play("locked", "control:mean", *flags, "--isolated", exits=2)
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    play("first", "control:mean", *flags)
    assert "run 2 times" in play("second", "control:mean", *flags, "--isolated").stdout


def test_a_link_in_place_of_the_report_is_not_followed(play, tmp_path, monkeypatch):
    play("other")

    def plant(job, engine):
        (job.output / "run").mkdir(parents=True)
        (job.output / "run/report.json").symlink_to(tmp_path / "other/report.json")
        return type("Done", (), {"returncode": 0, "stdout": ""})

    monkeypatch.setattr(_isolated, "run_confined", plant)
    assert "left no report" in play("out", "direct_qa", "--isolated", exits=1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--engine", "docker"], "runs only images"),
        (["--resume"], "no --resume"),
        (["--image", "absent"], "No recipe is named"),
        (["--registry", "https://example.org/a"], "HOST/NAME"),
        (["--no-such-flag"], "No such option"),
    ],
)
def test_wrong_usage_is_named(play, flags, message):
    assert message in play("out", "direct_qa", "--isolated", *flags, exits=2).stderr


def test_an_occupied_folder_is_left_alone(play):
    play("first")
    before = Path("first/report.json").read_bytes()
    play("first", "direct_qa", "--isolated", exits=2)
    assert Path("first/report.json").read_bytes() == before
