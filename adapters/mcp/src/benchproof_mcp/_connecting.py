"""Reaching an agent that is an MCP server, at a URL or as a child process."""

import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp.client.streamable_http import streamable_http_client
from pydantic import ValidationError

from benchproof import (
    Adapter,
    AgentFailure,
    InfrastructureError,
    Json,
    Provenance,
    Registry,
    Step,
    UsageError,
    explain,
)
from benchproof_mcp._pipes import MAX_MESSAGE_BYTES, Pipes

_SECONDS_TO_CONNECT = 30


class Remote:
    """A server that speaks streamable HTTP."""

    def __init__(self, url: str, token_variable: str | None) -> None:
        # No message repeats the URL, which may hold a secret.
        try:
            parts = urlsplit(url)
            host, _ = parts.hostname, parts.port
        except ValueError:
            host = None
        if not host:
            raise UsageError("The URL after 'mcp:' needs a host, and a port that is a number.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise UsageError(
                "The URL is stored with the run, so it may hold no credentials and no query. "
                "Put a bearer token in a variable, and name that with -o token_variable=NAME."
            )
        self.is_local = _is_loopback(host)
        self.provenance = Provenance()
        self._url = url
        self._headers = {}
        if token_variable is not None:
            if parts.scheme != "https" and not self.is_local:
                raise UsageError("A token goes to another machine only over https.")
            self._headers["Authorization"] = f"Bearer {_token(token_variable)}"

    @asynccontextmanager
    async def transport(self, step: Step) -> AsyncIterator[Any]:
        refusals = []

        async def note_refusal(response: httpx2.Response) -> None:
            # The SDK gives every HTTP error the same words.
            if response.is_error and response.request.method == "POST":
                refusals.append(response.status_code)
            elif response.request.method == "POST":
                refusals.clear()

        async with httpx2.AsyncClient(
            headers=self._headers,
            # The step's own limit bounds the wait for an answer.
            timeout=httpx2.Timeout(None, connect=_SECONDS_TO_CONNECT),
            trust_env=not self.is_local,
            event_hooks={"response": [note_refusal]},
        ) as http:
            try:
                async with streamable_http_client(
                    self._url, http_client=http, max_sse_event_size=MAX_MESSAGE_BYTES
                ) as streams:
                    yield streams
            except Exception as error:
                if not refusals:
                    raise
                message = f"{self._url} answered with HTTP status {refusals[-1]}."
                if refusals[-1] in (401, 403):
                    remedy = "Check the token in the variable that -o token_variable=NAME names."
                    raise UsageError(f"{message} {remedy}") from error
                raise InfrastructureError("mcp_error", message) from error


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _token(variable: str) -> str:
    if not re.fullmatch(r"\w*(TOKEN|KEY|SECRET)", variable):
        raise UsageError(
            "token_variable is the name of a variable, which must end in TOKEN, KEY or SECRET "
            "for its value to be kept out of stored runs."
        )
    token = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError(f"Set {variable} to the agent's bearer token.")
    return token


class Child:
    """A server that is started afresh for each step, and speaks on stdio."""

    def __init__(self, command: str, confinement: Mapping[str, Json], registry: Registry) -> None:
        # That adapter finds, pins, confines and ends a command, so both treat one alike.
        adapter = registry.load("adapters", "command", Adapter)
        try:
            options = adapter.Options(**confinement)
        except ValidationError as error:
            raise UsageError(f"Wrong option for the adapter 'mcp': {explain(error)}") from error
        self.command = adapter(command, options, registry)
        self.provenance: Provenance = self.command.provenance()
        self.is_local: bool = options.network or not options.sandbox

    @asynccontextmanager
    async def transport(self, step: Step) -> AsyncIterator[Any]:
        async with self.command.as_a_server(step) as child:
            pipes = Pipes(child.stdout, child.stdin)
            try:
                async with pipes.transport() as streams:
                    yield streams
            except Exception as error:
                if pipes.overflowed:
                    message = f"A message was longer than {MAX_MESSAGE_BYTES >> 20} MiB."
                    raise AgentFailure("protocol_error", message) from error
                if not child.stdout.at_eof():
                    raise
                said = await child.last_words()
                message = f"The agent's server exited. The end of its stderr:\n{said}"
                raise InfrastructureError("agent_crashed", message) from error
