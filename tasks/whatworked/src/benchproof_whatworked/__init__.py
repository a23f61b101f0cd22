"""The whatworked family. Its public names are for writing and reading its tables, and refits."""

from benchproof_whatworked._corpus import read_tables, shipped_tables
from benchproof_whatworked._metrics import recovery, reverses_sign
from benchproof_whatworked._refit import refit
from benchproof_whatworked._table import MAX_OPTIONS, Card, OptionCard, Origin, TruthTable

__all__ = [
    "MAX_OPTIONS",
    "Card",
    "OptionCard",
    "Origin",
    "TruthTable",
    "read_tables",
    "recovery",
    "refit",
    "reverses_sign",
    "shipped_tables",
]
