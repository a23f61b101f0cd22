"""A request that the loopback server got, read alike on every API."""

import itertools
import json
import re
from dataclasses import dataclass
from urllib.parse import unquote

_ROUTES = [
    ("chat", None, r"/v1/chat/completions"),
    ("responses", None, r"/v1/responses"),
    ("messages", None, r"/v1/messages"),
    ("messages", "bedrock-mantle", r"/anthropic/v1/messages"),
    ("messages", "bedrock", r"/model/(?P<model>[^/]+)/invoke(-with-response-stream)?"),
    (
        "messages",
        "vertex",
        r"/v1/projects/[^/]+/locations/[^/]+/publishers/anthropic"
        r"/models/(?P<model>[^/]+):(streamRaw|raw)Predict",
    ),
]


@dataclass
class Request:
    path: str
    headers: object
    body: dict

    def __post_init__(self):
        self.api = self.cloud = None
        for api, cloud, route in _ROUTES:
            if found := re.fullmatch(route, self.path.partition("?")[0]):
                self.api, self.cloud = api, cloud
                self.model = unquote(found["model"]) if found.groupdict() else self.body["model"]

    @property
    def streams(self):
        return self.body.get("stream", self.path.endswith("-stream"))

    @property
    def turn(self):
        return sum(role == "assistant" for role, _ in self.history)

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
        """Pairs of a role (system, user, assistant or tool) and a text."""
        system = self.body.get("system") or self.body.get("instructions")
        pairs = [("system", _text(system))] if system else []
        for role, items in itertools.groupby(self.body.get("input", ()), _role_of):
            texts = [_text(item.get("content") or item.get("output")) for item in items]
            pairs += [(role, text) for text in (["".join(texts)] if role == "assistant" else texts)]
        for message in self.body.get("messages", ()):
            content = message.get("content")
            blocks = content if isinstance(content, list) else []
            results = [block for block in blocks if block["type"] == "tool_result"]
            pairs += [("tool", _text(block["content"])) for block in results]
            if not results:
                pairs.append((message["role"], _text(content)))
        return pairs


def _role_of(item):
    return "tool" if "output" in item else item.get("role", "assistant")


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""
