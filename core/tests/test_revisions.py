"""A plugin whose results change keeps its earlier revisions for the runs that used them."""

import json
from pathlib import Path

import pytest
import toy

import benchproof as bp


class Second(toy.Family):
    earlier = (toy.Family,)

    def measure(self, task, trace):
        return super().measure(task, trace) | {"closeness": 0.5}


class Richer(toy.Family):
    metrics = (*toy.Family.metrics, "gained")

    def measure(self, task, trace):
        return super().measure(task, trace) | {"gained": 1}


def cut_short(run):
    journal = Path(run, "episodes.jsonl")
    journal.write_bytes(journal.read_bytes().splitlines(keepends=True)[0])
    Path(run, "report.json").unlink()


@pytest.mark.parametrize("today", [Second, Richer])
def test_a_stored_run_comes_out_as_it_did(registry, today):
    old = bp.run("toy", "perfect", out="old", registry=registry)
    assert "revisions" not in json.loads(Path("old/manifest.json").read_text())
    registry.add("families", "toy", today)
    for replay in (False, True):
        assert bp.reproduce(old, replay=replay, registry=registry).mismatches == []
    assert bp.rescore(old, remeasure=True, registry=registry).report.score == old.report.score
    cut_short("old")
    assert bp.resume("old", jobs=2, registry=registry).report.episodes == old.report.episodes
    cut_short("old")
    again = bp.run("toy", "perfect", out="old", resume=True, registry=registry)
    assert again.report.episodes == old.report.episodes


def test_a_new_run_pins_the_newest_and_needs_it(registry):
    registry.add("families", "toy", Second)
    new = bp.run("toy", "perfect", registry=registry)
    assert (new.manifest.format, new.manifest.revisions) == (2, {"families/toy": 2})
    assert new.report.score.mean == 0.5
    assert bp.reproduce(new, registry=registry).mismatches == []
    registry.add("families", "toy", toy.Family)
    with pytest.raises(bp.UsageError, match="lacks its revision 2"):
        bp.reproduce(new, registry=registry)


def test_a_subclass_has_no_past_of_its_parents(registry):
    registry.add("families", "toy", type("Child", (Second,), {}))
    assert bp.run("toy", "perfect", registry=registry).manifest.revisions == {}
