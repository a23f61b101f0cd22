import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof import UsageError
from benchproof_whatworked._formula import MAX_CHARACTERS, MAX_DEPTH, evaluate

SHAPE = (2, 3, 2)
LEVELS = list(itertools.product(*map(range, SHAPE)))
FORMS = [
    *("({} + {})", "({} - {})", "{} * {}", "min({}, {})", "max({}, {}, 1)", "abs({} - {})"),
    *("({} < {})", "(0 < {} <= {})", "({} == {})", "({} and {})", "({} or {})", "(not {} or {})"),
    *("({} if B > 1 else {})", "[{}, {}, 0.5][B]", "({} / (1 + {} ** 2))", "-{} + {}"),
    "[[{}, 1], [2, {}]][C][A]",
]
formulas = st.recursive(
    st.sampled_from(["A", "B", "C", "0", "2", "0.25"]),
    lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts),
    max_leaves=12,
)


@given(formulas)
def test_a_formula_means_what_it_would_in_python(formula):
    try:
        expected = [eval(formula, dict(zip("ABC", row, strict=True))) for row in LEVELS]
    except ZeroDivisionError:
        return
    assert evaluate(formula, SHAPE) == pytest.approx(np.array(expected, float))


@settings(max_examples=300)
@given(st.text("ABx01.e+-*/()[],<= ifls\n\0'_:", max_size=12))
def test_any_text_is_computed_or_refused(text):
    try:
        values = evaluate(text, SHAPE)
    except UsageError:
        return
    assert values.shape == (12,)
    assert np.isfinite(values).all()


@pytest.mark.parametrize(
    "typed",
    [
        "0.5 - 0.1*B^2",
        "0.5 \u2212 0.1\u00d7b**2",
        "  0.5  # the base\n  - 0.1 * B * B\n",
        "[0.5, 0.4, 0.1][B]",
        "0.5 - exp(log(0.1)) * sqrt(B**4)",
    ],
)
def test_a_formula_as_it_is_typed(typed):
    assert evaluate(typed, SHAPE) == pytest.approx([0.5 - 0.1 * b * b for _, b, _ in LEVELS])


def test_a_long_sum_is_no_nesting():
    assert evaluate(" + ".join(["0.001*A"] * 1000), SHAPE)[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os').mkdir('made')", "cannot hold"),
        ("A.real", "cannot hold 'A.real'"),
        ("[x for x in (A,)][0]", "Only a list"),
        ("'text'", "cannot hold"),
        ("[1, 2][A][C]", "Only a list takes an index, and not '1'"),
        ("A @ B", "the operator MatMult"),
        ("0.1*AB", "'AB' is not one of the options' letters, A, B, C"),
        ("A ? 1 : 0", "cannot be read"),
        ("1 / A", "no finite number for the mask 000"),
        ("[0.1, 0.2][B]", "no finite number for the mask 020"),
        ("9**9**9**9", "no finite number"),
        ("1" + "0" * 400, "cannot hold"),
        ("abs(" * (MAX_DEPTH + 1) + "A" + ")" * (MAX_DEPTH + 1), f"at most {MAX_DEPTH} deep"),
        ("(" * 5000 + "A" + ")" * 5000, "cannot be read"),
        ("-" * 19_000 + "A", "too deeply"),
        ("A+" * MAX_CHARACTERS + "A", "at most 20,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused_with_its_cause(formula, cause, tmp_path):
    with pytest.raises(UsageError, match=re.escape(cause)):
        evaluate(formula, SHAPE)
    assert not list(tmp_path.iterdir())


def test_a_branch_that_is_not_taken_may_divide_by_zero():
    assert evaluate("1 / B if B else 0", SHAPE).sum() == pytest.approx(4 * math.fsum([1, 0.5]))
