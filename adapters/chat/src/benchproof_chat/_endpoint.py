"""Where a provider is, and the key to it."""

import ipaddress
import os
from urllib.parse import parse_qsl, unquote, urlsplit

from benchproof import UsageError

_SHORTEST_SECRET = 8


class Endpoint:
    """The server that `PREFIX_BASE_URL` names, and the key in `PREFIX_API_KEY`.

    Attributes:
        url: the base URL without its query, which the SDKs cannot join a path to.
        query: that query's parameters.
        host: the server's name.
        key_variable, url_variable: the names of the two variables.
    """

    def __init__(self, prefix: str, default_url: str) -> None:
        self.key_variable, self.url_variable = f"{prefix}_API_KEY", f"{prefix}_BASE_URL"
        self._key = os.environ.get(self.key_variable, "").strip()
        try:
            parts = urlsplit(os.environ.get(self.url_variable, "").strip() or default_url)
            _ = parts.port  # It is checked only when it is read.
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            # Without its value, which may hold a password.
            raise UsageError(f"{self.url_variable} is not a URL like {default_url}.")
        self.url = parts._replace(query="", fragment="").geturl()
        self.query = dict(parse_qsl(parts.query))
        self.host = parts.hostname
        self._path = parts.path.rstrip("/")
        self._shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{self._path}"
        self._needs_key = self.host == urlsplit(default_url).hostname
        self._secrets = [self._key, unquote(parts.password or "")]
        self._secrets += [value for name, value in self.query.items() if name != "api-version"]

    def __str__(self) -> str:
        return self._shown

    def key(self) -> str:
        """Return the key, or a placeholder for a server that may need none."""
        if not self._key and self._needs_key:
            raise UsageError(
                f"Set {self.key_variable} to your key, or {self.url_variable} to another server."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that no key has.")
        return self._key or "none"

    def pinned(self) -> str:
        """Name the server without its port, so that a run resumes after it restarts on another."""
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host + self._path
        is_local = address.is_loopback or address.is_unspecified
        return ("localhost" if is_local else self.host) + self._path

    def redact(self, text: str) -> str:
        """Remove the key, and any secret in the URL, from what a server said."""
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[secret]")
        return text
