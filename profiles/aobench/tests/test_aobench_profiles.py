import pytest

from benchproof import Registry

DIMENSIONS = ("outcome", "tool_use", "grounding", "governance", "efficiency", "aggregate")
PERFECT = {f"aobench.{name}": 1.0 for name in DIMENSIONS}


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("aobench", 1),
        ("alpha0_minimal", 1),
        ("alpha1_grounding", 1),
        ("clear_v1", 0.8),
        ("default_hpc_v01", 0.8),
    ],
)
def test_each_has_its_ceiling_its_gate_and_its_label(name, best):
    profile = Registry().load("profiles", name)
    assert profile.name == name
    assert profile.grade(PERFECT)[0] == pytest.approx(best)
    assert profile.grade(PERFECT | {"aobench.hard_fail": True}) == (0, False)
    assert "compatibility" in profile.notes[0]
