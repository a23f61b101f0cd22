"""The rules and the formula that an agent gives a fitter as its prior."""

from collections.abc import Mapping

from pydantic import Field, StrictStr

from benchproof import Hints, Record, UsageError
from benchproof_surface import positions
from benchproof_whatworked._fitting import Fitting
from benchproof_whatworked._formula import evaluate
from benchproof_whatworked._masks import Shape, space_of
from benchproof_whatworked._rules import MAX_CLAIMS, LevelClaims, wrong_claim


class WithAPrior(Record):
    """Models fill in every argument, so one that is empty counts as left out."""

    formula: StrictStr | None = Field(
        default=None, description="The utility as a formula over the options' letters."
    )
    rules: LevelClaims | None = Field(
        default=None, description="For a fitter: which options have no effect under which."
    )
    fitter: StrictStr | None = Field(
        default=None, description="A fitter to fit to the observed masks."
    )

    def hints(self, shape: Shape) -> Hints:
        claims = self.rules or []
        if len(claims) > MAX_CLAIMS:
            raise UsageError(f"Give at most {MAX_CLAIMS} rules.")
        if fault := wrong_claim(claims, shape):
            raise UsageError(f"A rule is wrong: {fault}.")
        rules = tuple(dict.fromkeys(claim.as_rule() for claim in claims))
        if not self.formula:
            return Hints(rules)
        guesses, space = evaluate(self.formula, shape), space_of(shape)
        return Hints(rules, lambda configurations: guesses[positions(space, configurations)])


def named(fitters: Mapping[str, Fitting], name: str) -> Fitting:
    if name not in fitters:
        raise UsageError(f"The fitters that you may name are: {', '.join(fitters) or 'none'}.")
    return fitters[name]
