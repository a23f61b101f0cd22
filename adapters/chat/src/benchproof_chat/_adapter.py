"""The base of every provider's adapter."""

import logging
import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar

from benchproof import Adapter, Json, Provenance, Registry, Step, Task, UsageError
from benchproof_chat._conversation import Conversation
from benchproof_chat._endpoint import Endpoint
from benchproof_chat._health import Health
from benchproof_chat._listed_prices import listed_price
from benchproof_chat._loop import Loop
from benchproof_chat._options import ChatOptions
from benchproof_chat._prices import how_to_add, price_of

# 2025-08-07 or 20250807; or four digits after a dash, as in -0613 and -2507.
_DATE = re.compile(r"20\d\d-?[01]\d-?[0-3]\d|-\d{4}(?!\w)")
_logger = logging.getLogger("benchproof")


class ChatAdapter(Adapter):
    """Plays with the model that the argument names. A subclass supplies the conversation.

    Set `variable_prefix` and `default_url`, and return a `Conversation` from `conversation`. Its
    `ask` sends the history once, and returns a `Completion` or raises `ProviderError`. Read the
    response with a subclass of `Stream`, so that a slow reply can be told from a silent one.
    """

    Options: ClassVar[type[ChatOptions]] = ChatOptions
    repeatable = False
    task_features: Collection[str] = ("conversation",)
    """Add `images` if the conversation sends those of `add_brief` and of each `ToolResult`."""

    saves_turns: ClassVar[bool] = False
    """Set it if `Completion.native` is plain JSON, and all that `add_reply` needs. An interrupted
    episode then gets its earlier replies back, and does not pay for them again."""

    pins_price: ClassVar[bool] = False
    """Set it to keep the price in the manifest, so that a run cannot go on at another."""

    variable_prefix: str
    """`ACME` reads the variables ACME_API_KEY and ACME_BASE_URL into `self.endpoint`."""

    default_url: str

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if not argument.strip():
            raise UsageError("Name the model after a colon: --adapter PROVIDER:MODEL.")
        self.endpoint = Endpoint(options.env_prefix or self.variable_prefix, self.default_url)
        self._health = Health(self.endpoint, options.retries)
        self._price = price_of(argument) or listed_price(argument, self.endpoint, self.default_url)
        self.knows_cost = self._price is not None
        if options.max_step_cost and not self.knows_cost:
            raise UsageError(f"max_step_cost needs the model's price. {how_to_add(argument)}")

    @abstractmethod
    def conversation(self, step: Step) -> Conversation:
        """Start an empty conversation that offers `step.tools`."""

    def provenance(self) -> Provenance:
        pins: dict[str, Json] = {"server": self.endpoint.pinned()}
        if self._price and self.pins_price:
            pins["price"] = self._price.model_dump(mode="json", exclude_defaults=True)
        return Provenance(model=self.argument, pins=pins)

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        if not self.knows_cost:
            # Not a caveat for reports, which are shared: it names a path on this machine.
            _logger.warning("The cost will be unknown. %s", how_to_add(self.argument))
        if self._may_be_an_alias():
            yield (
                f"The name {self.argument!r} has no date, so it may be an alias that comes to mean "
                "another model. Each episode records the name that the server returned."
            )

    def _may_be_an_alias(self) -> bool:
        return not _DATE.search(self.argument)

    async def play(self, step: Step) -> Json:
        conversation = self.conversation(step)
        loop = Loop(step, conversation, self._health, self.options, self._price, self.saves_turns)
        return await loop.play()

    async def close(self) -> None:
        self._health.warn_of_unmetered()
