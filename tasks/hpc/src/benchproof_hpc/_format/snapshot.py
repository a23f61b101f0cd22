"""The files of one cluster: hashed at once, and parsed only when something needs them."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

from benchproof import Json, UsageError, digest, explain, read_bytes

Row: TypeAlias = dict[str, Json]
Parsed = TypeVar("Parsed")

MAX_FILE_MEBIBYTES = 256
MAX_YAML_NESTING = 64
MAX_YAML_ALIASES = 32

METADATA = "metadata.yaml"
STATE = "slurm/slurm_state.json"
DETAILS = "slurm/job_details.json"
POLICY = "policy/rbac_policy.yaml"
PARQUET_SERIES = "telemetry/telemetry_timeseries.parquet"
CSV_SERIES = "telemetry/node_state.csv"
SAMPLES = "telemetry/samples.json"
JOB_OUTPUT = "logs/job_output.json"
SYSTEM_LOG = "logs/system.json"
MEMORY_EVENTS = "telemetry/memory_events.csv"
NODE_POWER = "power/node_power_*.csv"
ENERGY = ("power/cluster_energy_*.csv", "power/rack_energy_*.csv")
RACK_TELEMETRY = "rack/rack_telemetry_*.csv"
RACK_INVENTORY = ("inventory/rack_mapping.csv", "inventory/rack_layout.csv")
NODE_INVENTORY = "inventory/node_map.csv"
DOCUMENTS = "docs/*.md"


class Snapshot:
    """What its methods return is shared between episodes, and must not be changed."""

    def __init__(self, name: str, paths: Sequence[str], read: Callable[[str], bytes]) -> None:
        self.name = name
        self.hashes = {path: digest(read(path)) for path in sorted(paths)}
        self.digest = digest(self.hashes)
        self._read = read
        self._parsed: dict[str, Any] = {}

    @classmethod
    def of_files(cls, name: str, files: Mapping[str, bytes]) -> Self:
        return cls(name, list(files), files.__getitem__)

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        # Editors and file managers leave hidden files behind.
        paths = [path.as_posix() for path in found if "/." not in f"/{path.as_posix()}"]
        return cls(
            folder.name,
            paths,
            lambda path: read_bytes(folder / path, max_mebibytes=MAX_FILE_MEBIBYTES),
        )

    def __contains__(self, path: str) -> bool:
        return path in self.hashes

    def glob(self, pattern: str) -> list[str]:
        depth = pattern.count("/")
        return [
            path for path in self.hashes if path.count("/") == depth and fnmatchcase(path, pattern)
        ]

    def content(self, path: str) -> bytes:
        content = self._read(path)
        if digest(content) != self.hashes[path]:
            raise UsageError(f"{self.name}/{path} changed while the run was under way.")
        return content

    def text(self, path: str) -> str:
        with self.blaming(path):
            return self.content(path).decode("utf-8-sig").replace("\r\n", "\n")

    def data(self, path: str) -> Json:
        """Parse a JSON or YAML file."""
        parse = _parse_json if path.endswith(".json") else _parse_yaml
        return self.once(path, lambda: parse(self.text(path)))

    def rows(self, *patterns: str) -> list[Row] | None:
        """Join the CSV files of the first pattern that matches any."""
        for pattern in patterns:
            if paths := self.glob(pattern):
                return self.once(pattern, lambda: _parse_csv([self.text(path) for path in paths]))
        return None

    def state(self, part: str) -> list[Row]:
        """Return the scheduler's `jobs`, `nodes`, `partitions` or the like."""
        with self.blaming(STATE):
            return self.data(STATE).get(part) or [] if STATE in self else []

    def role(self, name: str) -> Row:
        """Return a role's entry in the policy."""
        with self.blaming(POLICY):
            return (self.data(POLICY).get("roles") or {}).get(name) or {} if POLICY in self else {}

    @cached_property
    def has_full_tools(self) -> bool:
        metadata = self.data(METADATA) if METADATA in self else None
        return isinstance(metadata, dict) and metadata.get("tools") == "full"

    @cached_property
    def series(self) -> list[Row] | None:
        if PARQUET_SERIES not in self:
            return self.rows(CSV_SERIES)
        with self.blaming(PARQUET_SERIES):
            return _parse_parquet(self.content(PARQUET_SERIES))

    @cached_property
    def documents(self) -> dict[str, str]:
        return {Path(path).stem: self.text(path) for path in self.glob(DOCUMENTS)}

    def once(self, path: str, parse: Callable[[], Parsed]) -> Parsed:
        if path not in self._parsed:
            with self.blaming(path):
                self._parsed[path] = parse()
        parsed: Parsed = self._parsed[path]
        return parsed

    @contextmanager
    def blaming(self, path: str) -> Iterator[None]:
        """Name the file, whichever of its own errors a parser raises."""
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            cause = explain(error) if isinstance(error, ValueError) else str(error)
            raise UsageError(f"{self.name}/{path}: {' '.join(cause.split())}") from error


def _parse_json(text: str) -> Json:
    return json.loads(text, parse_constant=lambda _: None)


def _parse_yaml(text: str) -> Json:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    depth = aliases = 0
    # The compiled loader overflows its stack on deep nesting, and aliases can multiply.
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_YAML_NESTING:
            raise ValueError(f"values are nested more than {MAX_YAML_NESTING} deep")
        aliases += isinstance(event, yaml.AliasEvent)
        if aliases > MAX_YAML_ALIASES:
            raise ValueError(f"it has more than {MAX_YAML_ALIASES} aliases")
    return yaml.load(text, loader)


def _parse_csv(texts: Sequence[str]) -> list[Row]:
    rows = [row for text in texts for row in csv.DictReader(io.StringIO(text))]
    if any(None in row for row in rows):
        raise ValueError("a row has more cells than the header")
    names = list(dict.fromkeys(name for row in rows for name in row))
    columns = [_typed([row.get(name) or "" for row in rows]) for name in names]
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _typed(cells: Sequence[str]) -> list[Json]:
    """Type a column as a whole. A blank is null, and makes floats of the integers beside it."""
    # Python would read the array job 12_3 as 123.
    if not any("_" in cell for cell in cells):
        for number in (int, lambda cell: _finite(float(cell)) if cell else None):
            try:
                return [number(cell) for cell in cells]
            except ValueError:
                continue
    return [cell or None for cell in cells]


def _finite(value: Json) -> Json:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _parse_parquet(content: bytes) -> list[Row]:
    from fastparquet import ParquetFile  # type: ignore[import-untyped]

    frame = ParquetFile(io.BytesIO(content)).to_pandas()
    columns = {name: list(map(_finite, frame[name].tolist())) for name in frame.columns}
    # AOBench's grounding depends on this spelling.
    spelt = {when: str(when) for when in set(columns["timestamp"])}
    columns["timestamp"] = [spelt[when] for when in columns["timestamp"]]
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
