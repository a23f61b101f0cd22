"""The paper's three suites, by instance id."""

from typing import NamedTuple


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


def suite_of(instance: str) -> str | None:
    return next((name for name, suite in SUITES.items() if instance in suite.members), None)
