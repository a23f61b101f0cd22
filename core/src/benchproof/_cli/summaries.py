"""A line of help for a plugin's command, without importing it."""

import ast
import contextlib
import importlib.util
from pathlib import Path

from benchproof._registry import Plugin


def summary_of(command: Plugin) -> str:
    """Read the first line of the function's docstring from its source, if it is to be found."""
    module, _, name = command.target.partition(":")
    package, *inner = module.split(".")
    with contextlib.suppress(OSError, ImportError, SyntaxError, ValueError):
        spec = importlib.util.find_spec(package)
        if spec is not None and spec.origin is not None:
            source = Path(spec.origin)
            source = source.parent.joinpath(*inner).with_suffix(".py") if inner else source
            for node in ast.parse(source.read_bytes()).body:
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    return (ast.get_docstring(node) or command.summary).partition("\n")[0]
    return command.summary
