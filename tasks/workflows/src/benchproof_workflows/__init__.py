"""Real workflows, run for every mask of their options to give the whatworked tables.

To add conditions, register a sequence of `Condition` in the group `benchproof.workflows`. The
built-in workflows are in `benchproof_workflows.families`.
"""

from benchproof_workflows._condition import Condition
from benchproof_workflows._csv import read_samples, read_series
from benchproof_workflows._samples import Samples, quartiles
from benchproof_workflows._source import DataFile, Source
from benchproof_workflows._workflow import SEED, Between, OneOf, Option, Switches, Workflow, shared

__all__ = [
    "SEED",
    "Between",
    "Condition",
    "DataFile",
    "OneOf",
    "Option",
    "Samples",
    "Source",
    "Switches",
    "Workflow",
    "quartiles",
    "read_samples",
    "read_series",
    "shared",
]
