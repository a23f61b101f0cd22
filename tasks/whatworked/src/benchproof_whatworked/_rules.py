"""Rules as an agent writes them: one option has no effect at some level of another."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, StrictStr, WithJsonSchema

from benchproof import Record, Rule
from benchproof_whatworked._masks import Shape, letters

MAX_CLAIMS = 100
"""In a prior."""


class Claim(Record):
    """The option `inert` has no effect while the option `when` has the value `equals`."""

    inert: StrictStr = Field(description="A letter.")
    when: StrictStr = Field(description="Another letter.")
    # Gemini refuses an enum that holds numbers.
    equals: Annotated[
        Literal[0, 1, "0", "1"], WithJsonSchema({"type": "integer", "minimum": 0, "maximum": 1})
    ]

    def as_rule(self) -> Rule:
        return Rule(inert=self.inert.upper(), when=self.when.upper(), equals=str(self.equals))


class LevelClaim(Claim):
    """The option `inert` has no effect while the option `when` is at the level `equals`."""

    equals: int = Field(ge=0, le=9)  # type: ignore[assignment]


# Written out in place, as some servers do not follow a reference.
Claims: TypeAlias = list[Annotated[Claim, WithJsonSchema(Claim.model_json_schema())]]
LevelClaims: TypeAlias = list[Annotated[LevelClaim, WithJsonSchema(LevelClaim.model_json_schema())]]


def wrong_claim(claims: Iterable[Claim], shape: Shape) -> str | None:
    levels = dict(zip(letters(len(shape)), shape, strict=True))
    for rule in map(Claim.as_rule, claims):
        if rule.inert == rule.when or not {rule.inert, rule.when} <= levels.keys():
            return f"a rule needs two different letters out of {', '.join(levels)}"
        if int(rule.equals) >= levels[rule.when]:
            return f"{rule.when} has no level {rule.equals}"
    return None
