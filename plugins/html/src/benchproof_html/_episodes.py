"""The episodes of a page, as compressed blocks that its script opens when they are needed."""

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from benchproof import Episode, Journal, Json, Run, UsageError, printable
from benchproof_html._hook import FamilyPanels
from benchproof_html._images import Gallery
from benchproof_html._leaderboard import Entry
from benchproof_html._page import pack, templates
from benchproof_html._spelling import rounded
from benchproof_html._transcript import parts_of, turns

SIZE_VARIABLE = "BENCHPROOF_HTML_MIB"
DEFAULT_MEBIBYTES = 8.0
MAX_WITH_PANELS = 1000
_BLOCK_CHARACTERS = 1 << 18
_BLOCK_ROWS = 2000
_LONGEST_MESSAGE = 2000


class Block(NamedTuple):
    kind: str
    content: str
    name: str = ""


class _Stored(NamedTuple):
    """Where an episode is in its journal, and what only the journal knows of it."""

    offset: int
    seconds: float
    calls: int
    tokens: int | None
    cost: float | None


class Episodes:
    """Go through `blocks` once. After that, `notes` says what was left out."""

    def __init__(self, entries: Sequence[Entry], panels: Mapping[str, FamilyPanels]) -> None:
        self._entries = entries
        self._panels = panels
        self._mebibytes = _size_limit()
        self._bytes_left = self._mebibytes * 2**20
        self._gallery = Gallery(self._mebibytes)
        self._panels_left = MAX_WITH_PANELS
        self._transcript_blocks = 0
        self._readable = self._embedded = self._without_panels = 0
        self._unreadable: list[str] = []
        self.total = sum(len(entry.run.report.episodes) for entry in entries)

    def description(self) -> Json:
        """What the script must know to read rows."""
        first, *others = (entry.run.manifest.profile.show for entry in self._entries)
        return {
            "runs": [printable(entry.name) for entry in self._entries],
            "shown": [name for name in first if all(name in shown for shown in others)],
        }

    def blocks(self) -> Iterator[Block]:
        for position, entry in enumerate(self._entries):
            journal = Journal(entry.run.path / "episodes.jsonl", Episode)
            stored = self._index(entry, journal)
            placed: dict[int, tuple[int, int]] = {}
            # Each run gets an equal share of what those before it left.
            sharers = len(self._entries) - position
            yield from self._transcripts(entry.run, journal, stored, placed, sharers)
            yield from _rows(position, entry.run, stored, placed)

    def notes(self) -> Iterator[str]:
        yield from self._unreadable
        if self._embedded < self._readable:
            yield (
                f"To stay small, this page holds the transcripts of {self._embedded:,} of "
                f"{self._readable:,} episodes: failures first, then each task's first repeat, and "
                f"so on, up to {self._mebibytes:g} MiB. Set {SIZE_VARIABLE} to change that."
            )
        if self._without_panels:
            yield (
                f"A page has the family's panels for at most {MAX_WITH_PANELS:,} episodes, so "
                f"{self._without_panels:,} transcripts come without them."
            )

    def _index(self, entry: Entry, journal: Journal[Episode]) -> list[_Stored | None]:
        """Find the last attempt at each of the report's episodes, in the report's order."""
        report = entry.run.report
        numbers = {(each.task, each.repeat): n for n, each in enumerate(report.episodes)}
        stored: list[_Stored | None] = [None] * len(report.episodes)
        try:
            if report.completed and journal.digest() != report.journal_digest:
                found = journal.path.exists()
                raise UsageError(
                    "Its journal is not the one that the report was written from."
                    if found
                    else "Only its report is here, without the journal."
                )
            for offset, episode in journal.read():
                if (number := numbers.get((episode.task, episode.repeat))) is not None:
                    stored[number] = _store(offset, episode)
        except UsageError as error:
            self._unreadable.append(f"{entry.name} has no transcripts. {error}")
            return [None] * len(stored)
        return stored

    def _transcripts(
        self,
        run: Run,
        journal: Journal[Episode],
        stored: Sequence[_Stored | None],
        placed: dict[int, tuple[int, int]],
        sharers: int,
    ) -> Iterator[Block]:
        """Yield blocks of transcripts, and note in `placed` the block and position of each."""
        results, panels = run.report.episodes, self._panels[run.report.identity.family]
        offsets = {number: each.offset for number, each in enumerate(stored) if each}
        wanted = sorted(offsets, key=lambda n: (results[n].status == "ok", results[n].repeat))
        floor = self._bytes_left * (1 - 1 / sharers)
        with_panels = self._panels_left // sharers
        render = partial(
            templates().get_template("episode.html").render,
            turns=turns,
            parts_of=parts_of,
            picture=partial(self._gallery.picture, run.path),
        )
        block: list[str] = []
        characters = 0
        for rank, number in enumerate(wanted):
            if self._bytes_left <= floor:
                break
            episode = journal.read_at(offsets[number])
            bare = panels.offers("episode") and rank >= with_panels
            own = [] if bare else panels.gather("episode", run, episode)
            self._without_panels += bare
            self._panels_left -= panels.offers("episode") and not bare
            placed[number] = (self._transcript_blocks, len(block))
            block.append(render(episode=episode, panels=own, bare=bare))
            for digest, address in self._gallery.take_new():
                yield Block("image", address, digest)
            characters += len(block[-1])
            if characters >= _BLOCK_CHARACTERS or rank == len(wanted) - 1:
                packed = _packed(block)
                self._bytes_left -= len(packed)
                self._transcript_blocks += 1
                block, characters = [], 0
                yield Block("transcripts", packed)
        self._readable += len(wanted)
        self._embedded += len(placed)


def _store(offset: int, episode: Episode) -> _Stored:
    # Not episode.usage, which is nothing if the last attempt only judged.
    usages = [step.usage for step in episode.trace.steps if step.usage]
    usage = sum(usages[1:], usages[0]) if usages else None
    tokens = None
    if usage and usage.input_tokens is not None and usage.output_tokens is not None:
        tokens = usage.input_tokens + usage.output_tokens
    cost = usage.cost if usage else None
    return _Stored(offset, episode.seconds, len(episode.trace.calls), tokens, cost)


def _rows(
    position: int, run: Run, stored: Sequence[_Stored | None], placed: Mapping[int, tuple[int, int]]
) -> Iterator[Block]:
    tasks = {task.id: task for task in run.manifest.tasks}
    results = run.report.episodes
    for start in range(0, len(results), _BLOCK_ROWS):
        rows = []
        for number, result in enumerate(results[start : start + _BLOCK_ROWS], start):
            task, failure = tasks[result.task], result.failure
            row: dict[str, Json] = {
                "run": position,
                "task": printable(task.id),
                "group": printable(task.group),
                "labels": task.labels,
                "repeat": result.repeat,
                "status": result.status,
                "score": rounded(result.score),
                "passed": result.passed,
                "excluded": not run.manifest.profile.counts(result),
                "metrics": {name: rounded(value) for name, value in result.metrics.items()},
                "transcript": placed.get(number),
            }
            if failure:
                row |= {"failure": failure.kind, "message": failure.message[:_LONGEST_MESSAGE]}
            if result.retried_after:
                row["retried_after"] = ", ".join(map(printable, result.retried_after))
            if known := stored[number]:
                row |= {"seconds": round(known.seconds, 4), "calls": known.calls}
                row |= {"tokens": known.tokens, "cost": rounded(known.cost)}
            rows.append(row)
        yield Block("rows", _packed(rows))


def _packed(value: Json) -> str:
    return pack(json.dumps(value, separators=(",", ":")).encode())


def _size_limit() -> float:
    given = os.environ.get(SIZE_VARIABLE, "").strip()
    try:
        mebibytes = float(given) if given else DEFAULT_MEBIBYTES
    except ValueError:
        mebibytes = math.nan
    if not 0 <= mebibytes < math.inf:
        raise UsageError(f"{SIZE_VARIABLE} is {given!r}. Give a number of MiB, such as 20 or 0.5.")
    return mebibytes
