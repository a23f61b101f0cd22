"""Saying where an answer is wrong, and forgiving a listed declaration."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_corpus import (
    CALL,
    DECLARATION,
    FILES,
    IMPORT,
    LOOKUP,
    OTHER,
    REFERENCES,
    SECOND_CALL,
    answered,
    at,
    symbol,
    write_corpus,
)

import benchproof as bp
from benchproof_usages import Answer
from benchproof_usages._corpus import Corpus
from benchproof_usages._judging import judge
from benchproof_usages._mistakes import mistakes_in
from benchproof_usages._questions import Subject, questions_of

SUM = "sum = total() + total()"
ASKED = "definition of total (asked at till.py:3:7)"


@pytest.mark.parametrize(
    ("case", "answer", "lines"),
    [
        (REFERENCES, [at(CALL), at(IMPORT)], []),
        (
            REFERENCES,
            [at(OTHER), at(DECLARATION)],
            [
                "cart.py:1:5 unexpected usage of total (its declaration): def total():",
                f"till.py:3:7 missing usage of total: {SUM}",
                "till.py:4:9 unexpected usage of total: other = total",
            ],
        ),
        (REFERENCES, [at(CALL, wider=2)], [f"till.py:3:7 inexact usage of total: {SUM}"]),
        (
            REFERENCES,
            [at(CALL), {"path": "external:///lib/a.py", "line": 9}],
            ["external://a.py:9 unexpected usage of total"],
        ),
        (
            REFERENCES,
            {"locations": [at(CALL)], "status": "incomplete"},
            ["cart.py:1:5 incomplete answer about total"],
        ),
        (REFERENCES | {"notPlanned": {"reason": "Hard."}}, [], []),
        (
            {"usageLookups": [LOOKUP]},
            [at(IMPORT)],
            [
                f"cart.py:1:5 missing {ASKED}: def total():",
                f"till.py:1:18 unexpected {ASKED}: from cart import total",
            ],
        ),
    ],
)
def test_each_wrong_place_is_named_with_its_line(case, answer, lines):
    assert list(answered(write_corpus(case), answer).mistakes) == lines


def test_a_long_line_is_shown_around_the_place():
    files = FILES | {"till.py": f"{'a, ' * 5000}total{', b' * 5000}\n"}
    case = {"declaration": DECLARATION, "expectedUsages": [symbol("till.py", 0, 15000)]}
    [line] = answered(write_corpus(case, files=files), []).mistakes
    assert line.startswith("till.py:1:15001 missing usage of total: ...a, a")
    assert "a, total, b" in line
    assert line.endswith("...")
    assert len(line) < 200


@pytest.mark.parametrize("form", ["text", "markdown", "csv"])
def test_reports_name_the_place(cli, form):
    answered(write_corpus(REFERENCES), [])
    assert "till.py:3:7 missing usage" in cli("report", "run-0", "--format", form).output


def test_there_are_mistakes_exactly_when_a_case_does_not_pass():
    lookup = LOOKUP | {"allowedExtraTargets": [OTHER]}
    case = REFERENCES | {"allowedExtraUsages": [OTHER], "usageLookups": [lookup]}
    corpus = Corpus(write_corpus(case))
    [document] = corpus.documents.values()
    subject = Subject(document, document.cases[0], corpus.workspace(document))
    symbols = st.sampled_from([DECLARATION, IMPORT, CALL, SECOND_CALL, OTHER])
    places = st.lists(st.builds(at, symbols, st.sampled_from([0, 0, 1, -1])), max_size=2)

    @given(places, places, st.booleans())
    def check(definitions, usages, with_the_right_ones):
        if with_the_right_ones:
            definitions, usages = [*definitions, at(DECLARATION)], [*usages, at(CALL)]
        answers = [Answer(locations=each) for each in (definitions, usages)]
        pairs = list(zip(questions_of(subject.case), answers, strict=True))
        assert any(mistakes_in(subject, pairs)) == (judge(subject, pairs).status != "passed")

    check()


@pytest.mark.parametrize(
    ("answer", "exact", "lenient"),
    [
        ([at(CALL)], 1, 1),
        ([at(CALL), at(DECLARATION)], 0, 1),
        ([at(CALL), at(DECLARATION), at(OTHER)], 0, 0),
        ([at(CALL, wider=2), at(DECLARATION)], 0, 0),
        ([at(DECLARATION)], 0, 0),
    ],
)
def test_the_lenient_profile_forgives_the_declaration_and_nothing_else(answer, exact, lenient):
    assert answered(write_corpus(REFERENCES), answer).score == exact
    assert bp.rescore("run-0", profile="usages-lenient", out="again").report.score.mean == lenient
