"""The protocol of environment plugins."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from benchproof_hpc._format.spec import TaskSpec


class Bundle(NamedTuple):
    """One cluster with its tasks."""

    name: str
    """Its `environment_id`. Adapters can see it, so it should not give an answer away."""
    files: Mapping[str, bytes]
    """The snapshot, by paths such as `slurm/slurm_state.json`."""
    tasks: Sequence[TaskSpec]


class EnvironmentSource(ABC):
    """Makes clusters. Register an instance in the group `benchproof.hpc_environments`."""

    @abstractmethod
    def build(self, seed: int) -> Iterable[Bundle]:
        """Called once in each process of a run. An equal seed must give equal bytes."""
