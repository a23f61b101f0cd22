import http.server
import sys
import threading
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent / "support"))


@pytest.fixture
def play(cli):
    """Run two whatworked tasks into a folder."""

    def run(out, adapter="control:ridge-main", *flags, exits=0):
        tasks = ["--task", "airfoil", "--task", "banknote"]
        chosen = [] if "--corpus" in flags or "--split" in flags else tasks
        arguments = ["whatworked", "--adapter", adapter, *chosen, *flags, "--out", out]
        return cli("run", *arguments, exits=exits)

    return run


@pytest.fixture
def loopback_port():
    """The port of a server of our own."""
    handler = http.server.BaseHTTPRequestHandler
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()
