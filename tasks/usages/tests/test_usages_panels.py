"""The family's panels in the HTML report."""

import pytest
import small_corpus as small
from small_corpus import CALL, IMPORT, OTHER, SECOND_CALL, at

import benchproof as bp
from benchproof_usages._panels import UsagesPanels


def played(*answers):
    case = {"declaration": small.DECLARATION, "expectedUsages": [CALL, SECOND_CALL]}
    corpus = small.write_corpus(case | {"usageLookups": [small.LOOKUP]})
    episode = small.answered(corpus, *answers)
    return corpus, bp.load("run-0"), episode


def test_marks_say_what_was_expected_and_returned():
    outside = {"path": "external:///lib/x.py", "line": 7}
    _, run, episode = played([at(small.DECLARATION, 2)], [at(IMPORT), at(CALL), at(OTHER), outside])
    panels = UsagesPanels(bp.Registry())
    _, *sources, elsewhere = panels.expected_against_returned(run, episode)
    marks = {
        (panel.title, span.line, span.column, span.end_column): span.label
        for panel in sources
        for span in panel.spans
    }
    assert marks == {
        ("Definition of total: till.py", 3, 6, 11): "asked here",
        ("Definition of total: cart.py", 1, 4, 11): "returned, with a loose range",
        ("Definition of total: cart.py", 1, 4, 9): "expected",
        ("Usages of total: cart.py", 1, 4, 9): "asked here",
        ("Usages of total: till.py", 1, 17, 22): "returned, and allowed",
        ("Usages of total: till.py", 3, 6, 11): "expected and returned",
        ("Usages of total: till.py", 3, 16, 21): "expected, not returned",
        ("Usages of total: till.py", 4, 8, 13): "returned, not expected",
    }
    assert elsewhere.rows == (("external:///lib/x.py", 7, "returned, not expected"),)
    statuses, rates = panels.languages(run)
    assert [(it.row, it.column, it.value) for it in statuses.cells] == [("python", "failed", 1)]
    assert rates.rows[0][:3] == ("python", 2 / 3, 1 / 3)


def test_a_changed_source_is_not_shown_as_the_one_that_was_played():
    corpus, run, episode = played([], [])
    (corpus / "fixtures/shop/till.py").write_text("changed = 1\n")
    with pytest.raises(bp.UsageError, match="no longer holds"):
        list(UsagesPanels(bp.Registry()).expected_against_returned(run, episode))


def test_a_query_that_was_never_asked_has_no_marks():
    case = {"declaration": small.DECLARATION, "expectedUsages": [CALL]}
    corpus = small.write_corpus(case | {"usageLookups": [small.LOOKUP]})
    run = bp.run("usages", "direct_qa", options={"corpus": corpus})
    [episode] = run.episodes()
    queries, *sources = UsagesPanels(bp.Registry()).expected_against_returned(run, episode)
    assert queries.rows == (("Definition of total", "failed"), ("Usages of total", "never asked"))
    assert {source.title.partition(":")[0] for source in sources} == {"Definition of total"}
