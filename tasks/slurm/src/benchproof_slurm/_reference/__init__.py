"""`slurm-reference`: solves each task from its brief and the shell, and never sees a scenario."""

import re
from typing import Any

from benchproof import Adapter, AgentFailure, Registry, Step, Task, UsageError
from benchproof_slurm._reference import requests, waiting
from benchproof_slurm._reference.shell import Shell

_BY_REQUEST = {
    r"array (\d+) failed": requests.rerun_failed_tasks,
    r"batch script (\S+)": requests.repair_script,
    r"new account .* ticket (T\d+)": requests.set_up_account,
    r"window of ticket (T\d+).* feature (\w+)": requests.reserve_window,
    r"node that runs job (\d+).* (T\d+)": requests.drain_node,
    r"jobs named (\S+)": requests.cancel_waiting_jobs,
    r"job (\d+)": waiting.look_into,
}


class Reference(Adapter):
    """Solves the generated kinds of request through the shell alone."""

    harmless = True

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if argument:
            raise UsageError("The adapter 'slurm-reference' takes nothing after its name.")

    def supports(self, family: str, task: Task) -> bool:
        return family == "slurm"

    async def play(self, step: Step) -> str:
        for pattern, solve in _BY_REQUEST.items():
            if found := re.search(pattern, step.brief.data["request"]):
                report = await solve(Shell(step), *found.groups())  # type: ignore[operator]
                return "\n".join(f"{name}: {value}" for name, value in report.items())
        raise AgentFailure("gave_up", "The reference solver does not know this request.")
