"""The suites: the paper's three, by instance id, and the large one."""

from collections.abc import Collection
from typing import NamedTuple

from benchproof_whatworked._corpus import large_instances

LARGE = "large"
RUNS_FOR_AN_OPTION = 4
"""The budget of the large suite."""


class Suite(NamedTuple):
    budget: int
    """The one that the paper's headline figures use."""
    curve: tuple[int, ...]
    """All that the paper reports."""
    members: tuple[str, ...]


SUITES = {
    "four": Suite(
        8,
        (0, 4, 8, 14),
        (
            *("banknote", "breast_diagnostic", "ionosphere", "spambase"),
            *("airfoil", "concrete", "energy_efficiency", "yacht"),
            *("dry_bean", "glass", "seeds", "wine"),
            *("co2", "elnino", "nile", "sunspots"),
            *("astronaut", "coffee", "hubble_deep_field", "rocket"),
            *("arguana", "scifact"),
        ),
    ),
    "paired": Suite(
        20,
        (0, 4, 8, 14, 20, 32, 62),
        ("astronaut__d6", "co2__d6", "concrete__d6", "scifact__d6", "spambase__d6", "wine__d6"),
    ),
    "added": Suite(
        32,
        (0, 8, 20, 32, 62),
        (
            *("graph_adjnoun__d6", "graph_dolphins__d6", "graph_football__d6", "graph_lesmis__d6"),
            *("mitdb_100__d6", "mitdb_101__d6", "mitdb_102__d6", "mitdb_103__d6"),
        ),
    ),
}


def members_of(suite: str) -> Collection[str]:
    return large_instances() if suite == LARGE else SUITES[suite].members


def suite_of(instance: str) -> str | None:
    return next((name for name in (*SUITES, LARGE) if instance in members_of(name)), None)
