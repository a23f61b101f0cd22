"""What a draw keeps: its settings, each declaration that it tried, and the case documents."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from benchproof import Json, Record, atomic_file
from benchproof_usages._draw.labelling import Labels
from benchproof_usages._draw.project import Origin
from benchproof_usages._draw.syntax import Site

SETTINGS = "draw.json"
CASES = "benchmarks/cases"
# Among the cases, which agents are kept from, and hidden, so that it is not read as one.
JOURNAL = f"{CASES}/.tried.jsonl"
_CASES_IN_A_DOCUMENT = 250


class Settings(Record):
    """All that decides a draw's cases, but for their number."""

    format: int = 1
    source: Origin
    language: str
    seed: int
    check: str | None
    """None for a draw without labels."""


class Attempt(Record):
    """A declaration, with its case or with the reason why it has none."""

    id: str
    case: dict[str, Json] | None = None
    reason: str | None = None
    excluded: tuple[str, ...] = ()
    """Each as `path:line:column`. A case lists only what a player may answer."""


def id_of(declaration: Site) -> str:
    path = declaration.path.replace("/", ".")
    return f"{declaration.name}@{path}.{declaration.line}.{declaration.column}"


def unlabelled(declaration: Site) -> Attempt:
    case: dict[str, Json] = {
        "id": id_of(declaration),
        "declaration": _symbol(declaration, declaration),
    }
    return Attempt(id=id_of(declaration), case=case)


def labelled(declaration: Site, labels: Labels, method: str) -> Attempt:
    notes = (
        f"Renamed, and judged by {method} in {labels.checks} checks. "
        f"Required: {len(labels.required)}. Excluded: {len(labels.excluded)}. "
        f"Allowed as imports, aliases or relatives: {len(labels.linked)}. "
        f"Allowed because the check did not tell: {_places(labels.undecided) or 'none'}."
    )
    allowed = sorted({*labels.linked, *labels.undecided})
    case: dict[str, Json] = {
        "id": id_of(declaration),
        "declaration": _symbol(declaration, declaration),
        "expectedUsages": [_symbol(site, declaration) for site in sorted(labels.required)],
        "allowedExtraUsages": [_symbol(site, declaration) for site in allowed],
        "verification": {"method": "rename_and_check", "notes": notes},
    }
    excluded = tuple(map(_place, sorted(labels.excluded)))
    return Attempt(id=id_of(declaration), case=case, excluded=excluded)


def write_documents(out: Path, settings: Settings, cases: Sequence[dict[str, Json]]) -> None:
    name = settings.source.name
    header = {
        "schemaVersion": 2,
        "language": settings.language,
        "source": {"kind": "fixture", "path": f"fixtures/{name}"},
        "corpus": {"partition": "development", "selection": "seeded_draw"},
        "groundTruth": {"status": "legacy_unattributed" if settings.check else "unlabelled"},
        "referencePolicy": "bindings_optional",
        "positionEncoding": "utf-32",
    }
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in header.items())
    for earlier in documents(out):
        earlier.unlink()
    for number, start in enumerate(range(0, len(cases), _CASES_IN_A_DOCUMENT), start=1):
        lines = [
            f"  - {json.dumps(case, ensure_ascii=False)}\n"
            for case in cases[start : start + _CASES_IN_A_DOCUMENT]
        ]
        with atomic_file(out / CASES / f"drawn-{number}.yaml") as file:
            file.write("".join([head, "cases:\n", *lines]).encode())


def documents(out: Path) -> list[Path]:
    return sorted((out / CASES).glob("drawn-*.yaml"))


def _place(site: Site) -> str:
    return f"{site.path}:{site.line}:{site.column}"


def _places(sites: Iterable[Site]) -> str:
    return ", ".join(map(_place, sorted(sites)))


def _symbol(site: Site, declaration: Site) -> Json:
    start, end = (
        {"line": site.line - 1, "character": site.column - 1 + offset}
        for offset in (0, len(site.name))
    )
    return {
        "displayName": site.name,
        "kind": "variable" if declaration.kind == "parameter" else declaration.kind,
        "location": {
            "uri": f"benchmark://source/{quote(site.path)}",
            "range": {"start": start, "end": end},
        },
    }
