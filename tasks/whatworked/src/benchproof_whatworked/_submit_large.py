"""The tool `submit` for a table too long to write: it also takes a formula, code or a prior."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, StrictStr, create_model, model_validator
from pydantic.json_schema import SkipJsonSchema

from benchproof import Json, Reply, Tool, UsageError
from benchproof_whatworked._calculator import Calculator
from benchproof_whatworked._fitting import Fitting, despite_a_stop
from benchproof_whatworked._formula import evaluate
from benchproof_whatworked._laboratory import Laboratory
from benchproof_whatworked._masks import incomplete_table
from benchproof_whatworked._play import SUBMIT, as_list, refuse
from benchproof_whatworked._prior import WithAPrior, named
from benchproof_whatworked._submit_table import SUBMITTING, Submit, submit_table
from benchproof_whatworked._table import Utility


class Answer(WithAPrior):
    """One of a formula, a table, or a fitter with any rules and formula as its prior."""

    table: dict[str, Utility] | list[Utility] | None = Field(
        default=None, description="The utility of every mask: by mask, or in ascending order."
    )

    @model_validator(mode="after")
    def _check_one_route(self) -> Self:
        given = {name for name, value in self if value}
        routes = given - {"rules", "formula"} if self.fitter else given
        if self.rules and not self.fitter:
            raise ValueError("'rules' are a prior for a fitter, so name one in 'fitter'.")
        if len(routes) != 1:
            choices = ", ".join(repr(name) for name, _ in self if name != "rules")
            raise ValueError(f"Give exactly one of {choices}. A fitter may also have a formula.")
        return self


class AnswerOrCode(Answer):
    """One of a formula, code, a table, or a fitter with any rules and formula as its prior."""

    code: StrictStr | None = Field(
        default=None, description="Python that defines predict(mask), or sets `table`."
    )


@cache
def _without_a_fitter(answer: type[Answer]) -> type[Answer]:
    hidden: Any = (Annotated[None, SkipJsonSchema], None)
    described = "Exactly one of these."
    return create_model("Answer", __base__=answer, __doc__=described, fitter=hidden, rules=hidden)


class LargeSubmission:
    """Keeps in `computed` the tables that code or a fitter gave, which the agent is not shown."""

    def __init__(
        self,
        laboratory: Laboratory,
        fitters: Mapping[str, Fitting],
        calculator: Calculator | None,
        *,
        shows_a_fit: bool,
    ) -> None:
        self.computed: dict[str, Json] = {}
        self._laboratory = laboratory
        self._fitters = fitters
        self._calculator = calculator
        self._shows_a_fit = shows_a_fit

    def tool(self) -> Tool:
        answer = AnswerOrCode if self._calculator else Answer
        offered = answer if self._fitters else _without_a_fitter(answer)
        return Tool(SUBMIT, SUBMITTING, offered, self._submit)

    async def _submit(self, answer: Answer) -> Reply:
        shape = self._laboratory.shape
        if self._shows_a_fit and answer.fitter and not (answer.formula or answer.rules):
            return await submit_table(self._laboratory, self._fitters)(Submit(fitter=answer.fitter))
        try:
            if answer.fitter:
                self.computed = await self._fitted(named(self._fitters, answer.fitter), answer)
            elif answer.formula:
                evaluate(answer.formula, shape)
            elif self._calculator and isinstance(answer, AnswerOrCode) and answer.code:
                self.computed = {"table": as_list(await self._calculator.table_of(answer.code))}
            elif isinstance(answer.table, dict):
                if fault := incomplete_table(answer.table, shape):
                    raise UsageError(f"{fault}.")
            elif len(answer.table or ()) != math.prod(shape):
                raise UsageError(f"a list needs all {math.prod(shape)} masks' utilities.")
        except UsageError as error:
            return refuse(f"Not accepted: {error} Submit again.")
        return Reply(data={"accepted": True})

    async def _fitted(self, fitting: Fitting, answer: Answer) -> dict[str, Json]:
        observed, hints = self._laboratory.observed, answer.hints(self._laboratory.shape)

        def fit() -> dict[str, Json]:
            tables = {"table": as_list(fitting._replace(hints=hints).table(observed))}
            if answer.formula:
                tables["fitter_alone"] = as_list(fitting.table(observed))
            return tables

        return await despite_a_stop(fit)
