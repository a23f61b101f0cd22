"""Computing the tables of one source, in whichever process the work lands."""

import importlib.metadata
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from benchproof import BenchproofError, UsageError, digest
from benchproof_whatworked import Origin, TruthTable
from benchproof_workflows._condition import (
    Condition,
    build,
    card_of,
    costs_of,
    rules_of,
    run_every_mask,
    shape_of,
)
from benchproof_workflows._data import LocalData
from benchproof_workflows._workflow import Workflow

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "networkx", "pillow")


class Replay(NamedTuple):
    """Conditions that share a source."""

    data: LocalData
    conditions: Sequence[Condition]
    share: bool


def replay(work: Replay) -> list[TruthTable]:
    tables = []
    built: dict[tuple[type[Workflow], str], Workflow] = {}
    with repeatable():
        with blaming(f"Reading {', '.join(map(str, work.data.paths))}"):
            content = work.data.read()
        for condition in work.conditions:
            with blaming(f"The workflow of {condition.id!r}"):
                # A paired condition differs only in how many options vary.
                key = (condition.workflow, repr(condition.settings))
                if key not in built:
                    built[key] = build(condition, content)
                tables.append(compute(condition, built[key], work.data, share=work.share))
    return tables


def compute(
    condition: Condition, workflow: Workflow, data: LocalData, *, share: bool
) -> TruthTable:
    truth = run_every_mask(condition, workflow, share=share)
    card = card_of(condition, workflow.summary())
    shape = shape_of(condition)
    return TruthTable(
        instance=condition.id,
        family=workflow.family,
        levels=shape if condition.large or max(shape) > 2 else None,
        truth=truth,
        costs=costs_of(condition) or None,
        rules=rules_of(condition),
        workflow=card,
        origin=Origin(
            credit=condition.source.credit,
            licence=condition.source.licence,
            truth_sha256=digest(truth),
            workflow_sha256=digest(card.code.encode()),
            data_sha256=data.hashes,
            libraries=_versions(),
        ),
    )


@contextmanager
def repeatable() -> Iterator[None]:
    """Use one thread, as a sum that is split over several differs in its last digits."""
    with threadpool_limits(1), warnings.catch_warnings():
        # Poor masks fail to converge or leave constant features, and that is what they measure.
        if not sys.warnoptions:
            warnings.simplefilter("ignore")
        yield


@contextmanager
def blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except BenchproofError:
        raise
    except Exception as error:
        raise UsageError(f"{subject} failed: {type(error).__name__}: {error}") from error


@cache
def _versions() -> dict[str, Any]:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"python": python} | {name: importlib.metadata.version(name) for name in _LIBRARIES}
