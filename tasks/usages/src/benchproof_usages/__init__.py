"""Find a symbol's usages and declaration in source code."""

from benchproof_usages._exchange import Analyzer, Answer, Location, Query, Setup
from benchproof_usages._git import fetch_commit
from benchproof_usages._workspace import Workspace

__all__ = ["Analyzer", "Answer", "Location", "Query", "Setup", "Workspace", "fetch_commit"]
