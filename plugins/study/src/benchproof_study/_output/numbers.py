"""An outcome's numbers as text, with digits enough to tell an interval's ends apart."""

import math

from benchproof_study._analysis.findings import CurvePoint, Estimate, Findings

_MOST_FURTHER_DIGITS = 8
_LARGEST_LOGARITHM = 700
TIMES = "\N{MULTIPLICATION SIGN}"


class Numbers:
    def __init__(self, analysis: Findings) -> None:
        self._ratios = analysis.log
        sizes = [abs(effect.mean) for effect in analysis.effects if effect.mean]
        for curve in analysis.curves:
            means = [point.mean for point in curve.points]
            sizes.append(max(means) - min(means))
        size = max(sizes, default=0) or abs(analysis.best.mean) or 1
        # As many decimals for all, enough for five digits of the largest effect.
        self._digits, self._kind = max(0, 4 - math.floor(math.log10(size))), "f"
        if analysis.log or not 1e-5 < size < 1e12:
            self._digits, self._kind = 4, "g" if analysis.log else "e"
        # A diverged run makes effects so large that the best outcome would lose its digits.
        self._outcome_digits = self._digits
        if self._kind == "f" and abs(analysis.best.mean) > 1e-5:
            needed = 3 - math.floor(math.log10(abs(analysis.best.mean)))
            self._outcome_digits = max(self._digits, needed)

    def outcome(self, value: float) -> str:
        return self._spell([value], "")[0]

    def with_interval(self, estimate: Estimate | CurvePoint) -> str:
        if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
            return self.outcome(estimate.mean)
        mean, low, high = self._spell([estimate.mean, estimate.low, estimate.high], "")
        return f"{mean} ({low} to {high})"

    def change(self, value: float | None) -> str:
        return "-" if value is None else self._changes([value])[0]

    def small_change(self, value: float) -> str:
        """Spell one that may be far smaller than the rest."""
        return self.change(value) if self._ratios else f"{value:+.3g}"

    def between(self, low: float | None, high: float | None) -> str:
        return "-" if low is None or high is None else " to ".join(self._changes([low, high]))

    def _changes(self, values: list[float]) -> list[str]:
        if self._ratios:
            return [TIMES + text for text in self._spell([ratio(each) for each in values], "")]
        return self._spell(values, "+")

    def _spell(self, values: list[float], sign: str) -> list[str]:
        """Add digits until the last two, if they differ by more than round-off, look different."""
        ends = values[-2:]
        differ = not math.isclose(ends[0], ends[-1], rel_tol=1e-11)
        fewest = self._digits if sign else self._outcome_digits
        for digits in range(fewest, fewest + _MOST_FURTHER_DIGITS):
            texts = [format(each, f"{sign}z.{digits}{self._kind}") for each in values]
            if not differ or texts[-1] != texts[-2]:
                return texts
        return [format(each, f"{sign}z.{fewest}{self._kind}") for each in values]


def ratio(logarithm: float) -> float:
    return math.exp(min(logarithm, _LARGEST_LOGARITHM))


def percent(share: float) -> str:
    return f"{share:.1%}"


def percents(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "-"
    if math.isclose(low, high, abs_tol=1e-12):
        return "exact"
    # Outwards, so that no interval looks narrower than it is.
    ends = math.floor(round(1000 * low, 6)), math.ceil(round(1000 * high, 6))
    return " to ".join(percent(end / 1000) for end in ends)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
