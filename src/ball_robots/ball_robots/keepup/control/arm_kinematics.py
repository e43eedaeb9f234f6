"""Where an arm's joints must be for its paddle to meet a ball. Positions are those of the ball's centre."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import UP, Array
from ball_physics.balls import Ball
from ball_robots.keepup.control.model import Model, Residual
from ball_robots.keepup.paddle import PADDLE
from ball_robots.keepup.player import Player

TILT_WEIGHT = 0.5
"""Metres of error that count as much as a radian."""
POSTURE_WEIGHT = 0.005
REACHED = 0.001
"""The error, in those metres, within which a pose is reached."""
SEARCH_ROUNDS, SETTLING_ROUNDS = 50, 3
SEARCH_STARTS = 30
USUAL_HOMES = np.array([[0.55, 0, 0.15], [0.65, 0, 0.3], [0.5, 0, 0.45], [0.7, 0, 0.1]])
"""Where an arm tries to play if its YAML does not say: from its second joint, as shares of its length."""
RANGE_MARGIN = 0.25
"""Radians of room that each joint has in the ready pose."""
LOWEST_JOINT = 0.08
"""Metres above the mount."""
CLEAR_COLUMN = 0.15
"""Metres around the ball's path, in which no joint may be above the paddle."""


class ArmKinematics:
    """`ready` has the angles, in the model's order, with which the level paddle holds a ball at `home`."""

    def __init__(self, player: Player, ball: Ball) -> None:
        self.model = Model(player)
        ball_to_paddle = np.eye(4)
        ball_to_paddle[2, 3] = ball.radius
        self.striker = self.model.add_frame(PADDLE, ball_to_paddle)
        self._joint_frames = [self.model.add_frame(joint.child, np.eye(4)) for joint in player.joints]
        rest = player.rest[player.driven][self.model.order]
        stated = player.overrides.paddle.home
        homes = np.array([stated]) if stated else self._usual_homes(rest)
        for home in homes:
            self.home = home + UP * ball.radius
            ready = self._search(rest)
            if ready is not None:
                self.ready = ready
                return
        x, y, z = homes[0]
        raise BallError(
            f"{player.urdf.name}: the arm cannot hold its paddle level at [{x:.2f}, {y:.2f}, {z:.2f}]; "
            "give the paddle another `home` or `normal` in a YAML file, as docs/keepup.md shows"
        )

    def solve(self, centre: Array, normal: Array, *, start: Array, rounds: int) -> Array:
        """Return the angles that come nearest, and among those the ones most like the ready ones.

        The other methods answer for the pose that was last solved.
        """
        return self._solve(centre, normal, start, self.ready, rounds)

    def is_level_at(self, centre: Array) -> bool:
        position, rotation = self.model.pose(self.striker)
        return bool(max(rot.norm(centre - position), TILT_WEIGHT * rot.norm(rotation[:, 2] - UP)) < REACHED)

    def jacobian(self) -> Array:
        """Return (5, joints): the paddle's velocity, and its spin about the world's x and y."""
        return self.model.jacobian(self.striker)[:5]

    def speeds(self, velocity: Array) -> Array:
        """Return the joints' speeds that move the paddle without tilting it."""
        return np.linalg.lstsq(self.jacobian(), np.append(velocity, [0, 0]), rcond=None)[0]

    def _solve(self, centre: Array, normal: Array, start: Array, posture: Array, rounds: int) -> Array:
        model = self.model
        model.place(start)
        for _ in range(rounds):
            model.ik_step([self._residual(centre, normal), model.posture_residual(posture, POSTURE_WEIGHT)])
        return model.q

    def _residual(self, centre: Array, normal: Array) -> Residual:
        """The paddle is round, so its turn about its normal is left free."""
        position, rotation = self.model.pose(self.striker)
        jacobian = self.model.jacobian(self.striker)
        across = TILT_WEIGHT * rotation[:, :2].T
        tilt = rot.cross(rotation[:, 2], normal)
        return Residual(np.vstack([jacobian[:3], across @ jacobian[3:]]), np.append(centre - position, across @ tilt))

    def _joint_positions(self) -> Array:
        return np.array([self.model.pose(frame)[0] for frame in self._joint_frames])

    def _usual_homes(self, rest: Array) -> Array:
        self.model.place(rest)
        points = np.vstack([self._joint_positions()[1:], self.model.pose(self.striker)[0]])
        length = rot.norm(np.diff(points, axis=0)).sum()
        return points[0] + length * USUAL_HOMES

    def _search(self, rest: Array) -> Array | None:
        """Return the pose nearest to `rest` if that will do, and otherwise the one that needs the least speed."""
        low, high = self.model.ranges.clip(-np.pi, np.pi)
        random = np.random.default_rng(0)
        nearest = self._ready_from(rest, posture=rest)
        if nearest is not None:
            return nearest
        starts = random.uniform(low, high, size=(SEARCH_STARTS, len(low)))
        found = [self._ready_from(start, posture=(low + high) / 2) for start in starts]
        return min((angles for angles in found if angles is not None), key=self._busyness, default=None)

    def _ready_from(self, start: Array, posture: Array) -> Array | None:
        angles = self._solve(self.home, UP, start, posture, SEARCH_ROUNDS)
        angles = self._solve(self.home, UP, angles, angles, SETTLING_ROUNDS)  # The posture pulls it a little off.
        if not self.is_level_at(self.home):
            return None
        low, high = self.model.ranges
        has_room = ((angles > low + RANGE_MARGIN) & (angles < high - RANGE_MARGIN)).all()
        joints = self._joint_positions()[2:]
        from_home = joints - self.home
        is_in_the_way = (from_home[:, 2] > 0) & (rot.norm(from_home[:, :2]) < CLEAR_COLUMN)
        return angles if has_room and joints[:, 2].min() > LOWEST_JOINT and not is_in_the_way.any() else None

    def _busyness(self, angles: Array) -> float:
        """Return the largest share of its top speed that a joint needs to move the paddle at 1 m/s along any axis."""
        self.model.place(angles)
        return max(float((abs(self.speeds(axis)) / self.model.top_speeds).max()) for axis in rot.AXES)
