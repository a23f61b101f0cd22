"""The loop is tested on each API, through its provider's real SDK."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent / "support"))

from chat_fixtures import *  # noqa: F403


@pytest.fixture(params=["responses", "chat", "messages"])
def api(request):
    return request.param
