"""The flags that say how and where to show an analysis."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import benchproof

if TYPE_CHECKING:
    from benchproof_study._analysis.findings import Findings

_BY_SUFFIX = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
}


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None

    def spare(self, inputs: Iterable[Path]) -> None:
        """Refuse to write over any of these files, even one that is yet to be made."""
        for given in inputs:
            if self.path is not None and _is_same_file(self.path, given):
                raise click.UsageError(f"--out would overwrite {self.path}, which is an input.")

    def show(self, analysis: "Findings") -> None:
        from benchproof_study._output.exports import export
        from benchproof_study._output.wording import Wording

        if self.path is not None:
            with benchproof.atomic_file(self.path) as file:
                file.write(export(analysis, self.format).encode())
        elif self.format == "text":
            # Straight to the terminal, so that tables fit its width.
            benchproof.write_text(Wording(analysis).blocks(), sys.stdout)
        else:
            sys.stdout.write(export(analysis, self.format))
        if self.format in ("latex", "csv"):
            # These hold the table alone, and a note may undo it.
            benchproof.write_text(Wording(analysis).reservations(), sys.stderr)


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def output_flags(callback: Callable[..., None]) -> Callable[..., None]:
    """Add --format, --json and --out. The callback gets them as `output`."""

    @click.option(
        "--format",
        "format_",
        type=click.Choice(list(_BY_SUFFIX.values()), case_sensitive=False),
        help="[default: text, or by the ending of --out]",
    )
    @click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
    @click.option(
        "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
    )
    @functools.wraps(callback)
    def with_output(
        *arguments: Any, format_: str | None, as_json: bool, out: Path | None, **given: Any
    ) -> None:
        if as_json and format_ not in (None, "json"):
            raise click.UsageError(f"--json contradicts --format {format_}.")
        implied = _BY_SUFFIX.get(out.suffix.lower(), "text") if out else "text"
        chosen = "json" if as_json else format_ or implied
        if chosen == "html":
            # Before a study spends hours on its runs.
            benchproof.Registry().find("reporters", "html")
        output = Output(chosen, out)
        output.spare(value for value in given.values() if isinstance(value, Path))
        callback(*arguments, output=output, **given)

    return with_output
