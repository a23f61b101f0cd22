"""One proposal from 100 observations of 20 factors: `python benchmarks/large_space.py FITTER`."""

import resource
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from benchproof import Factor, Observations, Registry, Space
from benchproof_surface import sample

generator = np.random.default_rng(0)
space = Space(factors=[Factor(name=str(number)) for number in range(20)])
points = sample(space, 100, generator)
values = (
    points @ 0.7 ** np.arange(20) + points[:, 0] * points[:, 1] + generator.normal(0, 0.02, 100)
)
fitter = Registry().load("fitters", sys.argv[1])()
with threadpool_limits(1):
    started = time.process_time()
    fitter.fit(space, Observations(points, values), seed=0).propose(1)
    seconds = time.process_time() - started
# Linux counts in KiB.
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(f"{sys.argv[1]}: {seconds:.2f} CPU seconds, and {peak:.0f} MiB for the whole process")
