"""Keeping the environment's keys out of everything that is stored or printed.

Providers echo a wrong key in their errors, and agents print their environment when they crash.
"""

import os
import re
from collections.abc import Mapping
from typing import Any

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(_\d+)?$", re.IGNORECASE)
_SHORTEST_SECRET = 8


def secrets(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the name of each variable that holds a secret by its value, the longest first."""
    values = {environment[name].strip(): name for name in environment if _SECRET_NAME.search(name)}
    longest_first = sorted(values, key=len, reverse=True)
    return {value: values[value] for value in longest_first if len(value) >= _SHORTEST_SECRET}


def redact(value: Any, known: dict[str, str]) -> Any:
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
    return str(redact(text, secrets(environment)))
