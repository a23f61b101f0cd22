"""The tool loop, retries and prices that every model provider shares.

A provider is a subclass of `ChatAdapter` that returns a `Conversation` for each step.
"""

from benchproof_chat._adapter import ChatAdapter
from benchproof_chat._conversation import Completion, Conversation, Tokens, ToolCall, ToolResult
from benchproof_chat._endpoint import Endpoint
from benchproof_chat._faults import ProviderError
from benchproof_chat._options import ChatOptions
from benchproof_chat._stream import Stream

__all__ = [
    "ChatAdapter",
    "ChatOptions",
    "Completion",
    "Conversation",
    "Endpoint",
    "ProviderError",
    "Stream",
    "Tokens",
    "ToolCall",
    "ToolResult",
]
