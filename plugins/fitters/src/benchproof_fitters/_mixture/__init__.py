"""A mixture of Gaussian processes, each a guess at the shape of the surface.

`prior`, `inputs`, `gates` and `guess` turn a row of random numbers into a member, and `kernel` puts
it together. `likelihood` weighs members against the observations, and `sampler` and `moves` take
them towards what fits. `posterior` has each one's beliefs, which `belief` and `design` pool.
`first` is the revision that older runs were made with. The method is described in docs/fitters.md.
"""

from benchproof_fitters._mixture.fitter import Mixture

__all__ = ["Mixture"]
