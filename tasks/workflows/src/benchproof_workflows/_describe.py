"""One table, or a whole catalogue, in words."""

import itertools
from collections.abc import Iterator, Sequence

from benchproof import Table
from benchproof_surface import reversing_factors
from benchproof_whatworked import OptionCard, TruthTable, reverses_sign

_CLEARLY = 0.05
_ROUND_OFF = 1e-9


def describe(table: TruthTable) -> Iterator[str | Table]:
    card, origin, space = table.workflow, table.origin, table.space
    letters = [factor.name for factor in space.factors]
    source = f" on {card.source}" if card else ""
    yield f"{table.instance}: {table.family}{source}, {table.options} options, {table.split} split"
    if card:
        yield f"Utility: {card.utility}"
        yield _options(letters, card.options)
    reversing = reversing_factors(space, table.values, _ROUND_OFF)
    yield Table(
        ["option", "mean effect", "least", "from mask", "greatest", "from mask", "reverses"],
        [
            [name, *cells, "yes" if number in reversing else "no"]
            for number, letter in enumerate(letters)
            for name, cells in _changes(table, number, letter)
        ],
    )
    for rule in space.rules:
        yield f"Rule: {rule.inert} has no effect while {rule.when} is {rule.equals}."
    for letter, factors in (table.costs or {}).items():
        times = ", ".join(f"{factor:g}" for factor in factors)
        yield f"Cost: the levels of {letter} multiply it by {times}."
    yield f"Best: {table.best} with {table.values.max():.4f}. Worst: {table.values.min():.4f}."
    if table.parent:
        yield f"A variation of {table.parent}."
    if origin and origin.credit:
        yield f"Credit: {origin.credit}. Licence: {origin.licence or 'not stated'}."
    if origin and not origin.replayable:
        yield "Not replayable: these are published values, whose inputs were not published."


def _options(letters: Sequence[str], options: Sequence[OptionCard]) -> Table:
    lettered = list(zip(letters, options, strict=True))
    if not any(option.further for option in options):
        rows = [[letter, option.name, option.off, option.on] for letter, option in lettered]
        return Table(["option", "name", "off", "on"], rows, 4)
    rows = [
        [letter, option.name, str(level), text]
        for letter, option in lettered
        for level, text in enumerate([option.off, option.on, *option.further])
    ]
    return Table(["option", "name", "level", "does"], rows, 4)


def _changes(table: TruthTable, option: int, letter: str) -> Iterator[tuple[str, list[str]]]:
    """Name each change of an option's level, and sum up its effects."""
    values, levels = table.values.reshape(table.shape), table.shape[option]
    for low, high in itertools.combinations(range(levels), 2):
        effects = (values.take(high, option) - values.take(low, option)).ravel()
        backgrounds = [mask for mask in table.truth if mask[option] == str(low)]
        least, greatest = effects.argmin(), effects.argmax()
        cells = [
            f"{effects.mean():+z.4f}",
            *(f"{effects[least]:+z.4f}", backgrounds[least]),
            *(f"{effects[greatest]:+z.4f}", backgrounds[greatest]),
        ]
        yield letter if levels == 2 else f"{letter} {low} to {high}", cells


def summarise(tables: Sequence[TruthTable]) -> Iterator[str | Table]:
    tables = sorted(tables, key=lambda table: (table.family, table.instance))
    at_all = [reverses_sign(table.values, 0, table.shape) for table in tables]
    clearly = [reverses_sign(table.values, _CLEARLY, table.shape) for table in tables]
    rows = [
        [
            table.instance,
            table.family,
            table.origin.licence if table.origin else "",
            "clearly" if clear else "slightly" if slight else "no",
            table.best,
            f"{table.values.min():.3f} to {table.values.max():.3f}",
        ]
        for table, slight, clear in zip(tables, at_all, clearly, strict=True)
    ]
    yield Table(["id", "family", "licence", "reverses", "best", "utility"], rows, 4)
    yield (
        f"{len(tables)} conditions in {len({table.family for table in tables})} families, "
        f"{sum(len(table.truth) for table in tables):,} records."
    )
    yield (
        f"In {sum(at_all)} of {len(tables)} an option's effect reverses its sign, and in "
        f"{sum(clearly)} clearly: beyond {_CLEARLY:.0%} of the range on both sides."
    )
