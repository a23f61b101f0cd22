"""The rules that turn answers into statuses and counts."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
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
    symbol,
    write_corpus,
)

from benchproof_usages import Location
from benchproof_usages._matching import Match, Tiered, match, pair

ERROR = {"status": "error", "diagnostics": ["timeout: Too slow."]}
UNSUPPORTED = {"status": "unsupported"}
BIFROST = {"runner": "bifrost", "version": "1", "executable_sha256": "0", "capabilities": []}
MODULE = symbol("cart.py", 0, 0, 0, disambiguation="first_matching_symbol")
MARKED = {"reason": "Hard."}


def outcome(case, *answers, **document):
    metrics = answered(write_corpus(case, **document), *answers).metrics
    return metrics["case_status"], metrics["required_destination_status"]


@pytest.mark.parametrize(
    ("more", "answer", "expected"),
    [
        ({}, [at(CALL), at(CALL)], ("passed", "found")),
        ({}, [], ("failed", "missing")),
        ({}, [at(CALL), at(IMPORT)], ("passed", "found")),
        ({}, [at(CALL), at(OTHER)], ("failed", "found")),
        ({}, [at(CALL), at(DECLARATION)], ("failed", "found")),
        ({}, [at(CALL, wider=2)], ("position_unverified", "found")),
        ({}, [at(CALL, wider=2), at(CALL)], ("passed", "found")),
        ({}, [at(CALL, wider=-1)], ("failed", "missing")),
        ({}, [{"path": "till.py", "line": 3}], ("position_unverified", "found")),
        ({}, [{**at(CALL), "line": 2, "column": 1, "end_line": 3}], ("failed", "missing")),
        ({}, UNSUPPORTED, ("unsupported", "unsupported")),
        ({}, ERROR, ("error", "error")),
        ({}, {"locations": [at(CALL)], "status": "incomplete"}, ("failed", "found")),
        ({"expectedUsages": []}, [], ("passed", "found")),
        ({"expectedUsages": []}, {"status": "incomplete"}, ("failed", "missing")),
        ({"allowedExtraUsages": [OTHER]}, [at(CALL), at(OTHER, wider=1)], ("passed", "found")),
        ({"allowedUnprovenUsages": [OTHER]}, [at(CALL), at(OTHER)], ("failed", "found")),
        ({"expectedUnprovenUsages": [OTHER]}, [at(CALL)], ("failed", "missing")),
        ({"expectedUnprovenUsages": [OTHER]}, [at(CALL), at(OTHER)], ("passed", "found")),
        ({}, {"unproven": [at(CALL)]}, ("failed", "missing")),
        ({"notPlanned": MARKED}, [], ("not_planned", "not_planned")),
        ({"notPlanned": MARKED}, ERROR, ("error", "error")),
        ({"expectedFailure": MARKED}, [], ("failed", "missing")),
        ({"expectedFailure": MARKED}, {"analyzer": BIFROST}, ("expected_failure", "missing")),
        (
            {"expectedFailure": MARKED},
            {"locations": [at(CALL)], "analyzer": BIFROST},
            ("improved", "found"),
        ),
    ],
)
def test_references(more, answer, expected):
    assert outcome(REFERENCES | more, answer) == expected


@pytest.mark.parametrize(
    ("listed", "status"),
    [
        ("expectedUnprovenUsages", "passed"),
        ("allowedUnprovenUsages", "passed"),
        ("allowedExtraUsages", "failed"),
    ],
)
def test_what_excuses_an_unproven_result(listed, status):
    answer = {"locations": [at(CALL)], "unproven": [at(OTHER)]}
    assert outcome(REFERENCES | {listed: [OTHER]}, answer)[0] == status


@pytest.mark.parametrize("policy", ["external_usages", "bindings_required"])
def test_bindings_are_forgiven_under_one_policy_only(policy):
    assert outcome(REFERENCES, [at(CALL), at(IMPORT)], referencePolicy=policy)[0] == "failed"


@pytest.mark.parametrize(
    ("line", "status"), [(1, "passed"), (2, "passed"), (3, "failed"), (5, "failed")]
)
def test_a_rust_re_export_runs_to_its_semicolon(line, status):
    files = {
        "a.rs": "pub use a::{\n    total,\n    total};\n    total();\n"
        "use b::{\n    total};\nfn total() {}"
    }
    case = {"declaration": symbol("a.rs", 6, 3)}
    assert outcome(case, [at(symbol("a.rs", line, 4))], files=files, language="rust")[0] == status


def test_a_probe_is_united_with_the_declaration_and_is_a_result_itself():
    case = REFERENCES | {"referenceProbe": OTHER, "expectedUsages": [CALL, SECOND_CALL, OTHER]}
    assert outcome(case, [at(CALL)], [at(SECOND_CALL)]) == ("passed", "found")
    assert outcome(case, ERROR, [at(CALL), at(SECOND_CALL)]) == ("passed", "found")
    assert outcome(case, ERROR, ERROR) == ("error", "error")
    assert (
        outcome(case | {"declaration": MODULE}, [at(CALL), at(SECOND_CALL)], UNSUPPORTED)[0]
        == "passed"
    )


@pytest.mark.parametrize(
    ("more", "answer", "expected"),
    [
        ({}, [at(DECLARATION)], ("passed", "found")),
        ({}, [], ("failed", "missing")),
        ({}, [at(DECLARATION), at(IMPORT)], ("failed", "found")),
        ({}, [at(DECLARATION), at(DECLARATION, wider=1)], ("failed", "found")),
        ({}, [at(DECLARATION, wider=1)], ("position_unverified", "found")),
        ({"expectedDeclaration": MODULE}, [at(MODULE)], ("passed", "found")),
        ({"allowedExtraTargets": [IMPORT]}, [at(DECLARATION), at(IMPORT)], ("passed", "found")),
        ({"allowedExtraTargets": [IMPORT]}, [at(IMPORT)], ("failed", "missing")),
        (
            {"allowedExtraTargets": [IMPORT]},
            [at(DECLARATION), at(IMPORT, wider=1)],
            ("position_unverified", "found"),
        ),
        ({"expectedDeclaration": CALL, "expectNoMovement": True}, [], ("passed", "found")),
        (
            {"expectedDeclaration": CALL, "expectNoMovement": True},
            [at(OTHER)],
            ("failed", "missing"),
        ),
    ],
)
def test_navigation(more, answer, expected):
    assert outcome({"usageLookups": [LOOKUP | more]}, answer) == expected


def test_a_compatible_operation_finds_the_destination_but_leaves_the_status():
    case = {
        "usageLookups": [
            LOOKUP | {"operation": "declaration", "compatibleOperations": ["definition"]}
        ]
    }
    metrics = answered(write_corpus(case), UNSUPPORTED, [at(DECLARATION)]).metrics
    assert (metrics["case_status"], metrics["found"], metrics["true_positives"]) == (
        "unsupported",
        True,
        1,
    )
    assert answered(write_corpus(case), [at(DECLARATION)], ERROR).status == "ok"
    episode = answered(write_corpus(case), ERROR, [at(DECLARATION)])
    assert (episode.status, episode.metrics["found"]) == ("infrastructure_error", True)


def test_a_case_takes_its_worst_query():
    case = REFERENCES | {"usageLookups": [LOOKUP]}
    assert outcome(case, UNSUPPORTED, []) == ("failed", "unsupported")
    assert outcome(case, UNSUPPORTED, [at(CALL, wider=1)]) == ("unsupported", "unsupported")
    assert outcome(case, ERROR, []) == ("error", "error")
    assert outcome({}) == ("skipped", "skipped")


def test_a_case_marked_unsupported_is_asked_only_on_request():
    corpus = write_corpus(REFERENCES | {"unsupported": MARKED})
    assert answered(corpus).metrics["case_status"] == "unsupported"
    assert answered(corpus, [at(CALL)], include_unsupported=True).metrics["case_status"] == "passed"


def test_location_metrics_leave_out_type_lookups():
    case = REFERENCES | {
        "expectedUsages": [CALL, SECOND_CALL],
        "usageLookups": [LOOKUP],
        "typeLookups": [{"expression": CALL, "expectedType": DECLARATION}],
    }
    references = [at(CALL, wider=1), at(IMPORT), at(OTHER)]
    metrics = answered(write_corpus(case), [at(DECLARATION)], [at(OTHER)], references).metrics
    expected = {
        "true_positives": 2,
        "false_negatives": 1,
        "false_positives": 1,
        "policy_allowed": 1,
        "forgiven_bindings": 1,
        "queries": 2,
        "successful_queries": 1,
        "exact_set_queries": 1,
        "exact_set": False,
        "destination_recall": 2 / 3,
        "exact_token_recall": 1 / 3,
        "strict_precision": 2 / 4,
        "policy_adjusted_precision": 2 / 3,
        "leftovers_per_success": 0,
    }
    assert {name: metrics[name] for name in expected} == expected


def test_a_model_uri_is_matched_by_itself():
    uri = "bifrost-model://v1/pack/total"
    modelled = {**DECLARATION, "location": {"uri": uri, "range": MODULE["location"]["range"]}}
    case = {"usageLookups": [LOOKUP | {"expectedDeclaration": modelled}]}
    assert outcome(case, [{"path": uri, "line": 7}]) == ("passed", "found")
    assert outcome(case, [{"path": f"{uri}2", "line": 1}]) == ("failed", "missing")


SPANS = st.builds(
    lambda column, length: Location(
        path="a", line=1, column=column, end_column=length and column + length
    ),
    st.integers(1, 3),
    st.none() | st.integers(1, 3),
)


@given(st.lists(SPANS.filter(lambda each: each.span), max_size=3), st.lists(SPANS, max_size=4))
def test_pairing_is_the_best_of_all_pairings(required, results):
    def merit(qualities):
        return (
            sum(map(bool, qualities)),
            qualities.count(Match.EXACT),
            qualities.count(Match.CONTAINING),
        )

    best = max(
        merit(
            [match(found, wanted) for wanted, found in zip(required, order, strict=True) if found]
        )
        for order in itertools.permutations([*results, *[None] * len(required)], len(required))
    )
    assert merit(list(pair([*map(Tiered, required)], [*map(Tiered, results)]).values())) == best
