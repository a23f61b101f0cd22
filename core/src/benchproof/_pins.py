"""Naming what differs between two manifests."""

import json
import re
from collections.abc import Iterator

from benchproof._json import Json, shorten
from benchproof._manifest import Manifest

_CHANGES_SHOWN = 8


def describe_changes(before: Manifest, after: Manifest) -> str:
    """List the differences in words, or return "" if there are none."""
    if before == after:
        return ""
    changes = list(_changes(_comparable(before), _comparable(after), ""))
    if len(changes) > _CHANGES_SHOWN:
        changes[_CHANGES_SHOWN:] = [f"and {len(changes) - _CHANGES_SHOWN} more"]
    return "; ".join(changes)


def _comparable(manifest: Manifest) -> Json:
    fields = manifest.model_dump(mode="json")
    fields["task"] = {task["id"]: task for task in fields.pop("tasks")}
    return fields


def _changes(before: Json, after: Json, path: str) -> Iterator[str]:
    if before == after:
        return
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if not (isinstance(before, dict) and isinstance(after, dict)):
        yield f"{path} was {_show(before)} and is now {_show(after)}"
        return
    for key in {**before, **after}:
        inner = f"{path}.{key}" if path else key
        if key not in after:
            yield f"{inner} is gone"
        elif key not in before:
            yield f"{inner} is new"
        else:
            yield from _changes(before[key], after[key], inner)


def _show(value: Json) -> str:
    if isinstance(value, str) and re.fullmatch("[0-9a-f]{64}", value):
        return value[:12]
    return shorten(json.dumps(value))
