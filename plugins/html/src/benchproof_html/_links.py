"""Addresses of episodes within a page. address.js and query.js read what is written here."""

import json
import re
from collections.abc import Mapping
from urllib.parse import urlencode

from benchproof import printable
from benchproof_html._panels import Value
from benchproof_html._spelling import rounded, spell

_OWN_COLUMNS = frozenset(
    {"task", "score", "result", "passed", "run", "group", "repeat", "status", "failure"}
    | {"run_id", "retried_after", "mistakes"}
)
_NAME_AND_SIGN = re.compile(r"(.+?)(<=|>=|!=|<|>|~)?", re.DOTALL)
_BARE = re.compile(r'[^\s"<>=!~]+')


def column_name(name: str, source: str) -> str:
    """Name the column of a label or a metric, apart from those that every table has."""
    return f"{source}.{name}" if name in _OWN_COLUMNS else name


def link(where: Mapping[str, Value] | None, run: int | None = None) -> str | None:
    """Return the address of some episodes. `run` is their run's number on a page of several."""
    if where is None:
        return None
    if where.keys() == {"task", "repeat"}:
        state = {"episode": printable(str(where["task"])), "repeat": where["repeat"], "of": run}
    else:
        terms = " ".join(_term(name, value) for name, value in where.items())
        state = {"filter": terms, "run": run, "at": "episodes"}
    return "#" + urlencode({name: value for name, value in state.items() if value is not None})


def _term(key: str, value: Value) -> str:
    parts = _NAME_AND_SIGN.fullmatch(key)
    name, sign = (parts[1], parts[2] or "=") if parts else (key, "=")
    text = spell(value) if isinstance(value, bool | None) else str(rounded(value))
    return f"{_word(name)}{sign}{_word(text)}"


def _word(text: str) -> str:
    text = printable(text)
    return text if _BARE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
