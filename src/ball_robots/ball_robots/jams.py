"""Getting a limb out of a jam: a pose at its joints' limits that no small step improves, though a better one exists.

A scout, which is a twin of the robot with no limits of speed, first solves the targets from the robot's own pose, which
tells a jam from a lag. It then solves them from another pose of that limb. If that does much better, the limb is
steered to the scout's angles. It uses only the past, so it works live.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import ceil

import numpy as np

from ball_motion.rotations import Array
from ball_robots.solver import Solver, Steering

AT_LIMIT = 0.03
"""Radians from the end of its range within which a joint is at its limit."""
LEAST_MISS = 0.05
"""Metres. A limb that misses its targets by less is doing well enough."""
PATIENCE = 0.2
"""Seconds for which a limb is stuck before a scout is sent, since most limits are only brushed."""
RETRY_SECONDS = 0.3
"""The wait after a scout that did no better, which keeps a target that is out of reach cheap."""
CATCHING_UP_STEPS, SCOUT_STEPS = 4, 24
"""Enough to make up a lag, and to cross a joint's range."""
STEPS_A_SECOND = 240
"""A scout's steps are spread over frames, so that none is late."""
BETTER_SHARE = 0.5
"""The share of the limb's miss that a scout must get under."""
FAR, ARRIVED = 1.0, 0.4
"""Radians, in the joint that differs most. A scout nearer than the first has found the same pose, which the limb
only lags. Within the second, the limb's own tasks lead it the rest of the way."""
LONGEST_ESCAPE = 2.5
"""Seconds after which an escape is given up, as when the trunk is in the way."""
_STARTS = 3


class Jams:
    """Watches the `limbs` of a solver's robot, each given by the indices of its joints among the free ones.

    `misses(solver)` returns the metres by which each limb misses its targets, and `improve(solver)` takes one step
    toward them with no limits of speed. `escape` is the index of the limb that is being steered out, if any.
    """

    def __init__(
        self,
        solver: Solver,
        limbs: Sequence[Array],
        *,
        misses: Callable[[Solver], Array],
        improve: Callable[[Solver], None],
    ) -> None:
        self._solver = solver
        self._scout = solver.twin()
        self._limbs = limbs
        self._misses = misses
        self._improve = improve
        self._has_joint = np.array([np.isin(np.arange(len(solver.free)), joints) for joints in limbs])
        self.reset()

    def reset(self) -> None:
        """Forget the motion so far."""
        self.escape: int | None = None
        self._scouted: int | None = None
        self._stuck_seconds = np.zeros(len(self._limbs))
        self._attempts = np.zeros(len(self._limbs), dtype=int)
        self._scout_steps = 0
        self._jammed_miss = 0.0
        self._escape_seconds = 0.0

    def settle(self) -> None:
        """Put each limb that is jammed in the best pose that a scout finds for it, at once."""
        solver = self._solver
        for limb, attempt in product(range(len(self._limbs)), range(_STARTS)):
            miss = self._misses(solver)[limb]
            if miss <= LEAST_MISS or not self._has_joint[limb] @ _at_limits(solver):
                continue
            self._start_scout(limb, attempt)
            for _ in range(2 * SCOUT_STEPS):  # The robot takes this pose, so the scout must come to rest in it.
                self._improve(self._scout)
            if self._misses(self._scout)[limb] < BETTER_SHARE * miss:
                solver.base = self._scout.base.copy()
                solver.place(self._scout.angles)

    def steering(self, seconds: float, misses: Array) -> Steering | None:
        """Return how to steer the next step, if a limb is on its way out. `misses` are those of the robot now."""
        if self.escape is not None:
            return self._lead_out(self.escape, seconds)
        if self._scouted is not None:
            self._search(self._scouted, seconds, misses)
        else:
            self._watch(seconds, misses)
        return None

    def _watch(self, seconds: float, misses: Array) -> None:
        solver = self._solver
        is_missing = misses > LEAST_MISS
        if not is_missing.any():
            self._stuck_seconds.fill(0)
            self._attempts.fill(0)
            return
        is_stuck = is_missing & (self._has_joint @ _at_limits(solver))
        self._stuck_seconds = np.where(is_stuck, self._stuck_seconds + seconds, 0)
        limb = int(self._stuck_seconds.argmax())
        if self._stuck_seconds[limb] >= PATIENCE:
            self._place_scout(solver.angles)
            for _ in range(CATCHING_UP_STEPS):
                self._improve(self._scout)
            self._send_scout(limb)

    def _send_scout(self, limb: int) -> None:
        """Start the scout from another pose of the limb, unless catching up was all that it needed."""
        self._jammed_miss = self._misses(self._scout)[limb]
        if self._jammed_miss <= LEAST_MISS:
            self._stuck_seconds[limb] = PATIENCE - RETRY_SECONDS
        else:
            self._start_scout(limb, self._attempts[limb])
            self._scouted = limb
            self._scout_steps = 0

    def _place_scout(self, angles: Array) -> None:
        self._scout.base = self._solver.base.copy()
        self._scout.place(angles)

    def _start_scout(self, limb: int, attempt: int) -> None:
        """Put the scout's limb in another pose. Each attempt that fails is followed by one of another kind."""
        solver = self._solver
        middle = solver.limits.mean(axis=0)
        far_side = np.where(_at_limits(solver), middle + (middle - solver.angles) / 2, solver.angles)
        starts = (solver.rest_angles, middle, far_side)
        self._place_scout(np.where(self._has_joint[limb], starts[attempt % _STARTS], solver.angles))

    def _search(self, limb: int, seconds: float, misses: Array) -> None:
        for _ in range(min(ceil(STEPS_A_SECOND * seconds), SCOUT_STEPS)):
            self._improve(self._scout)
            self._scout_steps += 1
        if self._scout_steps < SCOUT_STEPS:
            return
        self._scouted = None
        miss = min(misses[limb], self._jammed_miss)
        is_better = self._misses(self._scout)[limb] < min(BETTER_SHARE * miss, miss - LEAST_MISS)
        if is_better and self._distance(limb) > FAR:
            self.escape = limb
            self._escape_seconds = 0.0
        else:
            self._wait(limb)

    def _lead_out(self, limb: int, seconds: float) -> Steering | None:
        self._improve(self._scout)  # The targets move on meanwhile.
        self._escape_seconds += seconds
        if self._distance(limb) < ARRIVED or self._escape_seconds > LONGEST_ESCAPE:
            self.escape = None
            self._wait(limb)
            return None
        joints = self._limbs[limb]
        return Steering(joints, self._scout.angles[joints])

    def _wait(self, limb: int) -> None:
        self._attempts[limb] += 1
        self._stuck_seconds[limb] = PATIENCE - RETRY_SECONDS

    def _distance(self, limb: int) -> float:
        return abs(self._scout.angles - self._solver.angles)[self._limbs[limb]].max()


def _at_limits(solver: Solver) -> Array:
    return abs(solver.limits - solver.angles).min(axis=0) < AT_LIMIT
