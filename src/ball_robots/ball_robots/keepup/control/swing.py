"""The path of the foot that is in the air, to a strike or to the floor."""

import numpy as np
import pinocchio as pin

from ball_motion import rotations as rot
from ball_motion.rotations import UP, Array
from ball_robots.keepup.control.impact import Strike
from ball_robots.keepup.control.model import Model
from ball_robots.keepup.cubic import Cubic

HARDEST = np.array([60.0, 60.0, 60.0, 200.0, 200.0, 200.0])
"""The most that the path accelerates, in m/s^2 and rad/s^2."""
SHORTEST_CUBIC = 0.012
"""Seconds. Closer to its end than this, the path coasts."""
CLEARANCE = 0.045
"""Metres to which a stepping foot is lifted."""
RISING_SHARE = 0.45
LANDING_SPEED = 0.15
"""m/s."""
LATE_SECONDS = 0.04
"""In which a late foot closes its gap to the floor."""
LIFT_SECONDS, RAISE_SECONDS = 0.15, 0.8
"""From the floor to the clearance, and to where the foot waits for the ball."""
WAITING_HORIZON = 0.25
"""Seconds in which the waiting foot would close on the ball that is held above it."""


class Swing:
    """Where a `frame` on the foot should be. Its `pose` (6,) is a position, and a rotation vector from level.

    `velocity` and `acceleration` are that pose's. Level is the rotation `heading` (3, 3).
    """

    def __init__(self, model: Model, frame: int, heading: Array) -> None:
        self.frame = frame
        self._model = model
        self._heading = heading
        position, rotation = model.pose(frame)
        self.pose = np.append(position, pin.log3(rotation @ heading.T))
        self.velocity = model.jacobian(frame) @ model.v
        self.acceleration = np.zeros(6)

    @property
    def rotation(self) -> Array:
        return pin.exp3(self.pose[3:]) @ self._heading

    def advance(self, seconds: float) -> None:
        self.pose = self.pose + (self.velocity + self.acceleration * (seconds / 2)) * seconds
        self.velocity = self.velocity + self.acceleration * seconds

    def strike(self, time: float, period: float, strike: Strike) -> None:
        pose = np.append(strike.centre, rot.cross(UP, strike.normal))
        velocity = np.append(strike.speed * strike.normal, np.zeros(3))
        self.acceleration = self._toward(pose, velocity, strike.time - time, period)

    def wait(self, since_lift: float, period: float, centre: Array) -> None:
        """Rise clear of the floor first, and then go to hold a ball's place at `centre`."""
        if since_lift < LIFT_SECONDS:
            self.acceleration = np.append(UP * (2 * CLEARANCE / LIFT_SECONDS**2 / 2), np.zeros(3))
        else:
            seconds = max(RAISE_SECONDS - since_lift, WAITING_HORIZON)
            self.acceleration = self._toward(np.append(centre, np.zeros(3)), np.zeros(6), seconds, period)

    def step(self, time: float, period: float, foothold: Array, span: tuple[float, float]) -> None:
        """Make for a foothold (3,), in a step that starts and ends at the times of `span`."""
        start, end = span
        pose = np.append(foothold, np.zeros(3))
        landing = np.array([0, 0, -LANDING_SPEED, 0, 0, 0])
        if end - time < SHORTEST_CUBIC:
            self._press_down()
            return
        self.acceleration = self._toward(pose, landing, end - time, period)
        top_time = start + RISING_SHARE * (end - start)
        if time < top_time and self.pose[2] < foothold[2] + CLEARANCE:
            pose[2] += CLEARANCE
            self.acceleration[2] = self._toward(pose, np.zeros(6), top_time - time, period)[2]

    def _press_down(self) -> None:
        """A foot that is late may be caught on the other leg, so it goes down from wherever it is."""
        position, _ = self._model.pose(self.frame)
        self.pose[:2] = position[:2]
        falling = LANDING_SPEED + max(position[2], 0) / LATE_SECONDS
        self.acceleration = (np.append(-falling * UP, np.zeros(3)) - self.velocity) / (2 * SHORTEST_CUBIC)

    def _toward(self, pose: Array, velocity: Array, seconds: float, period: float) -> Array:
        """Return the mean acceleration over the next period, on the cubic to this pose and velocity."""
        if seconds < SHORTEST_CUBIC:
            return np.zeros(6)
        cubic = Cubic.between((self.pose, self.velocity), (pose, velocity), seconds)
        return (cubic.first + (cubic.last - cubic.first) * (period / 2 / seconds)).clip(-HARDEST, HARDEST)
