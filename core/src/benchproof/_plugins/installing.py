"""The command that installs a missing package from wherever benchproof itself came from.

On an index, the packages' names would find nothing, or a stranger's. `catalogue.json` is generated
from their metadata: for each, its folder, those that it needs, and its plugins.
"""

import importlib.util
import json
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import importlib_metadata


@cache
def catalogue() -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_name("catalogue.json").read_bytes()))


def provider(kind: str, name: str) -> str | None:
    """Name the package of ours that has this plugin."""
    having = (key for key, each in catalogue().items() if name in each["plugins"].get(kind, ()))
    return next(having, None)


def installed_version(distribution: str) -> str | None:
    try:
        return importlib_metadata.version(distribution)
    except importlib_metadata.PackageNotFoundError:
        return None


def pip(action: str) -> str:
    """Reach this very environment, which has no pip if uv made it."""
    python = shlex.quote(sys.executable)
    if importlib.util.find_spec("pip"):
        activated = Path(shutil.which("pip") or "").parent == Path(sys.executable).parent
        return f"pip {action}" if activated else f"{python} -m pip {action}"
    return f"uv pip {action} --python {python}"


def how_to_install(distribution: str) -> str:
    wanted = [distribution]
    for name in wanted:
        needs = catalogue()[name]["needs"]
        wanted += [each for each in needs if each not in wanted and not installed_version(each)]
    # The core of a whole install names a temporary clone, so the root is asked first.
    for asked in ("benchproof", "benchproof-core"):
        if requirements := _from_the_origin_of(asked, wanted):
            return f"Install it with: {pip('install')} {shlex.join(requirements)}"
    folders = " ".join(f"./{catalogue()[name]['folder']}" for name in wanted)
    return f"Install it in a clone of benchproof with: {pip('install')} {folders}"


def _from_the_origin_of(asked: str, wanted: list[str]) -> list[str]:
    from urllib.request import url2pathname

    if not installed_version(asked):
        return []
    distribution = importlib_metadata.distribution(asked)
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    url, folders = origin.get("url", ""), [catalogue()[name]["folder"] for name in wanted]
    if revision := origin.get("vcs_info"):
        repository = f"{revision['vcs']}+{url}@{revision['commit_id']}"
        return [f"{repository}#subdirectory={folder}" for folder in folders]
    if not url.startswith("file:"):
        return []
    place = Path(url2pathname(urlsplit(url).path))
    if place.suffix == ".whl":
        ending = place.name.partition("-")[2]
        paths = [place.with_name(f"{name.replace('-', '_')}-{ending}") for name in wanted]
    else:
        clone = place if asked == "benchproof" else place.parent
        paths = [clone / folder for folder in folders]
    return list(map(str, paths)) if all(path.exists() for path in paths) else []
