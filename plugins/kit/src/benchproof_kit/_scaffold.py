"""Writing a new plugin's package from the templates."""

import importlib.util
import re
import string
from pathlib import Path

from benchproof import Registry, UsageError

_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST_NAME = 30
# By kind: what it registers in each group, what it needs beside the core, and a first command.
_KINDS = {
    "family": ({"families": "$Class", "profiles": "PROFILE"}, [], "run $name --adapter direct_qa"),
    "adapter": ({"adapters": "$Class"}, [], "run whatworked --suite four --adapter $name"),
    "fitter": (
        {"fitters": "$Class"},
        ["benchproof-surface", "numpy"],
        "run whatworked --suite four --adapter control:$name",
    ),
    "profile": (
        {"profiles": "PROFILE"},
        [],
        "run whatworked --suite four --adapter control:gp-effect --profile $name",
    ),
    "reporter": ({"reporters": "$Class"}, [], "report RUN --format $name"),
}


def scaffold(kind: str, name: str, registry: Registry) -> list[str]:
    """Write `./NAME`, and return the commands that install and try it."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise UsageError(
            f"A name has up to {_LONGEST_NAME} lower-case letters and digits, begins with a "
            f"letter, and may have - or _ between words. {name!r} does not."
        )
    groups, needs, first_command = _KINDS[kind]
    words = re.split("[-_]", name)
    values = {
        "name": name,
        "kind": kind,
        "module": "_".join(["benchproof", *words]),
        "distribution": "-".join(["benchproof", *words]),
        "Class": "".join(word.title() for word in [*words, kind]),
        "dependencies": ", ".join(f'"{each}"' for each in ["benchproof-core", *needs]),
    }
    _require_free(name, list(groups), values["module"], registry)
    entry_points = [
        f'[project.entry-points."benchproof.{group}"]\n$name = "$module:{target}"'
        for group, target in groups.items()
    ]
    commands = ["pip install ./$name", "benchproof plugin check $name"]
    commands.append(f"benchproof {first_command}")
    for key, text in {
        "entry_points": "\n\n".join(entry_points),
        "commands": "\n".join(commands),
    }.items():
        values[key] = string.Template(text).substitute(values)
    package = f"src/{values['module']}"
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{package}/__init__.py": f"{kind}.py",
        "tests/test_conformance.py": "test_conformance.py",
        f"tests/test_{kind}.py": f"test_{kind}.py",
    }
    try:
        for path, template in files.items():
            text = (_TEMPLATES / f"{template}.template").read_text("utf-8")
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_text(string.Template(text).substitute(values), "utf-8")
        Path(name, package, "py.typed").touch()
    except OSError as error:
        raise UsageError(f"Cannot write ./{name}: {error.strerror}.") from error
    return values["commands"].splitlines()


def _require_free(name: str, groups: list[str], module: str, registry: Registry) -> None:
    if Path(name).exists() and (Path(name).is_file() or any(Path(name).iterdir())):
        raise UsageError(f"./{name} exists already, and is not an empty folder.")
    owners = [p.distribution for kind in groups for p in registry.plugins(kind) if p.name == name]
    if owners or importlib.util.find_spec(module) or module == "benchproof_core":
        raise UsageError(
            f"The name {name!r} is taken by {(owners or [module])[0]}. Choose another."
        )
