"""What may be sent to a real robot, and when. Times are in seconds."""

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.solver import acceleration_limits, speed_bounds

STALE_REFERENCE = 0.1
"""Seconds without a pose after which the robot holds."""
STALE_MEASUREMENT = 0.5
"""Seconds without a measurement after which the robot holds."""
SHORTEST_STEP, LONGEST_STEP = 1e-3, 0.05
"""Seconds. A late timer must not become one long stride."""
SLOW_SPEED = 0.4
"""The speed in rad/s at which the robot first closes on the reference."""
RAMP_SECONDS = 2.0
"""The time in which the allowed speed then rises to each joint's top speed."""
SLOW_PHASE = 0.2
"""The length of the slow start before the ramp, as a share of RAMP_SECONDS."""
CAUGHT_UP = 0.15
"""Radians. While any joint is further than this from the reference, the slow start passes at LAGGING_PACE."""
LAGGING_PACE = 0.15
NO_ROBOT = "no robot answers on robot/measured_joint_states; remap it, and for another machine give network:=lan"


class Commander:
    """Leads a real robot from where it is to the reference, within its limits, and holds it when either goes quiet.

    It commands only the joints that the robot reports, and no mimics, since a controller refuses a joint that it
    lacks. `names` has them once it is enabled. An `acceleration` of zero stands for each joint's usual limit.
    """

    def __init__(self, urdf: Urdf, acceleration: float) -> None:
        self.enabled = False
        self.names: list[str] = []
        self._urdf = urdf
        self._acceleration = acceleration
        self._indices = np.zeros(0, dtype=int)  # Of `names`, among the URDF's moving joints.
        self._measured: dict[str, float] = {}
        self._measured_at = -np.inf
        self._reference = np.zeros(0)
        self._reference_at = -np.inf
        self._sent: Array | None = None
        self._stepped_at = -np.inf
        self._speeds = np.zeros(0)
        self._progress = 0.0  # Through the slow start and the ramp, in units of RAMP_SECONDS.

    def measure(self, time: float, positions: dict[str, float]) -> None:
        """Note where the robot reports its joints to be."""
        driven = [joint.name for joint in self._urdf.moving if not joint.mimic]
        reported = {name: positions[name] for name in driven if name in positions}
        if not reported or not np.isfinite(list(reported.values())).all():
            raise BallError("it holds no finite position of this robot's joints")
        self._measured.update(reported)
        self._measured_at = time

    def lead(self, time: float, angles: Array) -> None:
        """Set the reference: the angles of all the URDF's moving joints."""
        self._reference = angles
        self._reference_at = time

    def hears_robot(self, time: float) -> bool:
        return time - self._measured_at < STALE_MEASUREMENT

    def enable(self, time: float) -> None:
        if not self.hears_robot(time):
            raise BallError(NO_ROBOT)
        if self.enabled:
            return
        self.names = [name for name in self._urdf.names if name in self._measured]
        self._indices = np.array([self._urdf.names.index(name) for name in self.names])
        self._sent = None
        self.enabled = True

    def disable(self, time: float) -> Array | None:
        """Stop commanding. Return the positions at which to hold, if the robot was being moved."""
        self.enabled = False
        return self._hold(time)

    def step(self, time: float) -> Array | None:
        """Return the next positions of `names`, if any are to be sent."""
        seconds = min(max(time - self._stepped_at, SHORTEST_STEP), LONGEST_STEP)
        self._stepped_at = time
        if not self.enabled or time - self._reference_at > STALE_REFERENCE or not self.hears_robot(time):
            return self._hold(time)
        if self._sent is None:
            self._sent = self._measured_positions()
            self._speeds = np.zeros(len(self.names))
            self._progress = 0.0
        else:
            self._speeds = self._next_speeds(self._sent, seconds)
            self._sent = self._sent + self._speeds * seconds
        return self._sent

    def _next_speeds(self, positions: Array, seconds: float) -> Array:
        gaps = self._reference[self._indices] - positions
        top_speeds = np.array([self._urdf.moving[index].speed for index in self._indices])
        acceleration = acceleration_limits(top_speeds, self._acceleration)

        is_lagging = abs(gaps).max() >= CAUGHT_UP and self._progress <= SLOW_PHASE
        self._progress += seconds / RAMP_SECONDS * (LAGGING_PACE if is_lagging else 1)
        ramp = min(max(self._progress - SLOW_PHASE, 0), 1)
        allowed = np.minimum(SLOW_SPEED + top_speeds * ramp**2, top_speeds)

        # Close each gap in this step, but no faster than half the acceleration can brake.
        wanted = np.sign(gaps) * np.minimum(abs(gaps) / seconds, np.sqrt(acceleration * abs(gaps)))
        limits = self._urdf.limits[:, self._indices]
        return wanted.clip(*speed_bounds(positions, self._speeds, seconds, limits, allowed, acceleration))

    def _measured_positions(self) -> Array:
        return np.array([self._measured[name] for name in self.names])

    def _hold(self, time: float) -> Array | None:
        """Return, once, where a moving robot should stop: where it is, or else where it was last sent."""
        last_sent = self._sent
        self._sent = None
        if last_sent is not None and self.hears_robot(time):
            return self._measured_positions()
        return last_sent
