"""Cells that hold several things."""

import ast
import json
import re
import warnings
from typing import Any

_QUOTED = r"""'(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+\""""
# NumPy writes no commas between the items, which Python would join into one.
_LIST_OF_TEXTS = re.compile(rf"\[\s*(?>(?:{_QUOTED})\s*,?\s*)*+\]", re.DOTALL)


def written_list(cell: str) -> list[Any] | None:
    """Read a list as JSON, Python or NumPy writes it into a cell. Numbers stay as typed."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        items: list[Any] = json.loads(cell, parse_float=str, parse_int=str, parse_constant=str)
        json.dumps(items, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return _python_list(cell)
    return [json.dumps(item) if isinstance(item, bool) else item or "" for item in items]


def _python_list(cell: str) -> list[Any] | None:
    if not _LIST_OF_TEXTS.fullmatch(cell):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # Of an escape such as \d, which is kept.
            items = [ast.literal_eval(item) for item in re.findall(_QUOTED, cell)]
        "".join(items).encode()
    except (ValueError, SyntaxError):
        return None
    return items


def is_list_of_texts(cell: Any) -> bool:
    return isinstance(cell, str) and _LIST_OF_TEXTS.fullmatch(cell) is not None


def items_of(cell: Any, separator: str | None, *, may_be_written: bool = True) -> list[Any]:
    """Return a cell's items: one if it is plain, and none if it is empty."""
    if isinstance(cell, list):
        return cell
    if not isinstance(cell, str):
        return [cell]
    if may_be_written and (items := written_list(cell)) is not None:
        return items
    if separator and separator in cell:
        return [item.strip() for item in cell.split(separator) if item.strip()]
    return [cell] if cell.strip() else []
