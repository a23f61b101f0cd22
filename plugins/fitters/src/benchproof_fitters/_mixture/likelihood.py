"""How well each member explains some cells, with the outcome's level and scale integrated out."""

import numpy as np

from benchproof_fitters._design import Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.prior import Gradient, Members

_JITTER = 1e-11
_TINY = 1e-12


class Solution:
    """Every member's kriging equations, solved. All arrays start with the members' axis."""

    def __init__(
        self, members: Members, cells: Cells, gram: Values, *, whiten: bool = False
    ) -> None:
        """Take the kernels among the cells, flat and without nuggets, which this adds to them.

        With `whiten` it inverts the Cholesky factor and not the gram. That is slower and gives no
        gradient, but keeps the digits that the variances of a very smooth member need.
        """
        size = len(cells.means)
        self._members, self._cells = members, cells
        self._outcomes = (cells.means - cells.floor) / (cells.span or 1)
        self._stretch = 1 + members.warp[:, None] * self._outcomes
        self._warped = np.log1p(members.warp[:, None] * self._outcomes) / members.warp[:, None]

        # A mean of replicates has less of the noise, but all the rest of the nugget.
        self._nugget_kept = 1 - members.noise_share[:, None] * (1 - 1 / cells.counts)
        gram[:, :: size + 1] *= 1 + _JITTER
        gram[:, :: size + 1] += members.nugget[:, None] * self._nugget_kept
        self._gram = gram.reshape(-1, size, size)
        self.inverse: Values = np.linalg.inv(
            np.linalg.cholesky(self._gram) if whiten else self._gram
        )

        def solve(vectors: Values) -> Values:
            half = self.inverse @ vectors[..., None]
            return (self.inverse.mT @ half if whiten else half)[..., 0]

        self.towards_level = solve(np.ones(size))
        self.level_precision = np.abs(self.towards_level.sum(axis=1))
        self.level = np.vecdot(self.towards_level, self._warped) / self.level_precision
        centred = self._warped - self.level[:, None]
        self.weights = solve(centred)

        self.noise = members.nugget * members.noise_share
        self._replicates = cells.counts.sum() - size
        self._scatter = cells.scatter / np.square((cells.span or 1) * self._stretch)
        self._within = self._scatter.sum(axis=1) / self.noise
        self.freedom = float(cells.counts.sum() - 1)
        misfit = np.maximum(np.vecdot(self.weights, centred) + self._within, _TINY)
        self.scale = misfit / max(self.freedom, 1)
        """The factor by which the kernel's variances must be multiplied."""
        # One slope of the warp for each degree of freedom, so that rescaling it changes nothing.
        self._slopes_counted = cells.counts * self.freedom / cells.counts.sum()

    def log_likelihood(self) -> Values:
        volume = np.linalg.slogdet(self._gram).logabsdet + np.log(self.level_precision)
        volume += self._replicates * np.log(self.noise) + self.freedom * np.log(self.scale)
        likelihood: Values = -volume / 2 - np.log(self._stretch) @ self._slopes_counted
        return likelihood

    def gram_gradient(self) -> Values:
        """Differentiate the log likelihood by the flat gram."""
        fit = self.weights / np.sqrt(self.scale)[:, None]
        level = self.towards_level / np.sqrt(self.level_precision)[:, None]
        of_gram = np.stack([fit, level], axis=2) @ np.stack([fit, level], axis=1)
        of_gram -= self.inverse
        return np.asarray(of_gram.reshape(len(of_gram), -1) / 2)

    def gradient(self, of_gram: Values, of_coefficients: Values) -> Gradient:
        """Add the rest of the gradient to that of the kernel's coefficients."""
        members, size = self._members, len(self._outcomes)
        of_diagonal = of_gram[:, :: size + 1]
        of_log_noise = (self._within / self.scale - self._replicates) / 2
        of_share = members.nugget * (of_diagonal @ (1 / self._cells.counts - 1))

        pull = self._outcomes / self._stretch
        of_misfit = np.vecdot(self.weights, pull - self._warped) / members.warp
        of_misfit -= np.vecdot(self._scatter, pull) / self.noise
        return Gradient(
            coefficients=of_coefficients,
            nugget=np.vecdot(of_diagonal, self._nugget_kept) + of_log_noise / members.nugget,
            noise_share=of_share + of_log_noise / members.noise_share,
            warp=-of_misfit / self.scale - pull @ self._slopes_counted,
        )
