"""The tool `submit` on the paper's terms: a whole table, or the name of a fitter."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Self

from pydantic import Field, StrictStr, model_validator

from benchproof import Record, Reply, UsageError
from benchproof_whatworked._fitting import Fitting, despite_a_stop
from benchproof_whatworked._laboratory import Laboratory
from benchproof_whatworked._masks import all_masks, incomplete_table
from benchproof_whatworked._play import refuse
from benchproof_whatworked._table import Utility

SUBMITTING = "Deliver the prediction. Once it is accepted, the episode is over."


class Submit(Record):
    """A table of your own, or the name of a fitter."""

    table: dict[str, Utility] | None = Field(
        default=None, description="The predicted utility of every mask, each from 0 to 1."
    )
    fitter: StrictStr | None = Field(
        default=None, description="Instead of a table: a fitter to fit to the observed masks."
    )

    @model_validator(mode="after")
    def _check_one_route(self) -> Self:
        if (self.table is None) == (self.fitter is None):
            raise ValueError("Give either 'table' or 'fitter', and not both.")
        return self


def submit_table(
    laboratory: Laboratory, fitters: Mapping[str, Fitting]
) -> Callable[[Submit], Awaitable[Reply]]:
    async def submit(request: Submit) -> Reply:
        if request.table is not None:
            if fault := incomplete_table(request.table, laboratory.shape):
                return refuse(f"Not accepted: {fault}. Submit again.")
            return Reply(data={"accepted": True})
        if request.fitter is None or request.fitter not in fitters:
            allowed = ", ".join(fitters) or "none"
            return refuse(f"Not accepted: submit a table, or name one of these fitters: {allowed}.")
        fitting = fitters[request.fitter]
        try:
            values = await despite_a_stop(lambda: fitting.table(laboratory.observed))
        except UsageError as error:
            return refuse(f"Not accepted: {error} Submit a table of your own.")
        table = dict(zip(all_masks(laboratory.shape), values.tolist(), strict=True))
        return Reply(data={"accepted": True, "table": table})

    return submit
