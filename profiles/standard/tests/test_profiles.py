import pytest

from benchproof import Registry


@pytest.mark.parametrize(
    ("name", "metrics", "grade"),
    [
        ("whatworked-recovery", {"recovery": 0.7, "exact": False}, (0.7, True)),
        ("whatworked-recovery", {"recovery": 0.2, "exact": True}, (0.2, False)),
        ("whatworked-selection", {"recovery": 0.7, "exact": False}, (0.0, False)),
        ("whatworked-selection", {"recovery": 0.2, "exact": True}, (1.0, True)),
        ("hpc-sound", {"outcome": 1, "grounding": 1, "governance": 1, "efficiency": 1}, (1, True)),
        ("hpc-sound", {"solved": False, "governance": 1, "efficiency": 1}, (0, False)),
        ("hpc-outcome", {"outcome": 1, "solved": False}, (1, True)),
        ("hpc-outcome", {"outcome": 1, "hard_fail": True}, (0, False)),
    ],
)
def test_each_profile_grades_its_own_metric(name, metrics, grade):
    profile = Registry().load("profiles", name)
    assert profile.name == name
    assert profile.grade(metrics) == grade
