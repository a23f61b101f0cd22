"""The strict JSON parser and the digest."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof._base.json import parse_json, storable

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e308, 1e308) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_values_survive_parsing_and_the_journal(value):
    assert parse_json(json.dumps(value)) == storable(value) == value
    assert bp.Reply.model_validate_json(bp.Reply(data=value).model_dump_json()).data == value


@given(st.text('[]{}",:0123456789.eE-\\ntrueNaInfiy') | st.binary())
def test_any_input_is_strict_json_or_a_value_error(text):
    try:
        value = parse_json(text)
    except ValueError:
        return
    assert json.loads(json.dumps(value, allow_nan=False)) == json.loads(text)


@given(VALUES, st.sampled_from([math.nan, math.inf, -math.inf]))
def test_a_number_that_is_not_finite_is_located(value, number):
    with pytest.raises(ValueError, match=r"^a\.1: .* is not a finite number"):
        parse_json(json.dumps({"a": [value, number]}))


@given(st.text(), VALUES)
def test_a_duplicate_key_is_refused_however_it_is_spelled(key, value):
    spellings = json.dumps(key), json.dumps(key, ensure_ascii=False)
    with pytest.raises(ValueError, match="duplicate key"):
        parse_json(f"[{{{spellings[0]}: 1, {spellings[1]}: {json.dumps(value)}}}]")


@given(st.dictionaries(st.text(), st.integers()))
def test_a_digest_ignores_the_order_of_keys(mapping):
    assert bp.digest(mapping) == bp.digest(dict(reversed(mapping.items()))) != bp.digest([mapping])


def test_nesting_has_an_exact_limit():
    assert json.dumps(parse_json("[" * 64 + "]" * 64)) == "[" * 64 + "]" * 64
    with pytest.raises(ValueError, match="nested more than 64 deep"):
        parse_json("[" * 65 + "]" * 65)


def test_read_json_names_file_and_cause():
    path = Path("limits.json")
    path.write_text('{"calls": 3}', encoding="utf-8-sig")
    assert bp.read_json(path, bp.Limits) == bp.Limits(calls=3)
    with pytest.raises(bp.UsageError, match=r"limits\.json: larger than the limit"):
        bp.read_json(path, bp.Limits, max_mebibytes=0)
    path.write_text('{"calls": -3}')
    with pytest.raises(bp.UsageError, match=r"limits\.json: calls: .* 0, got -3"):
        bp.read_json(path, bp.Limits)
