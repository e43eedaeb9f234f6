"""One of the avatar's hands on a fixed arm."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import palm_normal
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_robots.anatomy import Tree
from ball_robots.robot_file import Overrides
from ball_robots.solver import Site, Solver, approach, turn_errors

USUAL_REACH = np.array([0.35, 0.0, -0.33])
"""From the avatar's shoulder to where its hand plays. The tool is there when the arm is at rest."""
WALL_MARGIN = 0.02


class SingleArm:
    """The hand's place is taken against the avatar's shoulder and heading, so that the avatar may walk and turn."""

    def __init__(self, tree: Tree, tool: str, overrides: Overrides) -> None:
        urdf, side = tree.urdf, overrides.follows[0]
        self.hand, self._shoulder = f"{side}_hand", f"{side}_shoulder"
        rest = urdf.limits.mean(axis=0)
        for number, joint in enumerate(urdf.chain(tool)[1:]):  # An arm whose middle angles leave it straight is stuck.
            if abs(rest[place := urdf.moving.index(joint)]) < 0.1 and number % 2 == 0:
                rest[place] = 0.7
        rest[[urdf.names.index(name) for name in overrides.rest]] = list(overrides.rest.values())
        rest = urdf.with_mimics(rest)
        self.solver = Solver(urdf, [Site(tool, np.eye(4))], rest, floats=False, acceleration=overrides.acceleration)
        self._home, self._upright = self.solver.places[0].copy(), self.solver.turns[0].copy()
        reach = sum(float(rot.norm(joint.origin[:3, 3])) for joint in urdf.chain(tool)[2:])
        self.scale = overrides.scale or reach
        box = (
            np.array(overrides.workspace)
            if overrides.workspace
            else self._home + np.outer([-1, 1], [0.3, 0.5, 0.4]) * reach
        )
        self.workspace = np.sort(box, axis=0)
        self.reset()

    def reset(self) -> None:
        self.target, self._turn, self._last = self._home, self._upright, self._home

    def aim(self, pose: Take, seconds: float) -> None:
        away = rot.about(rot.UP, -rot.heading(pose.rotations[0, 0]))
        reach = rot.rotate(away, (pose.position(self.hand) - pose.position(self._shoulder))[0])
        self.target = (self._home + (reach - USUAL_REACH) * self.scale).clip(
            *self.workspace + np.array([[WALL_MARGIN], [-WALL_MARGIN]])
        )
        normal = rot.rotate(rot.multiply(away, pose.rotations[0, INDEX[self.hand]]), palm_normal(self.hand[0]))
        self._turn = rot.to_matrix(rot.between(rot.UP, 2 * rot.UP + normal)) @ self._upright

    def settle(self) -> None:
        self.solver.reset(self.solver.base)
        for _ in range(40):
            self.follow(1.0, limited=False)

    def follow(self, seconds: float, *, limited: bool = True) -> None:
        solver = self.solver
        (linear,), (angular,) = solver.jacobians()
        braking, place = 0.15 * solver.acceleration.min(), solver.places[0]
        moving = approach((self.target - place)[None], (self.target - self._last)[None], seconds, braking)[0]
        turning = turn_errors(self._turn[None], solver.turns)
        turning = approach(turning, 0 * turning, seconds, braking)[0]
        self._last, room = self.target, np.concatenate([place - self.workspace[0], self.workspace[1] - place])
        allowed = np.minimum(
            seconds * np.sqrt(2 * braking * np.maximum(room - 0.005, 0)), room / 2
        )  # It can stop before each wall.
        wanted = np.concatenate([10 * moving, 0.7 * turning])
        solver.step(
            seconds,
            np.vstack([10 * linear, 0.7 * angular]),
            wanted,
            np.vstack([linear, -linear]),
            -allowed,
            posture=0.002,
            damping=0.1,
            limited=limited,
        )

    def place_of(self, joint: str) -> tuple[Array, float] | None:
        return (self.solver.places[0], self.scale) if joint == self.hand else None
