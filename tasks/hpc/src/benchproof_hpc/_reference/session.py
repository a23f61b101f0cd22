"""The tools, as the solver uses them."""

import re
from collections.abc import Awaitable, Callable

from benchproof import Json, Reply
from benchproof_hpc._format.snapshot import Row


class Declined(Exception):
    """A tool refused, under the rule that is the argument."""


class Unknown(Exception):
    """The data do not hold the answer."""


class Session:
    def __init__(self, call: Callable[[str, Json], Awaitable[Reply]]) -> None:
        self._call = call
        self._replies: dict[str, Reply] = {}

    async def get(self, name: str, /, **arguments: Json) -> Json:
        key = repr((name, arguments))
        if key not in self._replies:
            self._replies[key] = await self._call(name, arguments)
        reply = self._replies[key]
        if reply.status == "denied":
            raise Declined(search(r"Rule (\S+):", reply.data))
        if reply.status == "error":
            raise Unknown
        return reply.data

    async def rows(self, name: str, /, **arguments: Json) -> list[Row]:
        """Read every page."""
        page = await self.get(name, **arguments)
        rows = list(page["items"])
        while page["next_page"]:
            page = await self.get(name, **arguments, page=page["next_page"])
            rows += page["items"]
        return rows

    async def job(self, job: str) -> Row:
        record: Row = await self.get("slurm__job_details", job_id=job)
        return record

    async def jobs(self, **arguments: Json) -> list[Row]:
        return await self.rows("slurm__query_jobs", **arguments)

    async def series(self, metric: str, **arguments: str) -> list[Row]:
        return await self.rows("telemetry__query_timeseries", metric_name=metric, **arguments)

    async def summary(self, metric: str, **arguments: str) -> dict[str, Row]:
        rows = await self.rows("telemetry__summarize", metric_name=metric, **arguments)
        return {row["node_id"]: row for row in rows}

    async def latest_job(self, user: str, name: str) -> Row:
        return await self.job((await self.jobs(user=user, name=name))[0]["job_id"])

    async def racks(self) -> dict[str, str]:
        """Return each node's rack."""
        return {row["node"]: row["rack_id"] for row in await self.rows("facility__list_inventory")}

    async def document(self, query: str) -> str:
        """Return the best match that is still in force."""
        for found in await self.rows("docs__retrieve", query=query):
            if "is withdrawn" not in found["text"]:
                return str(found["text"])
        raise Unknown


def search(pattern: str, text: str) -> str:
    if match := re.search(pattern, text):
        return match[1]
    raise Unknown
