"""A loopback server that speaks three APIs as strictly as the real ones, and fails on request."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import chat_wire as wire
from chat_request import Request
from chat_rules import refusal

MODEL = "mock-2026-01-01"
RETURNED_MODEL = wire.RETURNED_MODEL


@dataclass
class Say:
    """A model's reply, which the server writes in the protocol of the request."""

    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a name and arguments."""
    stop: str = "end"
    tokens: tuple | None = (100, 10)
    reasoning: str = ""
    """Chat Completions has no place for it."""


@dataclass
class Raw:
    """A response, byte for byte."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="Failed.", headers=None, **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers or {})


def events(*each):
    """A stream of exactly these events."""
    body = b"".join(map(wire.as_server_sent, each))
    return Raw(body, headers={"Content-Type": "text/event-stream"})


DROP = "close the connection without a response"
HANG = "never respond"
TORN = "close the connection in the middle of the body"


@dataclass
class Cut:
    """A stream that breaks off halfway. `how` is drop, close, error, stall or keep_alive."""

    say: Say
    how: str


@dataclass
class Slow:
    """A stream with a pause before each event, and with keep-alives after the first."""

    say: Say
    pause: float
    keep_alives: int = 0


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A client that is stopped leaves in the middle of a request.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        if len(sent) < length:
            raise ConnectionError
        request = Request(self.path, self.headers, json.loads(sent))
        self.server.requests.append(request)
        match answer := self.server.respond_to(request):
            case Say() if not request.streams or self.server.ignores_stream:
                self._write(Raw(wire.WHOLE[request.api](answer, request)))
            case Say():
                self._stream(self._frames(answer, request))
            case Slow():
                first, *rest = self._frames(answer.say, request)
                keep_alives = [wire.KEEP_ALIVES[request.api]] * answer.keep_alives
                self._stream([first, *keep_alives, *rest], answer.pause)
            case Cut():
                self._cut(answer, request)
            case Raw():
                self._write(answer)
            case _:
                self.close_connection = True
                if answer is HANG:
                    self.server.closing.wait()
                elif answer is TORN:
                    self._write(Raw(b'{"model": "mo'), missing=200)

    def _frames(self, say, request):
        reply = wire.WHOLE[request.api](say, request)
        return [_frame(event, request) for event in wire.EVENTS[request.api](reply, request)]

    def _cut(self, cut, request):
        frames = self._frames(cut.say, request)
        *whole, last = frames[: len(frames) // 2 + 1]
        if cut.how == "error":
            self._stream([*whole, _frame(wire.ERROR_EVENTS[request.api], request)])
        elif cut.how in ("drop", "close"):
            self._stream([*whole, last[: len(last) // 2]], ends=cut.how == "close")
        else:
            self._stream(whole, ends=False)
            while not self.server.closing.wait(0.02):
                if cut.how == "keep_alive":
                    self._chunk(wire.KEEP_ALIVES[request.api])

    def _stream(self, frames, pause=0, ends=True):
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for frame in frames:
            if pause:
                self.server.closing.wait(pause)
            self._chunk(frame)
        if ends:
            self._chunk(b"")
        self.close_connection = not ends

    def _chunk(self, content):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(content), content))

    def _write(self, raw, missing=0):
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body) + missing}
        self._begin(raw.status, headers | raw.headers)
        self.wfile.write(body)

    def _begin(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def _frame(event, request):
    return wire.as_aws_frame(event) if request.cloud == "bedrock" else wire.as_server_sent(event)


class Server(ThreadingHTTPServer):
    """Set `answer` to a function of the request, or call `plays`.

    Attributes:
        requests: all that came.
        refusals: why it answered some of them with a 400, as the real server would.
        tolerated: fields that it takes beyond the API's own, as a compatible server may.
        ignores_stream: whether it answers in plain JSON whatever it is asked.
    """

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.refusals = []
        self.tolerated = set()
        self.ignores_stream = False
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def plays(self, *answers):
        """Give these answers in turn, and the last from then on."""
        queue = list(answers)
        self.answer = lambda _: queue.pop(0) if len(queue) > 1 else queue[0]

    def respond_to(self, request):
        if request.api is None:
            return error(404, "Not found")
        if reason := refusal(request, self.tolerated):
            self.refusals.append(reason)
            return error(400, reason, type="invalid_request_error")
        return self.answer(request)

    def take_refusals(self):
        taken, self.refusals = self.refusals, []
        return taken

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()
