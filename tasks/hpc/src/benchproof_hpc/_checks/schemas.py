"""What the files of a snapshot must hold."""

from collections.abc import Iterator

from pydantic import BaseModel, TypeAdapter

from benchproof import Json
from benchproof_hpc._format import snapshot as paths
from benchproof_hpc._format.snapshot import Snapshot
from benchproof_hpc._format.spec import Category, Role

_SERIES_COLUMNS = {"timestamp", "node_id", "metric_name", "value", "unit"}


class _Metadata(BaseModel):
    environment_id: str
    snapshot_name: str
    scenario_type: str
    cluster_name: str
    snapshot_timestamp: Json
    bundle_root: str
    supported_roles: list[Role]
    supported_categories: list[Category]
    included_sources: list[str]
    included_files: list[str]
    implementation_status: str
    validation_status: str
    description: str


class _Node(BaseModel):
    name: str
    state: str
    cpus: int | None
    memory_mb: int | None
    partitions: list[str]


class _Partition(BaseModel):
    name: str
    max_time: Json


class _Details(BaseModel):
    job_id: str | int


class _Job(_Details):
    user: str
    state: str
    partition: str


class _State(BaseModel):
    cluster: str
    snapshot_time: str
    nodes: list[_Node]
    partitions: list[_Partition]
    jobs: list[_Job]


class _Permission(BaseModel):
    resource: str
    actions: list[str]


class _Role(BaseModel):
    permissions: list[_Permission] = []
    allowed_tools: list[str] | None = None


class _Policy(BaseModel):
    roles: dict[str, _Role]


class _Incident(BaseModel):
    incident_id: str


_SCHEMAS: dict[str, TypeAdapter[Json]] = {
    paths.METADATA: TypeAdapter(_Metadata),
    paths.STATE: TypeAdapter(_State),
    paths.DETAILS: TypeAdapter(_Details | list[_Details]),
    paths.POLICY: TypeAdapter(_Policy),
    "incidents/incident_metadata.json": TypeAdapter(_Incident),
}


def schema_faults(snapshot: Snapshot) -> Iterator[str]:
    """Yield what is wrong. A file that cannot be read at all raises UsageError."""
    for path in snapshot.hashes:
        if path.endswith((".json", ".yaml")):
            data = snapshot.data(path)
            if path in _SCHEMAS:
                with snapshot.blaming(path):
                    _SCHEMAS[path].validate_python(data)
        elif path.endswith(".csv"):
            snapshot.rows(path)
        elif path.endswith(".md"):
            snapshot.text(path)
    if snapshot.series and (missing := _SERIES_COLUMNS - snapshot.series[0].keys()):
        yield f"the time series lack the columns {', '.join(sorted(missing))}"
    metadata = snapshot.data(paths.METADATA)
    if metadata["environment_id"] != snapshot.name:
        yield f"its metadata call it {metadata['environment_id']!r}"
    for path in metadata["included_files"]:
        if path not in snapshot:
            yield f"{path} is listed, but missing"
