"""What registries answer for an image that they lack, as skopeo relays it."""

import http.server
import json
import shutil
import threading
from types import SimpleNamespace

import pytest

from benchproof_release._images import Repository
from benchproof_release._programs import ProgramError


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = (200, "{}") if self.path == "/v2/" else self.server.answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def resolve(require, monkeypatch):
    require(shutil.which("skopeo"), "skopeo is missing: apt install skopeo")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def ask(status, code, message):
            body = json.dumps({"errors": [{"code": code, "message": message}]}) if code else message
            server.answer = status, body
            repository = Repository(f"127.0.0.1:{server.server_port}/team/bench")
            return repository.resolve(SimpleNamespace(tag="v1"))

        yield ask
        server.shutdown()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("MANIFEST_UNKNOWN", "manifest unknown"),
        ("NAME_UNKNOWN", "repository name not known to registry"),
        ("NOT_FOUND", "artifact team/bench:v1 not found"),
        ("NOT_FOUND", "repository team/bench not found"),
        (None, "Nothing here"),
    ],
)
def test_an_absent_image_is_no_error(resolve, code, message):
    assert resolve(404, code, message) is None


@pytest.mark.parametrize(
    "answer",
    [
        (401, "UNAUTHORIZED", "project team not found"),
        (403, "DENIED", "no access"),
        (500, "UNKNOWN", "the storage was not found"),
    ],
)
def test_any_other_refusal_is(resolve, answer):
    with pytest.raises(ProgramError):
        resolve(*answer)
