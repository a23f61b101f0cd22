"""A line of help for a plugin's command, without importing it."""

import ast
import contextlib
import importlib.util
import re
from pathlib import Path


def summary_of(target: str) -> str:
    """Read the first line of the function's docstring from its source, if it is to be found."""
    module, _, name = target.partition(":")
    package, *inner = module.split(".")
    with contextlib.suppress(OSError, ImportError, SyntaxError, ValueError):
        spec = importlib.util.find_spec(package)
        if spec is not None and spec.origin is not None:
            source = Path(spec.origin)
            source = source.parent.joinpath(*inner).with_suffix(".py") if inner else source
            # Parsing the whole of each file would add a tenth to the time of --help.
            function = rf"(?ms)^def {re.escape(name)}\(.*?(?=^[^\s)]|\Z)"
            for node in ast.parse("".join(re.findall(function, source.read_text("utf-8")))).body:
                if isinstance(node, ast.FunctionDef):
                    return (ast.get_docstring(node) or "").partition("\n")[0]
    return ""
