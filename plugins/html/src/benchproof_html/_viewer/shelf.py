"""The runs under a folder, each read again only when its files have changed."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import benchproof
from benchproof import Episode, Identity, Registry, Run, Score, UsageError, digest, printable
from benchproof_html._hook import FamilyPanels
from benchproof_html._ledger import Ledger
from benchproof_html._overview import player
from benchproof_html._summary import coverage

_MAX_OPEN = 16


class NotFound(UsageError):
    """Nothing under the folder has this name."""


class Listing(NamedTuple):
    """What the list says of a run."""

    identity: Identity
    player: str
    created: datetime
    score: Score | None
    coverage: str
    state: str
    done: int
    requested: int
    cut_short: int


class Opened(NamedTuple):
    version: str
    ledger: Ledger
    panels: FamilyPanels
    """Kept while the run grows, as a family may take seconds to read its corpus."""


class Shelf:
    def __init__(self, folder: Path, registry: Registry) -> None:
        self.folder = folder.resolve()
        self._registry = registry
        self._paths: dict[str, Path] = {}
        self._opened: dict[str, Opened] = {}
        self._listed: dict[str, tuple[str, Listing]] = {}
        self._unfinished: dict[str, Run] = {}

    def names(self) -> list[str]:
        """Search the folder. A request can name only a run that was found here."""
        self._paths = {self._name(path): path for path in benchproof.find_runs(self.folder)}
        return list(self._paths)

    def version(self, name: str) -> str:
        """Return a word that changes whenever a run's page would."""
        path = self._path(name)
        try:
            with os.scandir(path) as entries:
                files = {each.name: each.stat(follow_symlinks=False) for each in entries}
        except OSError:
            # A file went between listing it and asking about it.
            return os.urandom(8).hex()
        sizes = sorted((file, each.st_mtime_ns, each.st_size) for file, each in files.items())
        # A process that is killed changes no file, but its lock is released.
        running = name in self._unfinished and self._unfinished[name].running
        return digest([ascii(sizes), running])

    def open(self, name: str) -> Opened:
        version, known = self.version(name), self._opened.get(name)
        if known is None or known.version != version:
            run = self._load(name)
            same = known and known.ledger.run.manifest.id == run.manifest.id
            family = run.report.identity.family
            panels = known.panels if known and same else FamilyPanels(self._registry, family)
            known = Opened(version, Ledger(run), panels)
        self._opened.pop(name, None)
        self._opened[name] = known
        if len(self._opened) > _MAX_OPEN:
            del self._opened[next(iter(self._opened))]
        return known

    def episode(self, name: str, task: str, repeat: str) -> tuple[Opened, Episode]:
        # A journal only grows, so a run in progress need not be read again for what it had.
        if (known := self._opened.get(name)) and known.ledger.run.running:
            self._require_inside(self._path(name))
            with suppress(UsageError):
                return known, _episode_in(known.ledger, task, repeat)
        opened = self.open(name)
        return opened, _episode_in(opened.ledger, task, repeat)

    def listing(self, name: str) -> Listing:
        version = self.version(name)
        if name not in self._listed or self._listed[name][0] != version:
            self._listed[name] = version, _listing(Ledger(self._load(name)))
        return self._listed[name][1]

    def _load(self, name: str) -> Run:
        path = self._path(name)
        try:
            self._require_inside(path)
            run = benchproof.load(path)
        except OSError as error:
            raise UsageError(f"{name} cannot be read: {error.strerror}.") from error
        self._unfinished.pop(name, None)
        if not run.report.completed:
            self._unfinished[name] = Run(path, run.report.model_copy(update={"episodes": ()}))
        return run

    def _require_inside(self, run: Path) -> None:
        for place, folders, files in os.walk(run):
            for path in (Path(place, name) for name in (*folders, *files)):
                if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(
                    self.folder
                ):
                    raise UsageError(f"{self._name(path)} is a link to outside the folder.")

    def _path(self, name: str) -> Path:
        if name not in self._paths:
            self.names()
        path = self._paths.get(name)
        if path is None or not path.is_dir() or path.resolve() != path:
            raise NotFound(f"There is no run named {name!r} under this folder.")
        return path

    def _name(self, path: Path) -> str:
        name = path.name if path == self.folder else path.relative_to(self.folder).as_posix()
        return printable(name)


def _episode_in(ledger: Ledger, task: str, repeat: str) -> Episode:
    for result, stored in zip(ledger.results, ledger.stored, strict=True):
        if stored and (printable(result.task), str(result.repeat)) == (task, repeat):
            episode = ledger.episode(stored)
            if episode.manifest_digest == ledger.report.manifest_digest:
                return episode
    raise NotFound(ledger.fault or "The run has no such episode.")


def _listing(ledger: Ledger) -> Listing:
    run, report = ledger.run, ledger.report
    return Listing(
        identity=report.identity,
        player=player(run),
        created=run.manifest.created,
        score=report.score,
        coverage=coverage(ledger),
        state="finished" if report.completed else "running" if run.running else "unfinished",
        done=len(ledger.results),
        requested=report.requested,
        cut_short=ledger.cut_short,
    )
