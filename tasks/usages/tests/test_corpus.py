"""Reading case documents and their sources."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_corpus import (
    CALL,
    DECLARATION,
    FILES,
    LOOKUP,
    REFERENCES,
    answered,
    at,
    commit,
    symbol,
    write_corpus,
)

import benchproof as bp
from benchproof_usages import Workspace
from benchproof_usages._corpus import SHIPPED

LABELS = Path(__file__).parents[3] / "benchmarks" / "usages_labels.py"


def tasks_of(corpus):
    return bp.list_tasks("usages", options={"corpus": corpus})


def test_the_shipped_corpus_is_valid(cli):
    cli("validate", "usages")
    languages = Counter(task.labels["language"] for task in bp.list_tasks("usages"))
    assert languages == dict.fromkeys(["python", "typescript", "go", "cpp", "rust"], 18)


def test_renaming_confirms_the_python_labels_and_refutes_wrong_ones():
    def check():
        command = [sys.executable, LABELS, "python", "--corpus", "copy"]
        return subprocess.run(command, capture_output=True, text=True).stdout

    shutil.copytree(SHIPPED, "copy")
    assert "18 of 18 cases hold" in check()
    with Path("copy/fixtures/.python/main.py").open("a") as main:
        main.write("print(cart.size)\n")
    assert "python-property-beside-a-local: renaming the labelled places changes" in check()


def test_text_search_fails_most_cases_in_every_language():
    run = bp.run("usages", "text-search", out="run")
    passed = Counter(each.task.partition("/")[0] for each in run.report.episodes if each.passed)
    assert run.report.statuses["ok"] == 90
    assert 0 < max(passed.values()) <= 6


def test_usagebench_samples_load(shared):
    shutil.copytree(shared / "usages/samples/cases", "checkout/benchmarks/cases")
    tasks = {task.id for task in tasks_of("checkout")}
    assert len(tasks) == 26
    assert "go-precision/go-interface-receiver-method-call" in tasks
    with pytest.raises(bp.UsageError, match="has no folder 'fixtures/go/"):
        bp.run("usages", "text-search", options={"corpus": "checkout"}, out="run")


@pytest.mark.parametrize(
    ("case", "fields", "message"),
    [
        ({"expected": []}, {}, "cases.0.expected: unknown name"),
        ({}, {"schemaVersion": 1}, "schemaVersion"),
        ({"declaration": symbol("../x.py", 0, 0)}, {}, "without '..'"),
        ({"declaration": symbol("%2e%2e/x.py", 0, 0)}, {}, "without '..'"),
        ({"declaration": symbol("/etc/x.py", 0, 0)}, {}, "must be relative"),
        ({}, {"source": {"kind": "fixture", "path": "fixtures/../.."}}, "without '..'"),
        ({}, {"source": {"kind": "fixture", "path": "benchmarks"}}, "starts with 'fixtures/'"),
        ({}, {"source": {"kind": "git", "repo": "r", "commit": "main"}}, "commit"),
        ({"declaration": symbol("cart.py", 0, 0, 0)}, {}, "needs 'disambiguation"),
        ({"referenceProbe": CALL}, {}, "referenceProbe"),
        ({"notPlanned": {"reason": "a"}, "unsupported": {"reason": "b"}}, {}, "at most one"),
        ({"usageLookups": [LOOKUP | {"compatibleOperations": ["definition"]}]}, {}, "must differ"),
        ({"usageLookups": [LOOKUP | {"expectNoMovement": True}]}, {}, "expectNoMovement"),
        (
            {},
            {"groundTruth": {"status": "independently_reviewed", "reviewers": ["a", "a"]}},
            "2 or",
        ),
        ({}, {"corpus": {"partition": "evaluation", "selection": "pre_registered"}}, "freezeId"),
        ({}, {"cases": [{"id": "a"}, {"id": "a"}]}, "given twice"),
    ],
)
def test_a_wrong_document_is_refused(case, fields, message):
    with pytest.raises(bp.UsageError, match=message):
        tasks_of(write_corpus(case, **fields))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\na: 2", "'a' is given twice"),
        ("a: [", "not valid YAML"),
        ("[" * 500, "nested more than"),
        ("a: &a [*a]", "contains itself"),
        (
            "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)),
            "expands",
        ),
        ("a: !!python/object/apply:print [1]", "not valid YAML"),
        ("", "should be an object"),
    ],
    ids=lambda text: text[:12],
)
def test_wrong_yaml_is_refused(text, message):
    corpus = write_corpus({})
    (corpus / "benchmarks/cases/shop.yaml").write_text(text)
    with pytest.raises(bp.UsageError, match=message):
        tasks_of(corpus)


def test_names_that_yaml_would_convert_and_bifrost_keys_load(cli):
    case = {"declaration": symbol("a.py", 0, 0, name="on"), "workspaceSemanticModels": ["m.json"]}
    corpus = write_corpus(case, files={"a.py": "on = 1\r\n"}, semanticPacks={"any": [{"thing": 1}]})
    document = corpus / "benchmarks/cases/shop.yaml"
    document.write_text(
        "\ufeff" + document.read_text().replace("'on'", "on"), "utf-8", newline="\r\n"
    )
    cli("validate", "usages", "--corpus", corpus)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (symbol("cart.py", 0, 3), "selects ' tota'"),
        (symbol("cart.py", 9, 0), "outside the file"),
        (symbol("gone.py", 0, 0), "no file 'gone.py'"),
    ],
)
def test_a_range_must_select_its_name(cli, wrong, message):
    corpus = write_corpus({"declaration": wrong})
    assert message in cli("validate", "usages", "--corpus", corpus, exits=1).output
    assert (
        message
        in cli("run", "usages", "--corpus", corpus, "--adapter", "direct_qa", exits=2).output
    )


@pytest.mark.parametrize("link", ["fixtures/shop/leak.py", "fixtures/linked"])
def test_a_link_out_of_the_source_is_refused(tmp_path, link):
    corpus = write_corpus({}, source={"kind": "fixture", "path": link.removesuffix("/leak.py")})
    (corpus / link).symlink_to(tmp_path)
    with pytest.raises(bp.UsageError, match="leads outside"):
        tasks_of(corpus)


def test_a_digest_follows_the_source_and_the_label_but_not_the_commentary():
    def digest(case, **fields):
        return tasks_of(write_corpus(case, **fields))[0].digest

    plain = digest(REFERENCES)
    assert digest(REFERENCES | {"verification": {"method": "any"}}) == plain
    assert digest({"declaration": DECLARATION}) != plain
    assert digest(REFERENCES, files=FILES | {"new.py": ""}) != plain


def test_a_development_source_can_be_a_commit(tmp_path):
    revision = commit(tmp_path / "upstream", FILES)
    commit(tmp_path / "upstream", {"cart.py": ""})
    corpus = write_corpus(
        REFERENCES,
        files={},
        source={"kind": "git", "repo": str(tmp_path / "upstream"), "commit": revision},
    )
    assert answered(corpus, [at(CALL)]).passed


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 10), ("utf-16", 7), ("utf-32", 6)])
def test_each_encoding_reaches_the_same_character(encoding, start):
    files = FILES | {"till.py": '"é📦"; total()'}
    case = REFERENCES | {"expectedUsages": [symbol("till.py", 0, start)]}
    corpus = write_corpus(case, files=files, positionEncoding=encoding)
    assert answered(corpus, [at(symbol("till.py", 0, 6))]).passed


@given(
    st.text("aé中📦", max_size=6), st.integers(1, 9), st.sampled_from(["utf-8", "utf-16", "utf-32"])
)
def test_columns_survive_the_round_trip(text, column, encoding):
    workspace = Workspace(Path())
    workspace.lines = lambda path: [text]
    assert (
        workspace.to_column("a", 1, workspace.to_units("a", 1, column, encoding), encoding)
        == column
    )
