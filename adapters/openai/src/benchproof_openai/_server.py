"""Sending requests to one server, and learning which of our own additions it refuses."""

import json
import logging
import re
from collections.abc import Collection
from typing import cast

import httpx2
import openai

from benchproof import Json
from benchproof_chat import Completion, Endpoint, ProviderError, Stream

# What we ask for unbidden, with the words by which a server refuses each.
_ADDITIONS = {
    "stream_options": re.compile("stream_options|include_usage"),
    "stream": re.compile(r"\bstream(ing)?\b", re.IGNORECASE),
    "include": re.compile(r"\binclude\b|encrypted content is not supported", re.IGNORECASE),
    "summary": re.compile(r"\breasoning\b(?!.effort)|\bsummar(y|ies)\b", re.IGNORECASE),
}
_LOST_WITHOUT = {
    "stream_options": "It may not report usage.",
    "stream": "A slow reply can no longer be told from a silent one.",
    "include": "The model may not get its reasoning back.",
    "summary": "Transcripts will lack the model's reasoning, if it has any.",
}
_logger = logging.getLogger("benchproof")


class Server:
    def __init__(self, endpoint: Endpoint, *, stream: bool) -> None:
        self.has_ended_a_stream = False
        self._endpoint = endpoint
        self._client: openai.AsyncOpenAI | None = None
        self._dropped = set() if stream else {"stream"}
        self._accepted: set[str] = set()

    def takes(self, addition: str) -> bool:
        return addition not in self._dropped

    def drop(self, addition: str) -> None:
        """Leave an addition out of every later request."""
        if self.takes(addition) and addition in _LOST_WITHOUT:
            loss = _LOST_WITHOUT[addition]
            _logger.warning(
                "%s is asked without %r from now on. %s", self._endpoint, addition, loss
            )
        self._dropped.add(addition)

    async def ask(
        self, path: str, body: dict[str, Json], stream: Stream, additions: Collection[str]
    ) -> Completion:
        """Send a request. `additions` names what it holds that the user did not ask for."""
        try:
            completion = await stream.read(await self._post(path, body))
        except ProviderError as error:
            if error.kind in ("rejected", "bad_request"):
                for addition, refusal in _ADDITIONS.items():
                    if addition in {*additions} - self._accepted and refusal.search(error.message):
                        self.drop(addition)
                        raise ProviderError("unsupported", error.message) from None
            raise
        self._accepted.update(additions)
        return completion

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    def connect(self) -> openai.AsyncOpenAI:
        if self._client is None:
            self._client = openai.AsyncOpenAI(
                api_key=self._endpoint.key(),
                base_url=self._endpoint.url,
                default_query=self._endpoint.query,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=10),
            )
        return self._client

    async def _post(self, path: str, body: dict[str, Json]) -> httpx2.Response:
        # The SDK's `create` would walk the whole history against its types on every turn, and its
        # streams hide keep-alives, and read nothing from a server that answers in plain JSON.
        try:
            response = await self.connect().post(
                path,
                content=json.dumps(body).encode(),
                cast_to=httpx2.Response,
                stream=True,
                stream_cls=openai.AsyncStream[Json],
                options={"security": {"bearer_auth": True}},
            )
        except openai.APIStatusError as error:
            failed = error.response
            raise ProviderError.from_response(
                failed.status_code, failed.headers, failed.text
            ) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = error.__cause__ or error
            unreachable = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise ProviderError("unreachable" if unreachable else "dropped", repr(cause)) from None
        # Asked for the response itself, the SDK builds no stream around it.
        return cast(httpx2.Response, response)
