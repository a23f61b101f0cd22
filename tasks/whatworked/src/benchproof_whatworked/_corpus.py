"""Reading folders of tables, the shipped one included."""

import os
from functools import cache
from pathlib import Path

from benchproof import UsageError, digest, read_bytes, read_json
from benchproof_whatworked._table import TruthTable

SHIPPED = Path(__file__).parent / "corpus"
_LARGE = SHIPPED / "large"
_VARIED = "__v"
_CHECKSUMS = "SHA256SUMS"
_MAX_MEBIBYTES = 16
_MAX_TABLES = 100_000


def read_tables(path: str | os.PathLike[str]) -> dict[str, TruthTable]:
    """Read every `.json` file directly in a folder, or one file, by instance id."""
    path = Path(path)
    if not path.exists():
        raise UsageError(f"{path}: no such folder.")
    files = [path] if path.is_file() else _table_files(path)
    tables: dict[str, TruthTable] = {}
    homes: dict[str, Path] = {}
    for file in files:
        table = read_json(file, TruthTable, max_mebibytes=_MAX_MEBIBYTES)
        if table.instance in tables:
            raise UsageError(
                f"{homes[table.instance]} and {file} both hold the instance {table.instance!r}."
            )
        tables[table.instance], homes[table.instance] = table, file
    return tables


def _table_files(folder: Path) -> list[Path]:
    try:
        # Hidden files are an editor's, macOS's, or those of a write that is under way.
        files = [
            file
            for file in folder.iterdir()
            if file.suffix.lower() == ".json" and not file.name.startswith(".")
        ]
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}.") from error
    if not files:
        raise UsageError(f"{folder} holds no .json file. Subfolders are not searched.")
    if len(files) > _MAX_TABLES:
        raise UsageError(f"{folder}: a corpus holds at most {_MAX_TABLES:,} tables.")
    return sorted(files)


def shipped_tables(*, large: bool = False) -> dict[str, TruthTable]:
    """Read the tables of both splits that come with this package, checking each one's bytes.

    They are the paper's conditions, or with `large` those of that suite.
    """
    tables = [_read_shipped(*file) for file in _checksums(_LARGE if large else SHIPPED).items()]
    return {table.instance: table for table in tables}


@cache
def large_instances() -> frozenset[str]:
    """Name the shipped large conditions, without their variations, and read no table."""
    return frozenset(file.stem.partition(_VARIED)[0] for file in _checksums(_LARGE))


def _checksums(folder: Path) -> dict[Path, str]:
    lines = read_bytes(folder / _CHECKSUMS, max_mebibytes=1).decode().splitlines()
    return {folder / name: checksum for checksum, name in map(str.split, lines)}


def _read_shipped(file: Path, checksum: str) -> TruthTable:
    if digest(read_bytes(file, max_mebibytes=_MAX_MEBIBYTES)) != checksum:
        raise UsageError(
            f"{file} is damaged: its SHA-256 is not the one in {_CHECKSUMS}. "
            "Reinstall benchproof-whatworked."
        )
    return read_json(file, TruthTable)


def tables_of(corpus: Path | None, *, large: bool) -> dict[str, TruthTable]:
    return _with_known_workflows(read_tables(corpus)) if corpus else shipped_tables(large=large)


def _with_known_workflows(tables: dict[str, TruthTable]) -> dict[str, TruthTable]:
    """Give bare tables the rules and the card of the shipped condition with the same id."""
    known = shipped_tables()
    if large_instances() & {instance.partition(_VARIED)[0] for instance in tables}:
        known |= shipped_tables(large=True)
    completed = {}
    for instance, table in tables.items():
        twin = known.get(instance)
        if twin is not None and twin.shape == table.shape:
            borrowed = {
                "rules": twin.rules if table.rules is None else table.rules,
                "workflow": table.workflow
                or (twin.workflow if twin.family == table.family else None),
                "parent": table.parent or twin.parent,
                # A copy of a test table must not slip past the lock.
                "split": "test" if twin.split == "test" else table.split,
            }
            table = table.model_copy(update=borrowed)
        completed[instance] = table
    return completed
