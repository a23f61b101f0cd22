"""What a column is, judged from its own name and values."""

import re
from enum import StrEnum
from string import digits

from benchproof_study._reading.columns import FEW_NUMBERS, Column, words_of
from benchproof_study._reading.quantities import split_printed
from benchproof_study._reading.results import BLANK, MAX_LEVELS
from benchproof_study._reading.trackers import Tracker


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDENTIFIERS = _words("id uuid uid guid index idx number no nr")
_REPLICATES = _words("rep replicate replication repeat repetition fold")
_COUNTERS = _words("run trial job row")
_COUNTING_PHRASES = {"run order", "std order", "study replicate"}
_RUN_NAMES = _words("name run trial experiment exp label title description display")
_FILES = _words("path dir directory url uri file filename")
_REMARKS = _words("note notes comment comments remark remarks")
_PROGRESS = _words("epoch step iteration iter round checkpoint")
_BESIDE_PROGRESS = _words("global current train training trainer")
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
    "heads units smoothing clip warmup penalty hidden filters"
)
_LOWER_IS_BETTER = _words("loss error err mse rmse mae nll wer ppl perplexity fid latency")
_HAPPENED = _words("ran trained completed taken stopped actual")
_SPLITS = _words("train training val valid validation dev eval test")
_LOGGED = re.compile(r"(train|val|valid|validation|eval|test|epoch|batch|system)/", re.IGNORECASE)
_SOFTWARE_VERSION = re.compile(r"v?\d+\.\d+\.\d+.*")
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([T _].*)?|\d\d?[./]\d\d?[./]\d{4}( .*)?")
_CLOCK_READING = re.compile(r"(\d+ days?,? )?([\d.,:]+ ?(ms|s|sec|m|min|h|d)? ?){1,4}")
_SERIAL = re.compile(r"(.*?)(\d{1,9})(\D*)")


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
    CHANGING = "it changes within a run"
    VERSION = "it records a version of the software"
    SCATTERED = "its numbers hardly repeat, as with a measurement"
    AMONG_RESULTS = "it stands among the results"


def unvarying(column: Column) -> Reason | None:
    if column.count > 1:
        return None
    return Reason.EMPTY if column.levels.labels == (BLANK,) else Reason.CONSTANT


def judge(column: Column, tracker: Tracker) -> Reason | None:
    """Say why a column is not a factor, or return None if that depends on the other columns."""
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
        return None
    if _is_time(column):
        return Reason.TIME
    is_version = "version" in column.words and column.looks_like(_SOFTWARE_VERSION)
    if is_version and not column.is_balanced:
        return Reason.VERSION
    if names_progress(column) and _counts_up(column):
        return Reason.PROGRESS
    if not column.is_numeric:
        return Reason.MEASUREMENT if _holds_quantities(column) else None
    if names_a_measure(column) or tracker.names_parameters:
        looks_measured = column.is_scattered or column.is_continuous or not column.is_typed
        return Reason.MEASUREMENT if looks_measured else None
    if names_a_setting(column) or (column.is_continuous and column.count > FEW_NUMBERS):
        return None
    return Reason.SCATTERED if column.is_scattered else None


def names_a_seed(name: str) -> bool:
    """Say whether a column tells the replicates of a configuration apart, as folds do too."""
    words = [word for word in words_of(name) if word not in _IDENTIFIERS]
    if words[-1:] == ["seed"] or words in (["random", "state"], ["cv", "fold"]):
        return words[0] not in ("use", "fix", "fixed")
    return len(words) == 1 and words[0] in _REPLICATES


def names_progress(column: Column) -> bool:
    is_named = set(column.words) <= _PROGRESS | _BESIDE_PROGRESS and column.has_word(_PROGRESS)
    return is_named and column.is_numeric and column.count > 1


def names_a_setting(column: Column) -> bool:
    is_named = any(word.rstrip(digits) in _SETTINGS for word in column.words)
    return is_named and not names_a_measure(column)


def names_a_cost(name: str) -> bool:
    """Say whether a name suggests that lower is better."""
    words = words_of(name)
    return not _LOWER_IS_BETTER.isdisjoint(words) and {"neg", "negative"}.isdisjoint(words)


def is_twin(column: Column, outcome: str) -> bool:
    """Say whether a column is an outcome on another split, as `train_x` is beside `val_x`."""
    own, other = set(column.words), set(words_of(outcome))
    is_named = bool(own & _SPLITS and own - _SPLITS) and own - _SPLITS == other - _SPLITS
    return is_named and column.is_numeric and not column.is_typed


def names_a_measure(column: Column) -> bool:
    if _LOGGED.match(column.name) or (column.is_scattered and "per" in column.words[1:]):
        return True
    if column.has_word(_HAPPENED) and not column.is_switch:
        return True
    if not column.has_word(_MEASURES):
        return False
    # Factors are often numbered f1, f2 and so on.
    if column.words in (["f1"], ["r2"]):
        return not (column.is_in_a_series or (column.is_typed and not column.is_scattered))
    if column.is_switch:
        return set(column.words) <= _MEASURES
    # A loss is measured, but a loss weight is set.
    has_unit = column.words[-1] in ("mb", "mib", "gb", "gib")
    if has_unit or not column.has_word(_SETTINGS):
        return True
    return column.is_scattered and column.words[-1] not in _SETTINGS


def names_runs(column: Column) -> bool:
    """Say whether a column of text is called "Name" or the like, or counts run1, run2, run3."""
    if column.is_numeric:
        return False
    if set(column.words) <= _RUN_NAMES | _IDENTIFIERS:
        return True
    parts = [match for value in column.values if (match := _SERIAL.fullmatch(value[-80:]))]
    if len(parts) <= FEW_NUMBERS or len({(match[1], match[3]) for match in parts}) > 1:
        return False
    numbers = [int(match[2]) for match in parts]
    return len(parts) == len(column.values) and max(numbers) - min(numbers) < 2 * column.count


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
    if column.words[-1] in _IDENTIFIERS and column.words[0] in _RUN_NAMES:
        return True
    if column.is_numeric:
        return False
    return column.count > MAX_LEVELS or (column.words[-1] in _FILES and column.is_scattered)


def _is_time(column: Column) -> bool:
    if column.looks_like(_DATE):
        return True
    if not (column.is_numeric or column.looks_like(_CLOCK_READING)) or column.is_switch:
        return False
    if column.has_word(_CLOCKS):
        return True
    was_set = column.is_balanced or column.words[-1:] in (["limit"], ["budget"], ["steps"])
    return column.has_word(_DURATIONS) and not was_set


def _counts_up(column: Column) -> bool:
    return column.count > 4 or column.values[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _holds_quantities(column: Column) -> bool:
    """Find cells such as "70.1 ± 0.3". Sizes such as "7B" count only if they hardly repeat."""
    printed = [parts for value in column.values if (parts := split_printed(value))]
    if column.has_versions or 2 * len(printed) <= len(column.values):
        return False
    if any(parts.deviation for parts in printed):
        return True
    has_decimals = all("." in parts.number for parts in printed) and not names_a_setting(column)
    return column.is_scattered and (has_decimals or names_a_measure(column))
