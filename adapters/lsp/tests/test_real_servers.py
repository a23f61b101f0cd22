"""The servers that `.ci/analyzers` installs, on the shipped corpus."""

import json
import shutil
from pathlib import Path

import pytest
from fakes import play, statuses
from small_corpus import (
    CALL,
    DECLARATION,
    FILES,
    IMPORT,
    LOOKUP,
    OTHER,
    SECOND_CALL,
    symbol,
    write_corpus,
)

import benchproof as bp

CASE = {
    "declaration": DECLARATION,
    "expectedUsages": [CALL, SECOND_CALL, OTHER],
    "usageLookups": [LOOKUP],
}


@pytest.fixture
def installed(require):
    return lambda program: require(
        shutil.which(program), f"{program} is missing: source .ci/analyzers"
    )


@pytest.mark.parametrize(
    ("name", "program", "version", "exceptions"),
    [
        (
            "pyright",
            "pyright-langserver",
            "1.1.411",
            {
                "python/python-closure-variable": "failed",
                "python/python-parameter-shadowing-a-constant": "position_unverified",
            },
        ),
        ("typescript", "typescript-language-server", "5.3.0", {}),
        ("gopls", "gopls", "0.20.0", {}),
    ],
)
def test_a_server_on_its_language(installed, name, program, version, exceptions):
    installed(program)
    report = play(None, f"lsp:{name}").report
    assert report.requested == 18
    assert {
        each.task: each.metrics["case_status"] for each in report.episodes if not each.passed
    } == exceptions
    assert report.metrics["analyzer_version"].counts == {version: 18}
    assert "not found" not in report.manifest.adapter.provenance.pins["toolchains"].values()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ty", "pyrefly", "zuban"])
def test_a_python_server_finds_a_package_below_src(installed, name):
    installed(name)
    files = {
        "src/shop/__init__.py": "",
        "src/shop/cart.py": "def total(): ...\n",
        "tests/test_cart.py": "from shop.cart import total\ntotal()\n",
    }
    case = {
        "declaration": symbol("src/shop/cart.py", 0, 4),
        "expectedUsages": [symbol("tests/test_cart.py", 1, 0)],
    }
    assert statuses(play(write_corpus(case, files=files), f"lsp:{name}")) == ["passed"]


@pytest.mark.slow
def test_jedi_passes_once_its_listing_of_the_declaration_is_forgiven(installed):
    installed("jedi-language-server")
    run = play(write_corpus(CASE), "lsp:jedi")
    [episode] = run.report.episodes
    assert episode.mistakes == (
        "cart.py:1:5 unexpected usage of total (its declaration): def total():",
    )
    assert bp.rescore(run, profile="usages-lenient", out="lenient").report.score.mean == 1


@pytest.mark.slow
def test_jdtls_finds_usages_across_packages(installed):
    installed("jdtls")
    report = play(None, "lsp:jdtls", suite="hard").report
    assert report.statuses["ok"] == 16
    assert [each.task for each in report.episodes if not each.metrics["found"]] == [
        "java-hard/overload-as-a-method-reference"
    ]


def test_usagebenchs_pyright_profile_on_a_module_with_a_probe(installed, shared):
    installed("pyright-langserver")
    profile = json.loads((shared / "usages/samples/profiles/pyright.json").read_bytes())
    Path("theirs.json").write_text(
        json.dumps(profile | {"command": ["pyright-langserver", "--stdio"]})
    )
    files = {
        "src/example/__init__.py": "from .service import build\n",
        "src/example/service.py": "def build(): ...\n",
        "tests/test_service.py": "from example.service import build\n",
    }
    module = symbol(
        "src/example/service.py",
        0,
        0,
        0,
        "example.service",
        kind="module",
        disambiguation="first_matching_symbol",
    )
    probe = symbol("tests/test_service.py", 0, 13, name="service", kind="module")
    lookup = {"operation": "declaration", "usage": probe, "expectedDeclaration": module}
    case = {"declaration": module, "referenceProbe": probe, "usageLookups": [lookup]}
    run = play(write_corpus(case, {"declaration": module}, files=files), "lsp:theirs.json")
    assert statuses(run) == ["passed", "unsupported"]
    assert run.report.episodes[0].metrics["forgiven_bindings"] == 2


def test_bifrost_has_two_tiers_and_counts_characters(installed):
    installed("bifrost")
    files = {
        "a.py": 'class A:\n    def total(self): ...\n"📦"; A().total()\ndef f(x):\n    x.total()\n'
    }
    declaration, call = symbol("a.py", 1, 8), symbol("a.py", 2, 10)
    case = {
        "declaration": declaration,
        "expectedUsages": [call],
        "usageLookups": [{"usage": call, "expectedDeclaration": declaration}],
    }
    cases = [
        case | {"expectedUnprovenUsages": [symbol("a.py", 4, 6)]},
        case,
        case | {"expectedFailure": {"reason": "x is unknown."}},
    ]
    run = play(write_corpus(*cases, files=files), "lsp:bifrost")
    assert statuses(run) == ["passed", "failed", "expected_failure"]
    assert run.manifest.adapter.provenance.pins["scan_budget_seconds"] == 300


def test_a_scan_without_a_budget_is_partial_and_fails(installed):
    installed("bifrost")
    corpus = write_corpus(CASE | {"allowedExtraUsages": [IMPORT]}, files=FILES)
    assert statuses(play(corpus, "lsp:bifrost")) == ["passed"]
    run = play(corpus, "lsp:bifrost", {"scan_budget": 0})
    [episode] = run.episodes()
    assert episode.metrics["case_status"] == "failed"
    assert episode.trace.calls[-1].arguments["diagnostics"][0].startswith("time_budget")
    assert run.manifest.adapter.provenance.pins["scan_budget_seconds"] == 0
    with pytest.raises(bp.UsageError, match="less than or equal to 300"):
        play(corpus, "lsp:bifrost", {"scan_budget": 301})
