"""The metrics of one submitted table, or of none."""

from collections.abc import Mapping

from benchproof import Metrics
from benchproof_surface import project, violated_edges
from benchproof_whatworked._masks import Values, as_observations, index_of
from benchproof_whatworked._metrics import EQUAL, balanced_recovery, grade, recovery
from benchproof_whatworked._table import TruthTable


def as_graded(
    table: TruthTable, observed: Mapping[str, float], submitted: Values, *, repair: bool = False
) -> Values:
    """Put a table's observed masks right, and with `repair` its rules too."""
    predicted = submitted.copy()
    predicted[index_of(observed, table.shape)] = list(observed.values())
    if repair and table.rules:
        return project(table.space, predicted, as_observations(observed))
    return predicted


def recovery_of(
    table: TruthTable,
    observed: Mapping[str, float],
    submitted: Values | None,
    *,
    repair: bool = False,
) -> float:
    if submitted is None:
        return 0.0
    return recovery(table.values, as_graded(table, observed, submitted, repair=repair), table.shape)


def grade_submission(
    table: TruthTable,
    observed: Mapping[str, float],
    submitted: Values | None,
    *,
    repair: bool,
    balanced: bool,
) -> Metrics:
    metrics: Metrics = {"recovery": 0.0, "exact": False, "near": False, "strict": False}
    graded = None if submitted is None else as_graded(table, observed, submitted, repair=repair)
    if graded is not None:
        metrics = grade(table.values, graded, table.shape)
    if table.rules:
        metrics["projected_recovery"] = recovery_of(table, observed, submitted, repair=True)
        if graded is not None:
            metrics["violated_pairs"] = len(violated_edges(table.space, graded, EQUAL))
    if balanced:
        metrics["balanced_recovery"] = (
            0.0 if graded is None else balanced_recovery(table.values, graded, table.shape)
        )
    return metrics
