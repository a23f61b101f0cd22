"""Running `run` or `reproduce` confined, and taking only its report and images."""

import contextlib
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import benchproof
from benchproof import BenchproofError, Json, Run, Venue
from benchproof_release._engines import OUTPUT, Job, run_confined
from benchproof_release._identity import Image
from benchproof_release._run_images import copy_run_images

_ENVIRONMENT = {"HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONPYCACHEPREFIX": "/tmp/bytecode"}
_PASSED_ON = ("BENCHPROOF_UNLOCK_TEST", "BENCHPROOF_DEBUG")


class Outcome(NamedTuple):
    exit_code: int
    stdout: str
    run: Run | None


@dataclass(frozen=True)
class Isolation:
    engine: str
    image: Image | None
    readable: Sequence[Path]

    def run(self, arguments: Sequence[str], out: Path) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="benchproof-") as scratch:
            return self._finish(["run", *arguments], arguments, Path(scratch).resolve(), out)

    def reproduce(self, original: Run, flags: Sequence[str], out: Path) -> Outcome:
        manifest = original.manifest
        named = manifest.model_dump(
            mode="json", include={"options", "adapter", "judges", "roles", "profile_source"}
        )
        with tempfile.TemporaryDirectory(prefix="benchproof-") as scratch:
            given = Path(scratch, "input").resolve()
            given.mkdir()
            # The inside knows nothing of its venue, so that it cannot claim one.
            report = original.report.model_copy(update={"venue": Venue()})
            benchproof.write_report(report, given / "report.json")
            if (original.path / "episodes.jsonl").exists():
                shutil.copyfile(original.path / "episodes.jsonl", given / "episodes.jsonl")
                copy_run_images(original.path, given)
            for path in (given, *given.rglob("*")):
                path.chmod(0o755)
            arguments = ["reproduce", str(given / "report.json"), *flags]
            return self._finish(arguments, [str(given), flags, named], given.parent, out)

    def _finish(self, arguments: Sequence[str], named: Json, scratch: Path, out: Path) -> Outcome:
        job = Job(
            arguments=[*arguments, "--out", str(OUTPUT / "run")],
            readable=[*_paths_in(named), *_spellings(self.readable)],
            environment=_ENVIRONMENT | {n: os.environ[n] for n in _PASSED_ON if n in os.environ},
            scratch=scratch,
            image=self.image,
        )
        done = run_confined(job, self.engine)
        stdout = done.stdout.replace(str(OUTPUT / "run"), str(out))
        report = job.output / "run" / "report.json"
        # A link would let the inside choose which of our files is copied.
        if report.is_file() and report.resolve() == report:
            kept = self._keep(benchproof.load(report), out)
            if not any(path.is_symlink() for path in report.parent.rglob("*")):
                copy_run_images(report.parent, out)
            return Outcome(done.returncode, stdout, kept)
        if done.returncode not in (1, 2):
            raise BenchproofError(f"The isolated run left no report (exit {done.returncode}).")
        return Outcome(done.returncode, stdout, None)

    def _keep(self, run: Run, out: Path) -> Run:
        venue, timings = Venue(isolation=self.engine), run.report.timings
        if image := self.image:
            venue = Venue(
                scope="canonical_reference", isolation=self.engine, image=image.described()
            )
            timings = timings | {
                "image_resolution": image.resolution_seconds,
                "image_construction": image.construction_seconds,
            }
        known_outside = {
            "venue": venue,
            "timings": timings,
            "test_split_runs": benchproof.count_test_run(run.manifest),
        }
        report = run.report.model_copy(update=known_outside)
        out.mkdir(parents=True, exist_ok=True)
        benchproof.write_report(report, out / "report.json")
        return Run(out, report)


def _paths_in(value: Json) -> Iterator[Path]:
    """Find the files and folders that arguments name, as in `script:a.jsonl` or `--corpus=b`."""
    if not isinstance(value, str):
        items = value.values() if isinstance(value, dict) else value
        for item in items if isinstance(value, dict | list | tuple) else ():
            yield from _paths_in(item)
        return
    # As many as in `--role-option=user.file=c`.
    words = {value.split("=", signs)[-1] for signs in range(3)}
    words |= {word.partition(":")[2] for word in words}
    for word in list(words):
        with contextlib.suppress(ValueError):
            words.update(shlex.split(word))
    existing = (word for word in words if word and os.path.exists(word))  # noqa: PTH110
    yield from _spellings(map(Path, existing))


def _spellings(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from {Path(os.path.abspath(path)), path.resolve()}  # noqa: PTH100
