"""A whole draw: from a project to a corpus, going on from where an earlier one stopped."""

import asyncio
import contextlib
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchproof import Journal, Json, UsageError, atomic_file, locked, read_stored, require_vacant
from benchproof_sandbox import why_unavailable
from benchproof_usages._draw import baseline, records
from benchproof_usages._draw.checking import Checker, WorkingCopy
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.labelling import label
from benchproof_usages._draw.languages import Language
from benchproof_usages._draw.project import Project
from benchproof_usages._draw.pytest_checker import PytestChecker, server_command
from benchproof_usages._draw.records import Attempt, Settings
from benchproof_usages._draw.syntax import Site
from benchproof_usages._draw.toolchain import Toolchain
from benchproof_usages._draw.trial import NoCase
from benchproof_usages._workspace import Workspace

_FAILURES_BEFORE_GIVING_UP = 40


@dataclass(frozen=True)
class Checking:
    """How to run a check."""

    command: str
    jobs: int = 1
    timeout: float = 600
    shared: Sequence[Path] = ()


def default_check(project: Project, language: Language) -> str:
    return next(check for sign, check in language.checks.items() if (project.root / sign).exists())


@contextlib.asynccontextmanager
async def checkers(project: Project, index: Index, how: Checking) -> AsyncIterator[list[Checker]]:
    """Give a checker for each job, once the check has proved to be of use."""
    if reason := why_unavailable():
        raise UsageError(f"A check runs only in the sandbox, and {reason}.")
    toolchain = Toolchain(project, index.language, how.command, how.shared)
    kind = PytestChecker if server_command(how.command) else Checker
    async with contextlib.AsyncExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="benchproof-draw-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch)).resolve()
        (cache := folder / "cache").mkdir()
        made = []
        for job in range(how.jobs):
            copy = WorkingCopy(project, index.language, toolchain, folder / str(job), cache)
            made.append(kind(copy, how.command, index.source.root, how.timeout))
            stack.push_async_callback(made[-1].close)
        first, *others = made
        await baseline.establish(first, index.files)
        await first.learn(made)
        # Each copy has a first build to make, which may take longer than a rename is given.
        for outcome in await asyncio.gather(*(checker.run_whole() for checker in others)):
            if not outcome.passed:
                raise baseline.flaky(first, outcome)
        for checker in others:
            checker.seconds = first.seconds
        yield made


class Draw:
    """`report` is told what is being done, and how many cases and declarations are done."""

    def __init__(
        self,
        project: Project,
        language: Language,
        out: Path,
        *,
        cases: int,
        seed: int,
        checking: Checking | None,
        report: Callable[[str, int, int], None],
    ) -> None:
        if not any(Path(path).suffix in language.grammars for path in project.files):
            raise UsageError(f"{project.root} has no {language.name} files.")
        self._project, self._language, self._out = project, language, out
        self._wanted, self._checking, self._report = cases, checking, report
        check = checking.command if checking else None
        self.settings = Settings(
            source=project.origin(), language=language.name, seed=seed, check=check
        )
        self._journal = Journal(out / records.JOURNAL, Attempt)
        self._tried: dict[str, Attempt] = {}
        self._drawn: list[str] = []
        self._found = 0

    def run(self) -> list[Attempt]:
        """Write the corpus. Return the declarations that were tried, in the order of the draw."""
        if not (self._out / records.SETTINGS).exists():
            require_vacant(self._out)
        with locked(self._out):
            self._require_the_same_settings()
            self._tried = {attempt.id: attempt for _, attempt in self._journal.read()}
            try:
                return self._draw()
            except BaseException as error:
                is_tainted = isinstance(error, baseline.Flaky) and not records.documents(self._out)
                if is_tainted or not self._has_cases():
                    self._discard()
                raise

    def _require_the_same_settings(self) -> None:
        path = self._out / records.SETTINGS
        if not path.exists():
            with atomic_file(path) as file:
                file.write(self.settings.model_dump_json(indent=2).encode() + b"\n")
        stored = read_stored(path, Settings)
        if differing := [key for key, value in self.settings if getattr(stored, key) != value]:
            raise UsageError(
                f"{self._out} holds a draw with another {' and '.join(differing)}: see {path}. "
                "Go on with the same, or choose another --out."
            )

    def _draw(self) -> list[Attempt]:
        self._report("Reading the project", 0, 0)
        source = self._out / "fixtures" / self.settings.source.name
        self._project.copy(self._project.files, source)
        index = Index(Workspace(source), self._language)
        if next(index.draw(self.settings.seed), None) is None:
            raise UsageError(
                "No declaration suits a case, outside the project's tests and examples."
            )
        self._journal.path.parent.mkdir(parents=True, exist_ok=True)
        self._journal.open()
        try:
            asyncio.run(self._try_declarations(index))
        finally:
            self._journal.close()
        # Jobs may have run past the last case that is wanted. Those wait for a larger draw.
        attempts: list[Attempt] = []
        cases: list[dict[str, Json]] = []
        for attempt in map(self._tried.__getitem__, self._drawn):
            if len(cases) < self._wanted:
                attempts.append(attempt)
                cases += [attempt.case] if attempt.case else []
        if not cases:
            raise UsageError(
                f"None of {len(attempts)} declarations could be labelled. The check must run or "
                "compile the code that uses them, and print each error as a compiler or Python "
                "does: with its file, its line and the name that is missing."
            )
        records.write_documents(self._out, self.settings, cases)
        return attempts

    async def _try_declarations(self, index: Index) -> None:
        declarations = index.draw(self.settings.seed)

        def next_untried() -> Site | None:
            while self._found < self._wanted and (site := next(declarations, None)):
                self._drawn.append(records.id_of(site))
                if (earlier := self._tried.get(self._drawn[-1])) is None:
                    return site
                self._found += earlier.case is not None
            return None

        async def work(checker: Checker) -> None:
            while not self._is_hopeless() and (site := next_untried()):
                try:
                    labels = await label(index, checker, site)
                    self._keep(records.labelled(site, labels, checker.method))
                except NoCase as reason:
                    self._keep(Attempt(id=records.id_of(site), reason=str(reason)))

        if self._checking is None:
            while site := next_untried():
                self._keep(records.unlabelled(site))
            return
        self._report("Running the check with nothing renamed", 0, 0)
        async with checkers(self._project, index, self._checking) as ready:
            jobs = [asyncio.create_task(work(checker)) for checker in ready]
            try:
                await asyncio.gather(*jobs)
            finally:
                for job in jobs:
                    job.cancel()
                await asyncio.wait(jobs)
            ready[0].seconds = self._checking.timeout
            if not (outcome := await ready[0].run_whole()).passed:
                raise baseline.flaky(ready[0], outcome)

    def _keep(self, attempt: Attempt) -> None:
        self._journal.append(attempt)
        self._tried[attempt.id] = attempt
        self._found += attempt.case is not None
        self._report("Drawing", min(self._found, self._wanted), len(self._tried))

    def _has_cases(self) -> bool:
        return any(attempt.case for attempt in self._tried.values())

    def _is_hopeless(self) -> bool:
        return len(self._tried) >= _FAILURES_BEFORE_GIVING_UP and not self._has_cases()

    def _discard(self) -> None:
        """Remove what this draw wrote, so that the folder can take one with other settings."""
        shutil.rmtree(self._out / "fixtures" / self.settings.source.name, ignore_errors=True)

        for name in (records.JOURNAL, records.SETTINGS):
            (self._out / name).unlink(missing_ok=True)
        for name in (records.CASES, "benchmarks", "fixtures"):
            with contextlib.suppress(OSError):
                (self._out / name).rmdir()
