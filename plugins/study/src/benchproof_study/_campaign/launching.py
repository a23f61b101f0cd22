"""Running the command once."""

import asyncio
import contextlib
import functools
import os
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from benchproof import Executor, UsageError
from benchproof_sandbox import spawn
from benchproof_study._campaign.ledger import Run, without_secrets
from benchproof_study._campaign.placeholders import fill_in
from benchproof_study._campaign.plan import NUMBER, REPLICATE, SECONDS, Plan
from benchproof_study._campaign.scores import read_score

_BYTES_READ = 1 << 20
_CHARACTERS_STORED = 2_000
_LONGEST_REASON = 200


async def launch(plan: Plan, run: Run, folder: Path) -> Run:
    """Give the run as it ended: with a score, or with the reason why it has none."""
    values = run.settings | {NUMBER: str(run.number), REPLICATE: str(run.replicate)}
    command, variables = fill_in(plan, values)
    printed, complaints, code = bytearray(), bytearray(), None
    started = time.monotonic()
    async with spawn(command, cwd=folder, environment=os.environ | variables) as process:
        assert process.stdin is not None
        process.stdin.close()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(plan.timeout):
                await asyncio.gather(
                    _keep_tail(process.stdout, printed), _keep_tail(process.stderr, complaints)
                )
                code = await process.wait()
    seconds = round(time.monotonic() - started, 3)
    ended: dict[str, object] = {"source": "command", "seconds": seconds}
    try:
        if code is None:
            raise ValueError(f"timed out after {plan.timeout:g} seconds")
        if code:
            raise ValueError(f"exit code {code}")
        output = printed.decode(errors="replace")
        is_alone = not plan.other_scores
        value = seconds if plan.score == SECONDS else read_score(output, plan.score, is_alone)
        ended |= {"status": "ok", "value": value, "others": _other_scores(plan, output)}
    except ValueError as error:
        # Secrets go first: part of one would no longer be recognised.
        reason = without_secrets(str(error), plan)[:_LONGEST_REASON]
        stderr = without_secrets(complaints.decode(errors="replace"), plan).strip()
        ended |= {"status": "failed", "error": reason, "stderr": stderr[-_CHARACTERS_STORED:]}
    return run.model_copy(update=ended)


def _other_scores(plan: Plan, output: str) -> dict[str, float]:
    """A run that lacks one still counts for the rest, and the analysis names it."""
    scores = {}
    for name in plan.other_scores:
        with contextlib.suppress(ValueError):
            scores[name] = read_score(output, name, is_alone=False)
    return scores


@contextlib.contextmanager
def launcher(
    plan: Plan, folder: Path, executor: Executor | None
) -> Iterator[Callable[[Run], Awaitable[Run]]]:
    """Give a way to launch runs, here or on an executor's workers."""
    if executor is None:
        yield lambda run: launch(plan, run, folder)
        return
    with executor.start(functools.partial(_launch_on_a_worker, plan, folder.resolve())) as submit:
        yield lambda run: asyncio.wrap_future(submit(run))


def _launch_on_a_worker(plan: Plan, folder: Path, run: Run) -> Run:
    if not folder.is_dir():
        raise UsageError(f"A worker is refused, as it cannot see {folder}.")
    return asyncio.run(launch(plan, run, folder))


async def _keep_tail(stream: asyncio.StreamReader | None, tail: bytearray) -> None:
    while stream is not None and (chunk := await stream.read(_BYTES_READ)):
        tail += chunk
        del tail[:-_BYTES_READ]
