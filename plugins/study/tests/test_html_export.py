"""An analysis as an HTML page. plugins/html opens one in a browser."""

import json
import re
import sys
from pathlib import Path

import pytest

from benchproof import Registry
from benchproof_study import analyze

STUDY = """
outcome = "y"
command = [
    "{python}", "-c", "import sys; a, b = map(int, sys.argv[1:]); print(1 + a - 3 * a * b)",
    "{{a}}", "{{b}}",
]
budget = 4
deterministic = true
[factors]
a = [0, 1]
b = [0, 1]
"""


def figures(page):
    return list(map(json.loads, re.findall(r'type="application/json">(.*?)</script>', page)))


def test_the_figures_hold_the_analysis():
    rows = [
        f"{a},{b},{1 + a - 3 * a * b + n / 100}" for a in (0, 1) for b in (0, 1) for n in (0, 1)
    ]
    Path("runs.csv").write_text("\n".join(["a,b,y", *rows]))
    analysis = analyze("runs.csv", "y", fitter="gp-effect")
    page = analysis.export("html")
    shares, effects, interactions = (figure["items"] for figure in figures(page))
    assert [each["value"] for each in shares[::2]] == pytest.approx([9 / 19, 1 / 19])
    assert [(each["label"][0], each["value"]) for each in effects] == [("b", -1.5), ("a", -0.5)]
    assert effects[1]["spread"] == pytest.approx([-2, 1])
    assert effects[1]["low"] == pytest.approx(analysis.effects[0].low)
    assert interactions[0]["value"] == -3
    assert "Sign reversal (measured)" in page


def test_what_the_runs_cannot_tell_is_not_drawn():
    rows = [f"{a},{1 - a},{c},{a + 2 * c + n / 9}" for a in (0, 1) for c in (0, 1) for n in (0, 1)]
    Path("runs.csv").write_text("\n".join(["a,b,c,y", *rows]))
    page = analyze("runs.csv", "y", factors=list("abc"), fitter="gp-effect").export("html")
    assert {each["label"][0] for figure in figures(page) for each in figure["items"]} == {"c"}
    assert "The runs cannot tell 2 more" in page
    assert "The runs cannot tell the share of a, b" in page


def test_nothing_is_left_to_run_only_if_everything_has_a_result():
    Path("runs.csv").write_text("a,b,y\n0,0,1\n0,1,2\n1,0,4\n1,1,7\n")
    complete = analyze("runs.csv", "y", fitter="mean", deterministic=True)
    assert "Nothing new is left to run" in complete.export("html")
    assert "Only repeats" not in complete.export("html")
    assert "A line is" not in complete.export("html")
    # As when a fitter proposes nothing, or no allowed configuration is among those sampled.
    unsure = complete.model_copy(update={"all_run": False})
    assert "Nothing new" not in unsure.export("html")


def test_curves_and_trade_offs_are_drawn():
    rows = [f"{n / 7:.3f},{-((n - 8) ** 2)},{n}" for n in range(1, 13)]
    Path("runs.csv").write_text("\n".join(["rate,y,cost", *rows]))
    analysis = analyze("runs.csv", ["y", "cost:min"], ranges="rate")
    front, curve, _ = (figure["items"] for figure in figures(analysis.export("html")))
    assert [each["x"] for each in front] == [8, 7, 6, 5, 4, 3, 2, 1]
    assert [(each["x"], each["low"]) for each in curve] == [
        (each.value, pytest.approx(each.low)) for each in analysis.curves[0].points
    ]


def test_a_study_ends_in_a_page_or_is_refused_before_it_runs(cli, monkeypatch):
    Path("study.toml").write_text(STUDY.format(python=sys.executable))
    with monkeypatch.context() as patch:
        installed = Registry.plugins
        patch.setattr(
            Registry,
            "plugins",
            lambda self, kind: [] if kind == "reporters" else installed(self, kind),
        )
        refusal = cli("study", "run", "study.toml", "--out", "study.html", exits=2)
    assert "comes with benchproof-html, which is not installed" in refusal.stderr
    assert [path.name for path in Path().iterdir()] == ["study.toml"]
    cli("study", "run", "study.toml", "--out", "study.html")
    assert figures(Path("study.html").read_text())[1]["items"][0]["value"] == -1.5
