"""What differs between languages, besides the queries in the folder `queries`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_PERIPHERAL = re.compile(
    r"(^|/)(tests?|__tests__|testdata|examples?|docs?|benches|dist|vendor|third_party)/"
    r"|(^|/)(test_[^/]*|conftest\.py|setup\.py)$|[_.](test|spec)\.\w+$"
)


@dataclass(frozen=True)
class Language:
    name: str
    grammars: Mapping[str, str]
    """For each extension, the module and function that give its tree-sitter grammar."""
    checks: Mapping[str, str]
    """The default check: the first whose key is a file of the project, or is empty."""
    programs: tuple[str, ...]
    """What a check may start without naming it."""
    code_in_comments: str
    """Matches the parts of a comment that tools read as code."""
    code_in_strings: str = r"\A[\w.:]+\Z"
    environment: Mapping[str, str] = field(default_factory=dict)
    is_dynamic: bool = False
    """Whether names are looked up as the program runs, and a scope has one thing for each."""
    declares_across_files: bool = False
    own_type: str | None = None
    """The word by which a type's members name it."""


def is_peripheral(path: str) -> bool:
    """Say whether a file is a test, an example, a bundle or a copy of another project."""
    return bool(_PERIPHERAL.search(path))


_PYTHON = Language(
    name="python",
    grammars=dict.fromkeys([".py", ".pyi"], "tree_sitter_python:language"),
    checks={".venv": ".venv/bin/python -m pytest", "": "python3 -m pytest"},
    programs=(),
    code_in_comments=r"#\s*type:.*",
    # A dotted name or a type, a field of a format, or a line of a doctest.
    code_in_strings=r"\A[\w.:]+\Z|\A[\w.]+(\[.*\])?( \| [\w.\[\], |]+)?\Z|\{[^{}\s]*\}|>>> .*",
    environment={
        "PYTHONHASHSEED": "0",
        # Ahead of any installed copy of the project.
        "PYTHONPATH": "{root}/src:{root}",
        # Installed packages may come without bytecode, and cannot be written to.
        "PYTHONPYCACHEPREFIX": "{cache}/python",
    },
    is_dynamic=True,
)
_TYPESCRIPT = Language(
    name="typescript",
    grammars=dict.fromkeys([".ts", ".mts", ".cts"], "tree_sitter_typescript:language_typescript")
    | dict.fromkeys([".tsx", ".js", ".jsx", ".mjs", ".cjs"], "tree_sitter_typescript:language_tsx"),
    checks={"": 'tsc --noEmit --pretty false --incremental --tsBuildInfoFile "$TMPDIR/built"'},
    programs=("node",),
    code_in_comments=r"\{[^{}\n]*\}|@\w+\s+\[?[\w.#]+",
)
# It compiles packages with their tests, reports every error, and links nothing.
_GO_COMPILES = "go list -export -test -gcflags='-e -N -l -dwarf=false'"
_GO = Language(
    name="go",
    grammars={".go": "tree_sitter_go:language"},
    checks={
        "go.work": f"{_GO_COMPILES} $(go list -m -f '{{{{.Path}}}}/...') > /dev/null",
        "": f"{_GO_COMPILES} ./... > /dev/null",
    },
    programs=("go",),
    code_in_comments=r"\[\*?[\w.]+\]",
    code_in_strings=r"(?!)",
    environment={"GOCACHE": "{cache}/go", "GOFLAGS": "-buildvcs=false", "GOTOOLCHAIN": "local"},
)
_RUST = Language(
    name="rust",
    grammars={".rs": "tree_sitter_rust:language"},
    checks={"": "cargo check --offline --quiet --all-targets --keep-going --message-format short"},
    programs=("rustc", "cargo"),
    code_in_comments=r"\[`?[\w:]+(\(\))?`?\]|\]\([\w:]+\)",
    code_in_strings=r"\A[\w:]+\Z|\{[^{}\s]*\}",
    own_type="Self",
)
_CPP = Language(
    name="cpp",
    grammars=dict.fromkeys(
        [".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp"],
        "tree_sitter_cpp:language",
    ),
    checks={
        "CMakeLists.txt": 'cmake -S . -B "$TMPDIR/build" && cmake --build "$TMPDIR/build"',
        "Makefile": "make --keep-going",
        "": r"find . \( -name '*.cpp' -o -name '*.cc' -o -name '*.cxx' \) "
        "-exec c++ -std=c++20 -fsyntax-only -I. -Iinclude {} +",
    },
    programs=("c++",),
    code_in_comments=r"(?!)",
    code_in_strings=r"(?!)",
    declares_across_files=True,
)
LANGUAGES = {language.name: language for language in (_PYTHON, _TYPESCRIPT, _GO, _RUST, _CPP)}
