"""Making sure that a check can judge renames: it passes, every time, and it reads the copy."""

import time
from collections.abc import Sequence

from benchproof import UsageError
from benchproof_usages._draw.checking import Checker
from benchproof_usages._draw.errors import Outcome
from benchproof_usages._draw.languages import is_peripheral

_FEWEST_RUNS, _MOST_RUNS = 3, 10
_SECONDS_FOR_MORE_RUNS = 10
_SHORTEST_PATIENCE_SECONDS = 10
_PATIENCE = 4
_LINES_SHOWN = 15


class Flaky(UsageError):
    """The check has both passed and failed on the project as it is."""


async def establish(checker: Checker, sources: Sequence[str]) -> None:
    """Raise a UsageError that says why the check is of no use, or set how long it may take."""
    seconds: list[float] = []
    failures: list[Outcome] = []
    while len(seconds) < _FEWEST_RUNS or (
        len(seconds) < _MOST_RUNS and sum(seconds[1:]) < _SECONDS_FOR_MORE_RUNS
    ):
        started = time.monotonic()
        outcome = await checker.run_whole()
        seconds.append(time.monotonic() - started)
        if outcome.timed_out:
            problem = f"did not end in {checker.seconds:g} seconds. Give it more with --timeout"
            raise UsageError(_complaint(checker, problem, outcome))
        failures += [] if outcome.passed else [outcome]
        if 0 < len(failures) < len(seconds):
            raise flaky(checker, failures[-1])
        if len(failures) == _FEWEST_RUNS:
            problem = (
                "fails before anything is renamed: the project does not build, or its tests fail. "
                "It runs in a sandbox with no network, which sees further folders only by --share"
            )
            raise UsageError(_complaint(checker, problem, outcome))
    await _require_that_it_reads(checker, sources)
    patience = max(_SHORTEST_PATIENCE_SECONDS, _PATIENCE * max(seconds))
    checker.seconds = min(checker.seconds, patience)


def flaky(checker: Checker, failure: Outcome) -> Flaky:
    problem = "is flaky: it has both passed and failed with nothing renamed"
    return Flaky(_complaint(checker, problem, failure))


async def _require_that_it_reads(checker: Checker, sources: Sequence[str]) -> None:
    ruined = {path: b"\n) this is no program (\n" for path in sources if not is_peripheral(path)}
    with checker.copy.edited(ruined):
        outcome = await checker.run_whole()
    if outcome.passed:
        problem = (
            "passes even when every source file is ruined, so it does not read them. "
            "It may use an installed copy of the project, or an earlier build"
        )
        raise UsageError(_complaint(checker, problem, Outcome(True)))


def _complaint(checker: Checker, problem: str, outcome: Outcome) -> str:
    lines = outcome.output.replace(f"{checker.copy.root}/", "").strip().splitlines()
    shown = "".join(f"\n  {line[:200]}" for line in lines[-_LINES_SHOWN:])
    return f"The check {problem}. No labels were written.\n  $ {checker.command}{shown}"
