"""The loop is tested through the real SDK of each provider."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent / "support"))

from chat_fixtures import *  # noqa: F403


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param
