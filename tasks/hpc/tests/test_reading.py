"""Reading an answer, whatever it holds."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof_hpc._aobench import scores
from benchproof_hpc._aobench.configs import Configs
from benchproof_hpc._scoring import objects
from benchproof_hpc._scoring.measure import measure

REASONING = [
    "Let me think about the queue. ",
    'The record {"job": 17, "nodes": ["a", "b"]} says little. ',
    "if (x) { y[0] = {1, 2}; ",
    'It opens with "{" and so\n',
    "} ] \\",
]
PIECES = [
    *"{}[]()\"':,\\\n -+.e01",
    *('"status": ', '"answered"', '"declined"', '"jobs": ', '"peak": ', '"value": ', "peak: "),
    *("null", "NaN", "1e999", "1j", "//", "cn[1-999]", "\\ud800", "\0", "\u0301", "\u0663", "\xb2"),
    *("9" * 400, "9" * 5000, "0x" + "f" * 4000, "[" * 300, "]" * 300, "{" * 20, '"jobs": 1, ' * 9),
]
VALUES = [
    "0x" + "f" * 4000,
    "9" * 400 + " + 1j",
    "9" * 5000,
    "[" * 500 + "]" * 500,
    "[" * 50_000 + "]" * 50_000,
    "-" * 50_000 + "1",
    "0" + "".join(f', "peak": {n}, "jobs": {n}, "status": {n}' for n in range(3000)),
    json.dumps(["cn[1-999]"] * 5000),
    json.dumps("a" + "\u0301" * 50_000 + "\u0316" * 50_000),
]


@pytest.fixture(scope="module")
def outcome(corpus):
    configs = Configs(corpus.configs)

    def read(spec, answer):
        call = bp.Call(name="docs__list_docs", arguments={}, reply=bp.Reply(data="17"), seconds=0)
        trace = bp.Trace(steps=(bp.StepTrace(calls=(call,), answer=answer),))
        scores.measure(spec, trace.calls, answer, configs)
        return measure(spec, trace, judged=False)["outcome"]

    return read


@pytest.mark.parametrize("thought", REASONING)
def test_a_right_answer_counts_after_any_amount_of_reasoning(find, outcome, thought):
    spec, reasoning = find("job_wait"), thought * (56_000 // len(thought) + 1)
    right = spec.eval_criteria.gold_answer
    assert outcome(spec, f"{reasoning}\n{right}") == 1
    assert outcome(spec, json.dumps({"reasoning": reasoning} | json.loads(right))) == 1


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_no_value_raises(find, outcome, value):
    for kind in ("failed_jobs", "peak_memory"):
        for name in (find(kind).truth.fields[0].name, "status"):
            assert outcome(find(kind), f'{{"{name}": {value}}}') == 0


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_no_noise_raises_or_hides_the_answer_that_follows(find, outcome, noise):
    for kind in ("failed_jobs", "peak_memory"):
        name = find(kind).truth.fields[0].name
        assert outcome(find(kind), f'{{"{name}": {noise}}}') == 0
    found = list(objects.objects(f'{noise}\nSo: {{"x": 7}}'))
    assert found[-1] == {"x": 7}


@given(st.text('{}"\\\na', max_size=40))
def test_one_pass_finds_what_a_scan_from_each_brace_would(text):
    def scanned(start):
        depth = 0
        for token in re.compile(r'"(?>[^"\\\n]|\\.)*+"?|[{}]').finditer(text, start):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth in (0, 17):
                return None if depth else token.end()
        return None

    spans = {(at, scanned(at)) for at, letter in enumerate(text) if letter == "{"}
    assert set(objects._braces_from_the_end(text)) == {span for span in spans if span[1]}


@pytest.mark.parametrize(
    ("opening", "closing"), [("{", "}"), ('"{\n', ""), ('"{\n', "}"), ('{"a": ', " x}")]
)
def test_no_character_is_parsed_more_than_a_few_times(monkeypatch, opening, closing):
    parsed = []
    monkeypatch.setattr(objects, "_parse", lambda text: parsed.append(len(text)))
    text = f"{opening * 5000}{closing * 5000}}}"
    assert list(objects.objects(text)) == []
    assert 0 < sum(parsed) <= 10 * len(text)
