"""Ranges as a fitter takes them: many levels at known positions."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from benchproof import Factor, Space
from benchproof_study._analysis.findings import Setting
from benchproof_study._reading.results import Configurations, Range, Results, Values
from benchproof_surface import inert, representatives

_STEPS = 512
_CURVE_POINTS = 17
_DIGITS_OF_A_STEP = 2


def with_positions(results: Results, also: Iterable[Setting] = ()) -> Results:
    """Give each range its positions, and levels all along it beside those that were run.

    `also` holds further settings whose numbers must be among the levels.
    """
    if not results.ranges:
        return results
    factors, configurations, also = (
        list(results.space.factors),
        results.configurations.copy(),
        [*also],
    )
    for number, factor in enumerate(factors):
        if span := results.ranges.get(factor.name):
            given = [each[factor.name] for each in also if factor.name in each]
            texts = {float(text): text for text in [*_steps(span), *given, *factor.levels]}
            numbers = np.array(sorted(texts))
            factors[number] = Factor(
                name=factor.name,
                levels=tuple(texts[each] for each in numbers),
                positions=tuple(_positions(span, numbers).tolist()),
            )
            places = np.searchsorted(numbers, [float(level) for level in factor.levels])
            configurations[:, number] = places[configurations[:, number]]
    space = Space(factors=tuple(factors), rules=results.space.rules)
    return replace(results, space=space, configurations=representatives(space, configurations))


def _steps(span: Range) -> list[str]:
    numbers = (np.geomspace if span.log else np.linspace)(span.low, span.high, _STEPS + 1)
    if span.integer:
        return [str(round(each)) for each in numbers]
    # No more digits than tell a step from the next.
    decimals = _DIGITS_OF_A_STEP - 2 - np.floor(np.log10(np.gradient(numbers))).astype(int)
    inner = map(round, numbers[1:-1].tolist(), decimals[1:-1].tolist())
    return [f"{each + 0.0:.15g}" for each in (span.low, *inner, span.high)]


def _positions(span: Range, numbers: Values) -> Values:
    # A whole number stands for all that round to it, those at the ends too.
    ends = np.array([span.low, span.high]) + (np.array([-0.5, 0.5]) if span.integer else 0)
    if span.log:
        ends, numbers = np.log(ends), np.log(numbers)
    return np.asarray(((numbers - ends[0]) / (ends[1] - ends[0])).clip(0, 1))


def stops(factor: Factor) -> tuple[Configurations, Values]:
    """Return the levels at which a factor is looked at, and the weight of each in an average."""
    if factor.positions is None:
        return np.arange(len(factor.levels)), np.full(len(factor.levels), 1 / len(factor.levels))
    positions = np.array(factor.positions)
    wanted = np.linspace(0, 1, _CURVE_POINTS)
    levels = np.unique(np.searchsorted((positions[1:] + positions[:-1]) / 2, wanted))
    if len(levels) == len(wanted) and np.abs(positions[levels] - wanted).max() < 1 / _STEPS:
        # Simpson's rule. By their widths alone, the two ends would add 1% to a line's variance.
        weights = np.array([1, *[4, 2] * (len(levels) // 2 - 1), 4, 1])
        return levels, weights / weights.sum()
    borders = (positions[levels[1:]] + positions[levels[:-1]]) / 2
    return levels, np.diff(borders, prepend=0, append=1)


class Halves:
    """The space with each range cut into a lower and an upper half, which are then its levels."""

    def __init__(self, space: Space) -> None:
        self._middles = np.zeros(len(space.factors), dtype=np.intp)
        factors = list(space.factors)
        for number, factor in enumerate(factors):
            if factor.positions:
                middle = np.searchsorted(factor.positions, 0.5).clip(1, len(factor.levels) - 1)
                self._middles[number], text = middle, f"{float(factor.levels[middle]):g}"
                factors[number] = Factor(
                    name=factor.name, levels=(f"low (under {text})", f"high (from {text})")
                )
        self.space = Space(factors=tuple(factors), rules=space.rules)

    def of(self, configurations: Configurations) -> Configurations:
        return np.where(self._middles > 0, configurations >= self._middles, configurations)


def setting_of(space: Space, configuration: Configurations) -> Setting:
    parts = zip(space.factors, configuration, inert(space, configuration), strict=True)
    return {factor.name: factor.levels[level] for factor, level, idle in parts if not idle}


def configurations_of(space: Space, settings: Iterable[Setting]) -> Configurations:
    """Number settings. What one leaves out is inert, and so at its first level."""
    columns, settings = [], [*settings]
    for factor in space.factors:
        key = float if factor.positions else str
        numbers = {key(level): number for number, level in enumerate(factor.levels)}
        columns.append([numbers[key(each.get(factor.name, factor.levels[0]))] for each in settings])
    return np.array(columns, dtype=np.intp).T
