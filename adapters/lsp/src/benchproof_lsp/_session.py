"""One document's server: started for the first query, and gone when the session ends."""

import asyncio
import json
import os
import re
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from benchproof import Adapter, InfrastructureError, Registry, Step, UsageError
from benchproof_lsp._bifrost import Bifrost
from benchproof_lsp._client import Client, LspOptions, Site
from benchproof_lsp._installed import Program
from benchproof_lsp._language_server import LanguageServer
from benchproof_lsp._profile import Profile, expanded
from benchproof_lsp._programs import run_to_end, search_path
from benchproof_sandbox import spawn
from benchproof_usages import Analyzer, Answer, Query, Setup, Workspace

_UNITS = (".c", ".cc", ".cpp", ".cxx")
_CLOCK = re.compile(
    r"(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d?:\d\d:\d\d([.,]\d+)?Z?"
    r"|\b\d+(\.\d+)?( ?[mµn]s|s)\b|(?<=nanos: )\d+"
)


class Session(Adapter):
    def __init__(
        self, profile: Profile, program: Program, options: LspOptions, registry: Registry
    ) -> None:
        super().__init__(profile.id, options, registry)
        self._profile, self._program = profile, program
        self._client: Client | None = None
        self._analyzer: Analyzer | None = None
        self._fatal: Answer | None = None
        self._places: dict[str, str] = {}
        self._resources = AsyncExitStack()

    async def play(self, step: Step) -> None:
        query = Query.model_validate(step.brief.data)
        # The profile's time-outs bound each wait, and a step's limit is meant for agents.
        with step.timed("analyzer", pause=True):
            answer = self._fatal or await self._answer(query, step)
        remarks = self._client.diagnostics if self._client else ()
        diagnostics = tuple(map(self._placeless, (*answer.diagnostics, *remarks)))
        answer = answer.model_copy(update={"diagnostics": diagnostics, "analyzer": self._analyzer})
        reply = await step.call("submit", answer.model_dump(mode="json", exclude_defaults=True))
        if reply.status == "denied":
            kind, _, message = reply.data.partition(": ")
            raise InfrastructureError(kind, message)
        if reply.status == "error":
            raise InfrastructureError("malformed_reply", reply.data)

    async def close(self) -> None:
        try:
            if self._client and self._fatal is None:
                await self._client.say_goodbye()
                await self._client.connection.ended()
        finally:
            await self._resources.aclose()

    async def _answer(self, query: Query, step: Step) -> Answer:
        started = self._client is not None
        try:
            if not started:
                await self._start(query, step)
                started = True
            assert self._client is not None
            return await self._client.ask(query, step)
        except (InfrastructureError, OSError) as error:
            kind = error.kind if isinstance(error, InfrastructureError) else "setup_failed"
            message = str(error)
            if self._client:
                output = str(self._client.connection.tail)
                step.log({"error": message, "last_output": output})
                message += f" The server's last output: {output}"
            answer = Answer(status="error", diagnostics=(f"{kind}: {_CLOCK.sub('TIME', message)}",))
            if not started or self._client is None or self._client.connection.fault:
                self._fatal = answer
                await self._resources.aclose()
            return answer

    async def _start(self, query: Query, step: Step) -> None:
        assert query.setup is not None
        assert step.brief.workspace is not None
        profile = self._profile
        self._places = await self._program.places(query.setup.work_dir, step)
        with step.timed("setup"):
            site = await self._lay_out(step.brief.workspace, query.setup)
            environment = os.environ | expanded(profile.environment, site.places)
            environment["PATH"] = expanded(search_path(profile), site.places)
            root = site.workspace.root
            if command := expanded(profile.prepare_command, site.places):
                seconds = profile.prepare_timeout_milliseconds / 1000
                await run_to_end("prepare", command, root, environment, seconds)
            name, *arguments = expanded(profile.command, site.places)
            executable = self._program.find(name)
            running = spawn([str(executable), *arguments], cwd=root, environment=environment)
            client_type = Bifrost if profile.protocol == "bifrost-mcp" else LanguageServer
            connection = client_type.connection_type(
                await self._resources.enter_async_context(running)
            )
            self._client = client = client_type(connection, site)
            await self._resources.enter_async_context(connection.listening())
            greeting = await client.initialise()
        step.log({"initialize": greeting})
        with step.timed("hashing"):
            sha256 = await asyncio.to_thread(self._program.hash, executable)
        self._analyzer = Analyzer.model_validate(
            {
                "runner": client.runner,
                "version": self._program.version(greeting),
                "executable_sha256": sha256,
                "capabilities": client.operations,
            }
        )
        with step.timed("readiness"):
            await client.get_ready()

    async def _lay_out(self, source: Path, setup: Setup) -> Site:
        """Copy the source, which servers write to, and add the profile's files to the copy."""
        profile = self._profile
        scratch = tempfile.TemporaryDirectory(prefix="benchproof-lsp-", ignore_cleanup_errors=True)
        folder = Path(self._resources.enter_context(scratch)).resolve()
        root = folder / "workspace"
        self._places |= {"workspace": str(root), "runDir": str(folder)}
        await asyncio.to_thread(Workspace(source).copy_to, root)
        for path, text in profile.workspace_files.items():
            try:
                file = Workspace(root).locate(path)
            except UsageError as error:
                raise UsageError(f"workspaceFiles of {profile.id}: {error}") from error
            if not file.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(text.encode(errors="replace"))
        if profile.generate_compile_commands:
            _write_compile_commands(Workspace(root))
        seconds = setup.query_timeout or profile.request_timeout_milliseconds / 1000
        return Site(
            profile, self.options, Workspace(root), self._places, setup.queried_files, seconds
        )

    def _placeless(self, text: str) -> str:
        for name, place in self._places.items():
            text = text.replace(place, f"{{{name}}}")
        return text


def _write_compile_commands(workspace: Workspace) -> None:
    root = str(workspace.root)
    compiler = ["clang++", "-std=c++20", "-I", root, "-I", f"{root}/include", "-c"]
    commands = [
        {"directory": root, "file": f"{root}/{path}", "arguments": [*compiler, f"{root}/{path}"]}
        for path in workspace.files
        if path.endswith(_UNITS)
    ]
    workspace.locate("compile_commands.json").write_text(json.dumps(commands))
