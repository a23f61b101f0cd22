"""Pinning the source of plugins, whose version says nothing while they are being edited."""

import hashlib
import importlib.util
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchproof._plugins.registry import Registry, files_used

CODE_OF = "code of "
_DIGITS = 16


def code_pins(registry: Registry, distributions: Iterable[str]) -> dict[str, str]:
    """Hash the Python files of the distributions that a run uses, but for the core."""
    pins = {CODE_OF + name: file.digest for name, file in files_used(registry).items()}
    for distribution in distributions:
        if distribution != "benchproof-core":
            packages = registry._used.get(distribution) or {distribution.replace("-", "_")}
            hashed = hashlib.sha256()
            for name, path in sorted(each for package in packages for each in _sources(package)):
                hashed.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n"))
            pins[CODE_OF + distribution] = hashed.hexdigest()[:_DIGITS]
    return pins


def changed_code(pinned: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """List the distributions that both pin, and differently."""
    return [
        name.removeprefix(CODE_OF)
        for name, was in pinned.items()
        if name.startswith(CODE_OF) and now.get(name, was) != was
    ]


def _sources(package: str) -> Iterator[tuple[str, Path]]:
    spec = importlib.util.find_spec(package)
    if spec is None:
        return
    for folder in spec.submodule_search_locations or ():
        for path in Path(folder).rglob("*.py"):
            name = path.relative_to(folder).as_posix()
            # Editors and file managers leave hidden files, which nothing can import.
            if path.is_file() and "/." not in f"/{name}":
                yield name, path
    if spec.submodule_search_locations is None and spec.origin and Path(spec.origin).is_file():
        yield package, Path(spec.origin)
