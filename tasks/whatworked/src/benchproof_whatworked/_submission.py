"""The metrics of one submitted table, or of none."""

from collections.abc import Mapping

import numpy as np

from benchproof import Metrics
from benchproof_surface import project, violated_edges
from benchproof_whatworked._masks import as_observations
from benchproof_whatworked._metrics import EQUAL, grade, recovery
from benchproof_whatworked._table import TruthTable


def grade_submission(
    table: TruthTable,
    observed: Mapping[str, float],
    submitted: Mapping[str, float] | None,
    *,
    repair: bool,
) -> Metrics:
    """Grade a table with its observed masks put right, and with `repair` its rules too."""
    if submitted is None:
        nothing: Metrics = {"recovery": 0.0, "exact": False, "near": False, "strict": False}
        return nothing | ({"projected_recovery": 0.0} if table.rules else {})
    predicted = np.array([observed.get(mask, submitted[mask]) for mask in table.truth], dtype=float)
    if not table.rules:
        return grade(table.values, predicted, table.shape)
    projected = project(table.space, predicted, as_observations(observed))
    graded = projected if repair else predicted
    return grade(table.values, graded, table.shape) | {
        "projected_recovery": recovery(table.values, projected, table.shape),
        "violated_pairs": len(violated_edges(table.space, graded, EQUAL)),
    }
