"""Reading folders of tables, the shipped one included."""

import os
from pathlib import Path

from benchproof import UsageError, digest, read_bytes, read_json
from benchproof_whatworked._table import TruthTable

SHIPPED = Path(__file__).parent / "corpus"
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


def shipped_tables() -> dict[str, TruthTable]:
    """Read the tables of both splits that come with this package, checking each one's bytes."""
    tables = {}
    for line in read_bytes(SHIPPED / _CHECKSUMS, max_mebibytes=1).decode().splitlines():
        checksum, name = line.split()
        if digest(read_bytes(SHIPPED / name, max_mebibytes=_MAX_MEBIBYTES)) != checksum:
            raise UsageError(
                f"{SHIPPED / name} is damaged: its SHA-256 is not the one in {_CHECKSUMS}. "
                "Reinstall benchproof-whatworked."
            )
        table = read_json(SHIPPED / name, TruthTable)
        tables[table.instance] = table
    return tables


def with_known_workflows(tables: dict[str, TruthTable]) -> dict[str, TruthTable]:
    """Give bare tables the rules and the card of the shipped condition with the same id."""
    known = shipped_tables()
    completed = {}
    for instance, table in tables.items():
        twin = known.get(instance)
        if twin is not None and twin.options == table.options:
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
