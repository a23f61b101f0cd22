"""Tables that were written to be looked at, of which a document may hold several."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchproof import UsageError
from benchproof_tables._grid import HEADER_ROWS, Request
from benchproof_tables._header import Header, Row, names_the_index
from benchproof_tables._sheet import Sheet, as_cells, fold

MAX_PRINTED_CELLS = 200_000
_TABLES_SHOWN = 30


@dataclass
class PrintedTable:
    titles: Sequence[str]
    """Its heading, caption or label."""
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    """The row, column and width of each cell that spans columns."""

    def square(self, request: Request) -> None:
        """Give every row as many cells as the longest."""
        width = max(map(len, self.rows), default=0)
        request.check_size(0, width)
        check_printed_size(len(self.rows) * width, request)
        for row in self.rows:
            row += [""] * (width - len(row))

    def head(self) -> list[Row]:
        return head_of([list(row) for row in self.rows[:HEADER_ROWS]], self.spans)


def head_of(rows: list[list[str]], spans: Sequence[tuple[int, int, int]]) -> list[Row]:
    """Repeat each spanning cell across its columns, as it names them all."""
    for top, left, width in spans:
        if top < len(rows):
            row = rows[top]
            row[left : left + width] = row[left : left + 1] * len(row[left : left + width])
    return list(rows)


def check_printed_size(cells: int, request: Request) -> None:
    if cells > MAX_PRINTED_CELLS:
        raise UsageError(
            f"{request.source}: more than the limit of {MAX_PRINTED_CELLS:,} cells in Markdown or "
            "LaTeX. Save the table as CSV."
        )


def read_printed(tables: Sequence[PrintedTable], request: Request) -> Sheet:
    numbered = dict(enumerate(tables, 1))
    if request.choice is not None:
        numbered = _chosen(numbered, request.choice, request)
    headers = {
        number: header
        for number, table in numbered.items()
        if (header := request.find_header(table.head()))
    }
    if not headers:
        raise request.no_header(table.head() for table in numbered.values())
    if len(headers) > 1:
        raise UsageError(
            f"{request.source}: several tables have a column {request.wanted}. Choose the sheet, "
            f"by its number or title: {_listed({number: numbered[number] for number in headers})}."
        )
    [(number, header)] = headers.items()
    return _sheet(numbered[number], header, request)


def _chosen(
    tables: dict[int, PrintedTable], choice: str, request: Request
) -> dict[int, PrintedTable]:
    if choice.isdecimal() and int(choice) in tables:
        return {int(choice): tables[int(choice)]}
    for fits in (str.__eq__, str.__contains__):
        if found := {
            number: table
            for number, table in tables.items()
            if any(fits(fold(title), fold(choice)) for title in table.titles)
        }:
            return found
    raise UsageError(f"{request.source}: no table is named {choice!r}. Tables: {_listed(tables)}.")


def _listed(tables: dict[int, PrintedTable]) -> str:
    return ", ".join(
        f"{number} ({': '.join([f'line {table.lines[0]}', *table.titles[:1]])[:60]})"
        for number, table in list(tables.items())[:_TABLES_SHOWN]
    )


def _sheet(table: PrintedTable, header: Header, request: Request) -> Sheet:
    names, start = list(header.names), header.end
    if start < len(table.rows) and names_the_index(names, table.rows[start]):
        names = [cell or name for cell, name in zip(table.rows[start], names, strict=True)]
        start += 1
    wide = {top for top, _, width in table.spans if width >= len(names) - 1}
    rows, lines, sections, section = [], [], [], ""
    for index in range(start, len(table.rows)):
        row = table.rows[index]
        if row == names or row in table.rows[: header.end]:
            continue  # A long table repeats its header.
        if index in wide and len(names) > 1 and sum(map(bool, row)) == 1:
            section = max(row)
        else:
            rows.append(row)
            lines.append(table.lines[index])
            sections.append(section)
    columns = [as_cells([row[place] for row in rows]) for place in range(len(names))]
    for place in reversed(range(1, len(names))):
        # Papers align deviations by giving them a column of their own, under the same name.
        if (
            names[place] in ("", names[place - 1])
            and np.strings.startswith(columns[place], "±").any()
        ):
            deviations = np.strings.replace(
                np.strings.replace(columns.pop(place), " ", ""), "±", " ± "
            )
            columns[place - 1] += deviations
            del names[place]
    labels = [row[0] for row in rows]
    if len(set(zip(sections, labels, strict=True))) > len(set(labels)):
        # Rows of one name under several headings would otherwise pass for repeats.
        names.insert(0, "section")
        columns.insert(0, as_cells(sections))
    return request.sheet(names, columns, np.array(lines, dtype=np.intp), "line")
