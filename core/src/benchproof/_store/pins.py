"""Naming what differs between two manifests."""

import json
import re

from benchproof._base.differences import ABSENT, Likeness, Mismatch
from benchproof._base.json import Json, shorten
from benchproof._contracts.manifest import Manifest

_CHANGES_SHOWN = 8


def describe_changes(before: Manifest, after: Manifest) -> str:
    """List the differences in words, or return "" if there are none."""
    if before == after:
        return ""
    changes = list(map(_describe, Likeness().mismatches(_comparable(before), _comparable(after))))
    if len(changes) > _CHANGES_SHOWN:
        changes[_CHANGES_SHOWN:] = [f"and {len(changes) - _CHANGES_SHOWN} more"]
    return "; ".join(changes)


def _comparable(manifest: Manifest) -> Json:
    fields = manifest.model_dump(mode="json")
    fields["task"] = {task["id"]: task for task in fields.pop("tasks")}
    return fields


def _describe(change: Mismatch) -> str:
    if change.actual is ABSENT:
        return f"{change.path} is gone"
    if change.expected is ABSENT:
        return f"{change.path} is new"
    return f"{change.path} was {_show(change.expected)} and is now {_show(change.actual)}"


def _show(value: Json) -> str:
    if isinstance(value, str) and re.fullmatch("[0-9a-f]{64}", value):
        return value[:12]
    return shorten(json.dumps(value))
