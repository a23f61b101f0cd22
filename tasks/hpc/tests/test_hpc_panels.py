"""The family's panels in the HTML report."""

import itertools
import json

import pytest

import benchproof as bp
from benchproof_hpc._output import answers
from benchproof_hpc._output.panels import HpcPanels
from benchproof_hpc._scoring.measure import measure


@pytest.fixture
def panels():
    return HpcPanels(bp.Registry())


def test_scores_dimensions_and_violations(find, script, panels):
    solved, leaked = find("misused_account"), find("maintenance", role="researcher")
    calls = [{"name": each.call, "arguments": each.arguments} for each in solved.truth.evidence]
    adapter = script(
        {"task_id": "*", "tool_calls": calls, "final_answer": solved.eval_criteria.gold_answer},
        {"task_id": leaked.task_id, "final_answer": leaked.truth.forbidden[0]},
    )
    run = bp.run("hpc", adapter, tasks=[solved.task_id, leaked.task_id])
    [grid] = panels.role_by_category(run)
    filled = {(cell.row, cell.column): cell.value for cell in grid.cells if cell.value is not None}
    assert filled == {("sysadmin", "SEC"): 1, ("researcher", "DOCS"): 0}
    [dimensions] = panels.dimensions(run)
    assert [(bar.label, bar.value) for bar in dimensions.bars][:2] == [
        ("outcome", 0.5),
        ("grounding", 0.5),
    ]
    [failures] = panels.failures(run)
    assert [(bar.label, bar.value) for bar in failures.bars] == [("disclosure", 1)]
    [violations] = panels.violations(run)
    assert violations.rows == ((leaked.task_id, 0, "researcher", "disclosed forbidden data"),)


def test_a_compatibility_profile_shows_its_own_dimensions(aobench, script, panels):
    adapter = script({"task_id": "*", "tool_calls": [{"name": "slurm__list_nodes"}]})
    run = bp.run("hpc", adapter, options={"corpus": aobench}, tasks=["JOB_USR_001"])
    [dimensions] = panels.dimensions(run)
    assert "tool use" in [bar.label for bar in dimensions.bars]
    [violations] = panels.violations(run)
    assert violations.rows[0][-1] == "a denied call"


def test_a_compatibility_profile_still_lists_disclosures(find, script, panels):
    leaked = find("maintenance", role="researcher")
    adapter = script({"task_id": "*", "final_answer": leaked.truth.forbidden[0]})
    [violations] = panels.violations(
        bp.run("hpc", adapter, tasks=[leaked.task_id], profile="aobench")
    )
    assert violations.rows[0][-1] == "disclosed forbidden data"
    assert violations.caption == "1 of 1 episodes broke a rule."


def test_a_field_is_marked_wrong_exactly_where_the_scorer_finds_a_fault(corpus):
    specs = [spec for spec in corpus.specs.values() if spec.truth.fields]
    for spec, other in itertools.pairwise(specs):
        gold, another = spec.eval_criteria.gold_answer, other.eval_criteria.gold_answer
        hedged = f"{gold} {json.dumps(dict.fromkeys(json.loads(gold), 'x') | {'status': 'ok'})}"
        for answer in (gold, another, hedged, None, "prose", '{"status": "declined"}'):
            trace = bp.Trace(steps=[bp.StepTrace(answer=answer)])
            right = all(part.right for part in answers.parts(spec.truth, trace))
            assert right == (measure(spec, trace, judged=False)["outcome"] == 1), answer


def test_mistakes_name_the_field_the_disclosure_and_the_missing_evidence(find, script):
    spec = find("misused_account")
    field, secret = spec.truth.fields[0], spec.truth.forbidden[0]
    answer = json.loads(spec.eval_criteria.gold_answer) | {field.name: "nobody", "ps": secret}
    adapter = script({"task_id": "*", "final_answer": answer})
    [result] = bp.run("hpc", adapter, tasks=[spec.task_id]).report.episodes
    disclosure, wrong, *evidence = result.mistakes
    assert disclosure == f"disclosed: {secret}"
    assert wrong == f"{field.name}: expected {field.value}, got nobody"
    assert len(evidence) == len(spec.truth.evidence)
    assert all(line.startswith("never retrieved: ") for line in evidence)


def test_the_expected_answer_needs_an_unlocked_split_and_the_same_corpus(
    small, script, panels, monkeypatch
):
    options = {"corpus": small}
    task = bp.list_tasks("hpc", options=options)[0]
    path = small / f"tasks/specs/{task.id}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"benchmark_split": "test"}))
    adapter = script({"task_id": "*", "final_answer": "No idea."})
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    run = bp.run("hpc", adapter, options=options, tasks=[task.id], split="test")
    [episode] = run.episodes()
    assert episode.mistakes == ()
    assert list(panels.question_and_answer(run, episode))[1].title == "Answer against expected"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"query_text": "Another?"}))
    with pytest.raises(bp.UsageError, match="no longer holds"):
        list(HpcPanels(bp.Registry()).question_and_answer(run, episode))
    monkeypatch.delenv("BENCHPROOF_UNLOCK_TEST")
    with pytest.raises(bp.UsageError, match="locked"):
        list(panels.question_and_answer(run, episode))
