"""From a panel to what its template and the figure script need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from benchproof import Json, printable
from benchproof_html._hook import Gap
from benchproof_html._panels import (
    Bars,
    Figure,
    HeatMap,
    Intervals,
    Panel,
    Source,
    Table,
    Value,
)
from benchproof_html._source import excerpt
from benchproof_html._spelling import rounded

MAX_ROWS = 2000
MAX_POINTS = 20_000
MAX_LABELS = 200


@dataclass(frozen=True)
class View:
    kind: str
    panel: Panel | Gap
    content: Any = None
    notes: Sequence[str] = field(default=())


def view(panel: Panel | Gap) -> View:
    if isinstance(panel, Table):
        numeric = [
            all(_is_number(row[column]) for row in panel.rows[:MAX_ROWS])
            for column in range(len(panel.header))
        ]
        content = {"rows": panel.rows[:MAX_ROWS], "numeric": numeric}
        return View("table", panel, content, _cut(len(panel.rows), MAX_ROWS, "rows"))
    if isinstance(panel, Source):
        return View("source", panel, *excerpt(panel))
    if isinstance(panel, Figure):
        return _figure(panel)
    return View(type(panel).__name__.lower(), panel)


def _is_number(value: Value) -> bool:
    return not isinstance(value, str | bool)


def _figure(panel: Figure) -> View:
    if isinstance(panel, Bars):
        name, limit = "bars", MAX_LABELS
    elif isinstance(panel, Intervals):
        name, limit = "intervals", MAX_LABELS
    elif isinstance(panel, HeatMap):
        name, limit = "cells", MAX_ROWS
    else:
        name, limit = "points", MAX_POINTS
    items = getattr(panel, name)
    settings = panel.model_dump(exclude={name, "caption", "wide"})
    content: dict[str, Json] = {key: _plain(value) for key, value in settings.items()}
    content["kind"] = type(panel).__name__
    content["items"] = [
        {key: _plain(value) for key, value in vars(item).items() if value is not None}
        for item in items[:limit]
    ]
    return View("figure", panel, content, _cut(len(items), limit, name))


def _plain(value: Json) -> Json:
    return printable(value) if isinstance(value, str) else rounded(value)


def _cut(count: int, limit: int, noun: str) -> list[str]:
    return [f"The first {limit:,} of {count:,} {noun} are shown."] if count > limit else []
