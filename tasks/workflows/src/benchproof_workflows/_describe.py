"""One table, or a whole catalogue, in words."""

from collections.abc import Iterator, Sequence

from benchproof import Table
from benchproof_surface import conditional_effects, reversing_factors
from benchproof_whatworked import TruthTable, reverses_sign

_CLEARLY = 0.05
_ROUND_OFF = 1e-9


def describe(table: TruthTable) -> Iterator[str | Table]:
    card, origin, space = table.workflow, table.origin, table.space
    letters = [factor.name for factor in space.factors]
    source = f" on {card.source}" if card else ""
    yield f"{table.instance}: {table.family}{source}, {table.options} options, {table.split} split"
    if card:
        yield f"Utility: {card.utility}"
        rows = [
            [letter, option.name, option.off, option.on]
            for letter, option in zip(letters, card.options, strict=True)
        ]
        yield Table(["option", "name", "off", "on"], rows, 4)
    reversing = reversing_factors(space, table.values, _ROUND_OFF)
    yield Table(
        ["option", "mean effect", "least", "from mask", "greatest", "from mask", "reverses"],
        [
            [letter, *_effect_cells(table, number), "yes" if number in reversing else "no"]
            for number, letter in enumerate(letters)
        ],
    )
    for rule in space.rules:
        yield f"Rule: {rule.inert} has no effect while {rule.when} is {rule.equals}."
    yield f"Best: {table.best} with {table.values.max():.4f}. Worst: {table.values.min():.4f}."
    if table.parent:
        yield f"A variation of {table.parent}."
    if origin and origin.credit:
        yield f"Credit: {origin.credit}. Licence: {origin.licence or 'not stated'}."
    if origin and not origin.replayable:
        yield "Not replayable: these are published values, whose inputs were not published."


def _effect_cells(table: TruthTable, option: int) -> list[str]:
    effects = conditional_effects(table.space, table.values, option).ravel()
    backgrounds = [mask for mask in table.truth if mask[option] == "0"]
    least, greatest = effects.argmin(), effects.argmax()
    return [
        f"{effects.mean():+z.4f}",
        *(f"{effects[least]:+z.4f}", backgrounds[least]),
        *(f"{effects[greatest]:+z.4f}", backgrounds[greatest]),
    ]


def summarise(tables: Sequence[TruthTable]) -> Iterator[str | Table]:
    tables = sorted(tables, key=lambda table: (table.family, table.instance))
    at_all = [reverses_sign(table.values) for table in tables]
    clearly = [reverses_sign(table.values, _CLEARLY) for table in tables]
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
