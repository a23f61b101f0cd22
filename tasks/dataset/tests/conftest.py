"""The runs here play against the loopback model of the chat adapters."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "adapters/chat/tests/support"))

from chat_fixtures import server  # noqa: F401
