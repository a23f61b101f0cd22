"""The tables in a Markdown document."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchproof_tables._grid import Request
from benchproof_tables._latex_text import MAX_CELL_LENGTH, latex_to_text
from benchproof_tables._printed import PrintedTable, check_printed_size

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Plus signs too, as databases and tabulate draw them.
RULE = re.compile(r"^(?=[^\n-]*-)(?=[^\n|+]*[|+])[-=:|+ \t]+$", re.MULTILINE)
# Starting from a line break makes the search of a large file ten times as quick.
RULE_BELOW = re.compile(rf"\n(?=[-=:|+ \t]){RULE.pattern}", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_SECTION = re.compile(r"[| ]*+([*_])[^|]+\1[| ]*+")
_FOOTNOTE = re.compile(r"\[\^\w+\]")
_MARKUP = re.compile(r"[*`<&~\\\[$]|\b_|_\b")
_MATH = re.compile(r"\$[^$]*[\\^_][^$]*\$|(?<!\d)\$[\d.]+\$")
_TUPLE = re.compile(r"\('([^']*)'(?:, '([^']*)')(?:, '([^']*)')?\)")
_EMOJI = {":white_check_mark:": "✓", ":heavy_check_mark:": "✓", ":x:": "✗"}


def markdown_tables(text: str, request: Request) -> Iterator[PrintedTable]:
    check_printed_size(text.count("|") // 2, request)
    lines = text.split("\n")
    heading, table = "", None
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if table and RULE.match(line) and _is_drawn(line, number, table):
            continue
        if table and "|" in line:
            table.rows.append(_split(line) if request.verbatim else [*map(_plain, _split(line))])
            table.lines.append(number)
            if _SECTION.fullmatch(line):
                table.spans.append((len(table.rows) - 1, 0, len(table.rows[0])))
            continue
        if table:
            yield table
            table = None
        if "|" in line and RULE.match(below):
            table = PrintedTable([heading] if heading else [], [_names(line)], [number])
        elif line.startswith("#"):
            heading = _plain(line.strip("# "))
    if table:
        yield table


def _is_drawn(line: str, number: int, table: PrintedTable) -> bool:
    """Tell a rule from a row whose cells are all dashes, or plus and minus signs."""
    return number == table.lines[0] + 1 or "---" in line or "===" in line


def _names(line: str) -> list[str]:
    """pandas writes the names of a MultiIndex as tuples."""
    return [
        ".".join(filter(None, parts.groups())) if (parts := _TUPLE.fullmatch(name)) else name
        for name in map(_plain, _split(line))
    ]


def _split(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _plain(cell: str) -> str:
    if not _MARKUP.search(cell) or len(cell) > MAX_CELL_LENGTH:
        return _EMOJI.get(cell, cell)
    cell = _MATH.sub(lambda math: latex_to_text(math[0]), _FOOTNOTE.sub("", cell))
    pieces, is_raised = [], False
    for token in _parser().parseInline(cell)[0].children or ():
        if token.type == "html_inline":
            tag = token.content.lower()
            if not re.match(
                r"</?(b|i|u|a|s|br|em|ins|su[bp]|span|strong|font|mark|small|code)\b", tag
            ):
                pieces.append(token.content)  # Such as the level <eos>.
            is_raised = tag == "<sup>"
            pieces.append(" " if tag.startswith("<br") else "")
        elif token.type in {"text", "code_inline", "image"}:
            # A footnote's number must not become one more digit.
            pieces.append("^" * (is_raised and token.content[:1].isdigit()) + token.content)
    return " ".join("".join(pieces).split())


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
