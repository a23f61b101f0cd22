"""The episodes of a page, as compressed blocks that its script opens when they are needed."""

import itertools
import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from benchproof import Json, UsageError
from benchproof_html._assets import pack
from benchproof_html._episode import episode_markup
from benchproof_html._hook import FamilyPanels
from benchproof_html._images import Gallery
from benchproof_html._leaderboard import Entry
from benchproof_html._rows import describe, rows

SIZE_VARIABLE = "BENCHPROOF_HTML_MIB"
DEFAULT_MEBIBYTES = 8.0
MAX_WITH_PANELS = 1000
_BLOCK_CHARACTERS = 1 << 18
_BLOCK_ROWS = 2000


class Block(NamedTuple):
    kind: str
    content: str
    name: str = ""


class Episodes:
    """A row for every episode. Go through `blocks` once; after that, `notes` says what is absent.

    A row's `transcript` is what the script needs to get it, or None if there is none.
    """

    def __init__(self, entries: Sequence[Entry], panels: Mapping[str, FamilyPanels]) -> None:
        self._entries = entries
        self._panels = panels
        self.total = sum(len(entry.ledger.results) for entry in entries)

    def description(self) -> Json:
        return [describe(entry) for entry in sorted(self._entries, key=lambda each: each.number)]

    def blocks(self) -> Iterator[Block]:
        for entry in self._entries:
            yield from self._rows(entry, [each and True for each in entry.ledger.stored])

    def notes(self) -> Iterator[str]:
        for entry in self._entries:
            if entry.ledger.fault:
                yield f"{entry.name} has no transcripts. {entry.ledger.fault}"
        for panels in self._panels.values():
            if gap := panels.gap_in_columns:
                yield f"{gap.name} are not shown. {gap.reason}"

    def _rows(self, entry: Entry, transcripts: Sequence[Json]) -> Iterator[Block]:
        bare = rows(entry, self._panels[entry.run.report.identity.family])
        whole = (row | {"transcript": place} for row, place in zip(bare, transcripts, strict=True))
        while block := list(itertools.islice(whole, _BLOCK_ROWS)):
            yield Block("rows", _packed(block))


class EmbeddedEpisodes(Episodes):
    """Rows, and as many transcripts as a file may hold."""

    def __init__(self, entries: Sequence[Entry], panels: Mapping[str, FamilyPanels]) -> None:
        super().__init__(entries, panels)
        self._mebibytes = _size_limit()
        self._bytes_left = self._mebibytes * 2**20
        self._gallery = Gallery(self._mebibytes)
        self._panels_left = MAX_WITH_PANELS
        self._transcript_blocks = 0
        self._readable = self._embedded = self._without_panels = 0

    def blocks(self) -> Iterator[Block]:
        for position, entry in enumerate(self._entries):
            places: list[Json] = [None] * len(entry.ledger.results)
            # Each run gets an equal share of what those before it left.
            yield from self._transcripts(entry, places, sharers=len(self._entries) - position)
            yield from self._rows(entry, places)

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self._embedded < self._readable:
            yield (
                f"To stay small, this page holds the transcripts of {self._embedded:,} of "
                f"{self._readable:,} episodes, up to {self._mebibytes:g} MiB. Those that were cut "
                "short come first, and then each repeat in turn, from its lowest score. "
                f"'benchproof view' shows them all, and {SIZE_VARIABLE} changes the limit."
            )
        if self._without_panels:
            yield (
                f"A page has the family's panels for at most {MAX_WITH_PANELS:,} episodes, so "
                f"{self._without_panels:,} transcripts come without them."
            )

    def _transcripts(self, entry: Entry, places: list[Json], sharers: int) -> Iterator[Block]:
        """Yield blocks of transcripts, and note in `places` the block and position of each."""
        ledger, run = entry.ledger, entry.run
        panels = self._panels[run.report.identity.family]
        stored = {number: each for number, each in enumerate(ledger.stored) if each}

        def priority(number: int) -> tuple[bool, int, float]:
            result = ledger.results[number]
            return result.status == "ok", result.repeat, result.score

        floor = self._bytes_left * (1 - 1 / sharers)
        with_panels = self._panels_left // sharers
        picture = partial(self._gallery.picture, run.path)
        block: list[str] = []
        characters = 0
        for rank, number in enumerate(sorted(stored, key=priority)):
            if self._bytes_left <= floor:
                break
            bare = panels.offers("episode") and rank >= with_panels
            self._without_panels += bare
            self._panels_left -= panels.offers("episode") and not bare
            self._embedded += 1
            places[number] = (self._transcript_blocks, len(block))
            episode = ledger.episode(stored[number])
            block.append(episode_markup(run, episode, None if bare else panels, picture))
            for digest, address in self._gallery.take_new():
                yield Block("image", address, digest)
            characters += len(block[-1])
            if characters >= _BLOCK_CHARACTERS or rank == len(stored) - 1:
                packed = _packed(block)
                self._bytes_left -= len(packed)
                self._transcript_blocks += 1
                block, characters = [], 0
                yield Block("transcripts", packed)
        self._readable += len(stored)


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
