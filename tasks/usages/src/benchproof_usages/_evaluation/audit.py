"""Following a preregistration from the documents back to the protocol."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import RootModel

from benchproof import Check, Json, UsageError, digest, read_json
from benchproof_usages._documents import Document, GitSource
from benchproof_usages._evaluation import records
from benchproof_usages._evaluation.archives import object_id, tree_id
from benchproof_usages._evaluation.reviews import adjudication_faults, review_faults
from benchproof_usages._evaluation.sampling import membership_faults, sampling_faults
from benchproof_usages._git import git
from benchproof_usages._workspace import Workspace

_MAX_MEBIBYTES = 256
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")

Artifact = TypeVar("Artifact", bound=records.Artifact)


class Audit:
    """The checks on one freeze id. The records are there to read only if `refusal` is None."""

    protocol: records.Protocol
    population: records.Population
    selection: records.Selection
    lock: records.SourceLock

    def __init__(self, folder: Workspace, documents: Mapping[str, Document]) -> None:
        self._folder, self.documents = folder, documents
        self._membership = next(iter(documents.values())).corpus
        self.freeze_id = self._membership.freeze_id or ""
        self.checks: list[Check] = []
        self.refusal: str | None = None
        self.is_foreign = False
        """Whether the records are in another's layout, so that we can check only their hashes."""
        try:
            selection = self._json(self._membership.manifests[0])
            self.is_foreign = isinstance(selection, dict) and "format" not in selection
            self._check("hashes", self._link_faults())
            if self.refusal is None:
                self._check_records()
        except UsageError as error:
            self._check("records", [str(error)])

    def archive_of(self, source: GitSource) -> Path:
        if self.refusal:
            raise UsageError(f"The evaluation {self.freeze_id} cannot be run. {self.refusal}")
        locked = {(each.repo, each.commit): each.archive for each in self.lock.sources}
        return self._folder.locate(locked[source.repo, source.commit].file)

    def foreign_archive_of(self, source: GitSource) -> Path | None:
        """Find the archive that a lock in any layout lists beside a commit, if it is here."""
        for entry in _entries_with(source.commit, self._json(self._membership.manifests[2])):
            texts = list(_texts(entry))
            for name in (text for text in texts if text.endswith(_ARCHIVES)):
                if "://" in name or not (path := self._folder.locate(name)).is_file():
                    continue
                if (actual := digest(path)) not in texts:
                    raise UsageError(
                        f"{name} has the SHA-256 {actual}, which its source lock does not list. "
                        "If it is kept in Git LFS, run 'git lfs pull'. Or give clones as --sources."
                    )
                return path
        return None

    def _check(self, name: str, faults: Iterable[str]) -> None:
        detail = " ".join(dict.fromkeys(faults))
        self._note(name, "failed" if detail else "passed", detail)
        self.refusal = self.refusal or detail or None

    def _note(
        self, name: str, outcome: Literal["passed", "failed", "skipped"], detail: str
    ) -> None:
        self.checks.append(
            Check(name=f"evaluation {name}", subject=self.freeze_id, outcome=outcome, detail=detail)
        )

    def _link_faults(self) -> Iterator[str]:
        """Follow every `{file, sha256}`, whatever the layout of the record that holds it."""
        if any(each.corpus != self._membership for each in self.documents.values()):
            yield "The documents of one freeze id must name the same manifests."
        pending = list(self._membership.manifests)
        seen, hashes = set(pending), dict[Path, str]()
        while pending:
            name = pending.pop()
            content = self._json(name)
            if not isinstance(content, dict) or content.get("freezeId") != self.freeze_id:
                yield f"{name} does not have the freezeId {self.freeze_id}."
            for file, expected in _links(content):
                if not (path := self._folder.locate(file)).is_file():
                    yield f"{file} is missing, and {name} links to it."
                    continue
                if path not in hashes:
                    hashes[path] = digest(path)
                if hashes[path] != expected:
                    yield f"{file} has the SHA-256 {hashes[path]}, and {name} says {expected}."
                elif file not in seen and self._is_record(file):
                    pending.append(file)
                seen.add(file)

    def _json(self, name: str) -> Json:
        path = self._folder.locate(name)
        return read_json(path, RootModel[Json], max_mebibytes=_MAX_MEBIBYTES).root

    def _is_record(self, name: str) -> bool:
        """A prompt or an agent's response is hashed, but may hold anything."""
        try:
            content = self._json(name)
        except UsageError:
            return False
        return isinstance(content, dict) and "freezeId" in content

    def _read(self, name: str, model: type[Artifact]) -> Artifact:
        return read_json(self._folder.locate(name), model, max_mebibytes=_MAX_MEBIBYTES)

    def _check_records(self) -> None:
        selection_file, review_file, lock_file = self._membership.manifests
        if self._json(selection_file).get("format") != records.FORMAT:
            self.refusal = f"Only hashes are checked: {selection_file} is not a {records.FORMAT}."
            self._note("records", "skipped", self.refusal)
            return
        self.selection = self._read(selection_file, records.Selection)
        self.protocol = self._read(self.selection.protocol.file, records.Protocol)
        self.population = self._read(self.selection.population.file, records.Population)
        self.lock = self._read(lock_file, records.SourceLock)
        manifest = self._read(review_file, records.ReviewManifest)
        reviews = [self._read(link.file, records.Review) for link in manifest.reviews]
        adjudication = self._read(manifest.adjudication.file, records.Adjudication)
        bound = {
            "The population's protocol": self.population.protocol == self.selection.protocol,
            "The source lock's selection": self.lock.selection.file == selection_file,
            "The review's selection": manifest.selection.file == selection_file,
            "The review's source lock": manifest.source_lock.file == lock_file,
            "The adjudication's set of reviews": {*adjudication.reviews} == {*manifest.reviews},
        }
        self._check("chain", (f"{what} is another one." for what, ok in bound.items() if not ok))
        if (self._folder.root / ".git").exists():
            self._check("history", self._history_faults())
        else:
            self._note("history", "skipped", "The corpus is not a git checkout.")
        self._check("selection", sampling_faults(self.protocol, self.population, self.selection))
        self._check("cases", membership_faults(self.population, self.selection, self.documents))
        self._check("sources", self._source_faults())
        self._check("reviews", review_faults(reviews, self.documents))
        self._check("adjudication", adjudication_faults(adjudication, reviews, self.documents))

    def _history_faults(self) -> Iterator[str]:
        """The seed is the protocol's commit, which must come before the population's."""
        root, commit = self._folder.root, self.selection.protocol_commit
        protocol, population = self.selection.protocol, self.selection.population
        try:
            if digest(git(root, "show", f"{commit}:{protocol.file}")) != protocol.sha256:
                yield f"{protocol.file} has changed since the commit {commit}."
            if git(root, "ls-tree", commit, "--", population.file):
                yield f"{population.file} was not committed after the protocol."
            git(root, "merge-base", "--is-ancestor", commit, "HEAD")
            if digest(git(root, "show", f"HEAD:{population.file}")) != population.sha256:
                yield f"{population.file} is not as it was committed."
        except UsageError as error:
            yield f"The history must hold the protocol at {commit}, then the population. {error}"

    def _source_faults(self) -> Iterator[str]:
        locked = {
            GitSource(kind="git", repo=each.repo, commit=each.commit) for each in self.lock.sources
        }
        for name, document in self.documents.items():
            if document.source not in locked:
                yield f"The source of {name} is not in the source lock."
        for source in self.lock.sources:
            raw = source.commit_object.encode(errors="replace")
            if object_id("commit", len(raw), [raw]) != source.commit:
                yield f"The commit object of {source.repo} does not hash to {source.commit}."
            if not source.commit_object.startswith(f"tree {source.tree}\n"):
                yield f"The commit of {source.repo} does not have the tree {source.tree}."
            try:
                rebuilt = tree_id(self._folder.locate(source.archive.file), source.gitlinks)
            except UsageError as error:
                yield str(error)
                continue
            if rebuilt != source.tree:
                yield f"{source.archive.file} holds the tree {rebuilt}, and not {source.tree}."


def _links(value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict) and isinstance(value.get("file"), str) and "sha256" in value:
        yield value["file"], value["sha256"]
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _links(inner)


def _entries_with(commit: str, value: Json) -> Iterator[Json]:
    if isinstance(value, dict) and commit in value.values():
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _entries_with(commit, inner)


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _texts(inner)
