import json
import statistics
from pathlib import Path

import pytest

import benchproof

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/sweep.toml"
SMALL = 'family = "whatworked"\ntasks = ["airfoil", "banknote"]\n'


def journals():
    return {path: path.read_bytes() for path in Path("runs").glob("*/*/episodes.jsonl")}


def test_the_example_ends_in_one_comparison_that_pools_its_seeds(cli):
    rows = json.loads(cli("sweep", EXAMPLE, "--json").stdout)
    assert [row["options"]["budget"] for row in rows] == [4, 4, 4, 8, 8, 8]
    for row in rows:
        means = [benchproof.load(run).report.score.mean for run in row["runs"]]
        assert row["score"]["mean"] == pytest.approx(statistics.fmean(means))
    best, second, _ = rows[3:]
    assert (round(best["score"]["mean"], 3), best["against_best"]) == (0.701, None)
    paired = benchproof.compare(best["runs"][0], second["runs"][0])
    assert second["against_best"]["difference"]["low"] == pytest.approx(paired.difference.low)
    assert cli("sweep", EXAMPLE).stdout.count(" best\n") == 2


def test_it_resumes_as_a_whole_and_can_grow(cli):
    Path("s.toml").write_text(SMALL + 'adapters = "control:mean"\nseeds = [0, 1]\n')
    first = cli("sweep", "s.toml").stdout
    [kept, cut] = sorted(before := journals())
    cut.write_bytes(before[cut].splitlines(keepends=True)[0] + b'{"task":')
    cut.with_name("report.json").unlink()
    assert cli("sweep", "s.toml").stdout == first
    Path("s.toml").write_text(SMALL + 'adapters = ["direct_qa", "control:mean"]\nseeds = [0, 1]\n')
    cli("sweep", "s.toml")
    assert (len(journals()), journals()[kept]) == (4, before[kept])
    Path("s.toml").write_text(SMALL + 'adapters = "control:mean"\noptions = {budget = 2}\n')
    assert "options.budget was" in cli("sweep", "s.toml", exits=2).stderr


def test_paths_are_relative_to_the_file_and_a_single_adapter_meets_its_other_options(cli):
    Path("inner").mkdir()
    calls = [{"name": "submit", "arguments": {"fitter": "ridge-main"}}]
    Path("inner/play.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": calls}))
    Path("inner/s.toml").write_text(SMALL + 'adapters = "script:play.jsonl"\nvary.budget = [1, 2]')
    printed = cli("sweep", "inner/s.toml").stdout
    assert (printed.count(" best\n"), printed.count("unresolved")) == (1, 1)
    assert len(journals()) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('adapters = ["control:mean", "control:absent"]', "No fitter is named 'absent'"),
        ('adapters = "control:mean"\nvary.budget = [2, -1]', "budget"),
        ('adapters = "control:mean"\nvary.colour = [2]', "no option 'colour'"),
        ('adapters = [{spec = "control:mean", options = {a = 1}}]', "no option 'a'"),
        ('adapters = "control:mean"\nseeds = [1, 1]', "listed twice"),
        ('adapters = "control:mean"\nseeds = [1, -1]', "seeds.1"),
        ('adapters = "control:mean"\nvary.budget = [2026-01-01]', "in quotes"),
        ('adapters = "control:mean"\nvary.budget = 1\noptions.budget = 1', "in both"),
        (f'adapters = "control:mean"\nseeds = {list(range(1001))}', "limit is 1,000"),
        ('adapter = "control:mean"', "adapter: unknown name"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named_before_anything_runs(cli, text, message):
    Path("s.toml").write_text(SMALL + text)
    assert message in cli("sweep", "s.toml", exits=2).stderr
    assert not Path("runs").exists()
