"""What passes between the robot, the ball tracker and the controller. SI units, in the world unless said otherwise."""

from dataclasses import dataclass, field

import numpy as np

from ball_motion.mass import GRAVITY
from ball_motion.rotations import IDENTITY, UP, Array
from ball_robots.keepup.cubic import Cubic


@dataclass(frozen=True, eq=False)
class Sighting:
    """Where a camera saw the ball's centre at `time`."""

    time: float
    position: Array


@dataclass(frozen=True, eq=False)
class BallEstimate:
    """Where the tracker takes the ball to be at `time`.

    A ball that `is_still` is held, or lies somewhere. `flight` goes up at each bounce and for each new ball, and
    `samples` counts the sightings of this flight that the estimate rests on.
    """

    time: float
    position: Array
    velocity: Array
    is_still: bool
    flight: int
    samples: int

    def flown_to(self, time: float) -> tuple[Array, Array]:
        """Return its position and velocity at another time, if nothing but gravity acts on it."""
        seconds = time - self.time
        fall = GRAVITY * seconds * UP
        return self.position + (self.velocity - fall / 2) * seconds, self.velocity - fall


@dataclass(frozen=True, eq=False)
class Base:
    """A robot's root link. As in nav_msgs/Odometry, its `velocity` and `spin` are in its own frame."""

    position: Array = field(default_factory=lambda: np.zeros(3))
    rotation: Array = field(default_factory=IDENTITY.copy)
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    spin: Array = field(default_factory=lambda: np.zeros(3))


@dataclass(frozen=True, eq=False)
class RobotState:
    """What a robot measures of itself. The arrays are in the order of its driven joints."""

    time: float
    angles: Array
    speeds: Array
    base: Base


@dataclass(frozen=True, eq=False)
class Trajectory:
    """For an arm: `angles` and `speeds` (points, joints) to pass through, at `times` (points,). It ends at rest."""

    times: Array
    angles: Array
    speeds: Array

    def at(self, time: float) -> tuple[Array, Array, Array]:
        """Return the angles, speeds and accelerations. Cubics join the points, as they do in ros2_control."""
        after = int(self.times.searchsorted(time, side="right"))
        if after in (0, len(self.times)):
            angles = self.angles[max(after - 1, 0)]
            return angles, np.zeros_like(angles), np.zeros_like(angles)
        before = after - 1
        start = (self.angles[before], self.speeds[before])
        end = (self.angles[after], self.speeds[after])
        return Cubic.between(start, end, self.times[after] - self.times[before]).at(time - self.times[before])


@dataclass(frozen=True, eq=False)
class MotorCommand:
    """For a humanoid: each motor gives `torques`, and a spring and a damper toward `angles` and `speeds`."""

    angles: Array
    speeds: Array
    stiffness: Array
    damping: Array
    torques: Array
