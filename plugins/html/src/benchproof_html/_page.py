"""The page around any content."""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import TextIO

import jinja2

from benchproof_html import _spelling
from benchproof_html._assets import assets
from benchproof_html._hook import guarded
from benchproof_html._links import link
from benchproof_html._panels import Panel
from benchproof_html._views import view


def write_page(
    out: TextIO,
    title: str,
    sections: Mapping[str, Iterable[Panel]],
    *,
    subtitle: str = "",
    name: str = "",
) -> None:
    """Write a page of panels under headings, for results that are not runs.

    A section with no panels is left out. One whose generator raises says so on the page.
    Figures that a reader saves are named after `name`, or else after the title.
    """
    made = {
        heading: list(guarded(f"The rest of '{heading}'", partial(iter, panels), set()))
        for heading, panels in sections.items()
    }
    filled = {heading: panels for heading, panels in made.items() if panels}
    named = {"title": title, "subtitle": subtitle, "name": name or title}
    write_template(out, "panels_page.html", sections=filled, **named)


def write_template(out: TextIO, template: str, *, version: str = "", **context: object) -> None:
    """`version` names the state of the runs that a served page shows. A file has none."""
    fixed = assets(served=bool(version))
    stream = templates().get_template(template).stream(**fixed, version=version, **context)
    stream.enable_buffering(64)
    for text in stream:
        # As ASCII, which any terminal's or mailer's encoding leaves whole.
        out.write(text.encode("ascii", "xmlcharrefreplace").decode())


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("benchproof_html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: _spelling.visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "view": view,
        "link": link,
        "spell": _spelling.spell,
        "bounds": _spelling.bounds,
        "counted": _spelling.counted,
        "duration": _spelling.duration,
        "dollars": _spelling.dollars,
    }
    return environment
