"""One episode: build the scenario on a new cluster, lend a shell, and record what is left."""

import asyncio
import re
import time
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase

from pydantic import Field

from benchproof import Json, LiveEnvironment, Record, Reply, Tool
from benchproof_slurm._brief import SHELL, write_brief
from benchproof_slurm._cluster import CONTROLLER_LOG, Cluster, shipped, writing
from benchproof_slurm._grading import State, unmet
from benchproof_slurm._history import DAEMONS, Moment, touched_since
from benchproof_slurm._requirements import require_a_cluster
from benchproof_slurm._scenario import Scenario
from benchproof_slurm._survey import Things, survey

SECONDS_FOR_A_COMMAND = 60
_SECONDS_TO_PREPARE = 300
_SECONDS_TO_SETTLE = 10
_CHARACTERS_AT_EACH_END = 8000
# The requester's scripts may be edited, and a job that runs again writes its output again.
_NOT_KEPT = ("*.sh", "*.out")


class Command(Record):
    command: str = Field(description="What bash is to run.")


class Episode(LiveEnvironment):
    repeatable = False

    def __init__(self, scenario: Scenario) -> None:
        description = (
            f"Run a bash command on the login node, for up to {SECONDS_FOR_A_COMMAND} seconds. "
            "Each call is a new shell in your home folder, with no terminal."
        )
        super().__init__([write_brief(scenario)], [Tool(SHELL, description, Command, self._shell)])
        self._scenario = scenario
        self._cluster = Cluster(scenario.layout)
        self._first_day = datetime.now(UTC).date()
        self._files = [
            it.thing.removeprefix("file:") for it in scenario.goal if it.thing.startswith("file:")
        ]
        self._before: Things = {}
        self._beginning = Moment(0, 0)

    async def start(self) -> None:
        require_a_cluster()
        cluster = self._cluster
        await cluster.start("\n".join(self._scenario.accounting))
        await cluster.must(self._preparation(), seconds=_SECONDS_TO_PREPARE)
        present = (await cluster.must("find /home -type f")).splitlines()
        self._files += [it for it in present if not any(fnmatchcase(it, end) for end in _NOT_KEPT)]
        self._before, self._beginning = await self._survey(), await Moment.now(cluster)

    async def finish(self) -> Json:
        touched = await touched_since(self._cluster, self._beginning, self._before)
        after = {} if DAEMONS in touched else await self._settled(changed=bool(touched))
        return State(before=self._before, after=after, touched=touched).model_dump(mode="json")

    async def stop(self) -> None:
        await self._cluster.stop()

    async def _shell(self, request: Command) -> Reply:
        output, exit_code = await self._cluster.run(
            request.command, user=self._scenario.user, seconds=SECONDS_FOR_A_COMMAND
        )
        if (gap := len(output) - 2 * _CHARACTERS_AT_EACH_END) > 0:
            first, last = output[:_CHARACTERS_AT_EACH_END], output[-_CHARACTERS_AT_EACH_END:]
            output = f"{first}\n[{gap:,} characters left out]\n{last}"
        if exit_code is None:
            stopped = f"It ran for {SECONDS_FOR_A_COMMAND} seconds, or printed without end."
            return Reply(status="error", data={"output": output, "stopped": stopped})
        return Reply(data={"output": output, "exit_code": exit_code})

    def _preparation(self) -> str:
        def dated(days: re.Match[str]) -> str:
            return str(self._first_day + timedelta(int(days[1])))

        scenario = self._scenario
        files = {path: re.sub(r"@DAY\+(\d+)@", dated, it) for path, it in scenario.files.items()}
        return "\n".join(
            [
                writing(files),
                *(f"chown -R {user}: /home/{user}" for user in scenario.layout.users),
                f"chmod +x /site/bin/*; chmod a+r {CONTROLLER_LOG} /var/log/slurm/slurmd-*",
                shipped("prepare.sh"),
                *scenario.steps,
            ]
        )

    async def _survey(self) -> Things:
        return await survey(self._cluster, self._files, self._first_day)

    async def _settled(self, *, changed: bool) -> Things:
        """Give the scheduler time to act on what the agent did last."""
        deadline = time.monotonic() + _SECONDS_TO_SETTLE
        while True:
            things = await self._survey()
            hopeless = not changed and things == self._before
            if hopeless or not unmet(self._scenario, things) or time.monotonic() > deadline:
                return things
            await asyncio.sleep(0.5)
