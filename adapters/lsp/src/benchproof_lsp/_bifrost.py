"""The conversation with Bifrost, over its MCP tools. Its columns count characters, as ours do."""

import json
import re
from collections.abc import Iterator

from benchproof import InfrastructureError, Json, Step
from benchproof_lsp._client import DEFAULT_SCAN_BUDGET, Client, malformed
from benchproof_lsp._rpc import LineConnection, shown
from benchproof_usages import Answer, Location, Query

_TOOLS = {
    "references": "scan_usages_by_location",
    "declaration": "get_declarations_by_location",
    "definition": "get_definitions_by_location",
    "type_definition": "get_type_by_location",
}
_SYMBOL_GROUPS = ("classes", "functions", "fields", "modules", "macros")
_FINISHED_SCANS = ("found", "verified_absent", "unverified_absent", "no_external_usages")
_MOST_SYMBOLS = 1000


class Bifrost(Client):
    """Each tool waits for the index, so there is no readiness to wait for."""

    connection_type = LineConnection
    runner = "bifrost"

    async def initialise(self) -> Json:
        greeting = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "benchproof", "version": "1"},
        }
        reply = await self.connection.request("initialize", greeting, self.start_seconds)
        self.connection.notify("notifications/initialized")
        listed = await self.connection.request("tools/list", {}, self.start_seconds)
        try:
            names = {tool["name"] for tool in listed["tools"]}
        except (KeyError, TypeError) as error:
            raise malformed("tools/list", listed, error) from error
        self.operations += [operation for operation, tool in _TOOLS.items() if tool in names]
        return reply

    async def ask(self, query: Query, step: Step) -> Answer:
        operation = "definition" if query.operation == "profile_default" else query.operation
        tool = _TOOLS[operation]
        if operation not in self.operations:
            return Answer(status="unsupported", diagnostics=(f"unsupported: No tool {tool}.",))
        if query.probe:
            # Bifrost scans from declarations only, and finds those that have no token by name.
            return Answer(status="unsupported")
        reply = None
        with step.timed("queries"):
            try:
                if operation == "references":
                    reply = await self._call(tool, await self._scan(query))
                    return _usages(reply)
                place = query.at.model_dump(include={"path", "line", "column"})
                reply = await self._call(tool, {"references": [place]})
                return _targets(reply["results"][0])
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise malformed(tool, reply, error) from error

    async def _scan(self, query: Query) -> Json:
        at, budget = query.at, self.site.options.scan_budget
        target: dict[str, Json] = {"path": at.path, "line": at.line}
        if not at.is_empty:
            target["column"] = at.column
        search = {
            "patterns": [re.escape(query.name)],
            "include_tests": True,
            "limit": _MOST_SYMBOLS,
        }
        hits = list(_declarations(await self._call("search_symbols", search), query))
        # With several on one line, the column chooses.
        if hits and (at.is_empty or len(hits) == 1):
            target["symbol"] = hits[0]["symbol"]
            target["line"] = max(1, hits[0]["line"]) if at.is_empty else at.line
        return {
            "targets": [target],
            "include_tests": True,
            "include_same_owner": True,
            "max_duration_secs": DEFAULT_SCAN_BUDGET if budget is None else budget,
        }

    async def _call(self, tool: str, arguments: Json) -> Json:
        params = {"name": tool, "arguments": arguments}
        reply = await self.connection.request("tools/call", params, self.site.query_seconds)
        if reply.get("isError"):
            raise InfrastructureError("error_reply", f"{tool} gave {shown(reply.get('content'))}.")
        return reply.get("structuredContent") or json.loads(reply["content"][0]["text"])


def _declarations(found: Json, query: Query) -> Iterator[Json]:
    named = re.compile(rf"(?<!\w){re.escape(query.name)}$")
    for file in found["files"]:
        if file["path"] == query.at.path:
            for hit in (hit for group in _SYMBOL_GROUPS for hit in file.get(group, ())):
                if named.search(hit["symbol"]) and (
                    query.at.is_empty or hit["line"] == query.at.line
                ):
                    yield hit


def _usages(reply: Json) -> Answer:
    [result] = reply["results"]

    def hits(*tiers: str) -> tuple[Location, ...]:
        return tuple(
            _location(file["path"], hit)
            for tier in tiers
            for file in result.get(tier, ())
            for hit in file["hits"]
        )

    finished = (
        result["status"] in _FINISHED_SCANS
        and result.get("complete", True)
        and not reply["summary"].get("partial")
    )
    kind = result.get("incomplete_reason") or result["status"]
    return Answer(
        locations=hits("files", "same_owner_files"),
        unproven=hits("unproven_files"),
        status="ok" if finished else "incomplete",
        diagnostics=() if finished else (_diagnostic(kind, result),),
    )


def _targets(result: Json) -> Answer:
    found = [*result.get("definitions", ()), *result.get("declarations", ())]
    found += [each for kind in result.get("types", ()) for each in kind.get("definitions", ())]
    return Answer(
        locations=tuple(_location(each["path"], each) for each in found),
        diagnostics=tuple(
            _diagnostic(each["kind"], each) for each in result.get("diagnostics", ())
        ),
    )


def _location(path: str, hit: Json) -> Location:
    return Location(
        path=f"external://{path}" if path.startswith("/") else path,
        line=max(1, hit.get("line") or hit["start_line"]),
        column=hit.get("column") or hit.get("start_column"),
        end_line=hit.get("end_line") or None,
        end_column=hit.get("end_column"),
    )


def _diagnostic(kind: str, item: Json) -> str:
    """Later lines quote the source and give advice."""
    first_line = str(item.get("message", "")).partition("\n")[0]
    return f"{kind}: {first_line}"
