"""A Gaussian process for spaces in which ranges stand beside levels.

`features` describes configurations, `shape` turns standard normal numbers into a kernel and a warp
of the outcome, and `solution` weighs one against the observations. `sampler` finds the shapes that
fit, and `fitter` pools them. The method is described in docs/fitters.md.
"""

from benchproof_fitters._ranges.fitter import RangeGP

__all__ = ["RangeGP"]
