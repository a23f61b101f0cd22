"""Serving a site to this machine's browsers, and to no page of another site."""

import io
import logging
import re
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs

from benchproof import UsageError
from benchproof_html._viewer.shelf import NotFound
from benchproof_html._viewer.site import Site

USUAL_PORT = 7878
_HOST = "127.0.0.1"
# Another name that resolves to this machine is another site's. Any port, as SSH may forward one.
_OUR_NAMES = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_logger = logging.getLogger("benchproof")


class Server(ThreadingHTTPServer):
    def __init__(self, site: Site, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.site = site
        # Neither the shelf nor a family's panels expect to be shared between threads.
        self.one_at_a_time = threading.Lock()

    @property
    def address(self) -> str:
        return f"http://{_HOST}:{self.server_port}/"


def listen(site: Site, port: int | None) -> Server:
    if port is None:
        with suppress(OSError):
            return Server(site, USUAL_PORT)
    try:
        return Server(site, port or 0)
    except OSError as error:
        message = f"Cannot listen on port {port}: {error.strerror}. Choose another --port."
        raise UsageError(message) from error


class _Handler(BaseHTTPRequestHandler):
    """It has no method but GET, so the base class refuses every other."""

    server: Server
    timeout = 60

    def do_GET(self) -> None:
        if not _OUR_NAMES.fullmatch(self.headers.get("Host", "")):
            self._reply(HTTPStatus.FORBIDDEN, f"Open {self.server.address} instead.")
            return
        try:
            with self.server.one_at_a_time:
                status, text = self._page()
        except NotFound as error:
            status, text = HTTPStatus.NOT_FOUND, str(error)
        except UsageError as error:
            status, text = HTTPStatus.UNPROCESSABLE_ENTITY, str(error)
        except Exception as error:
            text = f"The page could not be made: {type(error).__name__}: {error}"
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            _logger.warning("%s", text, exc_info=error)
        self._reply(status, text)

    def _page(self) -> tuple[HTTPStatus, str]:
        path, _, query = self.path.partition("?")
        page = self.server.site.page(path, parse_qs(query, keep_blank_values=True))
        if page.version and self.headers.get("If-None-Match") == f'"{page.version}"':
            return HTTPStatus.NOT_MODIFIED, ""
        text = io.StringIO()
        page.write(text)
        return HTTPStatus.OK, text.getvalue()

    def _reply(self, status: HTTPStatus, text: str) -> None:
        body = text.encode(errors="replace")
        kind = "html" if status is HTTPStatus.OK else "plain"
        about = {"Content-Type": f"text/{kind}; charset=utf-8", "Content-Length": str(len(body))}
        # A reader may leave a page before it has come.
        with suppress(ConnectionError, TimeoutError):
            self.send_response(status)
            for name, value in (about | _HEADERS).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Open pages ask for news every few seconds, which would fill the terminal."""
