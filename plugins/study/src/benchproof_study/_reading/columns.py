"""What a column is, judged from its own name and values."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property

import numpy as np

from benchproof_study._reading.levels import Levels, find_levels, level_key
from benchproof_study._reading.results import BLANK, MAX_LEVELS
from benchproof_study._reading.trackers import Tracker, bare_name
from benchproof_tables import parse_number

MOST_PROPOSED_NUMBERS = 20
_SPELLINGS_SAMPLED = 4 * MAX_LEVELS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDENTIFIERS = _words("id uuid uid guid index idx number no nr")
_REPLICATES = _words("rep replicate replication repeat repetition fold")
_COUNTERS = _words("run trial job row")
_COUNTING_PHRASES = {"run order", "std order", "study replicate"}
_FILES = _words("path dir directory url uri file filename")
_REMARKS = _words("note notes comment comments remark remarks")
_PROGRESS = _words("epoch step iteration iter round checkpoint global current")
_CLOCKS = _words("runtime elapsed wall walltime timestamp created updated date datetime")
_DURATIONS = _words("time duration seconds secs sec ms minutes mins hours")
_MEASURES = _words(
    "loss acc accuracy f1 precision recall auc auroc score error err mse rmse mae r2 iou miou map "
    "bleu rouge wer ppl perplexity reward return memory mem vram latency throughput speed speedup "
    "fps flops gflops params parameters cost std stdev stderr sd mean avg ci mb mib gb gib best"
)
_SETTINGS = _words(
    "lr learning dropout decay wd momentum weight threshold coef coefficient lambda alpha beta "
    "gamma eps epsilon temperature size scale steps epochs limit budget layers depth width dim "
    "heads units smoothing clip warmup penalty"
)
_SOFTWARE_VERSION = re.compile(r"v?\d+\.\d+\.\d+.*")
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([T ].*)?|\d\d?[./]\d\d?[./]\d{4}( .*)?")
_CLOCK_READING = re.compile(r"(\d+ days? )?([\d.,:]+ ?(ms|s|sec|m|min|h|d)? ?){1,4}")
_QUANTITY = re.compile(r"[-+]?[\d.,]+ ?((±|\+/?-) ?[\d.,]+ ?%?|\([\d.,]+\)|[KMGB]i?B?|x)", re.I)
_BIT_WIDTHS = _words("2 4 8 16 32 64")
_NO_VALUE = _words(f"nan na n/a #n/a none null inf -inf - -- ? {BLANK}")


class Reason(StrEnum):
    """Why a column is not a factor."""

    EMPTY = "it is empty"
    CONSTANT = "it has the same value in every run"
    BOOKKEEPING = "it is the tracker's bookkeeping"
    IDENTIFIER = "it identifies or describes runs"
    COUNTER = "it is a seed or a counter, so its rows are replicates"
    TIME = "it is a time or a duration"
    MEASUREMENT = "it is another measurement"
    PROGRESS = "it counts progress within a run"
    CONTINUOUS = "it has too many values to be levels"
    VERSION = "it records a version of the software"
    SCATTERED = "its numbers hardly repeat, as with a measurement"


def _words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", bare_name(name))
    return re.findall(r"[^\W_]+", spaced.lower())


class Column:
    """A column's cells in the usable rows."""

    def __init__(self, name: str, position: int, cells: Sequence[str], mark: str | None) -> None:
        self.name = name
        self.position = position
        self.rows = len(cells)
        self.words = _words_of(name)
        spellings = list(dict.fromkeys(cells))
        # Too many for any factor, so a sample is enough to say what the column is.
        is_huge = len(spellings) > _SPELLINGS_SAMPLED
        sample = spellings[:: len(spellings) // MAX_LEVELS] if is_huge else spellings
        self.levels: Levels = find_levels(sample if is_huge else cells, mark)
        self.count = len(spellings) if is_huge else len(self.levels.labels)
        self.values = [label for label in self.levels.labels if label.lower() not in _NO_VALUE]

    @cached_property
    def is_numeric(self) -> bool:
        numbers = sum(not math.isnan(parse_number(level_key(value))) for value in self.values)
        return numbers > 0.75 * len(self.values)

    @property
    def is_switch(self) -> bool:
        return self.values == ["off", "on"]

    @property
    def is_scattered(self) -> bool:
        """Whether most runs have a value of their own."""
        if self.count <= 3 or 2 * self.count <= self.rows:
            return False
        return self.count > 8 or bool(2 * np.sum(np.bincount(self.levels.codes) == 1) > self.rows)

    @property
    def is_continuous(self) -> bool:
        return self.is_numeric and self.is_scattered and self.count > MOST_PROPOSED_NUMBERS

    @property
    def has_long_numbers(self) -> bool:
        """Whether most values have more digits than a person would type."""
        long = sum(len(value.replace(".", "").strip("-0")) > 6 for value in self.values)
        return self.is_numeric and 2 * long > len(self.values)

    @property
    def is_balanced(self) -> bool:
        """Whether a few values are repeated about equally, as when they were chosen."""
        counts = np.bincount(self.levels.codes)
        return bool(self.count <= 5 and counts.min() >= max(2, 0.7 * counts.max()))

    def has_word(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def looks_like(self, pattern: re.Pattern[str]) -> bool:
        matches = sum(len(value) < 80 and bool(pattern.fullmatch(value)) for value in self.values)
        return 2 * matches > len(self.values)


def unvarying(column: Column) -> Reason | None:
    if column.count > 1:
        return None
    return Reason.EMPTY if column.levels.labels == (BLANK,) else Reason.CONSTANT


def judge(column: Column, tracker: Tracker) -> Reason | None:
    """Say why a column is not a factor, or return None if it may be one."""
    if reason := unvarying(column):
        return reason
    if tracker.is_bookkeeping(column.position):
        return Reason.BOOKKEEPING
    if tracker.is_metric(column.position):
        return Reason.MEASUREMENT
    if _is_counter(column):
        return Reason.COUNTER
    if _is_identifier(column):
        return Reason.IDENTIFIER
    if tracker.is_parameter(column.position):
        return _judge_setting(column)
    if _is_time(column):
        return Reason.TIME
    if "version" in column.words and column.looks_like(_SOFTWARE_VERSION):
        return Reason.VERSION
    if _is_progress(column):
        return Reason.PROGRESS
    if column.has_word(_SETTINGS) and not _is_measure(column):
        return _judge_setting(column)
    if _is_measure(column) or (column.is_scattered and column.looks_like(_QUANTITY)):
        return Reason.MEASUREMENT
    if not column.is_numeric:
        return Reason.IDENTIFIER if column.count > MAX_LEVELS else None
    if column.is_scattered or (column.has_long_numbers and not column.is_balanced):
        return Reason.SCATTERED
    return Reason.CONTINUOUS if column.count > MOST_PROPOSED_NUMBERS else None


def _judge_setting(column: Column) -> Reason | None:
    was_sampled = column.is_scattered and column.has_long_numbers and column.count > 8
    most = MOST_PROPOSED_NUMBERS if column.is_numeric else MAX_LEVELS
    return Reason.CONTINUOUS if was_sampled or column.count > most else None


def names_a_seed(name: str) -> bool:
    """Say whether a column tells the replicates of a configuration apart, as folds do too."""
    words = [word for word in _words_of(name) if word not in _IDENTIFIERS]
    if words[-1:] == ["seed"] or words in (["random", "state"], ["cv", "fold"]):
        return words[0] not in ("use", "fix", "fixed")
    return len(words) == 1 and words[0] in _REPLICATES


def _is_counter(column: Column) -> bool:
    words = [word for word in column.words if word not in _IDENTIFIERS]
    if names_a_seed(column.name) or " ".join(words) in _COUNTING_PHRASES:
        return True
    return len(words) == 1 and words[0] in _COUNTERS and column.is_numeric


def _is_identifier(column: Column) -> bool:
    if column.words[:1] in (["unnamed"], []):
        return column.is_numeric
    if set(column.words) <= _IDENTIFIERS | _REMARKS:
        return True
    if column.words[-1] in _IDENTIFIERS and column.words[0] in ("run", "experiment", "exp"):
        return True
    return column.words[-1] in _FILES and column.is_scattered and not column.is_numeric


def _is_time(column: Column) -> bool:
    if column.looks_like(_DATE):
        return True
    if not (column.is_numeric or column.looks_like(_CLOCK_READING)) or column.is_switch:
        return False
    if column.has_word(_CLOCKS):
        return True
    was_set = column.is_balanced or column.words[-1:] in (["limit"], ["budget"], ["steps"])
    return column.has_word(_DURATIONS) and not was_set


def _is_progress(column: Column) -> bool:
    if not (column.is_numeric and column.words and set(column.words) <= _PROGRESS):
        return False
    return column.count > 4 or column.values[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _is_measure(column: Column) -> bool:
    if not column.is_numeric or not column.has_word(_MEASURES):
        return False
    # Factors are often numbered f1, f2 and so on.
    is_whole = all(value.lstrip("-").isalnum() for value in column.values)
    if column.words in (["f1"], ["r2"]) and is_whole and not column.is_scattered:
        return False
    if column.is_switch:
        return set(column.words) <= _MEASURES
    if "precision" in column.words and set(column.values) <= _BIT_WIDTHS:
        return False
    # A loss is measured, but a loss weight is set.
    has_unit = column.words[-1] in ("mb", "mib", "gb", "gib")
    if has_unit or not column.has_word(_SETTINGS):
        return True
    return column.is_scattered and column.words[-1] not in _SETTINGS
