"""The flags that say how and where to show an analysis."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import benchproof

if TYPE_CHECKING:
    from benchproof_study._findings import Analysis

_BY_SUFFIX = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
}


def require_html() -> None:
    benchproof.Registry().find("reporters", "html")


def output_flags(callback: Callable[..., None]) -> Callable[..., None]:
    """Add --format, --json and --out. The callback gets `show`, which takes an analysis."""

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
    def with_show(
        *arguments: Any, format_: str | None, as_json: bool, out: Path | None, **given: Any
    ) -> None:
        if as_json and format_ not in (None, "json"):
            raise click.UsageError(f"--json contradicts --format {format_}.")
        inputs = [value for value in given.values() if isinstance(value, Path) and value.exists()]
        if out is not None and out.exists() and any(map(out.samefile, inputs)):
            raise click.UsageError(f"--out would overwrite {out}, which is the input.")
        implied = _BY_SUFFIX.get(out.suffix.lower(), "text") if out else "text"
        chosen = "json" if as_json else format_ or implied
        if chosen == "html":
            # Before a study spends hours on its runs.
            require_html()
        callback(*arguments, show=functools.partial(_show, format_=chosen, out=out), **given)

    return with_show


def _show(analysis: "Analysis", format_: str, out: Path | None) -> None:
    from benchproof_study._wording import Wording

    if out is not None:
        with benchproof.atomic_file(out) as file:
            file.write(analysis.export(format_).encode())
    elif format_ == "text":
        # Straight to the terminal, so that tables fit its width.
        benchproof.write_text(Wording(analysis).blocks(), sys.stdout)
    else:
        sys.stdout.write(analysis.export(format_))
