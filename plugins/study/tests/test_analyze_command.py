"""`study analyze` on files as their authors saved them, and its exports."""

import csv
import io
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from benchproof_study import Analysis


@pytest.fixture
def as_saved(cli, shared):
    def run(name, *flags):
        path = shared / "surfaces/as-saved" / name
        analysis = Analysis(**json.loads(cli("study", "analyze", path, *flags, "--json").stdout))
        return analysis, {(each.factor, each.from_, each.to): each for each in analysis.effects}

    return run


def test_golf(as_saved):
    analysis, effects = as_saved("golf.csv", "--outcome", "y")
    assert list(analysis.factors) == ["H", "N", "C", "T"]
    effect = effects["C", "Callaway", "Titleist"]
    assert effect.low < effect.mean == 30.375 < effect.high


def test_one_change_at_a_time(as_saved):
    flags = ["--outcome", "val_acc", "--where", "epoch=11"]
    analysis, effects = as_saved("hlb_cifar10_ablation_results.csv", *flags)
    effect = effects["ablation", "baseline", "no_flip"]
    assert (effect.mean, effect.runs) == (pytest.approx(-0.0025, abs=5e-5), (3, 3))
    assert analysis.trust.noise_from == "replicates"
    assert "at that baseline only" in str(analysis)


def test_a_cumulative_ablation(as_saved):
    factors = "sam_commit_name,sam_model_type,batch_size,use_compile,use_half,compress"
    flags = ["--outcome", "img_s(avg)", "--factors", f"{factors},use_nested_tensor"]
    analysis, _ = as_saved("sam_fast_results.csv", *flags)
    confounded = [each for each in analysis.effects if each.basis == "confounded"]
    assert confounded
    assert all(each.mean is None and each.confounded_with for each in confounded)
    [nested] = [each for each in analysis.effects if each.factor == "use_nested_tensor"]
    assert (nested.matched_pairs, nested.matched_mean) == (4, pytest.approx(4.45158, abs=1e-5))
    assert "confounded" in nested.caveat


def test_a_tracker_export_with_one_run_at_a_level(as_saved):
    analysis, effects = as_saved("burn_cnn_wandb_export.csv", "--outcome", "accuracy_val")
    effect = effects["kernel_size", "3", "5"]
    assert (effect.basis, effect.low, effect.high) == ("one run only", None, None)
    assert "one run only at 5" in str(analysis)


HOSTILE = "=a_b & <i>c</i> |100%$"


@pytest.fixture
def export(cli):
    rows = [[HOSTILE, "tool", "y"]]
    rows += [[a, b, n - 5 * (a == "x")] for n, (a, b) in enumerate(["wp", "wq", "xp", "xq"] * 2)]
    with Path("runs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([*rows, ["w", "p", ""], ["w", "p", "crashed"]])
    command = ["study", "analyze", "runs.csv", "--outcome", "y", "--fitter", "gp-effect"]
    return lambda *flags, exits=0: cli(*command, *flags, exits=exits)


def test_json_has_the_promised_keys_and_names_the_failed_runs(export):
    analysis = json.loads(export("--json").stdout)
    assert {"factor": HOSTILE, "from": "w", "to": "x", "mean": -3}.items() <= analysis["effects"][
        0
    ].items()
    assert analysis["effects"][0]["low"] < -3 < analysis["effects"][0]["high"]
    assert [each["where"] for each in analysis["skipped"]] == ["line 10", "line 11"]
    assert "Runs without a usable outcome: 2." in export().stdout


def test_text_stays_text_in_every_export(export):
    first, _ = csv.DictReader(io.StringIO(export("--format", "csv").stdout))
    assert (first["factor"], first["mean"]) == (f"'{HOSTILE}", "-3.0")
    page = MarkdownIt().enable("table").render(export("--format", "markdown").stdout)
    assert "<td>=a_b &amp; &lt;i&gt;c&lt;/i&gt; |100%$</td>" in page
    export("--out", "table.tex")
    name = r"=a\_b \& \textless{}i\textgreater{}c\textless{}/i\textgreater{} \textbar{}100\%\$"
    assert f"{name} & w & x & measured & $-3.0000$ & " in Path("table.tex").read_text()


def test_the_input_is_never_overwritten(export):
    before = Path("runs.csv").read_bytes()
    assert "which is an input" in export("--out", "./runs.csv", exits=2).stderr
    assert Path("runs.csv").read_bytes() == before


@pytest.mark.parametrize("format_", ["latex", "csv"])
def test_notes_come_with_a_bare_table(cli, format_):
    rows = [f"{a},{epoch},{a + epoch / 7}" for a in (0, 1) for epoch in range(1, 9 - 3 * a)]
    Path("log.csv").write_text("\n".join(["a,epoch,y", *rows]))
    result = cli("study", "analyze", "log.csv", "--outcome", "y", "--format", format_)
    assert "each run's last row is used" in result.stderr


def test_what_is_left_out_is_said_before_the_results(export):
    text = export().stdout
    assert text.index("Not counted") < text.index("higher is better")


def test_several_outcomes_are_in_every_table(cli):
    rows = [f"{a},{b},{a + 2 * b},{10 * a + 1}" for a in (0, 1) for b in (0, 1)]
    Path("runs.csv").write_text("\n".join(["a,b,y,cost", *rows]))
    command = ["study", "analyze", "runs.csv", "--outcome", "y", "--outcome", "cost:min"]
    command += ["--deterministic", "--fitter", "mean", "--format"]
    table = csv.DictReader(io.StringIO(cli(*command, "csv").stdout))
    assert [(row["outcome"], float(row["mean"])) for row in table] == [
        *(("y", 1), ("y", 2)),
        *(("cost", 10), ("cost", 0)),
    ]
    side_by_side = "a & off & on & $+1.0000$ & $+1.0000$ to $+1.0000$ & $+10.000$"
    assert side_by_side in cli(*command, "latex").stdout
