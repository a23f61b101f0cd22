"""What a reporter promises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import benchproof
from benchproof import Run
from benchproof_kit._echo import ESCAPE, MARKUP
from benchproof_kit._subject import Subject, require


@contextmanager
def _a_run(subject: Subject) -> Iterator[Run]:
    with subject.run("kit-prober", subject.some_tasks(2), repeats=2) as run:
        yield run


def _show(subject: Subject, runs: Sequence[Run]) -> str:
    return benchproof.render(runs, subject.name, registry=subject.registry)


def shows_any_run(subject: Subject) -> None:
    with _a_run(subject) as run:
        require(_show(subject, [run]), "it writes nothing for a run")
        alone = Run(run.path / "without its journal", run.report)
        (run.path / "report.json").unlink()
        _show(subject, [alone, benchproof.load(run.path)])


def same_runs_same_result(subject: Subject) -> None:
    with _a_run(subject) as run:
        require(_show(subject, [run]) == _show(subject, [run]), "two renderings differ")


def inputs_unchanged(subject: Subject) -> None:
    with _a_run(subject) as run:

        def state() -> object:
            return run.report.model_dump(), {
                path: path.stat().st_mtime_ns for path in run.path.iterdir()
            }

        before = state()
        _show(subject, [run])
        require(state() == before, "it changes the run")


def text_stays_text(subject: Subject) -> None:
    with _a_run(subject) as run:
        shown = _show(subject, [run])
    require(ESCAPE not in shown, "a task's id can drive the terminal. Use benchproof.printable")
    is_a_page = shown.lstrip().startswith("<")
    require(not (is_a_page and MARKUP in shown), "a task's id becomes markup")


PROMISES = [shows_any_run, same_runs_same_result, inputs_unchanged, text_stays_text]
