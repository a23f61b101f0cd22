"""Plugins that are a single Python file, which nobody has to package or install."""

import hashlib
import inspect
import linecache
import sys
import types
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Self

from benchproof._base.errors import PluginError
from benchproof._base.json import read_bytes

_DIGITS = 16
_MAX_MEBIBYTES = 16


@dataclass(frozen=True)
class SourceFile:
    """It carries its bytes, so that a worker on another machine runs what was pinned."""

    path: Path
    content: bytes

    @classmethod
    def read(cls, path: Path) -> Self:
        path = path.expanduser()
        return cls(path.resolve(), read_bytes(path, max_mebibytes=_MAX_MEBIBYTES))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content.replace(b"\r\n", b"\n")).hexdigest()[:_DIGITS]

    @property
    def module_name(self) -> str:
        """Never the file's own, which may be that of an installed package."""
        place = hashlib.sha256(bytes(self.path)).hexdigest()[:8]
        return f"_benchproof_file_{place}_{self.digest}"

    def module(self) -> types.ModuleType:
        """Run the file, once in a process. It can import the modules that lie beside it."""
        if self.module_name not in sys.modules:
            if str(self.path.parent) not in sys.path:
                sys.path.append(str(self.path.parent))
            module = sys.modules[self.module_name] = types.ModuleType(self.module_name)
            module.__file__ = filename = str(self.path)
            try:
                code = compile(self.content, filename, "exec", dont_inherit=True)
                lines = decode_source(self.content).splitlines(keepends=True)
                linecache.cache[filename] = (len(self.content), None, lines, filename)
                exec(code, vars(module))
            except BaseException:
                del sys.modules[self.module_name]
                raise
        return sys.modules[self.module_name]


def only_class(module: types.ModuleType, protocol: type) -> type:
    """Find the one class of a protocol that a file defines, passing over its base classes."""
    defined = {
        each
        for each in vars(module).values()
        if inspect.isclass(each) and each.__module__ == module.__name__
        if issubclass(each, protocol)
    }
    leaves = [each for each in defined if defined.isdisjoint(each.__subclasses__())]
    if len(leaves) == 1:
        return leaves[0]
    found = " and ".join(sorted(each.__name__ for each in leaves)) or "none"
    raise PluginError(
        f"{module.__file__} must define one subclass of {protocol.__name__}, and has {found}."
    )
