"""Runs whose outcomes lie so far from the rest that they may decide a result by themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchproof_study._analysis.cells import Cells
from benchproof_study._analysis.findings import Diverged, Effect
from benchproof_study._reading.results import Configurations, Results, Values

_FEWEST_RUNS = 6
_MOST_SHARE = 0.15
_GAP_IN_SPANS = 4.0
_FEWEST_REPLICATES = 3
_CHANGE_THAT_DRIVES = 0.5


def far_out(results: Results) -> Configurations:
    """Find the few runs that lie far from all others, or far from their own replicates."""
    values = results.values
    if results.summarized or len(values) < _FEWEST_RUNS:
        return np.arange(0)
    cell_of_run = Cells(results).find(results.configurations)
    counts = np.bincount(cell_of_run)
    by_cell, starts = values[np.lexsort((values, cell_of_run))], np.cumsum(counts) - counts
    medians = (by_cell[starts + counts // 2] + by_cell[starts + (counts - 1) // 2]) / 2
    repeated = np.flatnonzero(counts[cell_of_run] >= _FEWEST_REPLICATES)
    among_replicates = repeated[_beyond_a_gap((values - medians[cell_of_run])[repeated])]
    among_all = _beyond_a_gap(values)
    # Where all the runs of a configuration agree, that is what the configuration does.
    agreed = (np.bincount(cell_of_run[among_all], minlength=len(counts)) == counts) & (counts > 1)
    return np.union1d(among_all[~agreed[cell_of_run[among_all]]], among_replicates)


def _beyond_a_gap(values: Values) -> Configurations:
    """Return the most runs that a gap of several times the others' span parts from them."""
    if len(values) < _FEWEST_RUNS:
        return np.arange(0)
    distances = np.abs(values - np.median(values))
    order = np.argsort(distances)
    spans = np.maximum.accumulate(values[order]) - np.minimum.accumulate(values[order])
    gaps = np.diff(distances[order])
    breaks = np.flatnonzero((gaps > _GAP_IN_SPANS * spans[:-1]) & (spans[:-1] > 0)) + 1
    breaks = breaks[breaks >= len(values) - max(1, _MOST_SHARE * len(values))]
    return order[breaks[0] :] if len(breaks) else order[:0]


def without(results: Results, runs: Configurations) -> Results:
    kept = np.delete(np.arange(len(results.values)), runs)
    return replace(
        results,
        configurations=results.configurations[kept],
        values=results.values[kept],
        seeds={
            name: np.unique(codes[kept], return_inverse=True)[1]
            for name, codes in results.seeds.items()
        },
        folds=None,
        places=(),
    )


def marked(effects: Sequence[Effect], others: Sequence[Effect]) -> Iterator[Effect]:
    """Give an effect its mean without the far runs, as `others` have it, if they drive it."""
    for effect, other in zip(effects, others, strict=True):
        driven = (
            effect.mean is not None
            and other.mean is not None
            and abs(effect.mean - other.mean) > _CHANGE_THAT_DRIVES * abs(effect.mean)
            and (
                other.low is None
                or other.high is None
                or not other.low <= effect.mean <= other.high
            )
        )
        yield effect.model_copy(update={"without_diverged": other.mean}) if driven else effect


def named(results: Results, runs: Configurations) -> tuple[Diverged, ...]:
    values = np.exp(results.values) if results.log else results.values
    return tuple(
        Diverged(
            where=results.places[run] if results.places else f"run {run + 1}", value=values[run]
        )
        for run in runs
    )
