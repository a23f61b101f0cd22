"""Runs that were made with the mixture's first revision must get its numbers back."""

import numpy as np
import pytest

from benchproof import Factor, Observations, Space
from benchproof_fitters._mixture import Mixture
from benchproof_surface import positions, sample

# What the first release gives, by shape and runs: predictions, an interval, and proposals. The runs
# are few, as each stage of the sampler magnifies a processor's last digits.
RELEASED = {
    ((2, 2, 2, 2), 9): [[0.382915, 0.382915, 0.981809], [-1e-06, 1e-06], [11, 13, 8]],
    ((2, 3, 4, 2), 10): [[0.937604, 0.647432, 0.608449], [-0.649157, 0.105782], [12, 28, 14]],
    ((2,) * 9, 12): [[1.958767, 0.791787, 2.524239], [-3.063111, 0.638978], [202, 297, 83]],
}


def outputs(fitter, shape, runs):
    factors = [Factor(name=str(n), levels=list("abcd"[:count])) for n, count in enumerate(shape)]
    space, generator = Space(factors=factors), np.random.default_rng(0)
    points, others = sample(space, runs, generator), sample(space, 3, generator)
    values = points[:, 0] * (1 + points[:, 1]) + generator.random(runs)
    surface = fitter.fit(space, Observations(points, values), seed=0)
    bounds = surface.interval(others[None, :2], np.array([-1.0, 1.0]), 0.9)
    return surface.predict(others), np.ravel(bounds), positions(space, surface.propose(3))


@pytest.mark.parametrize("case", RELEASED, ids=str)
def test_the_first_revision_gives_the_released_numbers(case):
    first = Mixture.earlier[0]
    assert first.earlier == ()
    for found, released in zip(outputs(first(), *case), RELEASED[case], strict=True):
        assert found == pytest.approx(released, abs=1e-4)
