"""The motion by which a real robot's joints close on a moving reference, and then keep up with it."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ball_motion.rotations import Array
from ball_robots.braking import speed_bounds
from ball_robots.keepup.signals import Trajectory

LEAD = 0.1
"""Seconds in which the controller is to reach each point. Over five periods it smooths out uneven arrivals."""
SPEED_SHARE, ACCELERATION_SHARE = 0.9, 0.8
"""Of each joint's limits, that the points use. The controller's curve through them overshoots."""
RANGE_MARGIN = 0.01
"""Radians that the points keep from the ends of a range, for the same reason."""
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
CLOSING_SECONDS = 0.1
"""The time constant in which a small gap is closed. A shorter one would pass on the jitter of the reference."""
BRAKING_SHARES = np.array([1, 2, 3]) / 3
"""The instants of a stop that get a point, as shares of its length. Some joints are at rest before others."""
SHORTEST_STOP = 0.06
"""Seconds. The points of a stop are then at least one period apart."""


@dataclass(frozen=True, eq=False)
class JointLimits:
    """`ranges` is (2, joints). The others are in rad/s and rad/s^2."""

    ranges: Array
    top_speeds: Array
    acceleration: Array


class Pursuit:
    """Starts at rest at `angles`, and goes straight for the reference, slowly at first.

    `angles` and `speeds` are where the robot is to be LEAD after the last step. `speed_scale` is the share of its top
    speed and acceleration that a joint may use.
    """

    def __init__(self, time: float, angles: Array, limits: JointLimits, speed_scale: float) -> None:
        self.angles = angles
        self.speeds = np.zeros_like(angles)
        self._step_end = angles
        self._ranges = limits.ranges + np.array([[RANGE_MARGIN], [-RANGE_MARGIN]])
        self._top_speeds = speed_scale * SPEED_SHARE * limits.top_speeds
        self._acceleration = speed_scale * ACCELERATION_SHARE * limits.acceleration
        self._stepped_at = time
        self._progress = 0.0  # Through the slow start and the ramp, in units of RAMP_SECONDS.
        self._recent = deque([(time + LEAD, angles, self.speeds)])

    def step(self, time: float, reference: Array, reference_speeds: Array) -> None:
        seconds = min(max(time - self._stepped_at, SHORTEST_STEP), LONGEST_STEP)
        self._stepped_at = time
        gaps = reference - reference_speeds * seconds - self._step_end  # As they were when this step began.

        is_held_back = abs(gaps).max() >= CAUGHT_UP and self._progress <= SLOW_PHASE
        self._progress += seconds / RAMP_SECONDS * (LAGGING_PACE if is_held_back else 1)
        ramp = min(max(self._progress - SLOW_PHASE, 0), 1)
        allowed = np.minimum(SLOW_SPEED + self._top_speeds * ramp**2, self._top_speeds)

        # All the gaps close at one rate, which keeps the way straight. Half the acceleration can brake from it.
        closing_rate = 1 / max(CLOSING_SECONDS, np.sqrt(abs(gaps) / self._acceleration).max())
        wanted = ramp * reference_speeds + closing_rate * gaps
        wanted /= max((abs(wanted) / allowed).max(), 1)
        bounds = speed_bounds(self._step_end, self.speeds, seconds, self._ranges, allowed, self._acceleration)
        self.speeds = wanted.clip(*bounds)
        # A step's mean speed is that at its middle. A point at its end would not fit that speed, and would jerk.
        self.angles = self._step_end + self.speeds * seconds / 2
        self._step_end = self._step_end + self.speeds * seconds

        self._recent.append((time + LEAD, self.angles, self.speeds))
        while self._recent[1][0] <= time:
            self._recent.popleft()

    def onward(self) -> Trajectory:
        """Return the next point, and a stop after it in case no more come. Times count from now."""
        stop = self._braking(self.angles, self.speeds)
        return Trajectory(
            times=LEAD + np.concatenate([[0], stop.times]),
            angles=np.vstack([self.angles, stop.angles]),
            speeds=np.vstack([self.speeds, stop.speeds]),
        )

    def has_run_out(self, time: float) -> bool:
        """Return whether the last step is so long ago that the controller has begun the stop of `onward`."""
        return time >= self._stepped_at + LEAD

    def stop(self, time: float) -> Trajectory | None:
        """Return a stop from where the controller is now, unless it is already stopping."""
        if self.has_run_out(time):
            return None
        times, angles, speeds = map(np.array, zip(*self._recent))
        angles_now = np.array([np.interp(time, times, column) for column in angles.T])
        speeds_now = np.array([np.interp(time, times, column) for column in speeds.T])
        return self._braking(angles_now, speeds_now)

    def _braking(self, angles: Array, speeds: Array) -> Trajectory:
        """Each joint brakes as hard as it may."""
        acceleration = self._acceleration
        seconds_to_rest = abs(speeds) / acceleration
        times = BRAKING_SHARES * max(seconds_to_rest.max(), SHORTEST_STOP)
        braked_for = np.minimum(times[:, None], seconds_to_rest)
        later_speeds = np.sign(speeds) * acceleration * (seconds_to_rest - braked_for)
        return Trajectory(times, angles + (speeds + later_speeds) / 2 * braked_for, later_speeds)
