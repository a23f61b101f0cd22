"""What a piece of LaTeX prints, without its emphasis, colours and citations."""

import functools
import re
from typing import Any

MAX_CELL_LENGTH = 2_000


def _group(depth: int) -> str:
    inner = rf"|{_group(depth - 1)}" if depth else ""
    return rf"\{{(?>[^{{}}\\]|\\[\s\S]{inner})*+\}}"


GROUP = _group(8)
OPTIONS = r"(?>\s*\[[^\[\]]*\])*+"

# Commands whose first arguments print nothing, by the number of those.
_SILENT_ARGUMENTS = {
    1: r"(?:cell|row|text)?color|colorbox|cite[a-z]*|(?:paren|text|auto)cite|footnote|tnote|label"
    r"|[hv]?phantom|[hv]space|rotatebox|scalebox|raisebox|parbox|href",
    2: r"resizebox|rule|fontsize",
}
_SILENT = [
    re.compile(rf"\\(?:{names})(?![a-zA-Z])\*?{OPTIONS}(?:\s*{GROUP}){{{count}}}")
    for count, names in _SILENT_ARGUMENTS.items()
]
_SWITCHES = re.compile(
    r"\\(?:bf|it|em|rm|sc|sf|tt|ul|[a-z]{2}(?:series|shape|family)|boldmath|tiny|small|[lL]arge"
    r"|(?:script|footnote|normal)size|(?:script)+style|centering|xspace|selectfont|left|right"
    rf"|footnotemark{OPTIONS})(?![a-zA-Z])"
)
_MARKS = {
    "✓": r"(?i:c(?:heck)?mark(?:bold)?)|surd|faCheck|ding\s*\{5[12]\}",
    "✗": r"xmark|XSolid(?:Brush|Bold)?|faTimes|ding\s*\{5[3-6]\}",
}
_MARK_PATTERNS = {mark: re.compile(rf"\\(?:{names})(?![a-zA-Z])") for mark, names in _MARKS.items()}
_LINE_BREAK = re.compile(
    rf"\\\\|\\newline|\\begin\{{tabular\}}{OPTIONS}{GROUP}|\\end\{{tabular\}}|\\q?quad"
)
_COMMAND = re.compile(rf"\\([a-zA-Z]{{2,}})({OPTIONS}\s*\{{(?!\}}))?")
_POWER_OF_TEN = re.compile(r"(?:([\d.]+) ?[\N{MULTIPLICATION SIGN}·⋅] ?|(?<![\d.]))10\^([-+]?\d+)")
_MARKUP = re.compile(r"[\\{}$~^]|--")


def latex_to_text(source: str) -> str:
    if not _MARKUP.search(source) or len(source) > MAX_CELL_LENGTH:
        return " ".join(source.split())
    return _convert(source.strip())


@functools.lru_cache(maxsize=4096)
def _convert(source: str) -> str:
    for pattern in (*_SILENT, _SWITCHES):
        source = pattern.sub("", source)
    for mark, pattern in _MARK_PATTERNS.items():
        source = pattern.sub(mark, source)
    source = _COMMAND.sub(_unwrap, _LINE_BREAK.sub(" ", source))
    # A deviation or a gain that is set small beside a number must not join its digits.
    source = re.sub(r"(?<=[\d}$])_(?=\{+[\s$]*(?:\\pm|[(±+-]))", " ", source)
    source = re.sub(r"(?<=\d)([}$]*)_\{(\d*\.\d+)\}", r"\1 (\2)", source)
    # A subscript is part of a name, unless it follows a number or begins with a sign.
    source = re.sub(r"(?<=[^\W\d])\\textsubscript(?=\{\w)", r"\\_", source)
    source = re.sub(r"\\textsuperscript|\\textsubscript", "^", source)
    try:
        text = _converter().latex_to_text(source)
    except (RecursionError, IndexError, KeyError, TypeError, ValueError, AttributeError):
        text = source  # pylatexenc has no one error for a command that lacks its argument.
    text = re.sub(r"(?<=\d)[\s^]*±\s*", " ± ", text)
    text = re.sub(r"\^(?=[±*\N{ASTERISK OPERATOR}†‡⋆§(])", "", " ".join(text.split()))
    return _POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e{power[2]}", text)


def _unwrap(command: re.Match[str]) -> str:
    """Keep the argument of a command that styles it, and the name of one that the author made."""
    name, has_argument = command[1], bool(command[2])
    spec = _converter().latex_context.get_macro_spec(name)
    symbol = getattr(spec, "simplify_repl", None)
    is_symbol = isinstance(symbol, str) and len(symbol) == 1
    if is_symbol or name in {"frac", "sqrt", "textsuperscript", "textsubscript"}:
        return command[0]
    return "{" if has_argument else command[0] if symbol else f"{{{name}}}"


@functools.cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    return LatexNodes2Text(strict_latex_spaces=True)
