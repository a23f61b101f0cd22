"""The page around any content: templates, scripts, and the policy that allows only those."""

import base64
import hashlib
import re
import zlib
from collections.abc import Iterable, Mapping
from functools import cache, partial
from importlib import resources
from typing import TextIO

import jinja2
from markupsafe import Markup

from benchproof_html import _spelling
from benchproof_html._hook import guarded
from benchproof_html._panels import Panel
from benchproof_html._views import view

_SCRIPTS = ("common.js", "plots.js", "figures.js", "episodes.js", "page.js")
# Plotly adds style sheets for maps, against the policy, unless it finds elements with these ids.
_MAP_STYLES = re.compile(r'getElementById\("([0-9a-f]{64})"\)')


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


def write_template(out: TextIO, template: str, **context: object) -> None:
    stream = templates().get_template(template).stream(**_assets(), **context)
    stream.enable_buffering(64)
    for text in stream:
        # As ASCII, which any terminal's or mailer's encoding leaves whole.
        out.write(text.encode("ascii", "xmlcharrefreplace").decode())


def pack(content: bytes) -> str:
    """Compress as `unpack` in common.js expects. The result has no character that HTML reads."""
    return base64.b64encode(zlib.compress(content)).decode()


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
        "spell": _spelling.spell,
        "counted": _spelling.counted,
        "duration": _spelling.duration,
        "dollars": _spelling.dollars,
    }
    return environment


@cache
def _assets() -> dict[str, object]:
    from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

    folder = resources.files("benchproof_html") / "static"
    style, *parts = ((folder / name).read_text("ascii") for name in ("page.css", *_SCRIPTS))
    script, plotly = "\n".join(parts), get_plotlyjs()
    policy = (
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: blob:; "
        f"script-src {_hashed(script)} {_hashed(plotly)}; "
        # Plotly adds empty styles, and fills them through the object model.
        f"style-src {_hashed(style)} {_hashed('')}; style-src-attr 'unsafe-hashes' {_hashed('')}"
    )
    trusted = {"style": style, "script": script, "plotly": pack(plotly.encode()), "policy": policy}
    markup = {name: Markup(text) for name, text in trusted.items()}
    return {**markup, "unwanted_styles": _MAP_STYLES.findall(plotly)}


def _hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
