"""The tables in a LaTeX document."""

import re
from collections.abc import Iterator

from benchproof_tables._grid import MAX_COLUMNS, Request
from benchproof_tables._latex_text import GROUP, MAX_CELL_LENGTH, OPTIONS, latex_to_text
from benchproof_tables._printed import PrintedTable, check_printed_size

BEGIN = re.compile(
    r"\\begin\{(?:(?:tabular[*xy]|xltabular)\}\s*\{[^{}]*\}|(?:tabular|longtable|NiceTabular|tblr)\})"
)
_COLUMN_TYPES = re.compile(rf"{OPTIONS}\s*{GROUP}")
_COMMENT = re.compile(r"(\\[\\%])|%.*")
_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\tabularnewline|\\.|[{}&]")
_RULE = re.compile(
    rf"\s*(?:\*|\[[-\d.]+\s*[a-z]{{2}}\]|\\(?:(?:top|mid|bottom)rule|h(?:dash)?line|addlinespace"
    rf"|end(?:first)?head|end(?:last)?foot){OPTIONS}"
    rf"|\\(?:cmidrule|c(?:dash)?line|hhline|Xhline|noalign|rowcolor|arrayrulecolor|caption|label)"
    rf"{OPTIONS}(?:\([^()]*\))?\s*{GROUP}|\\specialrule(?:{GROUP}){{3}})"
)
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*\{{?(\d{{1,5}})\}}?\s*{GROUP}")
_MULTIROW = re.compile(
    rf"\\multirow{OPTIONS}\s*\{{(-?\d{{1,5}})[.\d]*\}}{OPTIONS}\s*(?:\*|{GROUP}){OPTIONS}"
)
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand\*?\s*\{{?|def\s*)\\([a-zA-Z]+)\}}?\s*(?:\[([1-9])\])?\s*({GROUP})"
)
_USE = re.compile(r"\\([a-zA-Z]+)")
_ARGUMENT = re.compile(rf"\s*({GROUP})")
_BARE_ROWS = re.compile(r"(?:\s*+(?>[\\%][^&\n]*+\n\s*+)*+[^&\n]*+&(?>.*\\\\).*+){2}")
_TITLE = re.compile(rf"\\(?:caption|label){OPTIONS}\s*({GROUP})")
_FLOAT_REACH = 5_000
_MOST_EXPANSIONS = 20

Commands = dict[str, tuple[int, str]]
"""The number of arguments and the body of each command that the document defines."""


def is_bare_rows(text: str) -> bool:
    """Tell whether a text is only the rows of a table, as a paper's \\input takes them."""
    return "&" in (start := text[:_FLOAT_REACH]) and _BARE_ROWS.match(start) is not None


def latex_tables(text: str, request: Request) -> Iterator[PrintedTable]:
    check_printed_size(text.count("&"), request)
    text = _COMMENT.sub(lambda found: found[1] or "", text) + "\\end{tabular}"
    if not BEGIN.search(text):
        if not is_bare_rows(text):
            return
        text = "\\begin{tabular}{}" + text
    commands = {name: (int(count or 0), body) for name, count, body in _DEFINITION.findall(text)}
    position, counted, line = 0, 0, 1
    while begin := BEGIN.search(text, position):
        types = _COLUMN_TYPES.match(text, begin.end())
        rows, position = _split(text, (types or begin).end())
        table = PrintedTable(_titles(text, begin.start(), position))
        tall: list[tuple[int, int, int]] = []
        for start, cells in rows:
            line += text.count("\n", counted, start)
            counted = start
            table.rows.append([])
            table.lines.append(line)
            for cell in cells:
                _add_cell(_expand(cell, commands), table, tall)
            check_printed_size(len(table.rows) * len(table.rows[-1]), request)
        table.square(request)
        for top, left, height in tall:
            spanned = (
                range(top + 1, top + height) if height > 0 else range(top - 1, top + height, -1)
            )
            for index in spanned:
                if not 0 <= index < len(table.rows) or table.rows[index][left]:
                    break
                table.rows[index][left] = table.rows[top][left]
        yield table


def _split(text: str, start: int) -> tuple[list[tuple[int, list[str]]], int]:
    """Return where each row starts and the source of its cells, and where the table ends."""
    rows: list[tuple[int, list[str]]] = []
    cells: list[str] = []
    row_start = start = position = _after_rules(text, start)
    depth = 0
    while token := _TOKEN.search(text, position):
        mark, position = token[0], token.end()
        depth += mark.startswith(("{", "\\begin")) - mark.startswith(("}", "\\end"))
        if depth > 0 or (depth == 0 and mark not in {"&", "\\\\", "\\tabularnewline"}):
            continue
        cells.append(text[start : token.start()])
        start = position
        if mark == "&":
            continue
        if any(map(str.strip, cells)):
            rows.append((row_start, cells))
        if depth < 0:
            return rows, position
        cells = []
        row_start = start = position = _after_rules(text, position)
    return rows, len(text)


def _after_rules(text: str, position: int) -> int:
    while rule := _RULE.match(text, position):
        position = rule.end()
    while text[position : position + 1].isspace():
        position += 1
    return position


def _add_cell(source: str, table: PrintedTable, tall: list[tuple[int, int, int]]) -> None:
    row = table.rows[-1]
    place = len(table.rows) - 1, len(row)
    wide = _MULTICOLUMN.search(source)
    width = min(int(wide[1]), MAX_COLUMNS - len(row)) if wide else 1
    if width > 1:
        table.spans.append((*place, width))
    if high := _MULTIROW.search(source):
        tall.append((*place, int(high[1])))
    row += [latex_to_text(_MULTIROW.sub("", _MULTICOLUMN.sub("", source))), *[""] * (width - 1)]


def _expand(source: str, commands: Commands) -> str:
    """Put in the bodies of the document's own commands, which may use one another."""
    for _ in range(_MOST_EXPANSIONS if commands else 0):
        use = next((use for use in _USE.finditer(source) if use[1] in commands), None)
        if use is None or len(source) > MAX_CELL_LENGTH:
            break
        (count, body), end = commands[use[1]], use.end()
        for number in range(1, count + 1):
            if argument := _ARGUMENT.match(source, end):
                body = body[:MAX_CELL_LENGTH].replace(f"#{number}", argument[1])
                end = argument.end()
        source = source[: use.start()] + body + source[end:]
    return source


def _titles(text: str, start: int, end: int) -> list[str]:
    """Return the caption and label of the float that a table is in."""
    before = text[max(0, start - _FLOAT_REACH) : start].rpartition("\\end{table")[2]
    opening = re.search(r"\\begin\{table\*?\}(?s:.*)", before)
    after = text[end : end + _FLOAT_REACH].partition("\\end{table")[0]
    around = opening[0] + after if opening else text[start:end]
    return [latex_to_text(title) for title in _TITLE.findall(around)]
