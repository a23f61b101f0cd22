"""Reading YAML as case documents need it: bounded, and without guessing types."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from benchproof import Json, UsageError, read_bytes

_MAX_MEBIBYTES = 16
_MAX_DEPTH = 64
_MAX_VALUES = 2_000_000


class _Loader(yaml.CSafeLoader):
    """Leaves scalars as text for the schema to convert, so that a symbol may be named `on`."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = Counter(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode))
        if repeated := [key for key, count in keys.items() if count > 1]:
            raise ValueError(f"line {node.start_mark.line + 1}: {repeated[0]!r} is given twice")
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(~|null|)$"), ["~", "n", ""])
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])


def read_yaml(path: Path) -> Json:
    content = read_bytes(path, max_mebibytes=_MAX_MEBIBYTES)
    try:
        _check_size(content)
        return yaml.load(content, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        problem = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise UsageError(f"{path}: not valid YAML in UTF-8: {problem}") from error


def _check_size(content: bytes) -> None:
    """Count values as they will be once aliases are expanded, before anything is built."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise ValueError(f"the anchor {event.anchor!r} contains itself")
            total += sizes.get(event.anchor, 0)
        total += 1
        if len(opened) > _MAX_DEPTH:
            raise ValueError(f"values are nested more than {_MAX_DEPTH} deep")
        if total > _MAX_VALUES:
            raise ValueError(f"it expands to more than {_MAX_VALUES:,} values")
