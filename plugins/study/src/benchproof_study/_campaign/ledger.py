"""What a study remembers, in memory or in a folder. The models here are a stored format."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

import benchproof
from benchproof import Journal, Record, UsageError, digest, locked
from benchproof_study._campaign.plan import SECONDS, Plan, Settings
from benchproof_study._campaign.planning import refusal

MAX_RUNS = 10_000
_SECONDS_FOR_THE_LOCK = 120


class Run(Record):
    """The state of one run. A later record with the same number replaces it."""

    number: int = 0
    """From 1. A run that is not in the journal has 0."""
    settings: Settings
    replicate: int = 1
    seed: str | None = None
    """What a told file's columns of seeds or folds said."""
    source: Literal["command", "suggested", "told"]
    status: Literal["pending", "ok", "failed", "released"]
    value: float | None = None
    error: str | None = None
    stderr: str | None = None
    seconds: float | None = None
    others: dict[str, float] = Field(default={}, exclude_if=lambda others: not others)
    """The further outcomes, by name. Since format 2."""

    def result(self, outcome: str, plan: Plan) -> float | None:
        if outcome == plan.score:
            return self.value
        return self.seconds if outcome == SECONDS else self.others.get(outcome)


class Identity(Record):
    """The part of a plan that gives the runs their meaning."""

    outcome: str
    factors: dict[str, tuple[str, ...]]
    command: list[str]
    """To show. It is compared by its digest, as secrets are taken out of it."""
    command_digest: str
    environment_digests: dict[str, str]
    ranges: tuple[str, ...] = Field(default=(), exclude_if=lambda ranges: not ranges)
    """The factors whose two levels are the ends of a range. Since format 2."""


class Entry(Record):
    """One line of the journal, which counts whole or not at all."""

    format: int = 1
    study: Identity | None = None
    """Present in the first line, and wherever it has changed."""
    runs: list[Run]


def without_secrets(text: str, plan: Plan) -> str:
    """Put the name of its variable in place of each key, which a crashing program may print."""
    return benchproof.without_secrets(text, {**os.environ, **plan.environment})


class Ledger:
    """The runs of a study. Without a folder they last as long as this object."""

    def __init__(self, plan: Plan, folder: Path | None) -> None:
        self._plan, self.folder = plan, folder
        self.file = folder / "journal.jsonl" if folder else None
        self._journal = Journal(self.file, Entry) if self.file else None
        self._runs: dict[int, Run] = {}
        self._stored: Identity | None = None
        self._identity = Identity(
            outcome=plan.score,
            factors=plan.spellings,
            command=[without_secrets(argument, plan) for argument in plan.command],
            command_digest=digest(plan.command),
            environment_digests={name: digest(text) for name, text in plan.environment.items()},
            ranges=tuple(plan.ranges),
        )

    @property
    def runs(self) -> list[Run]:
        """The runs that count, in the order of their last records, which keeps fits cheap."""
        return [run for run in self._runs.values() if run.status != "released"]

    def get(self, number: int) -> Run | None:
        return self._runs.get(number)

    def refresh(self) -> None:
        """Catch up with other processes, and refuse a plan that the runs do not belong to."""
        if self._journal is None:
            return
        self._runs, self._stored = {}, None
        for _, entry in self._journal.read():
            self._take(entry)
        if self._stored is not None and (changes := list(self._changes(self._stored))):
            raise refusal(
                f"The study has changed since the runs in {self.folder}. Undo this, or copy the "
                "TOML file under another name to start afresh:",
                changes,
            )

    @contextlib.contextmanager
    def editing(self) -> Iterator[None]:
        """Keep other writers out. They hold the lock briefly, so it is worth waiting for."""
        with contextlib.ExitStack() as stack:
            deadline = time.monotonic() + _SECONDS_FOR_THE_LOCK
            while self.folder is not None:
                try:
                    stack.enter_context(locked(self.folder))
                    break
                except UsageError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)
            self.refresh()
            yield

    def write(self, runs: Sequence[Run]) -> list[Run]:
        """Number the new runs, and record them all. Call it once inside each `editing`."""
        numbered, last = [], max(self._runs, default=0)
        for run in runs:
            last += not run.number
            numbered.append(run.model_copy(update={"number": run.number or last}))
        if last > MAX_RUNS:
            raise UsageError(f"A study holds at most {MAX_RUNS:,} runs. Nothing was recorded.")
        if numbered:
            changed = self._identity != self._stored
            study = self._identity if changed else None
            entry = Entry(format=self._format_of(numbered), study=study, runs=numbered)
            if self._journal is not None:
                self._journal.open()
                with contextlib.closing(self._journal):
                    self._journal.append(entry)
            self._take(entry)
        return numbered

    def _format_of(self, runs: Sequence[Run]) -> int:
        """Give the lowest format that holds these runs."""
        factors = len(self._plan.factors)
        is_new = any(run.others or len(run.settings) < factors for run in runs)
        return 2 if is_new or self._plan.ranges else 1

    def _take(self, entry: Entry) -> None:
        self._stored = entry.study or self._stored
        for run in entry.runs:
            self._runs.pop(run.number, None)
            self._runs[run.number] = run

    def _changes(self, old: Identity) -> Iterator[str]:
        new, runs = self._identity, self.runs
        if old.outcome != new.outcome and any(run.status == "ok" for run in runs):
            yield f"the outcome was {old.outcome!r}, and is now {new.outcome!r}"
        if not runs:
            return
        for name in new.factors:
            if name not in old.factors:
                yield f"the factor {name!r} is new"
        for name, levels in old.factors.items():
            if name not in new.factors:
                yield f"the factor {name!r} is gone"
                continue
            # A range may move, as runs outside it are merely left out.
            if name in new.ranges or name in old.ranges:
                levels = tuple({run.settings[name]: 0 for run in runs if name in run.settings})
            gone = [level for level in levels if not self._is_declared(name, level)]
            if gone and (name in new.ranges or name in old.ranges):
                yield f"{name} can no longer be {gone[0]}, as it was in a run"
                continue
            for level in gone:
                yield f"the level {level!r} of {name} is gone (keep it, and forbid it)"
        if old.factors.keys() == new.factors.keys():
            yield from self._now_needed(runs)
        # A command that has never given a score may be mended.
        if any(run.source == "command" and run.status == "ok" for run in runs):
            if old.command_digest != new.command_digest:
                yield f"the command was {old.command}, and is now {new.command}"
            differing = old.environment_digests.items() ^ new.environment_digests.items()
            for name in sorted({name for name, _ in differing}):
                yield f"the variable {name} of [environment] has changed"

    def _is_declared(self, name: str, level: str) -> bool:
        if name in self._plan.ranges:
            return self._plan.find(name, level) is not None
        return level in self._plan.spellings[name]

    def _now_needed(self, runs: Sequence[Run]) -> Iterator[str]:
        for run in runs:
            absent = self._plan.factors.keys() - run.settings.keys()
            is_valid = absent and all(self._is_declared(*each) for each in run.settings.items())
            if is_valid and (needed := absent - self._plan.idle(run.settings)):
                yield f"run {run.number} had no {min(needed)}, and would now have one"
                return
