"""Role-aware operations tasks on mock clusters.

These names are what a plugin in the group `benchproof.hpc_environments` needs.
"""

from benchproof_hpc._format.source import Bundle, EnvironmentSource
from benchproof_hpc._format.spec import TaskSpec

__all__ = ["Bundle", "EnvironmentSource", "TaskSpec"]
