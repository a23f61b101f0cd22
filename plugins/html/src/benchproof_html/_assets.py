"""A page's script and style, and the policy that allows only those."""

import base64
import hashlib
import re
import zlib
from functools import cache
from graphlib import TopologicalSorter
from importlib import resources

from markupsafe import Markup

_STATIC = resources.files("benchproof_html") / "static"
_STYLES = ("page.css", "panels.css", "episodes.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
# Plotly adds style sheets for maps, against the policy, unless it finds elements with these ids.
_MAP_STYLES = re.compile(r'getElementById\("([0-9a-f]{64})"\)')


def pack(content: bytes) -> str:
    """Compress as `unpack` in blocks.js expects. The result has no character that HTML reads."""
    return base64.b64encode(zlib.compress(content)).decode()


@cache
def assets(*, served: bool) -> dict[str, object]:
    """Return what base.html needs. Only a served page may make requests, and only to its server."""
    from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

    style = "\n".join((_STATIC / name).read_text("ascii") for name in _STYLES)
    script, plotly, server = _joined_modules(), get_plotlyjs(), "'self'" if served else "'none'"
    policy = (
        f"default-src 'none'; base-uri 'none'; form-action {server}; connect-src {server}; "
        f"img-src data: blob:; script-src {_hashed(script)} {_hashed(plotly)}; "
        # Plotly adds empty styles, and fills them through the object model.
        f"style-src {_hashed(style)} {_hashed('')}; style-src-attr 'unsafe-hashes' {_hashed('')}"
    )
    trusted = {"style": style, "script": script, "plotly": pack(plotly.encode()), "policy": policy}
    markup = {name: Markup(text) for name, text in trusted.items()}
    return {**markup, "unwanted_styles": _MAP_STYLES.findall(plotly)}


def _joined_modules() -> str:
    """Put each module after those that it imports, as one file cannot import from itself.

    They then share a scope, so their top-level names must differ.
    """
    files = sorted((each for each in _STATIC.iterdir() if each.name.endswith(".js")), key=str)
    modules = {file.name: file.read_text("ascii") for file in files}
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in modules.items()})
    return "\n".join(
        _EXPORT.sub("", _IMPORT.sub("", modules[name])) for name in order.static_order()
    )


def _hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
