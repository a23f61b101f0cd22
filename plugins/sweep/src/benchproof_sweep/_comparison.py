"""One comparison of all a sweep's runs, with seeds pooled as repeats."""

from collections.abc import Iterator, Sequence

import benchproof
from benchproof import Comparison, Json, Record, Run, Score, Table, UsageError
from benchproof_sweep._file import Cell


class Row(Record):
    adapter: str
    options: dict[str, Json]
    runs: tuple[str, ...]
    score: Score | None
    infrastructure_errors: int
    best: bool
    """Among its rivals."""
    against_best: Comparison | None


def compare_cells(results: Sequence[tuple[Cell, Sequence[Run]]]) -> list[Row]:
    """Rivals are the adapters under equal options, or all the options of a single adapter."""
    pooled = [_pool(runs) for _, runs in results]
    scores = [benchproof.compare(run, run).a.score if run.report.score else None for run in pooled]
    means = [score.mean if score else -1.0 for score in scores]
    alone = all(cell.entrant == results[0][0].entrant for cell, _ in results)
    rows = []
    for index, (cell, runs) in enumerate(results):
        rivals = (n for n, (other, _) in enumerate(results) if alone or other.varied == cell.varied)
        best = max(rivals, key=means.__getitem__)
        row = Row(
            adapter=str(cell.entrant),
            options=cell.varied,
            runs=tuple(str(run.path) for run in runs),
            score=scores[index],
            infrastructure_errors=sum(run.report.statuses["infrastructure_error"] for run in runs),
            best=best == index,
            against_best=None if best == index else _against(pooled[best], pooled[index]),
        )
        rows.append(row)
    return rows


def _pool(runs: Sequence[Run]) -> Run:
    episodes = tuple(result for run in runs for result in run.report.episodes)
    return Run(runs[0].path, runs[0].report.model_copy(update={"episodes": episodes}))


def _against(best: Run, other: Run) -> Comparison | None:
    try:
        return benchproof.compare(best, other)
    except UsageError:
        return None


def blocks(rows: Sequence[Row], seeds: int) -> Iterator[str | Table]:
    varied = list(rows[0].options)
    cells = [
        [*(str(row.options[name]) for name in varied), row.adapter, *_score(row), *_verdict(row)]
        for row in rows
    ]
    header = [*varied, "adapter", "score", "95% interval", "from the best", "95% interval", ""]
    yield Table(header, cells, len(varied) + 1)
    if seeds > 1:
        yield f"The {seeds} seeds are pooled as repeats."
    caveats = (each for row in rows if row.against_best for each in row.against_best.caveats)
    # Varied options and models differ on purpose.
    details = (each.detail for each in caveats if each.about not in ("options", "model"))
    yield from (f"Take care: {detail}" for detail in dict.fromkeys(details))
    if errors := sum(row.infrastructure_errors for row in rows):
        yield f"{errors} infrastructure errors count as 0. Give the command again to retry them."


def _score(row: Row) -> list[str]:
    return row.score.cells() if row.score else ["-", "-"]


def _verdict(row: Row) -> list[str]:
    if row.best:
        return ["", "", "best"]
    if row.against_best is None:
        return ["-", "-", "no task in common"]
    verdict = "resolved" if row.against_best.resolved else "unresolved"
    return [*row.against_best.difference.cells(), verdict]
