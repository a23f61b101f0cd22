"""Fresh conditions from old workflows, and what knowing the old table is worth on them."""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchproof import UsageError, digest
from benchproof_whatworked import TruthTable, recovery
from benchproof_workflows._compute import blaming, compute, repeatable
from benchproof_workflows._condition import Condition, build, varying_names
from benchproof_workflows._data import LocalData
from benchproof_workflows._structure import flaw_of
from benchproof_workflows._workflow import draw_settings

Values = NDArray[np.float64]

_UNFAMILIAR = 0.35
_MAX_DRAWS = 30
_MAX_LARGE_DRAWS = 100
_LEAST_RANGE = 1e-3
_SCALES = np.geomspace(1 / 100, 100, 401)


class Vary(NamedTuple):
    """One condition to vary."""

    data: LocalData
    condition: Condition
    known: TruthTable | None
    """The table that an agent may have memorised. None if it has to be computed."""
    seed: int
    tries: int
    split: Literal["dev", "test"]


class Varied(NamedTuple):
    table: TruthTable
    recalled: float
    """The recovery of the parent's table with its letters realigned."""
    rescaled: float
    """The same after its effects are multiplied by whichever factor does best."""


def vary(work: Vary) -> Varied:
    """Take the first draw on which the parent's table does badly, or else the best of `tries`."""
    parent = work.condition
    with repeatable(), blaming(f"The workflow of {parent.id!r}"):
        content = work.data.read()
        known = work.known or compute(parent, build(parent, content), work.data, share=True)
        kept: list[Varied] = []
        for number in range(max(_MAX_LARGE_DRAWS if parent.large else _MAX_DRAWS, work.tries)):
            condition = _draw(parent, known.instance, work.seed, number)
            try:
                table = compute(condition, build(condition, content), work.data, share=True)
            except (ValueError, UsageError) as error:
                # Such as a training part that is left with one class.
                rejection = str(error)
                continue
            if np.ptp(table.values) < _LEAST_RANGE:
                rejection = "its table is constant"
                continue
            if parent.large and (flaw := flaw_of(condition, table, content)):
                rejection = flaw
                continue
            table = table.model_copy(update={"parent": known.instance, "split": work.split})
            kept.append(Varied(table, *worth_of_memory(table, known)))
            if kept[-1].rescaled < _UNFAMILIAR or len(kept) == work.tries:
                break
    if not kept:
        raise UsageError(f"No variation of {parent.id!r} is usable. The last: {rejection}")
    return min(kept, key=lambda varied: varied.rescaled)


def varied_id(parent: str, seed: int) -> str:
    # Ids appear in reports, and whoever has the seed can compute the truth.
    return f"{parent}__v{digest(seed)[:6]}"


def _draw(parent: Condition, name: str, seed: int, number: int) -> Condition:
    generator = np.random.default_rng(int(digest([seed, name, number]), 16))
    settings = {**parent.settings, **draw_settings(parent.workflow, generator)}
    options = generator.permutation(varying_names(parent)).tolist()
    return replace(parent, id=varied_id(name, seed), options=options, settings=settings)


def worth_of_memory(table: TruthTable, parent: TruthTable) -> tuple[float, float]:
    """Grade the parent's table as a prediction of a varied one: as it is, and at its best scale."""
    assert table.workflow is not None
    assert parent.workflow is not None
    old_order = [option.name for option in parent.workflow.options]
    axes = [old_order.index(option.name) for option in table.workflow.options]
    aligned = parent.values.reshape(parent.space.shape).transpose(axes).ravel()
    # Submitted, it would be graded with the true anchors, which may help it or hurt it.
    submitted = np.concatenate([table.values[:1], aligned[1:-1], table.values[-1:]])
    grade = partial(recovery, table.values, shape=table.shape)
    recalled = max(grade(aligned), grade(submitted))
    return recalled, max(recalled, *(grade(scale * aligned) for scale in _SCALES))
