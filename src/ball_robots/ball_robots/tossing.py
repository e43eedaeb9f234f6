"""A single arm tosses a ball to itself, with no more speed than its own tool has.

A hand that is scaled onto an arm seldom brakes faster than gravity, so a ball would never leave it. The arm therefore
makes a stroke of its own, where it is strongest: it speeds up straight upward, brakes hard, and waits under the ball.
Positions are in metres, in the frame of the arm's base.
"""

from dataclasses import dataclass
from enum import Enum, auto
from math import exp, inf, sqrt

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_physics import flight
from ball_robots.braking import approach
from ball_robots.single_arm import SingleArm
from ball_robots.toss_place import STROKE_LENGTH, find_toss_place

STROKE_ACCELERATION = 12.0
"""m/s^2 that the stroke asks for. Much more would bend its line."""
LONGEST_STROKE = 0.35
"""Seconds. A tool that has not reached the place of release by then is stuck, and gives up."""
BRAKING = 18.0
"""m/s^2 with which the tool is asked to drop away from the ball. It does as much of that as it can."""
HOMING_BRAKING = 6.0
"""m/s^2 with which the tool plans to stop at the bottom of its stroke."""
READY_METRES, READY_SPEED = 0.02, 0.3
"""A stroke starts once the tool is this near to its bottom, and moves at fewer m/s than this."""
SLOWEST_TOSS = 0.5
"""m/s. A slower ball would rise by about a centimetre, so the cup keeps it."""
FASTEST_DRIFT = 0.2
"""m/s across. The cup keeps a ball that would leave faster, since the arm might not get under it."""
SEATING_SECONDS = 0.05
"""The time constant with which a ball that lands off centre rolls to the middle of the cup."""
PATIENCE = 2.0
"""Seconds after the hand's last throw for which the arm stays ready for the next. It then follows the hand again."""
LONGEST_STEP = 0.05
"""Seconds. An arm that is stepped more seldom cannot time a stroke, and starts none."""


class _Phase(Enum):
    FOLLOWING = auto()
    WAITING = auto()
    RISING = auto()
    BRAKING = auto()
    FLYING = auto()


@dataclass
class _Flight:
    """The ball's state as it left the cup, and the seconds since then."""

    start: Array
    velocity: Array
    seconds: float

    @property
    def position(self) -> Array:
        return flight.fly(self.start, self.velocity, self.seconds)

    def landing(self, height: float) -> Array:
        """Return where it comes down through a height that is under its start."""
        rising = self.velocity[2]
        drop = max(self.start[2] - height, 0.0)
        seconds = (rising + sqrt(rising**2 + 2 * GRAVITY * drop)) / GRAVITY
        return flight.fly(self.start, self.velocity, seconds)


class Toss:
    """Steers an arm through each toss, and follows the ball. Call `step` after every step of the arm.

    The ball's `position` is that which the tool would have if the ball lay in its cup. An arm that is too weak to
    toss anywhere in its box keeps the ball, and only follows the hand.
    """

    def __init__(self, arm: SingleArm) -> None:
        self._arm = arm
        place = find_toss_place(arm)
        self._is_able = place is not None
        self._top = arm.tool_position if place is None else place
        self._bottom = self._top - rot.UP * STROKE_LENGTH
        self.reset()

    def reset(self) -> None:
        """Put the ball in the cup, and give the arm back to the hand that it follows."""
        self._phase = _Phase.FOLLOWING
        self._tool = self._arm.tool_position
        self._velocity = np.zeros(3)
        self._last_step = LONGEST_STEP
        self._stroke_seconds = 0.0
        self._is_asked = False
        self._seconds_since_asked = inf
        self._offset = np.zeros(3)
        self.position = self._tool
        self._arm.steered_velocity = None

    def ask(self) -> None:
        """Ask for a toss, which starts as soon as the arm is ready. Several that wait count as one."""
        if self._is_able:
            self._is_asked = True
            self._seconds_since_asked = 0.0

    def step(self, seconds: float) -> None:
        """Take in where the tool has gone in these seconds, and steer its next step."""
        tool = self._arm.tool_position
        velocity = (tool - self._tool) / seconds
        self._seconds_since_asked += seconds
        self._advance_phase(seconds, tool, velocity)

        if self._phase == _Phase.FLYING:
            self._fly(seconds, tool)
        else:
            self._offset = self._offset * exp(-seconds / SEATING_SECONDS)
            self.position = tool + self._offset
        self._tool = tool
        self._velocity = velocity
        self._last_step = seconds
        self._arm.steered_velocity = self._wanted_velocity()

    def _advance_phase(self, seconds: float, tool: Array, velocity: Array) -> None:
        is_wanted = self._seconds_since_asked < PATIENCE and seconds < LONGEST_STEP
        if self._phase in (_Phase.FOLLOWING, _Phase.WAITING):
            self._phase = _Phase.WAITING if is_wanted else _Phase.FOLLOWING
            is_ready = rot.norm(tool - self._bottom) < READY_METRES and rot.norm(velocity) < READY_SPEED
            if is_wanted and is_ready and self._is_asked:
                self._phase = _Phase.RISING
                self._is_asked = False
                self._stroke_seconds = 0.0
        elif self._phase == _Phase.RISING:
            self._stroke_seconds += seconds
            height_after_step = tool[2] + velocity[2] * seconds
            if height_after_step >= self._top[2] or self._stroke_seconds > LONGEST_STROKE:
                self._phase = _Phase.BRAKING
        elif self._phase == _Phase.BRAKING:
            # Each velocity is a step's mean, so it holds at the middle of that step.
            braking = (self._velocity[2] - velocity[2]) / ((seconds + self._last_step) / 2)
            if self._velocity[2] < SLOWEST_TOSS:
                self._phase = _Phase.WAITING
            elif braking > GRAVITY:
                self._release()

    def _release(self) -> None:
        """Let the ball go on as the tool moved in the step before, unless it would drift away."""
        velocity = self._velocity - rot.UP * (GRAVITY * self._last_step / 2)
        if rot.norm(velocity[:2]) <= FASTEST_DRIFT:
            self._phase = _Phase.FLYING
            self._flight = _Flight(self.position, velocity, seconds=0.0)

    def _fly(self, seconds: float, tool: Array) -> None:
        self._flight.seconds += seconds
        self.position = self._flight.position
        if self.position[2] <= tool[2]:
            self._phase = _Phase.WAITING
            self.position[2] = tool[2]
            self._offset = self.position - tool

    def _wanted_velocity(self) -> Array | None:
        """Return what the tool should do in its next step, which is taken to be as long as the last."""
        if self._phase == _Phase.FOLLOWING:
            return None
        if self._phase == _Phase.WAITING:
            return self._velocity_toward(self._bottom)
        if self._phase == _Phase.RISING:
            return rot.UP * (self._velocity[2] + STROKE_ACCELERATION * self._last_step)

        hardest_drop = self._velocity[2] - BRAKING * self._last_step
        if self._phase == _Phase.BRAKING:
            return rot.UP * hardest_drop
        velocity = self._velocity_toward(self._flight.landing(self._bottom[2]))
        velocity[2] = max(velocity[2], hardest_drop)
        return velocity

    def _velocity_toward(self, position: Array) -> Array:
        (move,) = approach((position - self._tool)[None], np.zeros((1, 3)), self._last_step, HOMING_BRAKING)
        return move / self._last_step
