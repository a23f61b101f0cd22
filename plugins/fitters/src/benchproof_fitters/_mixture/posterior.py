"""What each member believes about configurations that it has not seen."""

import numpy as np

from benchproof_fitters._design import Configurations, Values
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.likelihood import Solution, components
from benchproof_fitters._mixture.prior import Members, pair_features

VALUES_AT_A_TIME = 2 << 20


class Posterior:
    """Members that know all the cells. Outcomes are in spans above the cells' floor.

    Configurations must be representatives of their classes.
    """

    def __init__(self, members: Members, shape: tuple[int, ...], cells: Cells) -> None:
        self._members, self._shape, self._cells = members, shape, cells
        gram = self._kernel(cells.points[:, None], cells.points, with_nugget=False)
        self._solution = Solution(members, cells, gram.reshape(len(gram), -1), whiten=True)
        self.count = len(gram)
        self.freedom = self._solution.freedom

    def moments(self, groups: Configurations) -> tuple[Values, Values, Values]:
        """Take groups of configurations: shape (groups, size, factors).

        Return by member the medians, the covariances within each group, and the variances of the
        noise in a measurement.
        """
        solution = self._solution
        with_cells = self._kernel(groups[:, :, None], self._cells.points)
        rows = with_cells.reshape(self.count, -1, len(self._cells.points))
        by_point = with_cells.shape[:-1]
        means = solution.level[:, None] + (rows @ solution.weights[..., None])[..., 0]
        medians, slopes = self._unwarp(means)

        covariances = self._kernel(groups[:, :, None], groups[:, None])
        whitened = (rows @ solution.inverse.mT).reshape(with_cells.shape)
        covariances -= whitened @ whitened.mT
        off_level = 1 - (rows @ solution.towards_level[..., None])[..., 0]
        off_level = (off_level / np.sqrt(solution.level_precision)[:, None]).reshape(by_point)
        covariances += off_level[..., None] * off_level[..., None, :]
        # The warp is taken as straight near each median.
        units = (slopes * np.sqrt(solution.scale)[:, None]).reshape(by_point)
        covariances *= units[..., None]
        covariances *= units[..., None, :]
        return medians.reshape(by_point), covariances, solution.noise[:, None, None] * units**2

    def _unwarp(self, warped: Values) -> tuple[Values, Values]:
        """Return outcomes and slopes. Past what was seen, growth is linear and not exponential."""
        warp = self._members.warp[:, None]
        exponent = warp * warped
        within = np.minimum(exponent, np.maximum(np.log1p(warp), 0))
        slopes = np.exp(within)
        return (np.expm1(within) + slopes * (exponent - within)) / warp, slopes

    def _kernel(
        self, left: Configurations, right: Configurations, *, with_nugget: bool = True
    ) -> Values:
        members = self._members
        count, parts, width = members.coefficients.shape
        pairs = np.broadcast_shapes(left.shape, right.shape)[:-1]
        if np.prod(pairs) * max(width, count * parts) > VALUES_AT_A_TIME and max(pairs) > 1:
            axis = int(np.argmax(pairs))
            left, right = np.broadcast_arrays(left, right)
            halves = zip(np.array_split(left, 2, axis), np.array_split(right, 2, axis), strict=True)
            kernels = [self._kernel(*half, with_nugget=with_nugget) for half in halves]
            return np.concatenate(kernels, axis=axis + 1)
        features = pair_features(self._shape, left, right)
        kernel = components(members, features).sum(axis=1)
        if with_nugget:
            same = ~features[:, : len(self._shape)].any(axis=1)
            kernel[:, same] += (members.nugget * (1 - members.noise_share))[:, None]
        return np.asarray(kernel.reshape(count, *pairs))
