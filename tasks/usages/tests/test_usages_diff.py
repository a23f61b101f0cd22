"""`usages diff`, and corpora without labels."""

import json
from pathlib import Path

import pytest
from small_corpus import (
    CALL,
    DECLARATION,
    IMPORT,
    LOOKUP,
    OTHER,
    REFERENCES,
    SECOND_CALL,
    answered,
    at,
    write_corpus,
)

import benchproof as bp

UNLABELLED = {"groundTruth": {"status": "unlabelled"}}
ERROR = {"status": "error", "diagnostics": ["timeout: Too slow."]}


def play(corpus, *answers):
    for answer in answers:
        answered(corpus, answer)
    return [f"run-{number}" for number in range(len(answers))]


def as_json(cli, *arguments):
    return json.loads(cli("usages", "diff", *arguments, "--json").stdout)


def test_it_lists_what_only_some_returned_with_the_label(cli):
    runs = play(
        write_corpus(REFERENCES),
        [at(CALL), at(SECOND_CALL)],
        [at(SECOND_CALL), at(OTHER)],
        [at(CALL), at(SECOND_CALL)],
    )
    lines = cli("usages", "diff", *runs).stdout.splitlines()
    assert lines[:5] == [
        "shop/case-0: usages of total at cart.py:1:5",
        "  till.py:3:7: sum = total() + total()",
        "      returned by run-0, run-2; not by run-1 (required)",
        "  till.py:4:9: other = total",
        "      returned by run-1; not by run-0, run-2 (excluded)",
    ]
    assert ["run-1", "1", "1", "0"] in [line.split() for line in lines]
    assert lines[-1] == "Queries that differ: 1 of 1. Places: 2."


def test_habits_and_wider_ranges_are_no_disagreement(cli):
    wide = at(SECOND_CALL, wider=2) | {"column": 15}
    runs = play(
        write_corpus({"declaration": DECLARATION}, **UNLABELLED),
        [at(SECOND_CALL), at(OTHER)],
        [wide, {"path": "till.py", "line": 4}, at(IMPORT), at(DECLARATION)],
    )
    found = as_json(cli, *runs)
    assert (found["disagreements"], found["places_hidden"]) == ([], 2)
    [query] = as_json(cli, *runs, "--all")["disagreements"]
    assert [each["source"] for each in query["places"]] == [
        "def total():",
        "from cart import total",
    ]
    assert not any("label" in each for each in query["places"])


def test_each_servers_own_standard_library_is_one_place(cli):
    places = [
        {"path": f"external:///{name}/builtins.pyi", "line": len(name)} for name in ("a", "bb")
    ]
    runs = play(write_corpus({"usageLookups": [LOOKUP]}), places[:1], places[1:], [at(DECLARATION)])
    assert as_json(cli, *runs[:2])["disagreements"] == []
    assert "somewhere outside the project" in cli("usages", "diff", *runs).stdout


def test_an_error_is_not_an_empty_answer(cli):
    found = as_json(cli, *play(write_corpus(REFERENCES), [at(CALL)], ERROR))
    assert (found["queries"], found["disagreements"]) == (0, [])
    assert found["unanswered"] == {"run-0": 0, "run-1": 1}


def test_what_cannot_be_compared_is_refused(cli):
    corpus = write_corpus(REFERENCES)
    runs = play(corpus, [], [at(CALL)])
    assert "two or more" in cli("usages", "diff", runs[0], exits=2).output
    assert "given twice" in cli("usages", "diff", runs[0], runs[0], exits=2).output
    corpus.rename("moved")
    assert "give --corpus" in cli("usages", "diff", *runs, exits=2).output
    assert as_json(cli, *runs, "--corpus", "moved")["disagreements"]
    answered(write_corpus(REFERENCES | {"expectedUsages": [OTHER]}), [])
    assert "no case in common" in cli("usages", "diff", runs[0], "run-2", exits=2).output
    assert "as it was played" in cli("usages", "diff", *runs, exits=2).output


@pytest.mark.parametrize("profile", ["usages-exact", "usages-lenient", "usages-destinations"])
def test_an_unlabelled_corpus_has_no_score(cli, profile):
    corpus = write_corpus({"declaration": DECLARATION}, **UNLABELLED)
    arguments = ["--corpus", corpus, "--adapter", "text-search", "--profile", profile]
    said = cli("run", "usages", *arguments, "--out", "run").output
    assert "benchproof usages diff" in said
    report = bp.load(Path("run")).report
    assert (report.score, report.passed, report.identity.variant) == (None, 0, "unlabelled")
    assert not {"passed", "found", "false_positives"} & report.episodes[0].metrics.keys()


def test_a_servers_error_on_an_unlabelled_case_is_still_an_error():
    corpus = write_corpus({"declaration": DECLARATION}, **UNLABELLED)
    assert answered(corpus, ERROR).status == "infrastructure_error"
