"""Fitters for benchproof. Load one by name: `Registry().load("fitters", "mixture")()`.

The public names are for writing the design of another.
"""

from benchproof_fitters._design import EffectDesign

__all__ = ["EffectDesign"]
