"""The tool that runs an agent's Python."""

import importlib.util
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pydantic import Field, StrictStr

from benchproof import Record, Reply, Tool
from benchproof_sandbox import Allowance, Sandbox, run_python

CALCULATOR = "calculator"
MAX_CALLS = 20
ALLOWANCE = Allowance(cpu_seconds=30, seconds=45)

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

    def __init__(self, observed: Mapping[str, float], sandbox: Sandbox | None) -> None:
        self._observed = observed
        self._sandbox = sandbox
        self._calls_left = MAX_CALLS

    def tool(self) -> Tool:
        return Tool(CALCULATOR, _description(), Calculate, self._run)

    async def _run(self, request: Calculate) -> Reply:
        if not self._calls_left:
            return Reply(status="error", data=f"All {MAX_CALLS} calculator calls are used.")
        self._calls_left -= 1
        kit = Path(__file__).with_name("_calculator_kit.py").read_text("utf-8")
        output, ending = await run_python(
            request.code,
            prelude=f"{kit}\nobservations = {dict(self._observed)!r}\n",
            allowance=ALLOWANCE,
            sandbox=self._sandbox,
        )
        data = {"output": output, "calls_left": self._calls_left}
        if ending == "finished":
            return Reply(data=data)
        return Reply(status="error", data={"problem": _STOPPED[ending], **data})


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
