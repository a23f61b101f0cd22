"""From a panel to what its template and the figure script need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchproof import Json, printable
from benchproof_html._hook import Gap
from benchproof_html._links import link
from benchproof_html._panels import (
    Bar,
    Bars,
    Cell,
    Figure,
    HeatMap,
    Interval,
    Intervals,
    Panel,
    Point,
    Source,
    Table,
    Tone,
    Value,
)
from benchproof_html._source import excerpt
from benchproof_html._spelling import rounded, spell_apart

MAX_ROWS = 2000
MAX_POINTS = 20_000
MAX_LABELS = 200
# A wider table has each row folded into lines on a phone.
_CHARACTERS_ON_A_PHONE = 32


class Row(NamedTuple):
    cells: list[tuple[Value, str]]
    """Each value, and how it is spelt."""
    link: str | None
    tone: Tone


@dataclass(frozen=True)
class View:
    kind: str
    panel: Panel | Gap
    content: Any = None
    notes: Sequence[str] = field(default=())


def view(panel: Panel | Gap, run: int | None = None) -> View:
    """`run` is the number of the run that the panel is about, on a page of several."""
    if isinstance(panel, Table):
        return _table(panel, run)
    if isinstance(panel, Source):
        return View("source", panel, *excerpt(panel))
    if isinstance(panel, Figure):
        return _figure(panel, run)
    return View(type(panel).__name__.lower(), panel)


def _table(panel: Table, run: int | None) -> View:
    shown = panel.rows[:MAX_ROWS]
    numeric = [all(_is_number(row[column]) for row in shown) for column in range(len(panel.header))]
    rows = [
        Row(
            list(zip(cells, spell_apart(cells), strict=True)),
            link(panel.where[number], run) if panel.where else None,
            panel.tones[number] if panel.tones else "neutral",
        )
        for number, cells in enumerate(shown)
    ]
    longest = max((sum(len(text) for _, text in row.cells) for row in rows), default=0)
    content = {"rows": rows, "numeric": numeric, "stacks": longest > _CHARACTERS_ON_A_PHONE}
    return View("table", panel, content, _cut(len(panel.rows), MAX_ROWS, "rows"))


def _is_number(value: Value) -> bool:
    return not isinstance(value, str | bool)


def _figure(panel: Figure, run: int | None) -> View:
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
    content["items"] = [_item(item, run) for item in items[:limit]]
    return View("figure", panel, content, _cut(len(items), limit, name))


def _item(item: Bar | Interval | Point | Cell, run: int | None) -> Json:
    fields = vars(item) | {"where": None, "link": link(item.where, run)}
    # An interval can be narrow beside its value.
    digits = 7 if fields.get("low") is None else 13
    return {key: _plain(value, digits) for key, value in fields.items() if value is not None}


def _plain(value: Json, digits: int = 7) -> Json:
    return printable(value) if isinstance(value, str) else rounded(value, digits)


def _cut(count: int, limit: int, noun: str) -> list[str]:
    return [f"The first {limit:,} of {count:,} {noun} are shown."] if count > limit else []
