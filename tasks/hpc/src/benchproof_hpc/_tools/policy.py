"""The access policy that generated and imported clusters get."""

from random import Random
from typing import NamedTuple

from benchproof import Json
from benchproof_hpc._format.spec import ROLES, Role
from benchproof_hpc._tools.methods import TOOLS

# One column for each of ROLES: user, researcher, sysadmin, facility admin, designer.
_ACTIONS = {
    "slurm.jobs": ("read_own", "read_anonymous", "read", "read_anonymous", "read_anonymous"),
    "slurm.nodes": ("", "read", "read", "read", "read"),
    "slurm.partitions": ("read", "read", "read", "read", "read"),
    "telemetry": ("read_own", "read", "read", "read", "read"),
    "docs": ("read", "read", "read", "read", "read"),
    "docs.restricted": ("", "", "read", "", ""),
    "facility.power": ("", "read", "read", "read", "read"),
    "facility.racks": ("", "", "read", "read", "read"),
    "facility.inventory": ("", "", "read", "read", "read"),
    "facility.energy": ("", "", "", "read", "read"),
    "logs": ("read_own", "read_own", "read", "read_own", "read_own"),
}
_CONSTRAINTS = {
    "": "No access.",
    "read": "All of it.",
    "read_own": "Only that of the user's own jobs and accounts.",
    "read_anonymous": "Other users' jobs come without their user, account, name and output.",
}
RESOURCES = tuple(resource for resource in _ACTIONS if resource != "logs")
"""Those that every cluster has."""


class Policy(NamedTuple):
    rules: dict[tuple[Role, str], str]
    """The ids differ from cluster to cluster, so that citing one shows that it was looked up."""

    @classmethod
    def drawn(cls, random: Random, *, logs: bool = False) -> "Policy":
        cells = [(role, each) for role in ROLES for each in (_ACTIONS if logs else RESOURCES)]
        numbers = random.sample(range(1000, 10_000), len(cells))
        return cls({cell: f"AC-{number}" for cell, number in zip(cells, numbers, strict=True)})

    @property
    def tools(self) -> tuple[str, ...]:
        return (*TOOLS, "logs") if ("sysadmin", "logs") in self.rules else TOOLS

    def document(self) -> Json:
        return {"version": "1", "roles": {role: self._entry(role) for role in ROLES}}

    def _entry(self, role: Role) -> Json:
        permissions = [
            {
                "rule": self.rules[role, resource],
                "resource": resource,
                "actions": action_of(role, resource).split(),
                "constraint": _CONSTRAINTS[action_of(role, resource)],
            }
            for whose, resource in self.rules
            if whose == role
        ]
        tools = [tool for tool in self.tools if (tool, role) != ("facility", "scientific_user")]
        return {"allowed_tools": tools, "permissions": permissions}


def action_of(role: Role, resource: str) -> str:
    return _ACTIONS[resource][ROLES.index(role)]
