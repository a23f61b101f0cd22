"""The fitter that a study names."""

from benchproof import Fitter, Registry

DEFAULT = "mixture"
FOR_RANGES = "gp-range"
"""It also stands in for a fitter that takes no ranges, or gives no draws."""


def load_fitter(registry: Registry, name: str) -> Fitter:
    """Take its first revision. A study pins none, and a stored one must come out as it did."""
    if name.endswith(".py"):
        name = registry.add_file(name)
    newest = registry.load("fitters", name, Fitter)
    earlier = vars(newest).get("earlier")
    fitter: Fitter = earlier[0]() if earlier else newest()
    return fitter
