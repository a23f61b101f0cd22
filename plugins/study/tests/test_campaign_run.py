"""`study run`, on shell scripts that start quickly."""

import json
import time
from pathlib import Path

import pytest

from benchproof_study import Study

FACTORS = "a = [0, 1]\nb = [0, 1]\nc = [0, 1]"
SCORE = 'echo "y=$((10 * $1 + 3 * $2 - $3))"'


def write(script=SCORE, keys="budget = 8", factors=FACTORS):
    names = [line.split()[0] for line in factors.splitlines()]
    command = json.dumps(["sh", "job.sh", *(f"{{{name}}}" for name in names)])
    Path("job.sh").write_text(f'echo "$*" >> calls\n{script}\n')
    Path("study.toml").write_text(
        f'outcome = "y"\nfitter = "gp-effect"\ncommand = {command}\n{keys}\n[factors]\n{factors}\n'
    )


def edit(old, new):
    path = Path("study.toml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def calls():
    return Path("calls").read_text().splitlines()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def run(cli):
    return lambda *flags, exits=0: cli("study", "run", "study.toml", *flags, exits=exits)


def test_a_study_starts_at_the_baseline_and_goes_on_with_a_higher_budget(run, cli):
    write(keys="budget = 3")
    assert "budget of 3 runs is spent" in run().stderr
    assert calls()[:2] == ["0 0 0", "1 1 1"]
    edit("budget = 3", "budget = 20")
    done = run("--json", "--jobs", 3)
    assert "No allowed configuration is left" in done.stderr
    assert len(calls()) == len(set(calls())) == 8
    assert [each["mean"] for each in json.loads(done.stdout)["effects"]] == [10, 3, -1]
    assert cli("study", "show", "study.toml", "--json").stdout == done.stdout


def test_rules_and_forbidden_combinations_hold_in_parallel(run):
    rule = 'rules = [{ inert = "c", when = "b", equals = "off" }]'
    write(keys=f"budget = 20\n{rule}\nforbidden = [{{ a = 1, b = 1, c = 1 }}]")
    run("--jobs", 3)
    assert sorted(calls()) == ["0 0 0", "0 1 0", "0 1 1", "1 0 0", "1 1 0"]


def test_jobs_run_at_the_same_time(run):
    meet = "while [ $(wc -l < calls) -lt 3 ]; do sleep 0.02; done"
    write(f"{meet}\n{SCORE}", "budget = 3\ntimeout = 60")
    run("--jobs", 3)
    assert list(Study.open("study.toml").runs().study_status) == ["ok"] * 3


def test_replicates_are_numbered_and_completed_after_a_stop(run):
    keys = 'budget = 3\nreplicates = 2\nenvironment = { R = "{study_replicate}" }'
    write('echo "$((10 * $1 + R))"', keys, "a = [0, 1]")
    run()
    edit("budget = 3", "budget = 9")
    run()
    assert sorted(Study.open("study.toml").runs().y) == [1, 2, 11, 12]


def test_levels_arrive_as_text_in_the_folder_of_the_file(cli, monkeypatch):
    levels = ["$(touch made); *", "two  words"]
    write("echo $#", factors=f"a = {json.dumps(levels)}")
    Path("elsewhere").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir("elsewhere")
        cli("study", "run", "../study.toml")
    assert calls() == levels
    assert list(Study.open("study.toml").runs().y) == [1, 1]
    assert not Path("made").exists()


def test_it_stops_at_the_precision_and_stays_stopped(run):
    write(keys="budget = 32\nprecision = 2", factors=f"{FACTORS}\nd = [0, 1]\ne = [0, 1]")
    done = run("--json")
    assert "known to within 2" in done.stderr
    assert all(each["high"] - each["low"] <= 4 for each in json.loads(done.stdout)["effects"])
    count = len(calls())
    run()
    assert len(calls()) == count < 32


def test_failures_are_named_and_retried_only_on_request(run, monkeypatch):
    monkeypatch.setenv("HUB_TOKEN", "a-very-secret-value")
    write(f"""
        case "$*" in
            "0 1 0") echo 5; echo "refused $HUB_TOKEN" >&2; exit 3;;
            "1 0 0") echo nan; exit;;
            "1 1 0") echo "$HUB_TOKEN"; exit;;
        esac
        {SCORE}
    """)
    analysis = json.loads(run("--json").stdout)
    assert analysis["runs"] == 5
    assert sorted(each["reason"] for each in analysis["skipped"]) == [
        "exit code 3: refused [HUB_TOKEN]",
        "no line y=NUMBER in the output, which ends with: [HUB_TOKEN]",
        "the score is not a finite number: nan",
    ]
    assert "very-secret" not in Path("study.runs/journal.jsonl").read_text()
    write(keys="budget = 20")
    run()
    assert len(calls()) == 8
    assert json.loads(run("--json", "--retry-failed").stdout)["runs"] == 8
    assert len(calls()) == 11


def test_a_run_is_ended_at_the_timeout(run):
    write("sleep 600", "budget = 1\ntimeout = 0.2")
    assert "timed out after 0.2 seconds" in run(exits=1).stderr


def test_a_command_that_never_works_stops_early_and_may_be_mended(run):
    write()
    edit('"sh"', '"no-such-program"')
    stopped = run(exits=1).stderr
    assert "the last 5 runs failed" in stopped
    assert "Cannot start no-such-program" in stopped
    edit('"no-such-program"', '"sh"')
    assert json.loads(run("--json").stdout)["runs"] == 8


def test_a_command_that_stops_working_does_not_use_up_the_budget(run):
    script = f"[ $(wc -l < calls) -le 2 ] || exit 1\n{SCORE}"
    write(script, "budget = 16", f"{FACTORS}\nd = [0, 1]")
    assert "with --retry-failed" in run(exits=1).stderr
    assert len(calls()) == 12


def test_changes_of_meaning_are_refused_but_a_new_level_is_not(run):
    write(keys="budget = 2")
    run()
    original = Path("study.toml").read_text()
    for old, new, message in [
        ('"y"', '"z"', "the outcome was 'y', and is now 'z'"),
        ("a = [0, 1]", "a = [0, 2]", "the level '1' of a is gone"),
        ("job.sh", "other.sh", "the command was ['sh', 'job.sh'"),
        ("budget", "environment = { N = 1 }\nbudget", "the variable N"),
    ]:
        edit(old, new)
        assert message in run(exits=2).stderr
        Path("study.toml").write_text(original)
    write(keys="budget = 20", factors=FACTORS.replace("a = [0, 1]", "a = [2, 0, 1]"))
    run()
    assert len(calls()) == len(set(calls())) == 12


def test_results_in_hand_are_free_and_not_run_again(run):
    Path("old.csv").write_text("a;b;c;y\noff;0;0;0\nTrue;1;1;12,0\n0;0;1;\n")
    write(keys='budget = 6\nresults = "old.csv"')
    analysis = json.loads(run("--json").stdout)
    assert (analysis["runs"], analysis["configurations"], len(calls())) == (8, 8, 6)
    assert analysis["skipped"] == [{"where": "old.csv, line 4", "reason": "y is blank"}]


def test_kill_9_loses_and_repeats_no_finished_run(run, cli, spawn):
    write(f"if [ $(wc -l < calls) -eq 4 ]; then touch hanging; sleep 600; fi\n{SCORE}")
    process = spawn("study", "run", "study.toml")
    wait_for(Path("hanging").exists)
    assert "Another process is working" in run(exits=2).stderr
    cli("study", "tell", "study.toml", "a=0", "b=0", "c=0", "y=0")
    process.kill()
    process.wait()
    with Path("study.runs/journal.jsonl").open("a") as journal:
        journal.write('{"format":1,"runs":[{"numb')
    assert json.loads(run("--json").stdout)["runs"] == 9
    assert len(calls()) == 9
    assert [call for call in calls() if calls().count(call) > 1] == [calls()[3]] * 2


def test_running_needs_a_command_and_a_budget(run):
    Path("study.toml").write_text(f'outcome = "y"\n[factors]\n{FACTORS}')
    assert "give it a command and a budget" in run(exits=2).stderr
