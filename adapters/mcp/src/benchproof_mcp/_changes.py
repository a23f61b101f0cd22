"""A server whose tools change, and which tells its client so."""

from typing import Any

from mcp import types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.types.version import MODERN_PROTOCOL_VERSIONS


class ChangingServer(Server[Any]):
    def __init__(self, name: str, **settings: Any) -> None:
        self._bus = InMemorySubscriptionBus()
        self._subscriptions = ListenHandler(self._bus)
        super().__init__(name, on_subscriptions_listen=self._subscriptions, **settings)

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        # Over HTTP the SDK calls this itself, and passes nothing.
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    async def announce_new_tools(self, call: ServerRequestContext[Any]) -> None:
        """Do it ahead of the reply to `call`."""
        if call.protocol_version in MODERN_PROTOCOL_VERSIONS:
            await self._bus.publish(ToolsListChanged())
        else:
            # With the reply, as stateless HTTP has no other way to such a client.
            changed = types.ToolListChangedNotification()
            await call.session.send_notification(changed, related_request_id=call.request_id)

    def end_subscriptions(self) -> None:
        self._subscriptions.close()
