"""Redacting a piece of a program's output. The core finds a secret only where it is whole."""

import json
import os

from benchproof import without_secrets

_SHORTEST_PIECE = 8
_MARK = "[part of a secret]"


def without_cut_secrets(excerpt: str) -> str:
    """Hide the part of a secret with which a text begins or ends, or that it consists of."""
    values = [value.strip() for value in os.environ.values()]
    for value in sorted(values, key=len, reverse=True):
        first, last = excerpt[:_SHORTEST_PIECE], excerpt[-_SHORTEST_PIECE:]
        touches = len(first) == _SHORTEST_PIECE and (first in value or last in value)
        if touches and without_secrets(value) != value:
            excerpt = _without_ends_of(value, excerpt)
    return excerpt


def without_escaped_secrets(line: str) -> str:
    """Hide each secret in a line of JSON, even one whose quotes or line breaks are escaped."""
    for value in (value.strip() for value in os.environ.values()):
        for escaped in (json.dumps(value)[1:-1], repr(value)[1:-1]):
            if escaped != value and escaped in line and (hidden := without_secrets(value)) != value:
                line = line.replace(escaped, hidden)
    return without_secrets(line)


def _without_ends_of(secret: str, excerpt: str) -> str:
    if excerpt != secret and excerpt in secret:
        return _MARK
    lengths = range(len(secret), _SHORTEST_PIECE - 1, -1)
    front = next((n for n in lengths if excerpt.startswith(secret[-n:])), 0)
    if 0 < front < len(secret):
        excerpt = _MARK + excerpt[front:]
    back = next((n for n in lengths if excerpt.endswith(secret[:n])), 0)
    if 0 < back < len(secret):
        excerpt = excerpt[:-back] + _MARK
    return excerpt
