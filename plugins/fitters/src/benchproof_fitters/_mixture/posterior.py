"""What each member believes about configurations that it has not seen."""

from typing import NamedTuple, Protocol

import numpy as np

from benchproof_fitters._design import Configurations, Values, distinct_rows
from benchproof_fitters._mixture.cells import Cells
from benchproof_fitters._mixture.likelihood import Solution
from benchproof_fitters._mixture.prior import Members

VALUES_AT_A_TIME = 2 << 20
_EVENNESS = 0.7
"""From 0, where a design serves the members that expect the wildest surface, to 1."""


class Kernel(Protocol):
    """The members' covariances before any observation, without their nuggets."""

    members: Members

    def across(self, left: Configurations, right: Configurations) -> Values:
        """Return the shape (members, *leading axes of left, rows of right)."""

    def within(self, groups: Configurations) -> Values:
        """Return the shape (members, groups, size, size)."""


class Points(NamedTuple):
    """Configurations, and by member what the cells say of them."""

    configurations: Configurations
    medians: Values
    units: Values
    """What turns the kernel's deviations into the outcome's. The warp is taken as straight."""
    whitened: Values
    """Their products are the covariance that the cells remove."""
    off_level: Values
    """Their products are the covariance that doubt about the level adds."""

    def of_member(self, member: int) -> "Points":
        return Points(self.configurations, *(part[member] for part in self[1:]))


class Posterior:
    """Members that know all the cells. Outcomes are in spans above the cells' floor.

    Configurations must be representatives of their classes.
    """

    def __init__(self, kernel: Kernel, cells: Cells) -> None:
        self._kernel, self._members, self._cells = kernel, kernel.members, cells
        gram = kernel.across(cells.points, cells.points)
        self._solution = Solution(self._members, cells, gram.reshape(len(gram), -1), whiten=True)
        self._own_variance = (self._members.nugget * (1 - self._members.noise_share))[:, None]
        self.count = len(gram)
        self.freedom = self._solution.freedom

    def medians(self, configurations: Configurations) -> Values:
        return self._unwarp(self._means(self._across(configurations, self._cells.points)))[0]

    def at(self, configurations: Configurations) -> Points:
        solution, by_point = self._solution, (self.count, *configurations.shape[:-1])
        with_cells = self._across(configurations, self._cells.points)
        rows = with_cells.reshape(self.count, -1, len(self._cells.points))
        medians, slopes = self._unwarp(self._means(rows))
        off_level = 1 - (rows @ solution.towards_level[..., None])[..., 0]
        return Points(
            configurations,
            medians.reshape(by_point),
            (slopes * np.sqrt(solution.scale)[:, None]).reshape(by_point),
            (rows @ solution.inverse.mT).reshape(with_cells.shape),
            (off_level / np.sqrt(solution.level_precision)[:, None]).reshape(by_point),
        )

    def moments(self, groups: Configurations) -> tuple[Values, Values, Values]:
        """Take groups of configurations: shape (groups, size, factors).

        Return by member the medians, the covariances within each group, and the variances of the
        noise in a measurement.
        """
        points = self.at(groups)
        noise = self._solution.noise[:, None, None] * points.units**2
        return points.medians, self.within(points), noise

    def noise(self, points: Points) -> Values:
        return np.asarray(self._solution.noise[:, None] * points.units**2)

    def within(self, groups: Points) -> Values:
        covariances, names = (
            self._kernel.within(groups.configurations),
            _names(groups.configurations)[0],
        )
        covariances[:, names[:, :, None] == names[:, None]] += self._own_variance
        return _conditioned(covariances, groups, groups)

    def across(self, left: Points, right: Points) -> Values:
        covariances = self._across(left.configurations, right.configurations)
        # Member by member, the intermediate results stay in the processor's cache.
        for member, own in enumerate(covariances):
            _conditioned(own, left.of_member(member), right.of_member(member))
        return covariances

    def _across(self, left: Configurations, right: Configurations) -> Values:
        covariances, names = self._kernel.across(left, right), _names(left, right)
        covariances[:, names[0][..., None] == names[1]] += self._own_variance
        return covariances

    def _means(self, rows: Values) -> Values:
        solution = self._solution
        means: Values = solution.level[:, None] + (rows @ solution.weights[..., None])[..., 0]
        return means

    def _unwarp(self, warped: Values) -> tuple[Values, Values]:
        """Return outcomes and slopes. Past what was seen, growth is linear and not exponential."""
        warp = self._members.warp[:, None]
        exponent = warp * warped
        within = np.minimum(exponent, np.maximum(np.log1p(warp), 0))
        slopes = np.exp(within)
        return (np.expm1(within) + slopes * (exponent - within)) / warp, slopes


def shares_in_a_design(doubt: Values) -> Values:
    """Weigh members by their variances at the candidates, so that the wildest do not decide."""
    shares: Values = np.maximum(doubt.mean(axis=1), 1e-100) ** -_EVENNESS
    shares /= shares.sum()
    return shares


def _conditioned(covariances: Values, left: Points, right: Points) -> Values:
    covariances -= left.whitened @ right.whitened.mT
    covariances += left.off_level[..., None] * right.off_level[..., None, :]
    covariances *= left.units[..., None]
    covariances *= right.units[..., None, :]
    return covariances


def _names(*arrays: Configurations) -> list[Configurations]:
    """Give each configuration a number, the same one wherever it stands."""
    rows = [each.reshape(-1, each.shape[-1]) for each in arrays]
    _, names = distinct_rows(np.concatenate(rows))
    parts = np.split(names, np.cumsum([len(each) for each in rows[:-1]], dtype=int))
    return [part.reshape(each.shape[:-1]) for part, each in zip(parts, arrays, strict=True)]
