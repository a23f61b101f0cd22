"""The level that effects start from, and levels that build on one another."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from benchproof import UsageError
from benchproof_study._reading.columns import Column, words_of
from benchproof_study._reading.levels import Levels, find_key, level_keys
from benchproof_study._reading.rows import listed
from benchproof_study._reading.trackers import column_key
from benchproof_tables import fold

_DASHES = "-\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}"
_REMOVAL = re.compile(
    rf"(^|[\s_(,-])(w/o|wo|without|no|minus|remove|removed|ablate)[\s_-]"
    rf"|(^|\s)[{_DASHES}]\s?[^\W\d]",
    re.IGNORECASE,
)
_WHOLE = ("full", "complete", "all", "ours", "proposed")
_PLAIN = ("baseline", "base", "control", "default", "reference", "vanilla")


def starting_from(levels: Levels, order: Sequence[int]) -> Levels:
    """Put these levels first, in this order."""
    order = [*order, *(level for level in range(len(levels.labels)) if level not in order)]
    return Levels(tuple(levels.labels[level] for level in order), np.argsort(order)[levels.codes])


def named_baselines(
    given: Sequence[str], factors: Sequence[Column], labels: Sequence[Column]
) -> dict[Column, int]:
    """Find LEVEL, FACTOR=LEVEL, or the name of a run, which stands for all its levels."""
    firsts: dict[Column, int] = {}
    for text in given:
        name, _, level = text.partition("=")
        found = _rows_with(text, factors)
        named = [c for c in [*factors, *labels] if column_key(c.name) == column_key(name)]
        if not found:
            found = _rows_with(text, labels) or _rows_with(level, named if level else [])
        if not found:
            choices = "; ".join(f"{c.name}: {listed(c.levels.labels)}" for c in named or factors)
            raise UsageError(f"--baseline {text!r} is no level of a factor. Levels of {choices}.")
        (column, rows), *others = found.items()
        if others and column in factors:
            raise UsageError(
                f"--baseline {text!r} is a level of {' and of '.join(c.name for c in found)}. "
                f"Say which, as in --baseline {column.name}={text}."
            )
        for factor in [column] if column in factors else factors:
            if len(set(factor.codes[rows].tolist())) == 1:
                firsts[factor] = int(factor.codes[rows[0]])
    return firsts


def _rows_with(level: str, columns: Sequence[Column]) -> dict[Column, list[int]]:
    found = {}
    for column in columns:
        keys = level_keys(set(column.cells), column.mark)
        if (key := find_key(level.strip(), keys, column.mark)) is not None:
            found[column] = [row for row, cell in enumerate(column.cells) if keys[cell] == key]
    return found


def likely_baseline(labels: Sequence[str]) -> int:
    """Find what the other levels add to or take from. Failing that, the first level stays."""
    removals = {label: match for label in labels if (match := _REMOVAL.search(label))}
    rest = [label for label in labels if label not in removals]
    stems = {fold(label[: match.start()]) for label, match in removals.items()}
    stems |= {fold(label.partition("+")[0]) for label in labels if "+" in label}
    plain = [label for label in rest if "+" not in label]
    whole = [label for word in _WHOLE for label in rest if word in words_of(label)]
    choices = [
        [label for label in rest if fold(label) in stems and (label in plain or removals)],
        whole if removals else [],
        [label for word in _PLAIN for label in plain if fold(label) == word],
        [label for word in _PLAIN for label in plain if word in words_of(label)[:1]],
        [label for label in plain if "baseline" in words_of(label)],
        rest if len(rest) == 1 and len(removals) > 1 else [],
        plain if len(plain) == 1 and not removals else [],
        whole if any("only" in words_of(label) for label in labels) else [],
    ]
    return labels.index(next((found[0] for found in choices if found), labels[0]))


def names_a_baseline(labels: Sequence[str]) -> bool:
    return any(fold(label) in (*_PLAIN, *_WHOLE) for label in labels)


def in_order_of_rows(levels: Levels) -> Levels:
    return starting_from(levels, list(dict.fromkeys(levels.codes.tolist())))


def has_additions(labels: Sequence[str]) -> bool:
    return sum(label.startswith("+") for label in labels) > 1 or _are_nested(labels)


def are_steps(labels: Sequence[str]) -> bool:
    """Say whether labels in the order of the rows are "Base, +A, +B" or "Base, +A, +A+B"."""
    if _are_nested(labels):
        return True
    first, *later = labels
    # Beside "+A" and "+B", a row "+A+B" shows that each was added alone.
    parts = [part for label in later for part in _parts(label)]
    is_added = not first.startswith("+") and all(label.startswith("+") for label in later)
    return is_added and len(later) > 1 and len(set(parts)) == len(parts)


def _are_nested(labels: Sequence[str]) -> bool:
    pairs = itertools.pairwise(map(_parts, labels[1:]))
    is_added = len(labels) > 2 and all("+" in label for label in labels[1:])
    return is_added and all(earlier < later for earlier, later in pairs)


def _parts(label: str) -> set[str]:
    return {fold(part) for part in label.split("+")} - {""}
