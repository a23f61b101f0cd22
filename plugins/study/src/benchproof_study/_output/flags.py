"""The flags that say how to read a table, and how and where to show an analysis."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Sequence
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


def _at_commas(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> list[str]:
    return [name.strip() for part in given for name in part.split(",") if name.strip()]


def _names(*flags: str, metavar: str, help: str) -> click.Option:
    return click.Option(flags, multiple=True, metavar=metavar, callback=_at_commas, help=help)


def _reading_options() -> list[click.Option]:
    return [
        click.Option(
            ["--outcome"],
            required=True,
            multiple=True,
            metavar="COLUMN[:min|:max]",
            help="The result of each run. Repeat it for several.",
        ),
        click.Option(["--minimize"], is_flag=True, help="Lower is better, unless :max is added."),
        click.Option(["--log"], multiple=True, metavar="OUTCOME", help="Give effects as ratios."),
        _names("--factors", metavar="A,B", help="[default: proposed]"),
        _names("--range", "ranges", metavar="A[:log|:linear]", help="A factor that is a range."),
        _names("--levels", metavar="A", help="A factor whose values are levels, as written."),
        click.Option(
            ["--baseline"],
            multiple=True,
            metavar="[FACTOR=]LEVEL",
            help="The level, or the named run, that effects start from.",
        ),
        click.Option(
            ["--steps/--no-steps"], default=None, help="Whether each row builds on the one above."
        ),
        click.Option(
            ["--where"],
            multiple=True,
            metavar="COLUMN=VALUE",
            help="Only such rows. Repeatable, and also with != < <= > >=.",
        ),
        click.Option(
            ["--rows"],
            type=click.Choice(["last", "best", "all"]),
            help="Which rows of each run in a log.  [default: last]",
        ),
        click.Option(
            ["--deviation"], metavar="COLUMN|brackets", help="Where the outcome's deviation is."
        ),
        click.Option(["--repeats"], metavar="N|COLUMN", help="The runs behind each row's mean."),
        click.Option(["--standard-errors"], is_flag=True, help="The deviations are such."),
        click.Option(["--sheet"], metavar="NAME", help="A workbook's sheet, or a page's table."),
    ]


def reading_flags(callback: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that say how to read a table. The callback gets them as `reading`."""
    options = _reading_options()

    @functools.wraps(callback)
    def with_reading(*arguments: Any, **given: Any) -> None:
        reading = {str(option.name): given.pop(str(option.name)) for option in options}
        callback(*arguments, reading=reading, **given)

    # Click lists a function's parameters last first.
    earlier = getattr(callback, "__click_params__", [])
    vars(with_reading)["__click_params__"] = [*earlier, *reversed(options)]
    return with_reading
