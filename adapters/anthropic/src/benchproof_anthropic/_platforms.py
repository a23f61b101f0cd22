"""Where Claude is served, and the SDK's own client for each place."""

import importlib
import json
import os
import re
from typing import Any, TypeAlias

import anthropic
import httpx2

from benchproof import Json, UsageError
from benchproof_chat import Endpoint, ProviderError

_Client: TypeAlias = (
    anthropic.AsyncAnthropic
    | anthropic.AsyncAnthropicBedrock
    | anthropic.AsyncAnthropicBedrockMantle
    | anthropic.AsyncAnthropicVertex
)


class Platform:
    """Anthropic's own API, or a server that imitates it."""

    variable_prefix = "ANTHROPIC"
    default_url = "https://api.anthropic.com"
    caches_by_itself = True
    """Whether one `cache_control` for the whole request is understood."""

    _client: _Client | None = None

    def connect(self, endpoint: Endpoint) -> None:
        if self._client is None:
            self._client = self._new_client(
                endpoint,
                base_url=endpoint.url,
                default_query=endpoint.query,
                timeout=httpx2.Timeout(None, connect=10),
                max_retries=0,
            )

    async def post(self, body: dict[str, Json]) -> httpx2.Response:
        """Open a response. Not by `messages.create`: blocks must go back exactly as they came."""
        # This spares the SDK a walk through the whole history.
        return await self._post(content=json.dumps(body).encode(), stream=True)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    def _new_client(self, endpoint: Endpoint, **settings: Any) -> _Client:
        # Always given, or the SDK would send a stored login to whichever server is named.
        return anthropic.AsyncAnthropic(api_key=endpoint.key(), **settings)

    async def _post(self, **request: Any) -> httpx2.Response:
        assert self._client is not None
        response: httpx2.Response = await self._client.post(
            "/v1/messages", cast_to=httpx2.Response, **request
        )
        return response


class _Cloud(Platform):
    """Its client rewrites the body. Without a key, it signs in by the cloud's own library."""

    caches_by_itself = False
    extra: str
    library: str

    def connect(self, endpoint: Endpoint) -> None:
        try:
            importlib.import_module(self.library)
        except ImportError:
            raise UsageError(
                f"This platform needs {self.library}. "
                f"Install it with: pip install 'anthropic[{self.extra}]'"
            ) from None
        super().connect(endpoint)

    async def post(self, body: dict[str, Json]) -> httpx2.Response:
        try:
            return await self._post(body=body, stream="stream" in body)
        except anthropic.APIError:
            raise
        except Exception as error:
            # Whatever the library that signs in may raise.
            message = (
                f"nothing, as signing in failed: {error!r}. Sign in to the cloud, or use a key."
            )
            raise ProviderError("key", message) from None


class _Bedrock(_Cloud):
    variable_prefix = "ANTHROPIC_BEDROCK"
    extra, library = "bedrock", "boto3"
    address = "https://bedrock-runtime.{}.amazonaws.com"

    def __init__(self) -> None:
        self._region = _setting("AWS_REGION", "AWS_DEFAULT_REGION", example="us-east-1")
        self.default_url = self.address.format(self._region)

    def _new_client(self, endpoint: Endpoint, **settings: Any) -> _Client:
        # With any middleware, the client turns AWS's binary frames into server-sent events.
        return anthropic.AsyncAnthropicBedrock(
            aws_region=self._region,
            api_key=_key_if_set(endpoint),
            middleware=[_pass_on],
            **settings,
        )


class _BedrockMantle(_Bedrock):
    variable_prefix = "ANTHROPIC_BEDROCK_MANTLE"
    address = "https://bedrock-mantle.{}.api.aws/anthropic"

    def _new_client(self, endpoint: Endpoint, **settings: Any) -> _Client:
        return anthropic.AsyncAnthropicBedrockMantle(
            aws_region=self._region, api_key=_key_if_set(endpoint), **settings
        )


class _Vertex(_Cloud):
    variable_prefix = "ANTHROPIC_VERTEX"
    extra, library = "vertex", "google.auth"

    def __init__(self) -> None:
        self._project = _setting("ANTHROPIC_VERTEX_PROJECT_ID", example="my-project")
        self._region = region = _setting("CLOUD_ML_REGION", example="global")
        hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
        self.default_url = f"https://{hosts.get(region, f'{region}-aiplatform')}.googleapis.com/v1"

    def _new_client(self, endpoint: Endpoint, **settings: Any) -> _Client:
        return anthropic.AsyncAnthropicVertex(
            region=self._region,
            project_id=self._project,
            access_token=_key_if_set(endpoint),
            **settings,
        )


PLATFORMS: dict[str, type[Platform]] = {
    "anthropic": Platform,
    "bedrock": _Bedrock,
    "bedrock-mantle": _BedrockMantle,
    "vertex": _Vertex,
}


async def _pass_on(
    request: anthropic.APIRequest, call_next: anthropic.AsyncCallNext
) -> anthropic.AsyncAPIResponse[Any]:
    return await call_next(request)


def _setting(*variables: str, example: str) -> str:
    """Read a name that becomes part of an address."""
    value = next(filter(None, map(os.environ.get, variables)), "").strip()
    if not re.fullmatch(r"([a-z0-9.-]+:(?=[a-z]))?[a-z0-9-]+", value):
        raise UsageError(f"Set {variables[0]} to a name such as {example}.")
    return value


def _key_if_set(endpoint: Endpoint) -> str | None:
    return endpoint.key() if os.environ.get(endpoint.key_variable, "").strip() else None
