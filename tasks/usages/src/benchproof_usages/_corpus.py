"""A corpus folder: its documents, their tasks and their sources."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from benchproof import Task, UsageError, digest
from benchproof_usages._documents import Case, Document, FixtureSource, GitSource, read_document
from benchproof_usages._evaluation.audit import Audit
from benchproof_usages._sources import materialise
from benchproof_usages._workspace import Workspace

SHIPPED = Path(__file__).with_name("corpus")


class Corpus:
    """Listing tasks reads documents and hashes fixtures. Other sources wait until they are used."""

    def __init__(self, root: Path, clones: Path | None = None) -> None:
        self.folder = Workspace(root)
        self._clones = clones
        self.documents = dict(self._read_documents())
        """By path below the folder of cases, without the extension."""
        self.cases: dict[str, tuple[str, Case]] = {
            f"{name}/{case.id}": (name, case)
            for name, document in self.documents.items()
            for case in document.cases
        }
        self._workspaces: dict[FixtureSource | GitSource, Workspace] = {}
        self._handouts: dict[FixtureSource | GitSource, Path] = {}
        self._audits: dict[str | None, Audit] = {}

    def tasks(self) -> Iterator[Task]:
        for name, document in self.documents.items():
            inputs = dict(self._inputs(document))
            rules = document.model_dump(mode="json", exclude={"cases"}, exclude_defaults=True)
            for case in document.cases:
                yield Task(
                    id=f"{name}/{case.id}",
                    group=name,
                    digest=digest([rules, inputs, case.label]),
                    split="test" if document.is_evaluation else "dev",
                    labels={"language": document.language},
                    inputs=inputs,
                    session=name,
                )

    def workspace(self, document: Document) -> Workspace:
        source = document.source
        if source not in self._workspaces:
            if isinstance(source, FixtureSource):
                root = self.folder.locate(source.path)
                if not root.is_dir():
                    raise UsageError(f"The corpus has no folder {source.path!r}.")
            else:
                root = Path(tempfile.mkdtemp(dir=self._scratch)) / "source"
                audit = self.audit(document) if document.is_evaluation else None
                materialise(source, root, corpus=self.folder.root, audit=audit, clones=self._clones)
            self._workspaces[source] = Workspace(root)
        return self._workspaces[source]

    def handout(self, document: Document) -> Path:
        """A copy of the source for agents, which an unconfined one can spoil without harm."""
        if document.source not in self._handouts:
            folder = Path(tempfile.mkdtemp(dir=self._scratch)) / "workspace"
            self._handouts[document.source] = self.workspace(document).copy_to(folder).root
        return self._handouts[document.source]

    def audit(self, document: Document) -> Audit:
        """Check the evidence behind an evaluation document, and all that share its freeze id."""
        freeze_id = document.corpus.freeze_id
        if freeze_id not in self._audits:
            members = {
                name: each
                for name, each in self.documents.items()
                if each.is_evaluation and each.corpus.freeze_id == freeze_id
            }
            self._audits[freeze_id] = Audit(self.folder, members)
        return self._audits[freeze_id]

    @cached_property
    def cases_folder(self) -> str:
        for candidate in ("benchmarks/cases", "cases"):
            if self.folder.locate(candidate).is_dir():
                return candidate
        raise UsageError(f"{self.folder.root} is not a corpus: it has no folder benchmarks/cases.")

    @property
    def truth(self) -> list[Path]:
        """The folders that hold cases or reviews of them."""
        reviews = {document.corpus.review_manifest for document in self.documents.values()}
        folders = {self.folder.locate(review).parent for review in reviews if review}
        return sorted({self.folder.locate(self.cases_folder), *folders} - {self.folder.root})

    def _read_documents(self) -> Iterator[tuple[str, Document]]:
        cases = Workspace(self.folder.locate(self.cases_folder))
        names: set[str] = set()
        for path in map(Path, cases.files):
            # Editors and archivers leave hidden files beside the real ones.
            if path.suffix.lower() not in (".yaml", ".yml") or path.name.startswith("."):
                continue
            name = path.with_suffix("").as_posix()
            if name in names:
                raise UsageError(f"{cases.root} has two documents named {name!r}. Rename one.")
            names.add(name)
            yield name, read_document(cases.root / path)
        if not names:
            raise UsageError(f"{cases.root} holds no .yaml document.")

    def _inputs(self, document: Document) -> Iterator[tuple[str, str]]:
        """Hash what is there. What is missing is refused only if its tasks are to be run."""
        source = document.source
        if isinstance(source, FixtureSource) and self.folder.locate(source.path).is_dir():
            try:
                yield source.path, self.workspace(document).digest()
            except (UsageError, OSError) as error:
                raise UsageError(f"{source.path}: {error}") from error
        for manifest in document.corpus.manifests:
            if (path := self.folder.locate(manifest)).is_file():
                yield manifest, digest(path)

    @cached_property
    def _scratch(self) -> str:
        folder = tempfile.mkdtemp(prefix="benchproof-usages-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder
