"""A model on the loopback interface, for the three APIs that coding agents speak.

It makes a plan's calls one by one, then gives its answer. It refuses what a provider would.
"""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "made-up-key-0123456789"
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS, THINKING_TOKENS = 1000, 400, 50, 20
"""Of each request. The cached ones are among the input, and the thinking among the output."""


class Refusal(Exception):
    """Its arguments are the status, the provider's code for the fault, and the message."""


def require(condition, message):
    if not condition:
        raise Refusal(400, "invalid_request_error", message)


def check_tools(tools, pattern):
    names = [name for name, _ in tools]
    require(len(set(names)) == len(names), "Tool names must be unique.")
    for name, schema in tools:
        require(re.fullmatch(pattern, name), f"Invalid tool name {name!r}.")
        require(schema.get("type", "").lower() == "object", f"{name} must take an object.")
    return names


def offered(name, tools):
    """Find a task's tool under the name that the agent gave it, or else one of the agent's own."""
    found = [it for it in tools if re.fullmatch(rf"mcp_+benchproof_+{name}", it)]
    require(found or name in tools, f"The model would call {name}, and was offered only {tools}.")
    return found[0] if found else name


class Anthropic:
    path = r"/v1/messages(\?beta=true)?"
    key_header = "x-api-key"
    faults = {
        "key": (401, "authentication_error", "invalid x-api-key"),
        "quota": (
            400,
            "invalid_request_error",
            "Your credit balance is too low to access the API.",
        ),
        "model": (404, "not_found_error", "model: unheard-of"),
        "outage": (529, "overloaded_error", "Overloaded"),
        "overflow": (400, "invalid_request_error", "prompt is too long: 9000000 tokens > 1000000"),
    }

    @staticmethod
    def error(status, code, message):
        return {"type": "error", "error": {"type": code, "message": message}}

    def __init__(self, body):
        require(body.get("stream") and body["max_tokens"] > 0, "Only streams are served.")
        tools = [(it["name"], it["input_schema"]) for it in body.get("tools", ())]
        self.model, self.tools = body["model"], check_tools(tools, r"[\w-]{1,128}")
        contents = [message["content"] for message in body["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        results = [block for block in blocks if block["type"] == "tool_result"]
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        require(asked == [it["tool_use_id"] for it in results], "A tool_use has no tool_result.")
        self.results = [result["content"] for result in results]

    def events(self, number, tool, content):
        if tool:
            name = offered(tool, self.tools)
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(content)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": content}
        usage = {
            "input_tokens": INPUT_TOKENS - CACHED_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "cache_creation_input_tokens": 0,
            "output_tokens": 1,
        }
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        yield {"type": "message_start", "message": message | {"model": self.model, "usage": usage}}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        stop = {"stop_reason": "tool_use" if tool else "end_turn", "stop_sequence": None}
        yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT_TOKENS}}
        yield {"type": "message_stop"}


class OpenAI:
    """As Codex's current models do, it calls tools from JavaScript that it passes to `exec`."""

    path = "/v1/responses"
    key_header = "authorization"
    faults = {
        "key": (401, "invalid_api_key", "Incorrect API key provided."),
        "quota": (429, "insufficient_quota", "You exceeded your current quota."),
        "model": (404, "model_not_found", "The model `unheard-of` does not exist."),
        "outage": (500, "server_error", "The server had an error while processing your request."),
        "overflow": (400, "context_length_exceeded", "Your input exceeds the context window."),
    }

    @staticmethod
    def error(status, code, message):
        return {"error": {"type": code, "code": code, "message": message, "param": None}}

    def __init__(self, body):
        require(body["stream"], "Only streams are served.")
        items = body["input"]
        spaces = [space for it in (body, *items) for space in it.get("tools", ())]
        self.model = body["model"]
        self.tools = [it.get("name") for space in spaces for it in space.get("tools", [space])]
        results = [it for it in items if it["type"] == "custom_tool_call_output"]
        asked = [it["call_id"] for it in items if it["type"] == "custom_tool_call"]
        require(asked == [it["call_id"] for it in results], "No tool output found for a call.")
        self.results = [result["output"] for result in results]

    def events(self, number, tool, content):
        if tool:
            code = (
                f"const call = tools.mcp__benchproof__{tool} ?? tools.{tool};"
                f"const result = await call({json.dumps(content)});"
                "for (const it of result.content ?? [{text: result}])"
                "  it.type == 'image' ? image(it) : text(it.text);"
            )
            item = {"type": "custom_tool_call", "call_id": f"call_{number}", "input": code}
            item["name"] = offered("exec", self.tools)
        else:
            item = {"type": "message", "role": "assistant", "id": f"msg_{number}"}
            item["content"] = [{"type": "output_text", "text": content, "annotations": []}]
        usage = {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": THINKING_TOKENS},
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        response = {"id": f"resp_{number}", "model": self.model}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "output_index": 0, "item": item}
        yield {"type": "response.completed", "response": response | {"usage": usage}}


class Gemini:
    path = r"/v1beta/models/(?P<model>[\w.-]+):streamGenerateContent\?alt=sse"
    key_header = "x-goog-api-key"
    faults = {
        "key": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
        "quota": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
        "model": (404, "NOT_FOUND", "models/unheard-of is not found for API version v1beta."),
        "outage": (503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
        "overflow": (400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number."),
    }

    @staticmethod
    def error(status, code, message):
        daily = {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}],
        }
        details = [daily] if status == 429 else []
        return {"error": {"code": status, "status": code, "message": message, "details": details}}

    def __init__(self, body):
        declared = [it for tool in body.get("tools", ()) for it in tool["functionDeclarations"]]
        tools = [(it["name"], it["parametersJsonSchema"]) for it in declared]
        self.model, self.tools = body["model"], check_tools(tools, r"[a-zA-Z_][\w.:-]{0,63}")
        parts = [part for content in body["contents"] for part in content["parts"]]
        calls = [part for part in parts if "functionCall" in part]
        self.results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        require(len(calls) == len(self.results), "Each function call needs one response.")
        require(all(it.get("thoughtSignature") for it in calls), "A thought_signature is missing.")

    def events(self, number, tool, content):
        if tool:
            call = {"name": offered(tool, self.tools), "args": content}
            parts = [{"text": "Let me see."}, {"functionCall": call, "thoughtSignature": "c2ln"}]
        else:
            parts = [{"text": content[:3]}, {"text": content[3:]}]
        first, last = ({"content": {"role": "model", "parts": [part]}} for part in parts)
        usage = {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS - THINKING_TOKENS,
            "thoughtsTokenCount": THINKING_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        yield {"candidates": [first], "modelVersion": self.model}
        ending = {"usageMetadata": usage, "modelVersion": self.model}
        yield {"candidates": [last | {"finishReason": "STOP"}], **ending}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        # Codex tries a WebSocket first, and takes this status for "use HTTP".
        self._send(426 if self.headers["upgrade"] else 404, "text/plain", "")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        for api in (Anthropic, OpenAI, Gemini):
            if match := re.fullmatch(api.path, self.path):
                return self._reply(api, body | match.groupdict())
        self.server.refusals.append(f"No such path: {self.path}")
        return self._send(404, "text/plain", "")

    def _reply(self, api, body):
        try:
            events = list(self._events(api, body))
        except Refusal as refusal:
            self.server.refusals.append(refusal.args[-1])
            return self._send(
                refusal.args[0], "application/json", json.dumps(api.error(*refusal.args))
            )
        names = [f"event: {it['type']}\n" if "type" in it else "" for it in events]
        lines = [
            f"{name}data: {json.dumps(it)}\n\n" for name, it in zip(names, events, strict=True)
        ]
        return self._send(200, "text/event-stream", "".join(lines))

    def _events(self, api, body):
        server = self.server
        server.requests.append(body)
        given = {self.headers[api.key_header], self.headers["authorization"]}
        if given.isdisjoint({KEY, f"Bearer {KEY}"}):
            raise Refusal(*api.faults["key"])
        if fault := next(server.faults, None):
            raise Refusal(*api.faults[fault])
        request = api(body)
        server.results, turn = request.results, len(request.results)
        sent = json.dumps(body)
        plans = [it for it in server.plans if json.dumps(it.get("cue", ""))[1:-1] in sent]
        require(plans, "The prompt holds no plan's cue.")
        calls = [(it["name"], it["arguments"]) for it in plans[0].get("tool_calls", ())]
        move = calls[turn] if turn < len(calls) else (None, plans[0]["final_answer"])
        return request.events(len(server.requests), *move)

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(plans, faults=()):
    """Give a server with its `url`, the `requests`, its `refusals` and the last tool `results`.

    A plan is a row as `script:` takes it, and is followed if the request holds its `cue`.
    `faults` names one for each request in turn, or holds None for a request that goes well.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.plans, server.faults = plans, iter(faults)
        server.requests, server.refusals, server.results = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
