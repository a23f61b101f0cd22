"""The standard scoring profiles. Each is a TOML file here, which you can copy and edit."""

from pathlib import Path

from benchproof import ScoringProfile


def __getattr__(name: str) -> ScoringProfile:
    """Read `usages-exact.toml` for `USAGES_EXACT`, so that a run parses only its own profile."""
    path = Path(__file__).with_name(f"{name.lower().replace('_', '-')}.toml")
    if not path.is_file():
        raise AttributeError(name)
    return ScoringProfile.from_toml(path)
