"""The places where one file spells a name, and the part that each plays. Nothing is resolved.

A query in `queries` marks the parts with these captures:

- a kind (`class`, `function`, `field` and so on) declares a name, and `attribute` declares a field
  from within a method;
- `members` and `locals` are scopes, with the `owner` that names them, and `receiver` is the owner
  of a method that is declared outside it;
- `heir` with `bases` is inheritance, and `open` an interface that needs none;
- the rest are the roles and flags of `Site`, or the text that is not code.
"""

import importlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import tree_sitter
from tree_sitter import Node

from benchproof_usages._draw.languages import Language

_LONGEST_LINE_BYTES = 20_000
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_KINDS = (
    *("attribute", "method", "function", "class", "interface", "type"),
    *("field", "constant", "parameter", "variable"),
)
_KIND_AS_MEMBER = {"function": "method", "variable": "field", "attribute": "field"}

Role: TypeAlias = Literal["declaration", "use", "keyword", "store", "binding", "echo", "text"]
"""A `store` writes a member, and may create it rather than fail. A `binding` imports or exports
the name. An `echo` repeats what its scope declares, as `__all__` does. `text` is a part of a
string or a comment that may be read as code."""


class Scope(NamedTuple):
    level: Literal["module", "members", "locals"]
    start: int
    lines: range
    owner: str
    outer_owner: str = ""
    """Of the locals of a method: its class."""


@dataclass(frozen=True, order=True)
class Site:
    """One place where a name is spelled. `start` counts bytes, `line` and `column` from 1."""

    path: str
    start: int
    name: str = field(compare=False)
    line: int = field(compare=False)
    column: int = field(compare=False)
    columns: frozenset[int] = field(compare=False)
    """In each of the units that compilers count."""
    first_line: int = field(compare=False)
    """Of its call or import, where an interpreter reports an error in it."""
    role: Role = field(compare=False)
    kind: str = field(compare=False)
    scope: Scope = field(compare=False)
    flags: frozenset[str] = field(compare=False)
    """`shorthand` is both a member and a variable, which `unpacked` declares. `unfit` is drawn
    for no case."""
    alias: str | None = field(compare=False)

    @property
    def is_member(self) -> bool:
        return self.scope.level == "members"


@cache
def _tools(language: str, grammar: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    module, _, function = grammar.partition(":")
    loaded = tree_sitter.Language(getattr(importlib.import_module(module), function)())
    query = (Path(__file__).with_name("queries") / f"{language}.scm").read_text("utf-8")
    return tree_sitter.Parser(loaded), tree_sitter.Query(loaded, query)


class ParsedFile:
    def __init__(self, path: str, content: bytes, language: Language) -> None:
        self.path, self._content, self._language = path, content, language
        # A byte order mark must not pass for the start of the first word.
        self._searched = re.sub(rb"\A\xef\xbb\xbf", b"   ", content)
        self.bases: dict[str, set[str]] = defaultdict(set)
        self.open_interfaces: set[str] = set()
        self._line_starts = [0, *(found.end() for found in re.finditer(b"\n", content))]
        self._captured: dict[int, set[str]] = defaultdict(set)
        self._partners: dict[tuple[str, int], Node] = {}
        self._declaring: dict[int, Node] = {}
        parser, query = _tools(language.name, language.grammars[Path(path).suffix])
        self._root = parser.parse(content).root_node
        for _, captures in tree_sitter.QueryCursor(query).matches(self._root):
            self._note({name: nodes[0] for name, nodes in captures.items()})

    def words(self) -> set[bytes]:
        return set(_WORD.findall(self._searched))

    def declarations(self) -> Iterator[Site]:
        """None for a minified file, where finding each one's column would take too long."""
        ends = [*self._line_starts, len(self._content)]
        if max(end - start for start, end in pairwise(ends)) > _LONGEST_LINE_BYTES:
            return
        for node in self._declaring.values():
            site = self._site(node.start_byte, node.end_byte)
            if site and site.role == "declaration":
                yield site

    def sites(self, name: str) -> Iterator[Site]:
        word = rb"(?<![\w$\x80-\xff])%b(?![\w$\x80-\xff])" % re.escape(name.encode())
        for found in re.finditer(word, self._searched):
            if site := self._site(*found.span()):
                yield site

    def _note(self, match: dict[str, Node]) -> None:
        for name, node in match.items():
            self._captured[node.id].add(name)
            if name in _KINDS:
                self._declaring[node.id] = node
        for name, partner in (
            *(("members", "owner"), ("locals", "owner"), ("method", "receiver")),
            *(("keyword", "statement"), ("aliased", "alias"), ("alias", "aliased")),
        ):
            if name in match and partner in match:
                self._partners[partner, match[name].id] = match[partner]
        if "heir" in match:
            self.bases[self._words(match["heir"])[0]].update(self._words(match["bases"]))
        if "open" in match:
            self.open_interfaces.update(self._words(match["open"]))

    def _words(self, node: Node) -> list[str]:
        words = _WORD.findall(self._content, node.start_byte, node.end_byte)
        return [word.decode(errors="replace") for word in words] or [""]

    def _partner(self, capture: str, node: Node) -> str:
        """The name in a capture that was matched with a node, less its path and its arguments."""
        if (partner := self._partners.get((capture, node.id))) is None:
            return ""
        text = self._content[partner.start_byte : partner.end_byte].decode(errors="replace")
        words: list[str] = re.findall(r"[\w$]+", re.split(r"[<\[]", text)[0])
        return words[-1] if words else ""

    def _site(self, start: int, end: int) -> Site | None:
        node = self._root.descendant_for_byte_range(start, end)
        ancestry = []
        while node is not None:
            ancestry.append(node)
            node = node.parent
        name, token = self._content[start:end].decode(errors="replace"), ancestry[0]
        marks = self._captured.get(token.id, set())
        within = {mark: each for each in ancestry for mark in self._captured.get(each.id, ())}
        if not self._is_code(within, start):
            return None
        role = self._role(name, token, within)
        kind = next((each for each in _KINDS if each in marks), "") if role == "declaration" else ""
        scope = self._scope(ancestry, kind)
        flags = marks & {"shorthand", "unpacked", "unfit"}
        if kind == "field" and "embedding" in within:
            flags.add("unfit")
        line = bisect_right(self._line_starts, start)
        before = self._content[self._line_starts[line - 1] : start]
        text = before.decode(errors="replace")
        widths = (
            len(before),
            len(text),
            len(text.encode("utf-16-le")) // 2,
            len(text.expandtabs()),
        )
        statement = within.get("binding") or self._partners.get(("statement", token.id))
        return Site(
            path=self.path,
            start=start,
            name=name,
            line=line,
            column=len(text) + 1,
            columns=frozenset(width + 1 for width in widths),
            first_line=line if statement is None else self._line_of(statement.start_byte),
            role=role,
            kind=_KIND_AS_MEMBER.get(kind, kind) if scope.level == "members" else kind,
            scope=scope,
            flags=frozenset(flags),
            alias=self._partner("alias", within["aliased"]) if "aliased" in within else None,
        )

    def _line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _is_code(self, within: dict[str, Node], start: int) -> bool:
        for mark, pattern in (
            ("comment", self._language.code_in_comments),
            ("string", self._language.code_in_strings),
        ):
            if node := within.get(mark):
                text = self._content[node.start_byte : node.end_byte]
                parts = re.finditer(pattern.encode(), text)
                return any(part.start() <= start - node.start_byte < part.end() for part in parts)
        return True

    def _role(self, name: str, token: Node, within: dict[str, Node]) -> Role:
        marks = self._captured.get(token.id, set())
        if "string" in within or "comment" in within:
            return "echo" if "echo" in within else "text"
        if self._partner("aliased", token) == name:
            return "echo"
        if "binding" in within or "constructor" in marks:
            return "binding"
        if not marks.isdisjoint(_KINDS):
            return "declaration"
        return "store" if "store" in marks else "keyword" if "keyword" in marks else "use"

    def _scope(self, ancestry: list[Node], kind: str) -> Scope:
        token = ancestry[0]
        if kind == "method":
            return Scope("members", token.start_byte, range(0), self._partner("receiver", token))
        # The name of a function or a class lies inside it, but belongs to the scope around it.
        names_its_parent = kind in ("function", "class", "interface", "type")
        scopes = list(self._scopes(ancestry[2 if names_its_parent else 1 :]))
        if kind == "attribute":
            scopes = [scope for scope in scopes if scope.level == "members"]
        if not scopes:
            return Scope("module", -1, range(0), "")
        return scopes[0]._replace(outer_owner=scopes[1].owner if scopes[1:] else "")

    def _scopes(self, ancestry: list[Node]) -> Iterator[Scope]:
        for node in ancestry:
            marks = self._captured.get(node.id, ())
            if "members" in marks or "locals" in marks:
                lines = range(self._line_of(node.start_byte), self._line_of(node.end_byte) + 1)
                level: Literal["members", "locals"] = "members" if "members" in marks else "locals"
                yield Scope(level, node.start_byte, lines, self._partner("owner", node))
