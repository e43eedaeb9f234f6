"""What may be sent to a real robot, and when. Times are seconds."""

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.solver import SECONDS_TO_SPEED, speed_bounds

STALE_REFERENCE = 0.1
STALE_MEASUREMENT = 0.5
SLOW_SPEED = 0.4
"""rad/s at which the robot first closes on the reference."""
RAMP_SECONDS = 2.0
CAUGHT_UP = 0.15
NO_ROBOT = "no robot answers on robot/measured_joint_states; remap it, and for another machine give network:=lan"


class Commander:
    """It commands the joints that the robot reports, but for mimics: a controller refuses any that it lacks."""

    def __init__(self, urdf: Urdf, acceleration: float) -> None:
        self._urdf, self._acceleration, self.enabled = urdf, acceleration, False
        self.names, self._places = list[str](), np.zeros(0, dtype=int)
        self._measured: dict[str, float] = {}
        self._reference = self._speeds = np.zeros(0)
        self._sent: Array | None = None
        self._heard = self._led = self._stepped = -np.inf
        self._progress = 0.0

    def measure(self, time: float, positions: dict[str, float]) -> None:
        own = {j.name: positions[j.name] for j in self._urdf.moving if j.name in positions and not j.mimic}
        if not own or not np.isfinite(list(own.values())).all():
            raise BallError("it holds no finite position of this robot's joints")
        self._measured, self._heard = self._measured | own, time

    def lead(self, time: float, angles: Array) -> None:
        self._reference, self._led = angles, time

    def hears_robot(self, time: float) -> bool:
        return time - self._heard < STALE_MEASUREMENT

    def enable(self, time: float) -> None:
        if not self.hears_robot(time):
            raise BallError(NO_ROBOT)
        if not self.enabled:
            self.names = [name for name in self._urdf.names if name in self._measured]
            self.enabled, self._sent, self._places = True, None, np.array([*map(self._urdf.names.index, self.names)])

    def disable(self, time: float) -> Array | None:
        """Gives where to hold, if the robot was being moved."""
        self.enabled = False
        return self._hold(time)

    def step(self, time: float) -> Array | None:
        """The next positions of `names`, if any are to be sent."""
        seconds, self._stepped = min(max(time - self._stepped, 1e-3), 0.05), time
        if not self.enabled or time - self._led > STALE_REFERENCE or not self.hears_robot(time):
            return self._hold(time)
        if self._sent is None:
            self._sent, self._speeds, self._progress = self._where(), np.zeros(len(self.names)), 0.0
            return self._sent
        limits, gap = self._urdf.limits[:, self._places], self._reference[self._places] - self._sent
        top = np.array([self._urdf.moving[place].speed for place in self._places])
        acceleration = np.full(len(top), self._acceleration) if self._acceleration else top / SECONDS_TO_SPEED
        # It stays slow for as long as the largest gap would take to close, unless it catches up sooner.
        self._progress += seconds / RAMP_SECONDS * (1 if abs(gap).max() < CAUGHT_UP or self._progress > 0.2 else 0.15)
        allowed = np.minimum(SLOW_SPEED + top * min(max(self._progress - 0.2, 0), 1) ** 2, top)
        wanted = np.sign(gap) * np.minimum(abs(gap) / seconds, np.sqrt(acceleration * abs(gap)))
        self._speeds = wanted.clip(*speed_bounds(self._sent, self._speeds, seconds, limits, allowed, acceleration))
        self._sent = self._sent + self._speeds * seconds
        return self._sent

    def _where(self) -> Array:
        return np.array([self._measured[name] for name in self.names])

    def _hold(self, time: float) -> Array | None:
        sent, self._sent = self._sent, None
        return self._where() if sent is not None and self.hears_robot(time) else sent
