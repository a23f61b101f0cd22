"""The choices of each row, and which of them its target names."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from benchproof import UsageError
from benchproof_dataset._matching.choice import LETTERS
from benchproof_dataset._matching.text import normal
from benchproof_dataset._options import DatasetOptions, Reading
from benchproof_dataset._reading.columns import CHOICES, Columns
from benchproof_dataset._reading.lists import items_of
from benchproof_dataset._reading.targets import Targets
from benchproof_tables import Sheet

_LETTER = re.compile(r"(?:(?:option|choice)[ _]?)?\(?([a-z])(?:\)?|[).:] .*|\.)", re.I | re.S)
_WHOLE = re.compile(r"(\d{1,3})(?:\.0)?")
_OWN_LETTER = re.compile(r"\(?([A-Za-z])[).:]\s+(.+)", re.DOTALL)
_MEANINGS: dict[Reading, str] = {
    "letter": "a letter",
    "index": "an index from 0",
    "position": "a position from 1",
    "text": "a choice's text",
}


class Choices(NamedTuple):
    texts: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """What the file calls them, if it does. Some of ARC's are 1 to 4."""


def read_choices(columns: Columns, options: DatasetOptions) -> tuple[list[Choices], list[int]]:
    """Return each row's choices, and the columns that they came from."""
    sheet, given = columns.sheet, options.choices
    if len(given) == 1 and given[0] not in sheet.names:
        given = tuple(name.strip() for name in given[0].split(","))
    if len(given) > 1:
        places = [columns.named(name, "--choices")[0] for name in given]
    elif listed := columns.find(
        given[0] if given else None, CHOICES, "--choices", ("text", "label")
    ):
        rows = zip(*map(sheet.values, listed), strict=True)
        found = [_from_list(cells, options.separator) for cells in rows]
        return _checked(found, sheet, listed[0]), listed[:1]
    elif given or not (places := columns.one_for_each_choice()):
        return [Choices()] * len(sheet), []
    found = [_from_cells(cells) for cells in zip(*map(sheet.cells, places), strict=True)]
    return _checked(found, sheet, places[0]), places


def _from_list(cells: Sequence[Any], separator: str | None) -> Choices:
    items, *names = [items_of(cell, separator) for cell in cells]
    if (
        items
        and isinstance(items[0], dict)
        and all(isinstance(item, dict) and "text" in item for item in items)
    ):
        names = [[item.get("label", "") for item in items]]
        items = [item["text"] for item in items]
    own_names = tuple(map(str, names[0])) if names and len(names[0]) == len(items) else ()
    return Choices(_without_letters(tuple(map(str, items))), own_names)


def _from_cells(cells: tuple[str, ...]) -> Choices:
    while cells and not cells[-1]:
        cells = cells[:-1]
    return Choices(_without_letters(cells))


def _without_letters(texts: tuple[str, ...]) -> tuple[str, ...]:
    """Take off "A) ", "B) " and so on, which the prompt adds."""
    bare = []
    for letter, text in zip(LETTERS, texts, strict=False):
        match = _OWN_LETTER.fullmatch(text)
        if not match or match[1].upper() != letter:
            return texts
        bare.append(match[2])
    return (*bare, *texts[len(bare) :])


def _checked(found: list[Choices], sheet: Sheet, place: int) -> list[Choices]:
    for row, (texts, _) in enumerate(found):
        if len(texts) == 1:
            raise sheet.error(
                row,
                place,
                "there is only one choice. Say with --separator what separates a cell's choices, "
                "or with --choices '' that the file has none.",
            )
        if len(texts) > len(LETTERS):
            raise sheet.error(row, place, f"more than the limit of {len(LETTERS)} choices.")
    return found


def letter_in(target: str) -> str | None:
    match = _LETTER.fullmatch(target)
    return match[1].upper() if match else None


def _by_letter(target: str, choices: Choices) -> int:
    if target in choices.names:
        return choices.names.index(target)
    letter = letter_in(target)
    return ord(letter) - ord("A") if letter else -1


def _by_index(target: str, choices: Choices) -> int:
    match = _WHOLE.fullmatch(target)
    return int(match[1]) if match and target not in choices.names else -1


def _by_position(target: str, choices: Choices) -> int:
    return _by_index(target, choices) - 1


def _by_text(target: str, choices: Choices) -> int:
    if target in choices.texts:
        return choices.texts.index(target)
    spellings = list(map(normal, choices.texts))
    return spellings.index(normal(target)) if normal(target) in spellings else -1


_READINGS: dict[Reading, Callable[[str, Choices], int]] = {
    "letter": _by_letter,
    "index": _by_index,
    "position": _by_position,
    "text": _by_text,
}


def as_letters(
    targets: Targets,
    choices: Sequence[Choices],
    sheet: Sheet,
    place: int,
    asked: Reading | None,
    *,
    are_listed: bool,
    notes: list[str],
) -> Targets:
    """Turn targets into letters, by the one reading that fits every row that has choices."""
    attempts = {
        reading: _as_far_as_it_fits(targets, choices, _READINGS[reading])
        for reading in ([asked] if asked else _READINGS)
    }
    fitting = {reading: rows for reading, rows in attempts.items() if len(rows) == len(targets)}
    if not fitting:
        best = max(attempts, key=lambda reading: len(attempts[reading]))
        row = len(attempts[best])
        how = f", read as {_MEANINGS[best]}" if row or asked else ""
        raise sheet.error(
            row,
            place,
            f"{', '.join(targets[row])[:60]!r} names none of the {len(choices[row].texts)} "
            f"choices{how}. Write every target in one way, and name it with --target-as. "
            "If the file has no choices, pass --choices ''.",
        )
    if are_listed and list(fitting) == ["index", "position"]:
        notes.append("Targets count the choices from 0. --target-as position counts from 1.")
        return fitting["index"]
    first, *others = fitting.values()
    if any(other != first for other in others):
        ways = " or ".join(f"{_MEANINGS[each]} (--target-as {each})" for each in fitting)
        raise UsageError(f"{sheet.source}: {sheet.names[place]!r} could be {ways}. Say which.")
    return first


def _as_far_as_it_fits(
    targets: Targets, choices: Sequence[Choices], find: Callable[[str, Choices], int]
) -> Targets:
    rows = []
    for right, offered in zip(targets, choices, strict=True):
        if offered.texts:
            indexes = [find(target, offered) for target in right]
            if min(indexes) < 0 or max(indexes) >= len(offered.texts):
                break
            right = tuple([LETTERS[index] for index in indexes])
        rows.append(right)
    return rows
