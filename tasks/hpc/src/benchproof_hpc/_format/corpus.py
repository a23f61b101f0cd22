"""A corpus: read from a folder, built by plugins, or written out."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchproof import BenchproofError, Registry, UsageError, digest, read_json
from benchproof_hpc._format.snapshot import METADATA, Snapshot
from benchproof_hpc._format.source import Bundle, EnvironmentSource
from benchproof_hpc._format.spec import TaskSpec

SCENARIOS = (
    *("account-misuse", "failing-gpu", "full-quota", "noisy-neighbour"),
    *("out-of-memory", "power-cap", "stuck-queue", "thermal-event"),
)
SUITES = {"basic": SCENARIOS, "hard": ("busy-site",)}
HASHES = "hashes.json"


@dataclass
class Corpus:
    specs: dict[str, TaskSpec] = field(default_factory=dict)
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    configs: Snapshot = field(default_factory=lambda: Snapshot.of_files("configs", {}))
    folder: Path | None = None

    @property
    def typed(self) -> bool:
        """Whether the tasks are in our form, or else in AOBench's. The tools follow from it."""
        return any(spec.truth for spec in self.specs.values())

    def add(self, spec: TaskSpec) -> None:
        if spec.task_id in self.specs:
            raise UsageError(f"Two tasks have the id {spec.task_id!r}.")
        if spec.environment_id not in self.snapshots:
            raise UsageError(
                f"The task {spec.task_id} needs the environment {spec.environment_id!r}, "
                f"but there is no environments/{spec.environment_id}/{METADATA}."
            )
        first = next(iter(self.specs.values()), spec)
        if (first.truth is None) != (spec.truth is None):
            raise UsageError(
                f"Only one of the tasks {first.task_id} and {spec.task_id} has a 'truth'. "
                "Keep tasks in AOBench's form in a corpus of their own."
            )
        self.specs[spec.task_id] = spec


def spec_digest(spec: TaskSpec) -> str:
    return digest(spec.model_dump(mode="json", exclude_defaults=True))


def read_corpus(folder: Path) -> Corpus:
    paths = sorted((folder / "tasks" / "specs").glob("[!.]*.json"))
    if not paths:
        inner = next(folder.glob("*/tasks/specs"), None)
        guess = f" Did you mean {inner.parent.parent}?" if inner else ""
        raise UsageError(f"{folder} is not a corpus: it has no tasks/specs/*.json.{guess}")
    corpus = Corpus(configs=Snapshot.of_folder(folder / "configs"), folder=folder)
    for metadata in sorted(folder.glob(f"environments/*/{METADATA}")):
        corpus.snapshots[metadata.parent.name] = Snapshot.of_folder(metadata.parent)
    for path in paths:
        corpus.add(read_json(path, TaskSpec))
    return corpus


def build_bundles(registry: Registry, sources: Sequence[str], seed: int) -> list[Bundle]:
    loaded = [registry.load("hpc_environments", name, EnvironmentSource) for name in sources]
    return [bundle for source in loaded for bundle in source.build(seed)]


def corpus_of(bundles: Iterable[Bundle]) -> Corpus:
    corpus = Corpus()
    for bundle in bundles:
        if bundle.name in corpus.snapshots:
            raise UsageError(f"Two environments are named {bundle.name!r}.")
        corpus.snapshots[bundle.name] = Snapshot.of_files(bundle.name, bundle.files)
        for spec in bundle.tasks:
            corpus.add(spec)
    return corpus


def hashes_of(corpus: Corpus) -> dict[str, Mapping[str, str]]:
    """Return what `hashes.json` holds."""
    return {
        **{f"environments/{name}": each.hashes for name, each in corpus.snapshots.items()},
        "configs": corpus.configs.hashes,
        "tasks": {name: spec_digest(spec) for name, spec in corpus.specs.items()},
    }


def as_json(value: object) -> bytes:
    return json.dumps(value, indent=1).encode() + b"\n"


def write_corpus(bundles: Sequence[Bundle], out: Path) -> None:
    """Write a folder that appears only once it is whole."""
    files = {HASHES: as_json(hashes_of(corpus_of(bundles)))}
    for bundle in bundles:
        files |= {f"environments/{bundle.name}/{path}": data for path, data in bundle.files.items()}
        for spec in bundle.tasks:
            stored = spec.model_dump(mode="json", exclude_defaults=True)
            files[f"tasks/specs/{spec.task_id}.json"] = as_json(stored)
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
            draft = Path(scratch, "corpus")
            for path, content in files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).write_bytes(content)
            if out.exists():
                # It may be the working folder, which must not be replaced.
                shutil.copytree(draft, out, dirs_exist_ok=True)
            else:
                draft.rename(out)
    except OSError as error:
        raise BenchproofError(f"Cannot write {out}: {error.strerror or error}.") from error
