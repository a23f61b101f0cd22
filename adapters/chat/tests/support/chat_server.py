"""A loopback server that speaks both providers' protocols, and fails on request."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "mock-2026-01-01"
RETURNED_MODEL = "mock-2026-01-01-build7"


@dataclass
class Say:
    """A model's reply, which the server writes in the protocol of the request."""

    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a name and arguments."""
    stop: str = "end"
    tokens: tuple | None = (100, 10)


@dataclass
class Raw:
    """A response, byte for byte."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="Failed.", headers=None, **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers or {})


DROP = "close the connection without a response"
HANG = "never respond"
TORN = "close the connection in the middle of the body"


@dataclass
class Request:
    path: str
    headers: object
    body: dict

    @property
    def turn(self):
        return sum(message["role"] == "assistant" for message in self.body["messages"])

    @property
    def results(self):
        """The tools' replies so far."""
        return [json.loads(text) for role, text in self.history if role == "tool"]

    @property
    def system(self):
        return next((text for role, text in self.history if role == "system"), None)

    @property
    def heard(self):
        """What the user has said so far, from the brief on."""
        return [text for role, text in self.history if role == "user"]

    @property
    def history(self):
        """Pairs of a role (system, user, assistant or tool) and a text, whatever the protocol."""
        pairs = [("system", _text(self.body["system"]))] if "system" in self.body else []
        for message in self.body["messages"]:
            content = message.get("content")
            blocks = content if isinstance(content, list) else []
            results = [block for block in blocks if block["type"] == "tool_result"]
            pairs += [("tool", _text(block["content"])) for block in results]
            if not results:
                pairs.append((message["role"], _text(content)))
        return pairs


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def as_chat_completion(say, turn):
    calls = [
        {
            "id": f"call_{turn}_{index}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": sent if type(sent) is str else json.dumps(sent),
            },
        }
        for index, (name, sent) in enumerate(say.calls)
    ]
    message = {"role": "assistant", "content": say.text or None, "tool_calls": calls or None}
    reasons = {"max_tokens": "length", "refusal": "content_filter", "cut_off": "error"}
    reason = reasons.get(say.stop, "tool_calls" if calls else "stop")
    reply = {"model": RETURNED_MODEL, "choices": [{"message": message, "finish_reason": reason}]}
    if say.tokens:
        reply["usage"] = {"prompt_tokens": say.tokens[0], "completion_tokens": say.tokens[1]}
    return reply


def as_message(say, turn):
    blocks = [{"type": "text", "text": say.text}] if say.text else []
    for index, (name, sent) in enumerate(say.calls):
        blocks.append(
            {"type": "tool_use", "id": f"call_{turn}_{index}", "name": name, "input": sent}
        )
    reasons = {"end": "tool_use" if say.calls else "end_turn", "cut_off": None}
    reason = reasons.get(say.stop, say.stop)
    reply = {"model": RETURNED_MODEL, "content": blocks, "stop_reason": reason}
    if say.tokens:
        reply["usage"] = {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1]}
    return reply


_WRITERS = {"/v1/chat/completions": as_chat_completion, "/v1/messages": as_message}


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
        answer = self.server.answer(request)
        if isinstance(answer, Say):
            answer = Raw(_WRITERS[self.path.partition("?")[0]](answer, request.turn))
        if isinstance(answer, Raw):
            self._write(answer)
            return
        self.close_connection = True
        if answer is HANG:
            self.server.closing.wait()
        elif answer is TORN:
            self._write(Raw(b'{"model": "mo'), missing=200)

    def _write(self, raw, missing=0):
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        self.send_response_only(raw.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(body) + missing}
        for name, value in (headers | raw.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    """Set `answer` to a function of the request, or call `plays`."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def plays(self, *answers):
        """Give these answers in turn, and the last from then on."""
        queue = list(answers)
        self.answer = lambda _: queue.pop(0) if len(queue) > 1 else queue[0]

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()
