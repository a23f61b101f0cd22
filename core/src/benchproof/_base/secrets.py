"""Keeping keys out of everything that is stored or printed.

Providers echo a wrong key in their errors, and agents print their environment when they crash.
A name alone proves little: `SORT_KEY=timestamp` is no secret. So what is only suspected is taken
out of text for readers, and what is sure out of everything.
"""

import os
import re
from collections.abc import Mapping
from typing import Any

_SHORTEST_SECRET = 8
_SHORTEST_RANDOM_KEY = 20
_TELLING = (
    r"(?:api|access|private|auth|master)[-_]?key|token|secret|passw(?:or)?d|passphrase"
    r"|credentials?|authorization|(?<![a-z])(?:pat|pass)"
)
_TELLING_NAME = re.compile(rf"(?:{_TELLING})(?![a-z])", re.IGNORECASE)
_SUSPECT_NAME = re.compile(rf"(?:{_TELLING}|key)(?![a-z])", re.IGNORECASE)
_ABOUT_A_SECRET = re.compile(r"[-_](file|path|dir|ur[il]|name|type|env|var|variable)$", re.I)
_ISSUED_KEY = re.compile(
    r"(?<![\w-])(?:sk-|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|xox[bap]-|AIza|AKIA)"
    r"(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Z]|[\w-]{0,20}\w{20})[\w-]{16,}"
)
_NAMED_VALUE = re.compile(
    r"""(?=(?<![\w-])(?:(--[\w-]{1,60})\s+|([\w-]{1,60})["']?\s*[=:]\s*)"""
    r"""["']?(?:Bearer\s+)?([^\s"'&,]{1,200}))"""
)
_PASSWORD_IN_URL = re.compile(r"://[^\s/:@]+:([^\s/@$]+)@")


def secrets(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the name of each variable that may hold a secret by its value, the longest first."""
    found = {}
    for name, value in environment.items():
        if _SUSPECT_NAME.search(name) and not _ABOUT_A_SECRET.search(name):
            found[value.strip()] = name
        elif "@" in value and (password := _PASSWORD_IN_URL.search(value)):
            found[password[1]] = name
    longest_first = sorted(found, key=len, reverse=True)
    return {value: found[value] for value in longest_first if len(value) >= _SHORTEST_SECRET}


def surely_secret(suspected: Mapping[str, str]) -> dict[str, str]:
    """Keep those of `secrets` that no task or answer would hold by chance."""
    return {
        value: name
        for value, name in suspected.items()
        if _looks_random(value) or (_TELLING_NAME.search(name) and not value.isalpha())
    }


def _looks_random(value: str) -> bool:
    mixed = re.search(r"[a-zA-Z]\d+[a-zA-Z]|[A-Z]{2}[a-z]", value)
    return len(value) >= _SHORTEST_RANDOM_KEY and bool(mixed) and " " not in value


def holds_a_key(value: Any, name: str = "") -> bool:
    """Say whether a command or an option, which would be stored, has a key written into it."""
    if isinstance(value, dict):
        return any(holds_a_key(item, key) for key, item in value.items())
    if isinstance(value, list | tuple):
        before = [name, *(str(item) if str(item).startswith("--") else name for item in value)]
        return any(map(holds_a_key, value, before))
    if not isinstance(value, str):
        return False
    named = [(flag or key, given) for flag, key, given in _NAMED_VALUE.findall(value)]
    return (
        any(_is_a_key(*pair) for pair in [(name, value.removeprefix("Bearer ")), *named])
        or bool(_ISSUED_KEY.search(value) or _PASSWORD_IN_URL.search(value))
        or any(secret in value for secret in surely_secret(secrets()))
    )


def _is_a_key(name: str, value: str) -> bool:
    # A variable's name, a path or a model's special token says where a key is, or is no key.
    refers = re.match(r"[$<{\[/~.]|[A-Z]+(_[A-Z0-9]+)+$", value) or " " in value
    if refers or len(value) < _SHORTEST_SECRET or _ABOUT_A_SECRET.search(name):
        return False
    if _SUSPECT_NAME.search(name) and _looks_random(value):
        return True
    # A plain word or number is a key after `--token`, and none after `--token-counter`.
    is_plain = value.isalpha() or value.isdigit()
    return any(not is_plain or it.end() == len(name) for it in _TELLING_NAME.finditer(name))


def redact(value: Any, known: Mapping[str, str]) -> Any:
    """Copy text or a JSON value, with the name of its variable in place of each secret."""
    if isinstance(value, str):
        for secret, name in known.items():
            value = value.replace(secret, f"[{name}]")
        return value
    if isinstance(value, dict):
        return {redact(key, known): redact(item, known) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item, known) for item in value]
    return value


def without_secrets(text: str, environment: Mapping[str, str] = os.environ) -> str:
    """Put the name of its variable in place of each key. Do it before shortening the text."""
    return _ISSUED_KEY.sub("[key]", redact(text, secrets(environment)))
