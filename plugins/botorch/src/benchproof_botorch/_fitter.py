"""BoTorch's Gaussian process with a categorical kernel, and a design aimed at effects."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.models.kernels import CategoricalKernel
from gpytorch.constraints import GreaterThan
from gpytorch.kernels import ScaleKernel
from gpytorch.mlls import ExactMarginalLogLikelihood
from gpytorch.priors import LogNormalPrior
from numpy.typing import NDArray
from scipy.special import ndtri

from benchproof import Fitter, Observations, Space, Surface, UsageError
from benchproof_fitters import EffectDesign
from benchproof_surface import representatives

Configurations = NDArray[np.intp]
Values = NDArray[np.float64]

MAX_OBSERVATIONS = 1024
_POINTS_AT_A_TIME = 256
_PRIOR_SPREAD = 1.0


class BoTorchFitter(Fitter):
    """A length scale for each factor, at the mode of the posterior."""

    def fit(self, space: Space, seen: Observations, *, seed: int) -> Surface:
        if len(seen.values) > MAX_OBSERVATIONS:
            raise UsageError(
                f"The fitter botorch takes at most {MAX_OBSERVATIONS:,} observations, "
                f"not {len(seen.values):,}."
            )
        with _repeatable(seed):
            return _Process(space, seen, seed)


class _Process(Surface):
    def __init__(self, space: Space, seen: Observations, seed: int) -> None:
        self._space, self._seen, self._seed = space, seen.configurations.copy(), seed
        # BoTorch's own transform leaves outcomes unscaled when their spread is tiny.
        self._centre, self._unit = float(seen.values.mean()), float(seen.values.std()) or 1.0
        outcomes = torch.tensor((seen.values - self._centre) / self._unit)[:, None]
        self._model = SingleTaskGP(
            self._inputs(self._seen),
            outcomes,
            covar_module=_kernel(len(space.factors)),
            outcome_transform=None,
        )
        self._knows_scale = bool(np.ptp(seen.values))
        if self._knows_scale:
            fit_gpytorch_mll(ExactMarginalLogLikelihood(self._model.likelihood, self._model))

    def predict(self, configurations: Configurations) -> Values:
        blocks = np.array_split(configurations, len(configurations) // _POINTS_AT_A_TIME + 1)
        return np.concatenate([self._moments(block)[0] for block in blocks])

    def interval(
        self, contrasts: Configurations, weights: Values, level: float
    ) -> tuple[Values, Values] | None:
        if not self._knows_scale:
            return None
        bounds, terms = [], len(weights)
        for block in np.array_split(contrasts, len(contrasts) * terms // _POINTS_AT_A_TIME + 1):
            means, covariance = self._moments(block.reshape(-1, block.shape[-1]))
            by_sum = covariance.reshape(len(block), terms, len(block), terms)
            variances = np.einsum("sasb,a,b->s", by_sum, weights, weights)
            margins = ndtri((1 + level) / 2) * np.sqrt(np.maximum(variances, 0))
            bounds.append(means.reshape(-1, terms) @ weights + [-margins, margins])
        low, high = np.hstack(bounds)
        return low, high

    def propose(self, count: int, candidates: Configurations | None = None) -> Configurations:
        # One joint posterior scores every candidate, where an AcquisitionFunction needs one each.
        design = EffectDesign(self._space, self._seen, count, candidates, self._seed)
        noise = self._model.likelihood.noise.item() * self._unit**2
        return design.choose(self._moments(design.points)[1], noise, absolute=False)

    def _moments(self, configurations: Configurations) -> tuple[Values, Values]:
        with _repeatable(self._seed), torch.no_grad():
            belief = self._model.posterior(self._inputs(configurations)).distribution
            means, covariance = belief.mean.numpy(), belief.covariance_matrix.numpy()
        return self._centre + self._unit * means, self._unit**2 * covariance

    def _inputs(self, configurations: Configurations) -> Any:
        # The kernel only asks whether two levels are equal. BoTorch expects them within [0, 1].
        levels = representatives(self._space, configurations) / np.array(self._space.shape)
        return torch.tensor(levels)


def _kernel(factors: int) -> Any:
    """Give the scales priors with a mode of 1. Without any, few observations drive them to 0."""

    def prior() -> Any:
        return LogNormalPrior(_PRIOR_SPREAD**2, _PRIOR_SPREAD)

    def positive() -> Any:
        return GreaterThan(1e-3, transform=None, initial_value=1.0)

    categorical = CategoricalKernel(
        ard_num_dims=factors, lengthscale_prior=prior(), lengthscale_constraint=positive()
    )
    return ScaleKernel(categorical, outputscale_prior=prior(), outputscale_constraint=positive())


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Seed the optimiser's restarts and use one thread, leaving torch as it was."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]), warnings.catch_warnings():
            # It warns of inputs that are not standardised, which one or two cannot be.
            warnings.simplefilter("ignore")
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
