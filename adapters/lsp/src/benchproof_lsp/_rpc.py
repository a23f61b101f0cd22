"""JSON-RPC on a child's pipes, which keeps whatever went wrong as evidence."""

import asyncio
import contextlib
import itertools
import json
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Callable

from benchproof import InfrastructureError, Json
from benchproof_lsp._programs import Tail

_MAX_MESSAGE_MEBIBYTES = 64
_SECONDS_TO_EXIT = 1
_SHOWN = 300


class ErrorReply(InfrastructureError):
    def __init__(self, method: str, error: Json) -> None:
        super().__init__("error_reply", f"{method} was answered with {shown(error)}.")
        self.code = error.get("code") if isinstance(error, dict) else None


def shown(value: Json) -> str:
    text = repr(value) if isinstance(value, bytes) else json.dumps(value)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."


def _message(method: str, params: Json) -> dict[str, Json]:
    return {"method": method} | ({} if params is None else {"params": params})


class Connection:
    """Messages are framed as in LSP. A fault of the stream fails every later request as well."""

    def __init__(self, process: Process) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.tail = Tail()
        self.fault: InfrastructureError | None = None
        self.handle: Callable[[str, Json], Json] = lambda method, params: None
        """Gets each request and notification of the server, and returns a request's result."""
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._ids = itertools.count(1)
        self._replies: dict[int, Json] = {}
        self._news = asyncio.Event()

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        errors = asyncio.create_task(self.tail.follow(self._process.stderr))
        tasks = [errors, asyncio.create_task(self._listen(errors))]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def notify(self, method: str, params: Json = None) -> None:
        self._send(_message(method, params))

    async def request(
        self, method: str, params: Json, seconds: float, *, cancel: bool = True
    ) -> Json:
        """`cancel` says whether to tell the server when the time is up."""
        number = next(self._ids)
        self._replies[number] = None
        self._send({"id": number, **_message(method, params)})
        try:
            if not await self.until(lambda: self._replies[number] is not None, seconds):
                if cancel:
                    self._cancel(number)
                message = f"{method} got no reply in {seconds:g} seconds, and was cancelled."
                raise InfrastructureError("timeout", message)
            reply = self._replies[number]
        finally:
            del self._replies[number]
        if reply.get("error") is not None:
            raise ErrorReply(method, reply["error"])
        if "result" not in reply:
            raise InfrastructureError("malformed_reply", f"The reply to {method} has no result.")
        return reply["result"]

    async def until(self, holds: Callable[[], bool], seconds: float) -> bool:
        """Wait for the server's messages to make something true, and say whether they did."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds() and self.fault is None:
                    self._news.clear()
                    await self._news.wait()
        if self.fault is not None and not holds():
            raise InfrastructureError(self.fault.kind, self.fault.message)
        return holds()

    async def ended(self) -> int | None:
        """Give the server a moment to exit by itself, and return its code if it does."""
        self._input.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), _SECONDS_TO_EXIT)
        return self._process.returncode

    def _send(self, message: dict[str, Json]) -> None:
        # Never waiting for the pipe, as a server that has stopped reading would hang us.
        if self.fault is None and not self._input.is_closing():
            self._input.write(self._frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    async def _listen(self, errors: asyncio.Task[None]) -> None:
        body = b""
        try:
            while True:
                body = b""
                body = await self._read()
                self._dispatch(json.loads(body))
                self._news.set()
        except asyncio.IncompleteReadError as error:
            self.tail.add(error.partial)
            code = await self.ended()
            how = "closed its output" if code is None else f"exited with code {code}"
            fault = InfrastructureError("server_crashed", f"The server {how}.")
        except Exception as error:
            # Whatever a message makes fail, waiting for the next one would hide it as a time-out.
            message = f"The server broke the protocol: {error}" + (
                f", in {shown(body)}" if body else ""
            )
            fault = InfrastructureError("malformed_reply", f"{message}.")
        # Its last words may still be in the other pipe.
        await asyncio.wait([errors], timeout=_SECONDS_TO_EXIT / 4)
        self.fault = fault
        self._news.set()

    def _dispatch(self, message: Json) -> None:
        if not isinstance(message, dict) or not message.keys() & {"id", "method"}:
            raise ValueError("not a JSON-RPC message")
        if "method" in message:
            result = self.handle(message["method"], message.get("params"))
            if "id" in message:
                self._send({"id": message["id"], "result": result})
        elif message["id"] in self._replies:
            self._replies[message["id"]] = message

    def _cancel(self, number: int) -> None:
        self.notify("$/cancelRequest", {"id": number})

    def _frame(self, body: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    async def _read(self) -> bytes:
        length = None
        while (line := (await self._output.readuntil(b"\n")).strip()) or length is None:
            name, _, value = line.partition(b":")
            if name.lower() == b"content-length":
                length = int(value)
            elif line.startswith((b"{", b"[")) and b"jsonrpc" in line:
                raise ValueError(f"a message has no Content-Length, in {shown(line)}")
            elif line and name.lower() != b"content-type":
                # Launchers print banners before the server speaks.
                self.tail.add(line + b"\n")
        if not 0 <= length <= _MAX_MESSAGE_MEBIBYTES << 20:
            raise ValueError(f"Content-Length is not from 0 to {_MAX_MESSAGE_MEBIBYTES} MiB")
        return await self._output.readexactly(length)


class LineConnection(Connection):
    """A message on each line, as in MCP."""

    def _cancel(self, number: int) -> None:
        self.notify("notifications/cancelled", {"requestId": number})

    def _frame(self, body: bytes) -> bytes:
        return body + b"\n"

    async def _read(self) -> bytes:
        while not (line := (await self._output.readuntil(b"\n")).strip()):
            pass
        return line
