"""The family's panels in the HTML report."""

import pytest

import benchproof as bp
from benchproof_hpc._output.panels import HpcPanels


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
