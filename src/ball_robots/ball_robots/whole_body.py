"""A humanoid's IK: one step a frame toward targets for all its parts, with a smooth base and firm feet."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from typing import TypedDict

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.braking import approach
from ball_robots.collisions import Collisions
from ball_robots.floor_guards import FloorGuards
from ball_robots.jams import Jams
from ball_robots.kinematic_model import rotation_errors
from ball_robots.solver import Solver

# The cost of an error of a metre, or of a radian. A planted foot comes first, and the pelvis gives way to it.
# A forearm's site is measured from its elbow, so that its task is one of direction.
POSITION_WEIGHTS = {"pelvis": 4.0, "toe": 22.0, "knee": 1.5, "hand": 12.0, "elbow": 0.5, "forearm": 14.0}
ROTATION_WEIGHTS = {"pelvis": 2.5, "chest": 2.5, "head": 0.5, "toe": 1.2, "hand": 0.4}
PLANTED_POSITION_WEIGHT = 150.0
PLANTED_ROTATION_WEIGHT = 10.0
POSTURE_WEIGHT, DAMPING = 0.004, 0.08
"""The cost of a squared radian from rest, and of one in a step. They calm a limb whose targets are out of reach."""
FULL_CAUTION = 0.15
"""The root of the tasks' cost from which those two count in full. It is about a centimetre at one hand."""
LEAST_CAUTION = 0.02
"""The share of them that counts when every target is met. In full they would leave a hand 3 mm off."""
AMENDING_DAMPING = 1.0
"""It is high, since an amendment is only worth the small moves."""
ANCHORS = {"hand": "shoulder", "elbow": "shoulder", "forearm": "elbow", "knee": "hip"}
"""These parts aim at a position from another of their limb, and not at one in the world."""
POSITION_BRAKING, ROTATION_BRAKING, FLOOR_BRAKING = 0.06, 0.5, 0.2
"""How hard a site can brake, in m/s^2 or in rad/s^2, for each rad/s^2 of the joints' mean acceleration."""
PELVIS_SECONDS, PELVIS_TURN_SECONDS = 0.06, 0.03
"""The time constants of the critically damped springs that hold the pelvis to its target's position and rotation."""
ARRIVED = 0.01
"""Metres. A planted foot that misses by more is still on its way, and pulls less on the body the further off it is."""
LARGEST_SURPRISE = 0.0006
"""Metres. A step that takes any site further than this from where it was expected is amended."""
DEEPEST = 0.001
"""Metres under the floor beyond which the whole robot is lifted, since its joints could not prevent that."""
_LIMB_PARTS = (("knee", "toe"), ("elbow", "forearm", "hand"))


def part_of(site: str) -> str:
    """Return a site's name without its side."""
    return site.rpartition("_")[2]


def anchor_of(site: str) -> str | None:
    """Return the site that another's target is measured from, if there is one."""
    part = part_of(site)
    return site.replace(part, ANCHORS[part]) if part in ANCHORS else None


def offset_table(sites: Sequence[str], index: dict[str, int]) -> Array:
    """Return the matrix that takes points in the order of `index` to these sites, each from its anchor."""
    table = np.zeros((len(sites), len(index)))
    for row, site in enumerate(sites):
        table[row, index[site]] = 1
        if anchor := anchor_of(site):
            table[row, index[anchor]] = -1
    return table


@dataclass(frozen=True, eq=False)
class Targets:
    """`positions` (n, 3) of the sites `WholeBody.positioned`, each from its anchor, and `rotations` (m, 3, 3) of the
    sites `WholeBody.rotated`. `planted` tells which feet stand, and `base_acceleration` is the most allowed, in m/s^2.
    """

    positions: Array
    rotations: Array
    planted: tuple[bool, bool] = (False, False)
    base_acceleration: float = np.inf


class _Problem(TypedDict):
    """The weighted tasks and the guards of one step, as `Solver.step` takes them."""

    rows: Array
    wanted: Array
    guards: Array
    least: Array


class WholeBody:
    """Steps a solver toward `targets`. The solver's rows are the position tasks, and then the rotation tasks.

    `index` has each site's row in the solver's arrays. `limbs` has the indices among the solver's joints of each
    leg's and then each arm's, left first.
    """

    def __init__(
        self, solver: Solver, index: dict[str, int], limbs: Sequence[Array], collisions: Collisions, floor: FloorGuards
    ) -> None:
        self._solver = solver
        self._collisions = collisions
        self._floor = floor
        self.positioned = [name for name in index if part_of(name) in POSITION_WEIGHTS]
        self.rotated = [name for name in index if part_of(name) in ROTATION_WEIGHTS]
        self._offsets = offset_table(self.positioned, index)
        self._rotated_sites = np.array([index[name] for name in self.rotated])

        count = len(self.positioned)
        self._toe_rows = [self._rows_of(f"{side}_toe") for side in SIDES]
        self._pelvis_rows = self._rows_of("pelvis")
        position_weights = [POSITION_WEIGHTS[part_of(name)] for name in self.positioned]
        rotation_weights = [ROTATION_WEIGHTS[part_of(name)] for name in self.rotated]
        self._weights = np.array(position_weights + rotation_weights)
        self._squared_weights = self._weights**2
        acceleration = solver.acceleration.mean()
        self._braking = np.repeat([POSITION_BRAKING, ROTATION_BRAKING], [count, len(self.rotated)]) * acceleration
        self._floor_braking = FLOOR_BRAKING * acceleration

        self._index_limbs(len(limbs))
        both_legs = np.concatenate(limbs[:2])
        self._jams = Jams(solver, [*limbs, both_legs], misses=self._misses, improve=self._improve)
        self.targets = self.reached(solver)
        self.reset()

    def _index_limbs(self, count: int) -> None:
        """Find the rows that each limb serves, and those that tell of its jam. Both legs count as one more limb.

        Jammed legs keep their feet planted, and so it is the pelvis that misses its target.
        """
        limb_sites = [[f"{side}_{part}" for part in parts] for parts in _LIMB_PARTS for side in SIDES][:count]
        limb_sites.append(limb_sites[0] + limb_sites[1])
        self._limb_rows = np.array([np.isin(self.positioned + self.rotated, names) for names in limb_sites])
        self._telling_rows = self._limb_rows.astype(float)
        self._telling_rows[-1, self._pelvis_rows] = 1

    def _rows_of(self, site: str) -> list[int]:
        """Return the rows of a site's position task and rotation task."""
        return [self.positioned.index(site), len(self.positioned) + self.rotated.index(site)]

    def reset(self) -> None:
        """Forget the motion so far."""
        self._last_targets = self.targets
        self._last_lags: Array | None = None
        self._jams.reset()

    def reached(self, solver: Solver) -> Targets:
        """Return the targets that a solver's pose meets exactly."""
        return Targets(self._offsets @ solver.positions, solver.rotations[self._rotated_sites])

    def position_errors(self) -> Array:
        """Return the vectors (n, 3) from the sites `positioned` to their targets."""
        return self.targets.positions - self._offsets @ self._solver.positions

    def settle(self, steps: int) -> None:
        """Take up the targets at once, whatever the limits of speed."""
        for _ in range(steps):
            self._improve(self._solver)
        self._jams.settle()
        self._lift(0.0)
        self.reset()

    def follow(self, seconds: float) -> None:
        """Take one step toward the targets."""
        solver = self._solver
        errors = self._errors(solver)
        target_steps = self._target_steps()
        lags = errors - target_steps
        weights = self._stance_weights(errors)
        wanted = approach(errors, target_steps, seconds, self._braking)
        for rows in self._toe_rows:
            if weights[rows[0]] == PLANTED_POSITION_WEIGHT:
                wanted[rows] = errors[rows]  # A foot that stands closes its whole error at once.
        self._spring_pelvis(seconds, lags, target_steps, wanted, weights)
        expected_drift = solver.drift
        wanted[: len(self.positioned)] -= self._offsets @ expected_drift

        costs = self._costs(lags)
        steering = self._jams.steering(seconds, self._limb_misses(costs))
        if steering:
            weights[self._limb_rows[self._jams.escape]] = 0
        # As in Levenberg's method, the step is held back only as far as the targets are missed.
        caution = min(max(sqrt(costs.sum()) / FULL_CAUTION, LEAST_CAUTION), 1)
        solver.step(
            seconds,
            **self._problem(solver, seconds, wanted, weights, expected_drift),
            posture=caution * POSTURE_WEIGHT,
            damping=caution * DAMPING,
            steering=steering,
            base_acceleration=self.targets.base_acceleration,
        )
        surprise = solver.drift - expected_drift
        if abs(surprise).max() > LARGEST_SURPRISE or self._floor.lowest(solver) < 0:
            self._amend(seconds, surprise, weights)
            self._lift(DEEPEST)

    def _amend(self, seconds: float, surprise: Array, weights: Array) -> None:
        """Take back what a long or sudden step moved the sites by, beyond what was expected of it."""
        wanted = np.concatenate([-self._offsets @ surprise, np.zeros((len(self.rotated), 3))])
        self._solver.amend(seconds, **self._problem(self._solver, seconds, wanted, weights), damping=AMENDING_DAMPING)

    def _improve(self, solver: Solver) -> None:
        """Take one step with no limits of speed."""
        errors = self._errors(solver)
        problem = self._problem(solver, 1.0, errors, self._stance_weights(errors))
        solver.step(1.0, **problem, posture=POSTURE_WEIGHT, damping=DAMPING, limited=False)

    def _errors(self, solver: Solver) -> Array:
        moves = self.targets.positions - self._offsets @ solver.positions
        turns = rotation_errors(self.targets.rotations, solver.rotations.take(self._rotated_sites, axis=0))
        return np.concatenate([moves, turns])

    def _target_steps(self) -> Array:
        last = self._last_targets
        self._last_targets = self.targets
        turns = rotation_errors(self.targets.rotations, last.rotations)
        return np.concatenate([self.targets.positions - last.positions, turns])

    def _stance_weights(self, errors: Array) -> Array:
        weights = self._weights.copy()
        for (position_row, rotation_row), is_planted in zip(self._toe_rows, self.targets.planted):
            if is_planted:
                share = ARRIVED / max(hypot(*errors[position_row]), ARRIVED)
                weights[position_row] = max(share * PLANTED_POSITION_WEIGHT, weights[position_row])
                weights[rotation_row] = max(share * PLANTED_ROTATION_WEIGHT, weights[rotation_row])
        return weights

    def _spring_pelvis(self, seconds: float, lags: Array, target_steps: Array, wanted: Array, weights: Array) -> None:
        """Give the pelvis inertia, by editing `wanted` and `weights`, so that a foot's pull cannot jerk it.

        Its lag e behind the target obeys e + 2 T e' + T^2 e'' = pull, stepped by the implicit Euler method.
        """
        last_lags = lags if self._last_lags is None else self._last_lags
        self._last_lags = lags
        for row, time_constant in zip(self._pelvis_rows, (PELVIS_SECONDS, PELVIS_TURN_SECONDS)):
            steps = time_constant / seconds
            stiffness = (1 + steps) ** 2
            wanted[row] = target_steps[row] + (lags[row] - steps**2 * (lags[row] - last_lags[row])) / stiffness
            weights[row] *= 1 + steps

    def _problem(
        self, solver: Solver, seconds: float, wanted: Array, weights: Array, drift: Array | float = 0.0
    ) -> _Problem:
        linear, angular = solver.jacobians()
        position_rows = self._offsets @ linear.reshape(len(linear), -1)
        rotation_rows = angular.take(self._rotated_sites, axis=0).reshape(len(self.rotated), -1)
        rows = np.concatenate([position_rows, rotation_rows]) * weights[:, None]
        positions = solver.positions + drift
        parting, least_parting = self._collisions.constraints(positions, linear)
        rising, least_rising = self._floor.constraints(solver, positions[:, 2], seconds, self._floor_braking)
        weighted = wanted * weights[:, None]
        return _Problem(
            rows=rows.reshape(weighted.size, -1),
            wanted=weighted.ravel(),
            guards=np.concatenate([parting, rising]),
            least=np.concatenate([least_parting, least_rising]),
        )

    def _costs(self, errors: Array) -> Array:
        return rot.dot(errors, errors) * self._squared_weights

    def _limb_misses(self, costs: Array) -> Array:
        """Return the root of each limb's cost, in metres at the hand."""
        return np.sqrt(self._telling_rows @ costs) / POSITION_WEIGHTS["hand"]

    def _misses(self, solver: Solver) -> Array:
        return self._limb_misses(self._costs(self._errors(solver)))

    def _lift(self, allowed_depth: float) -> None:
        excess = -self._floor.lowest(self._solver) - allowed_depth
        if excess > 0:
            self._solver.shift(excess * rot.UP)
