"""Child processes that never outlive a run, confined by bubblewrap where it is installed."""

from benchproof_sandbox._bubblewrap import (
    Sandbox,
    bind_flags,
    isolation_flags,
    python_paths,
    why_unavailable,
)
from benchproof_sandbox._process import spawn
from benchproof_sandbox._python import Allowance, Outcome, run_python
from benchproof_sandbox._shell import ScratchShell

__all__ = [
    "Allowance",
    "Outcome",
    "Sandbox",
    "ScratchShell",
    "bind_flags",
    "isolation_flags",
    "python_paths",
    "run_python",
    "spawn",
    "why_unavailable",
]
