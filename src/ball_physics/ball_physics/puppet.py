"""A limp body on strings, whose pulls come from a balance of torques (Quan, conclusion)."""

import numpy as np
from scipy.optimize import nnls

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, LINEAGE, SIDES
from ball_motion.take import Take
from ball_physics import anatomy
from ball_physics.anatomy import HINGES, OWNER, PART_JOINTS
from ball_physics.articulated import STEP, ArticulatedBody

TIED = (
    "head",
    "chest",
    *(f"{side}_{part}" for part in ("clavicle", "hip", "elbow", "hand", "knee", "ankle", "toe") for side in SIDES),
)
"""The joints that have a string."""
STIFFNESS, DAMPING = 110.0, 17.0
"""Each part's wanted acceleration, for each metre and each m/s that it is off."""
HARDEST_ACCELERATION = 25
"""The most m/s^2 that is asked of a part along each axis."""
LAG_RATE, LARGEST_LAG = 1.5, 0.05
"""The gain in 1/s, and the bound in metres, of the integral term that removes a steady sag."""
WIDEST_TILT = np.radians(60)
"""How far from upright a string may pull."""
THRIFT = 0.01
"""The cost of each newton of pull, which keeps strings from pulling against each other."""
ROOT_INERTIA = 10.0
"""About that of the whole body, in kg m^2."""
FRICTION_RATE = 2.5
FRICTION_RANGE = (0.08, 3)
"""A hinge's damping is that rate in 1/s times the inertia that it carries, within this range in N m s/rad."""
STEPS_PER_PULL = 2
SHORTEST_FRAME = 4 * STEP
"""Seconds. A target's velocity is taken over no less than this, so that bunched frames do not jerk the strings."""

# A string's pull is a sum of these four edges of its cone, none of them negative.
_CONE_EDGES = np.column_stack([np.tan(WIDEST_TILT) * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]]), np.ones(4)])
_TIED_JOINTS = np.array([INDEX[joint] for joint in TIED])
_TIED_PARTS = OWNER[_TIED_JOINTS]
_ALL_PARTS = np.arange(len(PART_JOINTS))
_CARRIED_BY = LINEAGE[PART_JOINTS][:, [INDEX[part] for part, _ in HINGES]]
"""(parts, hinges): 1 where the hinge carries the part."""


class Puppet:
    """A body that hangs from strings. `forces` (strings, 3) are their pulls in newtons at `points`, in the world."""

    def __init__(self, pose: Take, kilograms: float = anatomy.USUAL_KG) -> None:
        self.body = ArticulatedBody(pose.skeleton, kilograms)
        self.body.place(pose, pose, 1.0)
        self.points = pose.positions()[0, _TIED_JOINTS]
        self.forces = np.zeros((len(TIED), 3))
        self._local_centres = anatomy.centres(pose.skeleton)
        self._lag = np.zeros((len(PART_JOINTS), 3))
        self._last_goals: Array | None = None
        # An error of force or torque counts by the energy that it gives, so that light limbs are not neglected.
        self._weights = 1 / np.sqrt(np.concatenate([[kilograms] * 3, [ROOT_INERTIA] * 3, self.body.inertias]))
        self._friction = np.clip(FRICTION_RATE * self.body.inertias, *FRICTION_RANGE)

    def advance(self, until: float, target: Take) -> None:
        """Simulate up to a time since the puppet was hung up, pulling it toward a one-frame take."""
        body = self.body
        goals = target.positions()[0, PART_JOINTS] + rot.rotate(target.rotations[0, PART_JOINTS], self._local_centres)
        if self._last_goals is None or until <= body.time:
            goal_velocities = np.zeros_like(goals)
        else:
            goal_velocities = (goals - self._last_goals) / max(until - body.time, SHORTEST_FRAME)
        self._last_goals = goals

        no_stiffness = np.zeros(len(HINGES))
        while body.time < until - STEP:
            self._choose_pulls(goals, goal_velocities)
            for _ in range(STEPS_PER_PULL):
                for part, point, force in zip(_TIED_PARTS, self.points, self.forces):
                    body.pull(part, point, force)
                body.step(body.angles, no_stiffness, self._friction)

    def _choose_pulls(self, goals: Array, goal_velocities: Array) -> None:
        """Find the least-squares pulls, none negative, whose torques about every hinge are what the parts need."""
        body = self.body
        centres, velocities = body.parts()
        hinges = body.hinge_lines()
        self.points = body.pose().positions()[0, _TIED_JOINTS]

        errors = goals - centres
        self._lag = (self._lag + STEPS_PER_PULL * STEP * LAG_RATE * errors).clip(-LARGEST_LAG, LARGEST_LAG)
        accelerations = STIFFNESS * (errors + self._lag) + DAMPING * (goal_velocities - velocities)
        accelerations = accelerations.clip(-HARDEST_ACCELERATION, HARDEST_ACCELERATION)
        part_forces = (accelerations + GRAVITY * rot.UP) * body.masses[:, None]
        needed = np.einsum("pa,pag->g", part_forces, self._effects(centres, _ALL_PARTS, centres[0], hinges))

        edge_effects = _CONE_EDGES @ self._effects(self.points, _TIED_PARTS, centres[0], hinges)
        matrix = edge_effects.reshape(-1, len(needed)).T
        edge_count = matrix.shape[1]
        matrix = np.vstack([matrix, THRIFT * np.eye(edge_count)])
        pulls, _ = nnls(matrix, np.concatenate([needed, np.zeros(edge_count)]), maxiter=2000)
        self.forces = pulls.reshape(-1, len(_CONE_EDGES)) @ _CONE_EDGES

    def _effects(self, points: Array, parts: Array, root: Array, hinges: tuple[Array, Array]) -> Array:
        """Return the weighted effects (points, 3, 6 + hinges) of a unit force along each axis at points on parts.

        They are the force on the root, the torque about the root, and the torque about each hinge.
        """
        hinge_positions, hinge_axes = hinges
        about_hinges = rot.cross(hinge_axes, points[:, None] - hinge_positions) * _CARRIED_BY[parts, :, None]
        about_root = rot.cross(rot.AXES, (points - root)[:, None])
        on_root = np.broadcast_to(rot.AXES, about_root.shape)
        return np.concatenate([on_root, about_root, about_hinges], axis=1).swapaxes(1, 2) * self._weights
