"""Reading the locations in a language server's reply."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field

from benchproof import Json
from benchproof_usages import Location, Workspace

_MAX_LOCATIONS = 50_000


class _Position(BaseModel):
    line: int = Field(ge=0, lt=2**32, strict=True)
    character: int = Field(ge=0, lt=2**32, strict=True)


class _Range(BaseModel):
    start: _Position
    end: _Position | None = None


def read_locations(reply: Json, workspace: Workspace, encoding: str) -> list[Location]:
    """Take null, a Location, or a list of Locations or LocationLinks. Sort and deduplicate."""
    items = [] if reply is None else reply if isinstance(reply, list) else [reply]
    if len(items) > _MAX_LOCATIONS:
        raise ValueError(f"more than {_MAX_LOCATIONS:,} locations")
    found = {each.key: each for each in (_location(item, workspace, encoding) for item in items)}
    return [found[key] for key in sorted(found)]


def _location(item: Json, workspace: Workspace, encoding: str) -> Location:
    if "targetUri" in item:
        uri, raw = item["targetUri"], item.get("targetSelectionRange") or item["targetRange"]
    else:
        uri, raw = item["uri"], item["range"]
    path, span = _path(uri, workspace.root), _Range.model_validate(raw)

    def column(position: _Position) -> int:
        if "://" in path:
            return position.character + 1
        return workspace.to_column(path, position.line + 1, position.character, encoding)

    return Location(
        path=path,
        line=span.start.line + 1,
        column=column(span.start),
        end_line=span.end.line + 1 if span.end else None,
        end_column=column(span.end) if span.end else None,
    )


def _path(uri: str, root: Path) -> str:
    parts = urlsplit(uri)
    if parts.scheme == "bifrost-model":
        return uri
    if parts.scheme != "file":
        return f"external://{uri}"
    path = Path(os.path.normpath(unquote(parts.path)))
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else f"external://{path}"
