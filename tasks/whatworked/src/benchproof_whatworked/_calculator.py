"""The tool that runs an agent's Python."""

import importlib.util
import json
import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import Field, StrictStr

from benchproof import Record, Reply, Tool, UsageError
from benchproof_sandbox import Allowance, Sandbox, run_python
from benchproof_whatworked._masks import Shape, Values

CALCULATOR = "calculator"
MAX_CALLS = 20
ALLOWANCE = Allowance(cpu_seconds=30, seconds=45)
MAX_SUBMISSIONS = 10
_FOR_A_TABLE = replace(ALLOWANCE, output_bytes=8 << 20)
_END_OF_OUTPUT_SHOWN = 2000

_STOPPED = {
    "error": "It ended in an error.",
    "cpu_limit": "Stopped: it ran out of CPU time.",
    "time_limit": "Stopped: it ran out of time.",
    "output_limit": "Stopped: it printed too much.",
}


class Calculate(Record):
    """Python to run."""

    code: StrictStr = Field(description="Print what you want to see.")


class Calculator:
    """Runs code that knows what the agent has observed so far, and nothing else."""

    def __init__(
        self, observed: Mapping[str, float], shape: Shape, sandbox: Sandbox | None
    ) -> None:
        self._shape = shape
        self._observed = observed
        self._sandbox = sandbox
        self._calls_left = MAX_CALLS
        self._submissions_left = MAX_SUBMISSIONS

    def tool(self) -> Tool:
        return Tool(CALCULATOR, _description(), Calculate, self._run)

    async def _run(self, request: Calculate) -> Reply:
        if not self._calls_left:
            return Reply(status="error", data=f"All {MAX_CALLS} calculator calls are used.")
        self._calls_left -= 1
        output, ending = await self._execute(request.code, ALLOWANCE)
        data = {"output": output, "calls_left": self._calls_left}
        if ending == "finished":
            return Reply(data=data)
        return Reply(status="error", data={"problem": _STOPPED[ending], **data})

    async def table_of(self, code: str) -> Values:
        """Run submitted code, and return its prediction within [0, 1], or raise UsageError."""
        if not self._submissions_left:
            raise UsageError(f"Code has been tried {MAX_SUBMISSIONS} times, which is the limit.")
        self._submissions_left -= 1
        output, ending = await self._execute(f"{code}\n\n_print_the_table(globals())", _FOR_A_TABLE)
        if ending != "finished":
            # From the start of a line, as half a key would escape redaction.
            end = ("\n" + output)[-_END_OF_OUTPUT_SHOWN:].partition("\n")[2]
            raise UsageError(f"{_STOPPED[ending]}\n{end}")
        try:
            values = np.array(json.loads(output.rstrip().rpartition("\n")[2]), dtype=float)
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise UsageError("The code ended before its table could be read.") from None
        if values.shape != (math.prod(self._shape),) or not np.isfinite(values).all():
            raise UsageError(f"The code must give a number for all {math.prod(self._shape)} masks.")
        return values.clip(0, 1)

    async def _execute(self, code: str, allowance: Allowance) -> tuple[str, str]:
        kit = Path(__file__).with_name("_calculator_kit.py").read_text("utf-8")
        known = f"_LEVELS = {list(self._shape)}\nobservations = {dict(self._observed)!r}"
        return await run_python(
            code, prelude=f"{kit}\n{known}\n", allowance=allowance, sandbox=self._sandbox
        )


@cache
def _description() -> str:
    names = {"numpy": "NumPy", "scipy": "SciPy", "sklearn": "scikit-learn"}
    libraries = [name for module, name in names.items() if importlib.util.find_spec(module)]
    return (
        f"Run Python with {', '.join(libraries)}, and get what it prints. It has no network, no "
        "hidden outcomes and no memory of earlier calls. Already defined: `observations`, a dict "
        "of what you have seen; `fit_ridge(observations, degree=2)`, which returns a dict with "
        "`table`, `alpha` and the leave-one-out errors `loo`; and `ridge_design(observations, "
        "count, degree=2)`, which proposes masks. Degree 1 has main effects, and 2 adds pairs. "
        f"At most {MAX_CALLS} calls, each with {ALLOWANCE.cpu_seconds} CPU seconds, "
        f"{ALLOWANCE.seconds:g} seconds in all and {ALLOWANCE.output_bytes:,} bytes of output."
    )
