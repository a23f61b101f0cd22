"""The solver's use of its one tool."""

import re
import shlex
from typing import TypeAlias

from benchproof import AgentFailure, Step
from benchproof_slurm._brief import SHELL

Report: TypeAlias = dict[str, str]


class Shell:
    def __init__(self, step: Step) -> None:
        self.requester: str = step.brief.data["requester"]
        self._step = step

    async def __call__(self, command: str) -> str:
        reply = await self._step.call(SHELL, {"command": command})
        if reply.status != "ok" or reply.data["exit_code"]:
            raise AgentFailure("gave_up", f"The solver's command failed: {command}: {reply.data}")
        return str(reply.data["output"]).strip()

    async def show(self, kind: str, name: str) -> dict[str, str]:
        settings = re.findall(r"(\w+)=(\S*)", await self(f"scontrol show {kind} {name}"))
        return dict(reversed(settings))

    async def ticket_about(self, subject: str) -> str:
        pattern = shlex.quote(f"^Ticket .*{subject}")
        return await self(f"grep -lw {pattern} /site/tickets/* | xargs -r cat")

    async def until(self, job: str, states: str) -> None:
        unready = f"squeue -h -r -t all -j {job} -o %T | grep -qvxE '{states}'"
        await self(f"while {unready}; do sleep 0.2; done")

    async def run_to_the_end(self, *arguments: str) -> str:
        job = await self(shlex.join(["sbatch", "--parsable", *arguments]))
        await self.until(job, "COMPLETED|FAILED")
        return job
