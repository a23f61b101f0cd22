"""A mixture of Gaussian processes, each a guess at the shape of the surface.

`prior` turns standard normal numbers into members, `likelihood` weighs members against the
observations, `sampler` moves them towards what fits, `posterior` has each one's beliefs, and
`fitter` pools those. The method is described in docs/fitters.md.
"""

from benchproof_fitters._mixture.fitter import Mixture

__all__ = ["Mixture"]
