"""The right answers of each row."""

import re
from collections.abc import Sequence

from benchproof_dataset._matching.text import cut
from benchproof_dataset._options import DatasetOptions
from benchproof_dataset._reading.columns import key
from benchproof_dataset._reading.lists import is_list_of_texts, items_of
from benchproof_tables import Sheet

Targets = list[tuple[str, ...]]

# GSM8K ends each worked solution so.
_AFTER_THE_WORKING = r"^#### *(.+)\s*\Z|(?<= )#### *(.+)\s*\Z"
_PLAIN_NUMBER = re.compile(r"-?[$€£]?(?:0|[1-9][\d,]*)(?:\.\d*[1-9]|\.0)?%?")


def read_targets(
    sheet: Sheet, places: Sequence[int], options: DatasetOptions, notes: list[str]
) -> Targets:
    """Read the first column's answers, and any others that the rest accept."""
    columns = [_answers(sheet, place, options, notes) for place in places]
    targets = columns[0]
    if len(columns) > 1:
        targets = [tuple(dict.fromkeys(sum(row, ()))) for row in zip(*columns, strict=True)]
    if not all(targets):
        raise sheet.error(targets.index(()), places[0], "there is no right answer. Give it one.")
    pattern = options.target_pattern
    if pattern is None and all("####" in each[0] for each in targets):
        pattern = _AFTER_THE_WORKING
        notes.append("Each right answer is what follows '####'. --target-pattern changes that.")
    if pattern:
        for row, whole in enumerate(targets):
            pieces = ((cut(pattern, each) or "").strip() for each in whole)
            targets[row] = tuple(filter(None, pieces))
            if not targets[row]:
                fault = f"--target-pattern finds no answer in {whole[0][-60:]!r}."
                raise sheet.error(row, places[0], fault)
    return targets


def _answers(sheet: Sheet, place: int, options: DatasetOptions, notes: list[str]) -> Targets:
    cells, name = sheet.values(place), sheet.names[place]
    # An answer can itself be a list, such as the output of a program.
    is_plural = key(name).endswith("s")
    has_lists = options.target_as != "text" and (
        is_plural or all(is_list_of_texts(cell) for cell in cells if cell)
    )
    if has_lists and not is_plural:
        notes.append(
            f"Each list in {name!r} is several right answers. --target-as text keeps it whole."
        )
    targets: Targets = []
    for row, cell in enumerate(cells):
        if isinstance(cell, str) and not (has_lists or options.separator):
            targets.append((text,) if (text := cell.strip()) else ())
            continue
        items = items_of(cell, options.separator, may_be_written=has_lists)
        try:
            texts = [(item["text"] if isinstance(item, dict) else item) + "" for item in items]
        except (KeyError, TypeError):
            raise sheet.error(row, place, "an answer must be text or a number.") from None
        targets.append(tuple(filter(None, map(str.strip, texts))))
    return targets


def are_plain_numbers(targets: Targets) -> bool:
    """Tell numbers from texts such as 007 and 1.10, whose spelling may be the point."""
    return all(_PLAIN_NUMBER.fullmatch(target) for each in targets for target in each)
