"""Matching told results with the runs that a study knows, so that none counts twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from benchproof_study._campaign.ledger import Run
from benchproof_study._campaign.plan import NUMBER, Key, Plan, describe
from benchproof_study._campaign.planning import refusal
from benchproof_study._campaign.rows import Row, Rows


def by_number(
    plan: Plan, told: Rows, find: Callable[[int], Run | None], *, replace: bool
) -> list[Run]:
    """Give the runs that the numbered rows settle or correct."""
    settled: dict[int, Run] = {}
    mistakes = []
    for row in told.rows:
        if row.number is None:
            continue
        run = settled.get(row.number) or find(row.number)
        if run is None:
            mistakes.append(f"{row.where}: there is no run {row.number}. Leave {NUMBER} empty")
        elif len(set(plan.classes([run.settings, run.settings | row.settings]))) > 1:
            mistakes.append(f"{row.where}: run {run.number} is {describe(run.settings)}")
        elif run.status in ("ok", "failed") and _agree(run, row):
            # A further outcome, or the time, may be told later.
            if row.others.keys() - run.others.keys() or (run.seconds is None and row.seconds):
                settled[run.number] = _with_result(run, row)
        elif run.number in settled:
            mistakes.append(f"{row.where}: an earlier row gives run {run.number} another result")
        elif run.status == "ok" and not replace:
            mistakes.append(
                f"{row.where}: run {run.number} already has {_scores(plan, run)}. "
                "To correct it, tell it with replace"
            )
        else:
            settled[run.number] = _with_result(run, row)
    if mistakes:
        raise refusal(f"Nothing was taken from {told.source}:", mistakes)
    return list(settled.values())


def unknown(plan: Plan, rows: Sequence[Row], runs: Sequence[Run]) -> list[Row]:
    """Leave out a row for each finished run that has its configuration, value and any seed."""
    finished = [run for run in runs if run.status != "pending"]
    known: defaultdict[object, Counter[str | None]] = defaultdict(Counter)
    for key, run in zip(plan.classes(run.settings for run in finished), finished, strict=True):
        known[key, _rounded(run.value)][run.seed] += 1
    new = []
    for key, row in zip(plan.classes(row.settings for row in rows), rows, strict=True):
        seeds = known[key, _rounded(row.value)]
        # Where either side has no seed, they may be the same run.
        matching = [row.seed, None] if row.seed else [None, *seeds]
        if same := [seed for seed in matching if seeds[seed]]:
            seeds[same[0]] -= 1
        else:
            new.append(row)
    return new


def by_settings(plan: Plan, rows: Sequence[Row], runs: Sequence[Run]) -> list[Run]:
    """Let each row settle a pending run of its configuration, or else be a run of its own."""
    pending, latest = defaultdict(list), Counter[Key]()
    for key, run in zip(plan.classes(run.settings for run in runs), runs, strict=True):
        latest[key] = max(latest[key], run.replicate)
        if run.status == "pending":
            pending[key].append(run)
    settled = []
    for key, row in zip(plan.classes(row.settings for row in rows), rows, strict=True):
        if pending[key]:
            run = pending[key].pop(0)
        else:
            latest[key] += 1
            run = Run(settings=row.settings, replicate=latest[key], source="told", status="pending")
        settled.append(_with_result(run, row))
    return settled


def _with_result(run: Run, row: Row) -> Run:
    status = "failed" if row.value is None else "ok"
    result = {"status": status, "value": row.value, "error": row.error, "seed": row.seed}
    seconds = run.seconds if row.seconds is None else row.seconds
    more = {"stderr": None, "seconds": seconds, "others": run.others | row.others}
    return run.model_copy(update=result | more)


def _agree(run: Run, row: Row) -> bool:
    shared = run.others.keys() & row.others.keys()
    pairs = [(run.value, row.value), *((run.others[name], row.others[name]) for name in shared)]
    return all(_rounded(known) == _rounded(told) for known, told in pairs)


def _scores(plan: Plan, run: Run) -> str:
    return describe(
        {name: str(value) for name, value in {plan.score: run.value, **run.others}.items()}
    )


def _rounded(value: float | None) -> float | None:
    """A spreadsheet keeps only 15 digits."""
    return None if value is None else float(f"{value:.13g}")
