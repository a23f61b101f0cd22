"""Cutting source text into lines and marked pieces."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchproof_html._panels import Source, Span

MAX_LINES = 1000
MAX_COLUMNS = 1000
# Not str.splitlines, which also breaks at form feeds, where editors do not.
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Line(NamedTuple):
    number: int
    after_gap: bool
    pieces: list[tuple[str, Span | None]]
    starting: list[tuple[str, str]]
    """The tone and label of the marks that start here."""


class Excerpt(NamedTuple):
    lines: list[Line]
    notes: list[str]


def excerpt(source: Source) -> Excerpt:
    texts = _LINE_BREAK.split(source.text)
    spans = [span for span in source.spans if span.line <= len(texts)]
    marks = defaultdict(list)
    for span in spans:
        last = min(max(span.end_line or 0, span.line), len(texts), span.line + MAX_LINES)
        for number in range(span.line, last + 1):
            marks[number].append(span)
    wanted = list(range(1, len(texts) + 1))
    if marks and source.context is not None:
        reach = min(source.context, MAX_LINES)
        near = {number + step for number in marks for step in range(-reach, reach + 1)}
        wanted = [number for number in wanted if number in near]
    shown = wanted[:MAX_LINES]
    lines = [
        Line(
            number,
            number - previous > 1,
            list(_pieces(texts[number - 1][:MAX_COLUMNS], number, marks[number])),
            list(dict.fromkeys((s.tone, s.label) for s in marks[number] if s.line == number)),
        )
        for previous, number in itertools.pairwise([shown[0] - 1, *shown])
    ]
    notes = []
    if len(shown) < len(wanted):
        notes.append(f"The first {MAX_LINES:,} of {len(wanted):,} lines are shown.")
    if any(len(texts[number - 1]) > MAX_COLUMNS for number in shown):
        notes.append(f"Lines are cut at {MAX_COLUMNS:,} characters.")
    if outside := len(source.spans) - len(spans):
        notes.append(f"Marks beyond the end of the text: {outside:,}.")
    return Excerpt(lines, notes)


def _pieces(text: str, number: int, spans: Sequence[Span]) -> Iterator[tuple[str, Span | None]]:
    owners: list[Span | None] = [None] * len(text)
    for span in spans:
        start = span.column if number == span.line else 0
        end = span.end_column if number == (span.end_line or span.line) else None
        owners[start:end] = [span] * len(owners[start:end])
    for owner, characters in itertools.groupby(zip(text, owners, strict=True), lambda x: x[1]):
        yield "".join(character for character, _ in characters), owner
