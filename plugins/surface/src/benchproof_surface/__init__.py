"""Grids, conditional effects, equivalence rules and projection for factorial experiments.

A configuration is a row of level indices. A table has one value for each row of `grid(space)`.
"""

from benchproof_surface._effects import conditional_effects, reversing_factors
from benchproof_surface._grid import (
    edges,
    grid,
    grid_size,
    levels_at,
    positions,
    sample,
    sample_edges,
)
from benchproof_surface._rules import inert, project, representatives, unobserved, violated_edges

__all__ = [
    "conditional_effects",
    "edges",
    "grid",
    "grid_size",
    "inert",
    "levels_at",
    "positions",
    "project",
    "representatives",
    "reversing_factors",
    "sample",
    "sample_edges",
    "unobserved",
    "violated_edges",
]
