"""Writing computed tables into a folder, losing nothing that is there."""

from collections.abc import Iterable
from pathlib import Path

from benchproof import BenchproofError, UsageError, atomic_file, read_json
from benchproof_whatworked import TruthTable


def prepare_folder(folder: Path, instances: Iterable[str]) -> None:
    """Refuse to replace any file but a table that was computed, and so can be again."""
    for instance in instances:
        path = folder / f"{instance}.json"
        if path.exists() and not _was_computed(path):
            raise UsageError(f"{path} exists and is not a computed table. Choose another --out.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BenchproofError(f"Cannot write {folder}: {error.strerror}.") from error


def _was_computed(path: Path) -> bool:
    try:
        origin = read_json(path, TruthTable).origin
    except UsageError:
        return False
    return origin is not None and bool(origin.data_sha256 or origin.libraries)


def write_table_file(folder: Path, table: TruthTable) -> None:
    # Indenting would give each of thousands of numbers a line.
    indent = None if table.levels else 1
    with atomic_file(folder / f"{table.instance}.json") as file:
        file.write(table.model_dump_json(indent=indent, exclude_none=True).encode() + b"\n")
