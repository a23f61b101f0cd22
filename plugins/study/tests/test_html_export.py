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
    effects, interactions = (figure["items"] for figure in figures(page))
    assert [(each["label"][0], each["value"]) for each in effects] == [("b", -1.5), ("a", -0.5)]
    assert effects[1]["spread"] == pytest.approx([-2, 1])
    assert effects[1]["low"] == pytest.approx(analysis.effects[0].low)
    assert interactions[0]["value"] == -3
    assert "Sign reversal (measured)" in page


def test_what_the_runs_cannot_tell_is_not_drawn(shared):
    path = shared / "surfaces/as-saved/sam_fast_results.csv"
    analysis = analyze(path, "img_s(avg)", fitter="gp-effect")
    page, known = analysis.export("html"), sum(each.mean is not None for each in analysis.effects)
    assert len(figures(page)[0]["items"]) == known < len(analysis.effects)
    assert f"The runs cannot tell {len(analysis.effects) - known} more" in page
    assert "The runs that would teach the most" in page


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
    assert figures(Path("study.html").read_text())[0]["items"][0]["value"] == -1.5
