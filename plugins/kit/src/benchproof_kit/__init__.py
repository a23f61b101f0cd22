"""Start a plugin, and check that it keeps its promises."""

from benchproof_kit._checks import PluginCheck, checks

__all__ = ["PluginCheck", "checks"]
