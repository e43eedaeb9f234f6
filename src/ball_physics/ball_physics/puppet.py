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
STIFFNESS, DAMPING = 110.0, 17.0
"""Of each part's wanted acceleration, for each metre and each m/s that it is off."""
WIDEST_TILT = np.radians(60)
_EDGES = np.column_stack([np.tan(WIDEST_TILT) * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]]), np.ones(4)])
_TIED = np.array([INDEX[joint] for joint in TIED])
_MOVES = LINEAGE[PART_JOINTS][:, [INDEX[part] for part, _ in HINGES]]


class Puppet:
    """`forces` (strings, 3) are the strings' pulls at `points`. Each comes from above, within a cone."""

    def __init__(self, pose: Take, kilograms: float = anatomy.USUAL_KG) -> None:
        self.body = body = ArticulatedBody(pose.skeleton, kilograms)
        body.place(pose, pose, 1.0)
        self.points, self.forces = pose.positions()[0, _TIED], np.zeros((len(TIED), 3))
        self._centres, self._lag = anatomy.centres(pose.skeleton), np.zeros((len(PART_JOINTS), 3))
        self._last: Array | None = None
        self._weights = 1 / np.sqrt(np.concatenate([[kilograms] * 3, [10.0] * 3, body.inertias]))
        self._friction = np.clip(2.5 * body.inertias, 0.08, 3)

    def advance(self, until: float, target: Take) -> None:
        """To a time since it was hung up, toward a one-frame take."""
        body = self.body
        goals = target.positions()[0, PART_JOINTS] + rot.rotate(target.rotations[0, PART_JOINTS], self._centres)
        pace = (
            0 * goals
            if self._last is None or until <= body.time
            else (goals - self._last) / max(until - body.time, 4 * STEP)
        )
        self._last = goals
        while body.time < until - STEP:
            self._balance(goals, pace)
            for _ in range(2):
                for joint, point, force in zip(_TIED, self.points, self.forces):
                    body.pull(OWNER[joint], point, force)
                body.step(body.angles, 0 * self._friction, self._friction)

    def _balance(self, goals: Array, pace: Array) -> None:
        """The least-squares pulls, none negative, whose torques about every hinge are those that the parts need."""
        body = self.body
        (places, velocities), (origins, axes) = body.parts(), body.hinge_lines()
        self.points = body.pose().positions()[0, _TIED]
        self._lag = (self._lag + 2 * STEP * 1.5 * (goals - places)).clip(-0.05, 0.05)
        wanted = (STIFFNESS * (goals - places + self._lag) + DAMPING * (pace - velocities)).clip(
            -25, 25
        ) + GRAVITY * rot.UP

        def effects(points: Array, parts: Array) -> Array:
            """Of a unit force along each axis at each point, on the root and every hinge: (points, 3, 6 + hinges)."""
            about_hinges = rot.cross(axes, points[:, None] - origins) * _MOVES[parts, :, None]
            about_root = rot.cross(rot.AXES, (points - places[0])[:, None])
            return (
                np.concatenate(
                    [np.broadcast_to(rot.AXES, about_root.shape), about_root, about_hinges], axis=1
                ).swapaxes(1, 2)
                * self._weights
            )

        needed = np.einsum("pa,pag->g", wanted * body.masses[:, None], effects(places, np.arange(len(places))))
        columns = (_EDGES @ effects(self.points, OWNER[_TIED])).reshape(-1, len(needed)).T
        thrift = 0.01 * np.eye(columns.shape[1])
        pulls = nnls(np.vstack([columns, thrift]), np.concatenate([needed, np.zeros(len(thrift))]), maxiter=2000)[0]
        self.forces = pulls.reshape(-1, len(_EDGES)) @ _EDGES
