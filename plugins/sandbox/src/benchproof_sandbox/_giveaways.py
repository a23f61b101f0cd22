"""Finding what would give the truth away inside the paths that a sandbox shares."""

import importlib.util
import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from benchproof import Registry, UsageError

_MAX_FOLDERS = 200_000
# In any Python environment: our tables, and the raw data from which some can be computed.
_GIVEAWAYS = (
    "benchproof_*",
    "skimage/data/*.jpg",
    "skimage/data/*.png",
    "sklearn/datasets/data/*.csv*",
    "statsmodels/datasets/*/*.csv",
)


@cache
def in_environments(root: Path) -> tuple[Path, ...]:
    """Look only where a folder of the system or of Python keeps packages."""
    folders = [root] if root.match("*-packages") else []
    folders += [*root.glob("*-packages"), *root.glob("python3*/*-packages")]
    return tuple(path for folder in folders for path in _among_packages(folder))


@lru_cache(maxsize=256)
def in_a_users_folder(root: Path) -> tuple[Path, ...]:
    """Look everywhere: it may be a clone of a family, or hold earlier runs' observations."""
    found: list[Path] = []
    by_name = {".git", *(folder.name for folder in family_folders())}
    for count, (place, folders, files) in enumerate(os.walk(root.resolve())):
        here = Path(place)
        if count == _MAX_FOLDERS:
            raise UsageError(f"{root} holds over {_MAX_FOLDERS:,} folders. Share less of it.")
        if here.name in by_name or {"manifest.json", "episodes.jsonl"} <= {*files}:
            found.append(here)
            folders.clear()
        elif here.match("*-packages"):
            found += _among_packages(here)
            folders.clear()
    return tuple(found)


def _among_packages(folder: Path) -> list[Path]:
    paths = [path for pattern in _GIVEAWAYS for path in folder.glob(pattern)]
    return [path.resolve() for path in paths if path.suffix not in (".dist-info", ".pth")]


@cache
def family_folders() -> tuple[Path, ...]:
    return tuple(_find_families())


def _find_families() -> Iterator[Path]:
    registry = Registry()
    for plugin in (*registry.plugins("families"), *registry.plugins("workflows")):
        spec = importlib.util.find_spec(plugin.target.partition(":")[0].partition(".")[0])
        if spec is not None:
            yield from map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))
