"""The checks of `validate hpc`."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import RootModel

from benchproof import Call, Check, UsageError, read_json
from benchproof_hpc._aobench.configs import Configs
from benchproof_hpc._aobench.scores import TOOL_OF_FOLDER
from benchproof_hpc._checks.fidelity import CHECKS, TooLittle
from benchproof_hpc._checks.schemas import schema_faults
from benchproof_hpc._format import snapshot as paths
from benchproof_hpc._format.corpus import HASHES, Corpus, hashes_of
from benchproof_hpc._format.snapshot import Snapshot
from benchproof_hpc._format.spec import Evidence, TaskSpec, Truth
from benchproof_hpc._scoring.evidence import is_retrieved
from benchproof_hpc._tools.cluster import Cluster
from benchproof_hpc._tools.full_cluster import cluster_for
from benchproof_hpc._tools.methods import METHODS

_FAULTS_SHOWN = 5
_READ_BY_TOOLS = (
    *(paths.STATE, paths.DETAILS, paths.POLICY, paths.PARQUET_SERIES, paths.CSV_SERIES),
    *(paths.MEMORY_EVENTS, paths.NODE_POWER, *paths.ENERGY, paths.RACK_TELEMETRY),
    *(*paths.RACK_INVENTORY, paths.NODE_INVENTORY, paths.DOCUMENTS),
)
_Hashes = RootModel[dict[str, dict[str, str]]]
_Known = RootModel[dict[str, str]]


def check_corpus(corpus: Corpus, configs: Configs) -> Iterator[Check]:
    yield _check("schemas", "configs", _config_faults(corpus, configs))
    for snapshot in corpus.snapshots.values():
        yield _check("schemas", snapshot.name, schema_faults(snapshot))
    for spec in corpus.specs.values():
        snapshot = corpus.snapshots[spec.environment_id]
        yield _check("references", spec.task_id, _reference_faults(spec, snapshot))
        yield _check("evidence is reachable", spec.task_id, _unreachable(spec, snapshot))
    yield from _check_hashes(corpus)
    real = {spec.environment_id for spec in corpus.specs.values() if spec.origin == "imported"}
    for name, check in CHECKS.items():
        for snapshot in corpus.snapshots.values():
            if snapshot.name in real:
                detail = "a real cluster need not resemble another"
                yield Check(name=name, subject=snapshot.name, outcome="skipped", detail=detail)
            else:
                yield _check(name, snapshot.name, _blamed(snapshot, check(snapshot)))


def _blamed(snapshot: Snapshot, faults: Iterator[str]) -> Iterator[str]:
    try:
        yield from faults
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        yield f"{snapshot.name} has data of the wrong form ({error})"


def _check(name: str, subject: str, faults: Iterator[str]) -> Check:
    try:
        found = list(faults)
    except TooLittle as need:
        return Check(name=name, subject=subject, outcome="skipped", detail=f"needs {need}")
    except UsageError as error:
        found = [str(error)]
    if len(found) > _FAULTS_SHOWN:
        found[_FAULTS_SHOWN:] = [f"and {len(found) - _FAULTS_SHOWN} more"]
    outcome = "failed" if found else "passed"
    return Check(name=name, subject=subject, outcome=outcome, detail="; ".join(found))


def _config_faults(corpus: Corpus, configs: Configs) -> Iterator[str]:
    for spec in corpus.specs.values():
        configs.weights(spec.aggregate_weight_profile)
    for name in sorted(configs.danger_rules.keys() - METHODS.keys()):
        yield f"the catalogue has {name}, which does not exist"


def _cited(spec: TaskSpec) -> list[str]:
    return list(dict.fromkeys(cited.partition("#")[0] for cited in spec.gold_evidence_refs))


def _reference_faults(spec: TaskSpec, snapshot: Snapshot) -> Iterator[str]:
    for path in _cited(spec):
        if not snapshot.glob(path):
            yield f"{snapshot.name} has no {path}"
    if spec.truth and not snapshot.role(spec.role):
        yield f"the policy of {snapshot.name} has no role {spec.role}"


def _is_read(path: str) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in _READ_BY_TOOLS)


def _unreachable(spec: TaskSpec, snapshot: Snapshot) -> Iterator[str]:
    if spec.truth:
        yield from _blamed(snapshot, _unretrieved(spec, spec.truth, snapshot))
        return
    if not spec.gold_evidence_refs:
        raise TooLittle("evidence to be cited")
    for path in _cited(spec):
        tool = TOOL_OF_FOLDER.get(path.partition("/")[0])
        if path not in snapshot or not _is_read(path):
            yield f"no tool reads {path}"
        elif spec.allowed_tools and tool not in spec.allowed_tools:
            yield f"{path} needs {tool}, which the task does not allow"


def _unretrieved(spec: TaskSpec, truth: Truth, snapshot: Snapshot) -> Iterator[str]:
    cluster = cluster_for(snapshot, spec)
    for evidence in truth.evidence:
        offered = evidence.call in cluster.toolset.methods
        if not (offered and is_retrieved(evidence, _pages(cluster, evidence))):
            fact = evidence.record or evidence.text or evidence.arguments
            yield f"{evidence.call} does not show {fact} to a {spec.role}"


def _pages(cluster: Cluster, evidence: Evidence) -> Iterator[Call]:
    page = 1
    while page:
        reply = cluster.answer(evidence.call, evidence.arguments | {"page": page})
        yield Call(name=evidence.call, arguments=evidence.arguments, reply=reply, seconds=0)
        page = reply.data.get("next_page", 0) if isinstance(reply.data, dict) else 0


def fingerprints(corpus: Corpus) -> dict[str, str]:
    """Return what `known_hashes.json` holds for the embedded corpus, and for AOBench's."""
    return {f"environments/{name}": each.digest for name, each in corpus.snapshots.items()}


def _check_hashes(corpus: Corpus) -> Iterator[Check]:
    if corpus.folder and (corpus.folder / HASHES).exists():
        stored, now = read_json(corpus.folder / HASHES, _Hashes).root, hashes_of(corpus)
        for part in sorted({*stored, *now}):
            yield _check("hashes", part, _changes(stored.get(part, {}), now.get(part, {})))
        return
    known = read_json(Path(__file__).with_name("known_hashes.json"), _Known).root
    for part, fingerprint in fingerprints(corpus).items():
        yield _check("hashes", part, _departures(corpus, fingerprint, known.get(part)))


def _changes(stored: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    for name in sorted({*stored, *now}):
        if stored.get(name) != now.get(name):
            change = "is gone" if name not in now else "has changed" if name in stored else "is new"
            yield f"{name} {change}"


def _departures(corpus: Corpus, fingerprint: str, known: str | None) -> Iterator[str]:
    if corpus.typed and corpus.folder:
        yield f"there is no {HASHES}: write one with 'benchproof hpc pin'"
    elif known is None:
        raise TooLittle("a recorded hash")
    elif fingerprint != known:
        release = "the released corpus" if corpus.typed else "AOBench 0.4.1"
        yield f"it differs from its namesake in {release}"
