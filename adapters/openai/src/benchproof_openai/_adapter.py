"""`openai:MODEL`: a model of OpenAI, or any behind a server that speaks one of its APIs."""

from typing import Any, ClassVar

from benchproof import Provenance, Registry, Step
from benchproof_chat import ChatAdapter, Conversation
from benchproof_openai._chat import Chat
from benchproof_openai._options import OpenAIOptions
from benchproof_openai._responses import Responses
from benchproof_openai._server import Server

# Their reasoning models take tools only through the Responses API.
_HOSTS_WITH_RESPONSES = (
    ".openai.com",
    ".openai.azure.com",
    ".cognitiveservices.azure.com",
    ".services.ai.azure.com",
)
# Their reasoning models refuse `max_tokens`, which is the only name that some other servers know.
_HOSTS_WITH_THE_NEW_NAME = (".openai.com", ".azure.com")


class OpenAIAdapter(ChatAdapter):
    """Plays with a model of OpenAI, or of the compatible server in OPENAI_BASE_URL."""

    Options = OpenAIOptions
    variable_prefix = "OPENAI"
    default_url = "https://api.openai.com/v1"
    task_features = ("conversation", "images")
    saves_turns = True
    pins_price = True
    earlier: ClassVar[tuple[type[ChatAdapter], ...]]

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        self._api = options.api or self._default_api()
        self._server = Server(self.endpoint, stream=options.stream)

    def provenance(self) -> Provenance:
        pinned = super().provenance()
        return pinned.model_copy(update={"pins": {**pinned.pins, "api": self._api}})

    def conversation(self, step: Step) -> Conversation:
        self._server.connect()
        if self._api == "responses":
            return Responses(self._server, self.argument, self.options, step)
        renamed = self.endpoint.host.endswith(_HOSTS_WITH_THE_NEW_NAME)
        limit_name = "max_completion_tokens" if renamed else "max_tokens"
        return Chat(self._server, self.argument, self.options, step, limit_name)

    async def close(self) -> None:
        await super().close()
        await self._server.close()

    def _default_api(self) -> str:
        # Azure's older addresses name a deployment, and have no Responses API below it.
        is_older = "/deployments/" in self.endpoint.url or self.endpoint.url.endswith("/models")
        has_responses = self.endpoint.host.endswith(_HOSTS_WITH_RESPONSES) and not is_older
        return "responses" if has_responses and not _only_chat_takes(self.options) else "chat"


class _FirstRevision(OpenAIAdapter):
    """Goes on with the runs that began when Chat Completions was the only API."""

    pins_price = False

    def provenance(self) -> Provenance:
        return ChatAdapter.provenance(self)

    def _default_api(self) -> str:
        return "chat"


OpenAIAdapter.earlier = (_FirstRevision,)


def _only_chat_takes(options: OpenAIOptions) -> bool:
    if options.send_seed or not options.extra_body:
        return options.send_seed
    # These take long to import.
    from openai.types.chat.completion_create_params import CompletionCreateParamsBase as ChatFields
    from openai.types.responses.response_create_params import ResponseCreateParamsBase as Fields

    return any(
        name in ChatFields.__annotations__ and name not in Fields.__annotations__
        for name in options.extra_body
    )
