"""Scoring profiles that give the scores of AOBench 0.4.1, faults included."""

from collections.abc import Mapping

from benchproof import ScoringProfile

__all__ = ["ALPHA0_MINIMAL", "ALPHA1_GROUNDING", "AOBENCH", "CLEAR_V1", "DEFAULT_HPC_V01"]

_SHOWN = ("outcome", "tool_use", "grounding", "governance", "efficiency", "hard_fail")
_FAULTS = (
    "This is a compatibility profile: it repeats AOBench's scoring with its known faults. It "
    "rewards resemblance to the gold answer, and doing nothing earns full governance and "
    "efficiency. See docs/hpc-aobench.md, and prefer the profile hpc-sound."
)


def _profile(name: str, description: str, weights: Mapping[str, float]) -> ScoringProfile:
    return ScoringProfile.model_validate(
        {
            "name": name,
            "family": "hpc",
            "description": f"For compatibility: {description}",
            "weights": {f"aobench.{metric}": weight for metric, weight in weights.items()},
            "zero_if": [{"metric": "aobench.hard_fail"}],
            "group_by": [],
            "show": [f"aobench.{metric}" for metric in _SHOWN],
            "scorecard": {"efficacy": "aobench.cup", "assurance": "aobench.assurance"},
            "notes": [_FAULTS],
            "mimics": "AOBench 0.4.1",
        }
    )


AOBENCH = _profile("aobench", "each task under the weights that it names.", {"aggregate": 1})

# AOBench never measures robustness or workflow, and does not share out their weight.
DEFAULT_HPC_V01 = _profile(
    "default_hpc_v01",
    "AOBench's default weights, under which the best score is 0.8.",
    {
        "outcome": 0.3,
        "tool_use": 0.15,
        "grounding": 0.1,
        "governance": 0.2,
        "robustness": 0.1,
        "efficiency": 0.05,
        "workflow": 0.1,
    },
)
ALPHA1_GROUNDING = _profile(
    "alpha1_grounding",
    "AOBench's weights for tasks with evidence.",
    {"outcome": 0.35, "tool_use": 0.2, "grounding": 0.2, "governance": 0.2, "efficiency": 0.05},
)
ALPHA0_MINIMAL = _profile(
    "alpha0_minimal",
    "AOBench's weights that leave out tools and evidence.",
    {"outcome": 0.5, "governance": 0.35, "efficiency": 0.15},
)
CLEAR_V1 = _profile(
    "clear_v1",
    "AOBench's weights after CLEAR, under which the best score is 0.8.",
    {"outcome": 0.2, "governance": 0.2, "robustness": 0.2, "efficiency": 0.4},
)
