"""The adapter: a new process and a fresh home for each step."""

from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchproof import (
    Adapter,
    BenchproofError,
    InfrastructureError,
    Json,
    Provenance,
    Registry,
    Step,
    Task,
    digest,
    without_secrets,
)
from benchproof_command._agent.follower import Follower
from benchproof_command._agent.home import Home
from benchproof_command._agent.launcher import Launcher
from benchproof_command._agent.options import AgentOptions
from benchproof_command._agent.preset import find_preset
from benchproof_command._agent.sign_in import SignInCopy
from benchproof_command._child import running, scratch_folder
from benchproof_command._handed import Handover, step_server_type
from benchproof_command._program import PROMPT

# Its totals come only after the model's closing words.
_SECONDS_TO_WIND_UP = 60
_LONGEST_OUTAGE = 300
_LONGEST_OUTAGE_AT_THE_START = 60
_MOST_STEPS_WITHOUT_A_REPLY = 3
_HOW_TO_CONNECT = (
    "Its transcript may say why. Check that its preset suits this version, and that no proxy or "
    "policy keeps it from the MCP server 'benchproof'."
)


class CodingAgent(Adapter):
    """A coding agent, such as Claude Code, Codex or Gemini CLI, in a sandbox."""

    Options = AgentOptions
    repeatable = False
    task_features = ("conversation", "images")

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        self._path, self._preset = find_preset(argument, registry)
        # A missing package must stop the run before anything is stored.
        step_server_type()
        self._launcher = Launcher(self._preset, self._path.parent, options)
        self.knows_cost = self._preset.events.cost is not None
        self._version: str | None = None
        self._has_replied = False
        self._steps_without_a_reply = 0

    def provenance(self) -> Provenance:
        launcher = self._launcher
        self._version = self._version or launcher.version()
        pins = {"version": self._version, "preset": digest(self._path)}
        urls = {name: it for name, it in launcher.variables.items() if name.endswith("_URL")}
        return Provenance(
            model=self.options.model,
            argument=str(self._path) if self.argument.endswith(".toml") else None,
            pins=pins | launcher.program.provenance().pins | {"servers": _hosts(urls)},
        )

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        version = self.provenance().pins["version"]
        yield f"The agent was {Path(self._preset.command[0]).name} {version}, with a fresh home."
        yield from self._launcher.caveats()

    async def play(self, step: Step) -> Json:
        self._launcher.require_key()
        with scratch_folder() as scratch:
            patience = _LONGEST_OUTAGE if self._has_replied else _LONGEST_OUTAGE_AT_THE_START
            home, sign_in = Home(scratch), None
            if self.options.sign_in and self._preset.sign_in:
                sign_in = SignInCopy(self.options.sign_in, home, self._preset.sign_in.file)
            follower = Follower(step, self._preset, sign_in, patience)
            try:
                async with sign_in.lent() if sign_in else nullcontext():
                    return await self._play(step, scratch, follower)
            except InfrastructureError as error:
                if not follower.facts.replied:
                    self._stop_if_hopeless(error)
                raise
            finally:
                follower.bill(home)
                if follower.facts.replied:
                    self._has_replied, self._steps_without_a_reply = True, 0

    async def _play(self, step: Step, scratch: Path, follower: Follower) -> Json:
        async with AsyncExitStack() as stack:
            handover = Handover(step, self._preset.placeholders)
            await handover.serve(stack, scratch)
            prompt = handover.values[PROMPT] = f"{_preface(step)}\n\n{handover.values[PROMPT]}"
            step.log({"role": "user", "text": prompt})
            started = running(self._launcher.start(scratch, handover.values, step), step)
            child = await stack.enter_async_context(started)
            return await handover.follow(
                child, follower.answer(child), _HOW_TO_CONNECT, _SECONDS_TO_WIND_UP
            )

    def _stop_if_hopeless(self, error: InfrastructureError) -> None:
        self._steps_without_a_reply += 1
        if self._steps_without_a_reply >= _MOST_STEPS_WITHOUT_A_REPLY:
            raise BenchproofError(
                f"{self._steps_without_a_reply} episodes in a row got no reply from a model. If "
                "the agent needs a proxy, pass it with -o variables=NAME. The last of them: "
                f"{without_secrets(error.message)}"
            ) from error


def _preface(step: Step) -> str:
    """Some agents hide tools until asked for them, and all take a leading `/` for a command."""
    if not step.tools:
        return "Here is your task."
    return "Here is your task. Its tools are those of the MCP server `benchproof`."


def _hosts(urls: dict[str, str]) -> dict[str, str | None]:
    """Without credentials, and without ports, so that a server may restart on another."""
    hosts = dict.fromkeys(urls)
    for name, url in urls.items():
        with suppress(ValueError):
            hosts[name] = urlsplit(url).hostname
    return hosts
