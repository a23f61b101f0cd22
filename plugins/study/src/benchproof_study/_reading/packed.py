"""Columns that hold a whole dictionary in each cell, as W&B's API gives `config` and `summary`."""

import ast
from collections.abc import Iterator

from benchproof import UsageError
from benchproof_study._reading.trackers import Tracker
from benchproof_tables import Sheet, fold

PACKED_NAMES = ("summary", "metrics", "config", "params", "parameters", "hparams")
_LONGEST_CELL = 1_000_000
_MOST_CELLS = 5_000_000
_NULLS = ("None", "null")


def unpack(table: Sheet) -> Sheet:
    """Add a column such as `config.lr` for each key."""
    has_parameters = Tracker(table).names_parameters
    columns: dict[str, list[str]] = {}
    for position, name in enumerate(table.names):
        # scikit-learn's `params` repeats the columns beside it.
        if fold(name) not in PACKED_NAMES or (has_parameters and fold(name) == "params"):
            continue
        cells = table.cells(position)
        if not all(cell.startswith("{") for cell in cells if cell):
            continue
        for row, cell in enumerate(cells):
            try:
                entries = dict(_entries(name, _parse(cell or "{}")))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                raise table.error(row, position, f"{cell[:40]!r} is no dictionary.") from None
            for key, text in entries.items():
                if key not in columns:
                    _check_size(table, len(columns) + 1)
                    columns[key] = [""] * len(table)
                columns[key][row] = text
    new = {name: cells for name, cells in columns.items() if name not in table.names}
    return table.with_columns(new) if new else table


def _check_size(table: Sheet, columns: int) -> None:
    if columns * len(table) > _MOST_CELLS:
        raise UsageError(
            f"{table.source}: its dictionaries unpack to more than the limit of "
            f"{_MOST_CELLS:,} cells."
        )


def _parse(cell: str) -> ast.Dict:
    """Parse Python's notation or JSON. Nothing is evaluated, so any value may be any object."""
    tree = ast.parse(cell[:_LONGEST_CELL], mode="eval").body
    if not isinstance(tree, ast.Dict):
        raise ValueError(cell)
    return tree


def _entries(prefix: str, tree: ast.Dict) -> Iterator[tuple[str, str]]:
    for key, value in zip(tree.keys, tree.values, strict=True):
        name = f"{prefix}.{_text(key)}" if key else prefix
        if isinstance(value, ast.Dict):
            yield from _entries(name, value)
        else:
            yield name, "" if ast.unparse(value) in _NULLS else _text(value)


def _text(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return str(node.value).encode(errors="replace").decode().strip()
    # NumPy prints a number as np.float64(0.1).
    if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).startswith("np."):
        return _text(node.args[0])
    return ast.unparse(node)
