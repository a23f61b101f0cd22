"""A model on the loopback interface, for the three APIs that coding agents speak.

It makes the given calls one by one, then gives its answer. It refuses what a provider would.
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
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise Refusal(message, status)


def check_tools(tools, pattern):
    names = [name for name, _ in tools]
    require(len(set(names)) == len(names), "Tool names must be unique.")
    for name, schema in tools:
        require(re.fullmatch(pattern, name), f"Invalid tool name {name!r}.")
        require(schema.get("type", "").lower() == "object", f"{name} must take an object.")


class Anthropic:
    path = r"/v1/messages(\?beta=true)?"

    def __init__(self, body, headers):
        require(headers["x-api-key"] == KEY, "invalid x-api-key", 401)
        require(headers["anthropic-version"], "anthropic-version: header is required")
        require(body["stream"] and body["max_tokens"] > 0, "Only streams are served.")
        tools = [(it["name"], it["input_schema"]) for it in body.get("tools", ())]
        check_tools(tools, r"[\w-]{1,128}")
        self.model, self.tools = body["model"], [name for name, _ in tools]
        contents = [message["content"] for message in body["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        results = [block for block in blocks if block["type"] == "tool_result"]
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        require(asked == [it["tool_use_id"] for it in results], "A tool_use has no tool_result.")
        self.results = [result["content"] for result in results]

    def events(self, number, tool, content):
        if tool:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}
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
    path = "/v1/responses"

    def __init__(self, body, headers):
        require(headers["authorization"] == f"Bearer {KEY}", "Incorrect API key provided.", 401)
        require(body["stream"], "Only streams are served.")
        self.model, self.tools = body["model"], []
        self.results = [it["output"] for it in body["input"] if it["type"].endswith("call_output")]
        for it in body.get("tools", ()):
            self.tools += [f"{it['name']}.{t['name']}" for t in it.get("tools", ())]

    def events(self, number, tool, content):
        if tool:
            namespace, _, name = tool.rpartition(".")
            item = {"type": "function_call", "call_id": f"call_{number}", "name": name}
            item |= {"namespace": namespace, "arguments": json.dumps(content)}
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

    def __init__(self, body, headers):
        require(headers["x-goog-api-key"] == KEY, "API key not valid. Please pass a valid API key.")
        declared = [it for tool in body.get("tools", ()) for it in tool["functionDeclarations"]]
        tools = [(it["name"], it["parametersJsonSchema"]) for it in declared]
        check_tools(tools, r"[a-zA-Z_][\w.:-]{0,63}")
        self.model, self.tools = body["model"], [name for name, _ in tools]
        parts = [part for content in body["contents"] for part in content["parts"]]
        calls = [part for part in parts if "functionCall" in part]
        self.results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        require(len(calls) == len(self.results), "Each function call needs one response.")
        require(all(it.get("thoughtSignature") for it in calls), "A thought_signature is missing.")

    def events(self, number, tool, content):
        if tool:
            parts = [{"functionCall": {"name": tool, "args": content}, "thoughtSignature": "c2ln"}]
        else:
            parts = [{"text": content[:3]}, {"text": content[3:]}]
        *first, last = ({"content": {"role": "model", "parts": [part]}} for part in parts)
        usage = {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS - THINKING_TOKENS,
            "thoughtsTokenCount": THINKING_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        for candidate in first:
            yield {"candidates": [candidate], "modelVersion": self.model}
        ending = {"usageMetadata": usage, "modelVersion": self.model}
        yield {"candidates": [last | {"finishReason": "STOP"}], **ending}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        try:
            events = list(self._events(body))
        except (Refusal, KeyError) as error:
            self.server.refusals.append(f"{self.path}: {error}")
            status = getattr(error, "status", 400)
            fault = {"type": "invalid_request_error", "code": status, "message": str(error)}
            self._send(status, "application/json", json.dumps({"type": "error", "error": fault}))
        else:
            names = [f"event: {it['type']}\n" if "type" in it else "" for it in events]
            lines = [
                f"{name}data: {json.dumps(it)}\n\n" for name, it in zip(names, events, strict=True)
            ]
            self._send(200, "text/event-stream", "".join(lines))

    def _events(self, body):
        server = self.server
        server.requests.append(body)
        for api in (Anthropic, OpenAI, Gemini):
            if match := re.fullmatch(api.path, self.path):
                request = api(body | match.groupdict(), self.headers)
                break
        else:
            raise Refusal("No such path.", 404)
        server.results, number = request.results, len(server.requests)
        if len(request.results) == len(server.calls):
            return request.events(number, None, server.answer)
        name, arguments = server.calls[len(request.results)]
        offered = [it for it in request.tools if re.fullmatch(rf"(.*benchproof[_.]+)?{name}", it)]
        require(offered, f"The model would call {name}, and was offered only {request.tools}.")
        return request.events(number, offered[0], arguments)

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(calls, answer):
    """Give a server with its `url`, the `requests`, its `refusals` and the last tool `results`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.answer = calls, answer
        server.requests, server.refusals, server.results = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
