"""The quadratic programme of one step of IK. DAQP comes with the extra `robot`, so it is imported on first use."""

from typing import NamedTuple

import numpy as np

from ball_motion.rotations import Array
from ball_robots.braking import clip

_NO_BOUND = 1e3
_SOFT_CONSTRAINT = 8  # DAQP's flag for a constraint that gives way when all cannot be met.


class QuadraticProgramme(NamedTuple):
    """To minimise `x @ hessian @ x / 2 + gradient @ x`, with `guards @ x >= least` where that can be."""

    hessian: Array
    gradient: Array
    guards: Array
    least: Array

    def solve(self, bounds: Array) -> Array:
        """Return the best x within hard bounds (2, unknowns). If the search fails, it is the shortest x in them."""
        import daqp

        size = len(self.gradient)
        lower, upper = np.empty((2, size + len(self.least)))
        lower[:size], upper[:size] = bounds
        lower[size:] = self.least
        upper[size:] = _NO_BOUND
        kinds = np.zeros(len(lower), dtype=np.int32)
        kinds[size:] = _SOFT_CONSTRAINT
        guards = np.ascontiguousarray(self.guards)
        solution, _, status, _ = daqp.solve(self.hessian, self.gradient, guards, upper, lower, kinds)
        if status < 1 or not np.isfinite(solution).all():
            solution = np.zeros(size)
        return clip(solution, bounds[0], bounds[1])
