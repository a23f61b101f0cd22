"""A run's files, read and checked against each other, for the one who goes on with it."""

import logging
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import atomic_file, writing
from benchproof._base.json import digest
from benchproof._base.record import stamped
from benchproof._contracts.manifest import Manifest, Report
from benchproof._contracts.records import Episode
from benchproof._scoring.summary import summarise
from benchproof._scoring.tally import Key, Tally
from benchproof._store.episodes import EpisodeJournal
from benchproof._store.folder import (
    IMAGES,
    MANIFEST,
    PARTIAL_REPORT,
    REPORT,
    is_half_written,
    is_run,
    require_run,
    require_vacant,
)
from benchproof._store.parsing import parse_stored, read_as_written
from benchproof._store.pins import describe_changes
from benchproof._store.report_file import read_report, write_report
from benchproof._store.unfinished import Unfinished, bill_of


def _digest_of(manifest: bytes) -> str:
    return digest(manifest.rstrip() + b"\n")


def holds_run(path: Path, manifest_digest: str) -> bool:
    """Say whether this machine, too, has the run in that folder."""
    return is_run(path) and _digest_of(read_as_written(path / MANIFEST)) == manifest_digest


def read_manifest(path: Path) -> Manifest:
    return parse_stored(read_as_written(path / MANIFEST), Manifest, path / MANIFEST)


class Store:
    """Write only while `locked`: `begin`, `append`, and then `finish` or `note_a_stop`."""

    def __init__(self, path: Path) -> None:
        require_run(path)
        content = read_as_written(path / MANIFEST)
        self.path = path
        self.manifest = parse_stored(content, Manifest, path / MANIFEST)
        self.manifest_digest = _digest_of(content)
        self.journal = EpisodeJournal(path)
        self.unfinished = Unfinished(path)
        self.tally = Tally()
        self.offsets: dict[Key, int] = {}
        self.begun: set[Key] = set()
        """The episodes that have saved stages."""
        self._retries: dict[Key, int] = {}
        self._was_complete = self._report_holds = False
        for offset, episode in self.journal.read():
            if episode.manifest_digest != self.manifest_digest:
                raise self._foreign_episode(episode)
            # A merge of two copies can repeat a line.
            if episode.attempt >= self.next_attempt((episode.task, episode.repeat)):
                self._count(episode)
                self.offsets[episode.task, episode.repeat] = offset
        self._read_unfinished()

    @classmethod
    def create(cls, path: Path, manifest: Manifest) -> "Store":
        require_vacant(path)
        with atomic_file(path / MANIFEST) as file:
            file.write(stamped(manifest).model_dump_json(indent=1).encode() + b"\n")
        return cls(path)

    def next_attempt(self, key: Key) -> int:
        return self._retries.get(key, 0) + 1 if key in self.tally.results else 0

    def lacking(self) -> Iterator[Key]:
        """Yield the episodes that are missing, or ended in an error that a resume retries."""
        for repeat in range(self.manifest.repeats):
            for task in self.manifest.tasks:
                result = self.tally.results.get((task.id, repeat))
                if result is None or self.manifest.can_retry(result):
                    yield task.id, repeat

    def summary(self) -> Report:
        """Report on the run as an unfinished one."""
        return summarise(self.manifest, self.manifest_digest, self.tally)

    def finished_report(self) -> Report | None:
        """Return the report, if there is one and it describes these very files.

        Refuse a journal that lacks what the report was made from: it would be paid for again.
        """
        if not (self.path / REPORT).exists():
            self._warn_of_lost_episodes()
            return None
        report = read_report(self.path / REPORT, self.tally.in_order())
        if report.manifest_digest != self.manifest_digest and self.tally.results:
            return None
        if report.journal_digest == self.journal.digest():
            return report
        if self.journal.grew_from(report.journal_digest):
            return None
        raise UsageError(
            f"This run is complete, but {self.journal.path} was cut short or changed since: it "
            f"has {len(self.tally.results)} of {report.requested} episodes. Copy that file again. "
            f"If it is lost, delete {REPORT}, and a resume plays what is missing once more."
        )

    def begin(self) -> None:
        """Get ready to append. A finished report stays until the journal really changes."""
        self._was_complete = self._report_holds = self.finished_report() is not None
        if not self._report_holds:
            self._write_report(self.summary())
        self.journal.open()

    def append(self, episode: Episode) -> float | None:
        """Store an attempt, and return the dollars that it adds to the bill."""
        if self._report_holds:
            self._write_report(self.summary())
        self.journal.append(episode)
        # Cheap episodes save no stages, and are spared the search for them.
        saves_stages = episode.usage or episode.role_usage or episode.trace.verdicts
        if saves_stages and not self.manifest.can_retry(episode):
            self.unfinished.discard((episode.task, episode.repeat))
        return self._count(episode)

    def finish(self, test_split_runs: int | None) -> Report:
        report = summarise(
            self.manifest,
            self.manifest_digest,
            self.tally,
            journal_digest=self.journal.digest(),
            test_split_runs=test_split_runs,
        )
        self._write_report(report)
        return report

    def note_a_stop(self, test_split_runs: int | None) -> None:
        """Leave a report that tells what the files now hold, and what it has all cost."""
        # From the files, as the stop may have come between a write and its counting.
        stored = Store(self.path)
        self.tally = stored.tally
        if not self._was_complete:
            stored._write_report(stored.summary())
        elif not self._report_holds:
            stored.finish(test_split_runs)

    def tidy(self, *, completed: bool) -> None:
        """Remove the report that no longer holds, and what killed writers left."""
        with writing(self.path):
            for entry in self.path.iterdir():
                outdated = entry.name == (PARTIAL_REPORT if completed else REPORT)
                if outdated or is_half_written(entry):
                    entry.unlink()
        if completed:
            self.unfinished.keep_only(self.lacking())

    def copy_images_from(self, other: "Store") -> None:
        if (other.path / IMAGES).is_dir():
            with writing(self.path / IMAGES):
                shutil.copytree(other.path / IMAGES, self.path / IMAGES, dirs_exist_ok=True)

    def _count(self, episode: Episode) -> float | None:
        if episode.attempt:
            self._retries[episode.task, episode.repeat] = episode.attempt
        return self.tally.add(episode)

    def _read_unfinished(self) -> None:
        for key, stages in self.unfinished.episodes():
            self.begun.add(key)
            self.tally.unfinished[key] = bill_of(stages, self.next_attempt(key))

    def _write_report(self, report: Report) -> None:
        write_report(report, self.path / (REPORT if report.completed else PARTIAL_REPORT))
        self._report_holds = report.completed
        self.tidy(completed=report.completed)

    def _warn_of_lost_episodes(self) -> None:
        try:
            listed = sum(read_report(self.path / PARTIAL_REPORT, ()).statuses.values())
        except UsageError:
            return
        if (lost := listed - len(self.tally.results)) > 0:
            logging.getLogger("benchproof").warning(
                "%s has lost %d episodes, which are played again.", self.journal.path, lost
            )

    def _foreign_episode(self, episode: Episode) -> UsageError:
        # A report holds a copy of the manifest, which shows what was edited.
        for name in (PARTIAL_REPORT, REPORT):
            if (self.path / name).exists():
                copy = read_report(self.path / name)
                if copy.manifest_digest == episode.manifest_digest:
                    changes = describe_changes(copy.manifest, self.manifest) or "its layout"
                    return UsageError(
                        f"{self.path / MANIFEST} was edited after episodes were played: "
                        f"{changes}. Undo that, or start a new run."
                    )
        return UsageError(
            f"{self.journal.path} holds an episode of {episode.task!r} that was played under "
            "another manifest. Restore the run's own files, or start a new run."
        )
