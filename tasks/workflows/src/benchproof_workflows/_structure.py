"""Where a table's effects come from, and whether that makes a good large condition."""

import itertools
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchproof_surface import conditional_effects
from benchproof_whatworked import TruthTable, recovery
from benchproof_workflows._condition import Condition, build, full_settings, run_every_mask


class Structure(NamedTuple):
    """None of these depends on a fitter or a design."""

    largest_option: float
    """Its share of all absolute effect."""
    largest_effects: float
    """The share of the largest twentieth of the effects."""
    main_effects: float
    """The recovery of the least-squares fit of main effects to the whole table."""
    triples: float
    """The same with all interactions of two and three options."""


def structure_of(table: TruthTable) -> Structure:
    from scipy.fft import dctn, idctn

    values, shape = table.values, table.shape
    by_option = [_effect_sizes(table, option) for option in range(len(shape))]
    sizes = np.sort(np.concatenate(by_option))
    # Along each option, the first cosine is constant and the others are its contrasts.
    terms = dctn(values.reshape(shape), norm="ortho")
    orders = np.count_nonzero(np.indices(shape), axis=0)
    main_effects, triples = (
        recovery(values, idctn(terms * (orders <= order), norm="ortho").ravel(), shape)
        for order in (1, 3)
    )
    return Structure(
        largest_option=float(max(each.sum() for each in by_option) / sizes.sum()),
        largest_effects=float(sizes[-len(sizes) // 20 :].sum() / sizes.sum()),
        main_effects=main_effects,
        triples=triples,
    )


def _effect_sizes(table: TruthTable, option: int) -> NDArray[np.float64]:
    changes = itertools.combinations(range(table.shape[option]), 2)
    effects = [conditional_effects(table.space, table.values, option, *each) for each in changes]
    return np.abs(effects).ravel()


def under_another_seed(
    condition: Condition, table: TruthTable, data: Any, setting: str = "noise_seed"
) -> float | None:
    """Return the recovery of the table run with the next seed, or None if there is no such seed."""
    seed = getattr(full_settings(condition), setting, None)
    if seed is None:
        return None
    other = replace(condition, settings={**condition.settings, setting: seed + 1})
    truth = run_every_mask(other, build(other, data), share=True)
    return recovery(table.values, np.array(list(truth.values())), table.shape)


def flaw_of(condition: Condition, table: TruthTable, data: Any) -> str | None:
    """Say why a table would make a poor large condition, if it would."""
    if flaw := structure_flaw(structure_of(table)):
        return flaw
    repeated = under_another_seed(condition, table, data)
    if repeated is not None and repeated < 0.8:
        return "it depends on the seed of its noise"
    return None


def structure_flaw(structure: Structure) -> str | None:
    if structure.largest_option > 0.35:
        return "one option carries its score"
    if structure.largest_effects > 0.33:
        return "a few effects carry its score"
    if structure.main_effects > 0.55:
        return "main effects explain it"
    if structure.triples < 0.8:
        return "it is too rough to be learnt"
    return None
