"""How fast a body goes: no faster than its feet can start it, stop it, and push it round a bend."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.route import Stretch
from ball_synthesis.skills.locomotion.track import FPS

PIVOT_METRES = 0.2
"""A radian of turn counts as this much way, so that a turn on the spot takes time too."""
EASING_FRAMES = 6
"""The blur that eases each change of acceleration."""
HARDEST_BRAKING = 1.3
"""A body that is surprised by its way may brake this many times harder than it would choose to."""
GENTLEST_BRAKING = 1.0
BRAKING_PER_SECOND = 1.2
"""A body brakes by at most those m/s^2, and this many more for each m/s that it has."""
LEAST_SPARE_GRIP = 0.3
"""The share of its push that a body keeps for changing speed, even in the tightest bend."""


@dataclass(frozen=True)
class Grip:
    """What a gait asks of the floor at most, in m/s^2, and its quickest turn in rad/s."""

    starting: float
    braking: float
    sideways: float
    turn_rate: float

    def braking_at(self, speed: float) -> float:
        """The last of a stop is gentle, so that the body comes upright over its feet."""
        return min(self.braking, GENTLEST_BRAKING + BRAKING_PER_SECOND * speed)

    def stopping_metres(self, speed: float) -> float:
        return speed**2 / (2 * self.braking_at(speed / 2))


WALKING = Grip(starting=1.5, braking=1.4, sideways=1.2, turn_rate=2.0)
RUNNING = Grip(starting=3.0, braking=3.2, sideways=3.6, turn_rate=3.0)
"""People who walk and jog round a corner, or stop short, were captured pushing about this hard."""


def toward(velocity: complex, speed: float, grip: Grip, frames: int) -> Array:
    """The velocity in each frame, as m/s ahead + i m/s to the left, of a body that changes to a `speed` ahead."""
    velocities = [velocity]
    for _ in range(frames):
        change = speed - velocity
        is_braking = change.real * velocity.real < 0
        push = grip.braking_at(abs(velocity)) if is_braking else grip.starting
        velocity += change * min(push / FPS / max(abs(change), 1e-9), 1)
        velocities.append(velocity)
    return curves.smooth(np.array(velocities), EASING_FRAMES)[1:]


class Pace:
    """The quickest way along a stretch, for a body that sets out at `speed` and likes to `cruise`, both in m/s.

    Speeds here are along the `effort`: metres that count each turn as some way. Each sample has a limit for its bend.
    A pass backward lowers the limits to what can be braked from, and a pass forward to what can be reached.
    """

    def __init__(self, stretch: Stretch, speed: float, cruise: float, grip: Grip) -> None:
        self._stretch = stretch
        self._grip = grip
        metres = abs(np.diff(stretch.places))
        radians = abs(np.diff(stretch.headings))
        self._efforts = np.hypot(metres, PIVOT_METRES * radians) + 1e-9
        self._effort = np.concatenate([[0], np.cumsum(self._efforts)])
        turning = np.interp(self._effort, self._effort[1:] - self._efforts / 2, radians / self._efforts) + 1e-9
        going = np.interp(self._effort, self._effort[1:] - self._efforts / 2, metres / self._efforts) + 1e-9
        self._bends = turning * going
        self._speed = min(speed / going[0], max(speed, grip.turn_rate / turning[0]))

        slowing_to_cruise = np.sqrt(np.maximum(speed**2 - 2 * grip.braking * self._effort, cruise**2))
        limits = np.minimum.reduce([slowing_to_cruise, grip.turn_rate / turning, np.sqrt(grip.sideways / self._bends)])
        if stretch.ends_route:
            limits[-1] = 0
        self._limits = self._reachable(limits[::-1], self._efforts[::-1], self._bends[::-1], grip.braking_at)[::-1]

    @property
    def is_too_fast(self) -> bool:
        """Whether the body sets out faster than it could brake from, for what lies ahead."""
        return bool(self._speed**2 > HARDEST_BRAKING * self._limits[0] ** 2)

    def progress(self) -> Array:
        """The route's metres in each frame, up to the stretch's end."""
        limits = self._limits.copy()
        # A body that is over its limit closes in on it as it brakes.
        excess = self._speed**2 - limits[0] ** 2
        spare_braking = (HARDEST_BRAKING - 1) * self._grip.braking
        closing = min(max(excess / (2 * spare_braking), 1e-9), self._effort[-1])
        limits = np.sqrt(limits**2 + max(excess, 0) * np.maximum(1 - self._effort / closing, 0))
        limits[0] = self._speed
        speeds = self._reachable(limits, self._efforts, self._bends, lambda _: self._grip.starting)

        seconds = 2 * self._efforts / np.maximum(speeds[1:] + speeds[:-1], 1e-3)
        times = np.concatenate([[0], np.cumsum(seconds)])
        frames = np.arange(int(times[-1] * FPS) + 2 * EASING_FRAMES)
        eased = curves.smooth(np.interp(frames / FPS, times, speeds), EASING_FRAMES)
        effort = np.cumsum(eased[1:] + eased[:-1]) / (2 * FPS)
        if self._stretch.ends_route:
            effort += (self._effort[-1] - effort[-1]) * curves.ease(frames[1:] / frames[-1])
        return np.interp(effort, self._effort, self._stretch.progress)

    def _reachable(self, limits: Array, efforts: Array, bends: Array, push_at: Callable[[float], float]) -> Array:
        """The speeds under some limits that a push in m/s^2 can gain. A bend takes its share of the grip first."""
        speeds = [float(limits[0])]
        for limit, effort, bend in zip(limits[1:].tolist(), efforts.tolist(), bends.tolist()):
            used = speeds[-1] ** 2 * bend / self._grip.sideways
            spare = sqrt(max(1 - used**2, LEAST_SPARE_GRIP**2))
            speeds.append(min(limit, sqrt(speeds[-1] ** 2 + 2 * push_at(speeds[-1]) * spare * effort)))
        return np.array(speeds)
