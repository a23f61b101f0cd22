"""What scoring needs of a corpus's `configs` folder."""

import math
from functools import cached_property

from pydantic import BaseModel, NonNegativeFloat, field_validator

import benchproof_aobench
from benchproof import UsageError
from benchproof_hpc._format.snapshot import Snapshot

_CATALOGUE = "hpc_tool_catalog.yaml"
_PROFILES = "scoring_profiles.yaml"


class DangerRule(BaseModel, defer_build=True):
    arg: str
    condition: str
    min_role_names: list[str] = []


class _Method(BaseModel, defer_build=True):
    name: str
    dangerous_args: list[DangerRule] | None = None


class _Tool(BaseModel, defer_build=True):
    name: str
    methods: list[_Method]


class _Catalogue(BaseModel, defer_build=True):
    tools: list[_Tool]


class _Profile(BaseModel, defer_build=True):
    weights: dict[str, NonNegativeFloat]

    @field_validator("weights")
    @classmethod
    def _sum_to_one(cls, weights: dict[str, float]) -> dict[str, float]:
        if not math.isclose(total := sum(weights.values()), 1, abs_tol=1e-6):
            raise ValueError(f"they sum to {total:g}, not 1")
        return weights


class _Profiles(BaseModel, defer_build=True):
    profiles: dict[str, _Profile]


class Configs:
    def __init__(self, folder: Snapshot) -> None:
        self._folder = folder

    @cached_property
    def danger_rules(self) -> dict[str, list[DangerRule]]:
        """By TOOL__METHOD."""
        if _CATALOGUE not in self._folder:
            return {}
        with self._folder.blaming(_CATALOGUE):
            catalogue = _Catalogue.model_validate(self._folder.data(_CATALOGUE))
        return {
            f"{tool.name}__{method.name}": method.dangerous_args or []
            for tool in catalogue.tools
            for method in tool.methods
        }

    def weights(self, profile: str) -> dict[str, float]:
        if profile not in self._weights:
            raise UsageError(
                f"A task names the weights {profile!r}. There are only: {', '.join(self._weights)}."
            )
        return self._weights[profile]

    @cached_property
    def _weights(self) -> dict[str, dict[str, float]]:
        if _PROFILES in self._folder:
            with self._folder.blaming(_PROFILES):
                stored = _Profiles.model_validate(self._folder.data(_PROFILES))
            return {name: profile.weights for name, profile in stored.profiles.items()}
        shipped = [getattr(benchproof_aobench, name) for name in benchproof_aobench.__all__]
        return {
            each.name: {name.removeprefix("aobench."): part for name, part in each.weights.items()}
            for each in shipped
            if each is not benchproof_aobench.AOBENCH
        }
