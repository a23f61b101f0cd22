"""What a reporter promises."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import benchproof
from benchproof import Run, UsageError
from benchproof_kit._echo import ESCAPE, MARKUP
from benchproof_kit._subject import NotApplicable, Subject, require


@contextmanager
def _a_run(subject: Subject) -> Iterator[Run]:
    with subject.run("kit-prober", subject.some_tasks(2), repeats=2) as run:
        yield run


def _show(subject: Subject, runs: Sequence[Run]) -> bytes:
    """Write as `report --out` does, where a reporter may use the file's buffer."""
    file = io.BytesIO()
    text = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
    benchproof.render(runs, subject.name, out=text, registry=subject.registry)
    return file.getvalue()


def shows_any_run(subject: Subject) -> None:
    with _a_run(subject) as run:
        require(_show(subject, [run]), "it writes nothing for a run")
        alone = Run(run.path / "without its journal", run.report)
        (run.path / "report.json").unlink()
        runs = [alone, benchproof.load(run.path)]
        for each in runs:
            _show(subject, [each])
        # A format may hold only one run.
        with suppress(UsageError):
            _show(subject, runs)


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
        try:
            shown = _show(subject, [run]).decode()
        except UnicodeDecodeError:
            raise NotApplicable("it does not write text") from None
    require(ESCAPE not in shown, "a task's id can drive the terminal. Use benchproof.printable")
    is_a_page = shown.lstrip().startswith("<")
    require(not (is_a_page and MARKUP in shown), "a task's id becomes markup")


PROMISES = [shows_any_run, same_runs_same_result, inputs_unchanged, text_stays_text]
