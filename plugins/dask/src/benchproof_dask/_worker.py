"""What runs on a worker."""

import pickle
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

import importlib_metadata

from benchproof import UsageError

# A worker's threads outlive a run, so each keeps only its latest function.
_latest = threading.local()


@cache
def plugin_versions() -> dict[str, str]:
    """Return the version of benchproof's own packages, and of every one that adds a plugin."""
    versions: dict[str, str] = {}
    for distribution in importlib_metadata.distributions():
        groups = distribution.entry_points.groups
        name = distribution.name or ""
        if name.startswith("benchproof-") or any(each.startswith("benchproof.") for each in groups):
            versions.setdefault(name, distribution.version)
    return versions


def require_versions(wanted: Mapping[str, str]) -> None:
    """Refuse another version. A package that a worker lacks is missed only if the work needs it."""
    here = plugin_versions()
    other = [
        f"{name} {here[name]}, not {version}"
        for name, version in sorted(wanted.items())
        if here.get(name, version) != version
    ]
    if other:
        raise UsageError(
            f"A worker is refused, as it has {'; '.join(other)}. Give it the same environment."
        )


def call(token: str, shipment: tuple[Mapping[str, str], bytes], item: bytes) -> Any:
    if getattr(_latest, "token", None) != token:
        versions, function = shipment
        # Again here, as workers can join at any time.
        require_versions(versions)
        _latest.function, _latest.token = pickle.loads(function), token
    return _latest.function(pickle.loads(item))
