import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[3] / "adapters" / "chat" / "tests" / "support"))

from chat_fixtures import *  # noqa: F403


@pytest.fixture
def api():
    return "chat"
