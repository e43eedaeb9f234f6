"""What an arm's controller and a humanoid's share: the moves that a person asks for, and what they tell of play."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.rotations import Array
from ball_robots.keepup.control.impact import Strike
from ball_robots.keepup.control.rally import Count, Court, Rally
from ball_robots.keepup.signals import BallEstimate, MotorCommand, RobotState, Trajectory

MOVES = ("higher", "lower", "left", "right", "stop", "serve")
USUAL_HEIGHT = 0.3
HEIGHTS = (0.15, 0.6)
"""Metres from the strike to the top of the flight."""
HEIGHT_STEP = 0.1
"""Metres by which `higher` and `lower` change it, at a power of 1."""
DISABLED, STOPPED, WAITING, PLAYING, RECOVERING = "disabled", "stopped", "waiting", "playing", "recovering"


@dataclass(frozen=True, eq=False)
class Footing:
    """A humanoid's centre of mass (3,), and the corners (n, 3) of the area that its feet cover."""

    centre_of_mass: Array
    support: Array


@dataclass(frozen=True, eq=False)
class Status:
    """As ball_msgs/KeepUpState. `serve_point` is where the ball should be dropped from, while one is wanted."""

    stage: str
    limb: str
    height: float
    restitution: float
    count: Count
    strike: Strike | None
    serve_point: Array | None
    footing: Footing | None


class Controller(ABC):
    """Give it each estimate of the ball with `see`, and the robot's state with `step` once in each `period`.

    `fault` says why it has disabled itself, if it has.
    """

    period: float
    limb: str
    court: Court

    def __init__(self, height: float) -> None:
        low, high = HEIGHTS
        if not low <= height <= high:
            raise BallError(f"the height {height:g} is out of range; give metres from {low:g} to {high:g}")
        self.rally = Rally(height)
        self._first_height = height
        self.is_enabled = True
        self.fault = ""
        self._is_stopped = False

    @abstractmethod
    def step(self, state: RobotState) -> Trajectory | MotorCommand | None:
        """Return the command that is to take effect one period after this measurement, or None to send nothing."""

    @abstractmethod
    def step_blind(self, time: float) -> Trajectory | MotorCommand | None:
        """Give up the ball and come to rest without a measurement. Call it while the robot's state is stale."""

    @abstractmethod
    def _go_to_side(self, side: str) -> None: ...

    @abstractmethod
    def _is_ready(self) -> bool:
        """Return whether it could take a serve."""

    def _is_recovering(self) -> bool:
        return False

    def _footing(self) -> Footing | None:
        return None

    @property
    def wants_play(self) -> bool:
        return self.is_enabled and not self._is_stopped

    @property
    def serve_point(self) -> Array | None:
        wants_ball = self.wants_play and self.rally.strike is None and self._is_ready()
        return self.rally.serve_point(self.court) if wants_ball else None

    def see(self, estimate: BallEstimate) -> None:
        self.rally.see(estimate)

    def enable(self) -> None:
        self.is_enabled = True
        self.fault = ""

    def clear_count(self) -> None:
        """Let go of the ball, and count from nothing again."""
        self.rally.let_go()
        self.rally.count = Count()

    def disable(self) -> None:
        self.is_enabled = False
        self.rally.let_go()

    def ask(self, move: str, power: float = 1.0) -> None:
        """Play one of `MOVES`, or raise the reason why not. The power of a `serve` scales the first height."""
        if move not in MOVES:
            raise UnknownNameError("move", move, MOVES)
        if not (isfinite(power) and power > 0):
            raise BallError(f"the power {power:g} cannot be played; give a number above 0")
        if not self.is_enabled:
            raise BallError("the robot is disabled; call robot/enable")
        if move == "stop":
            self._is_stopped = True
            self.rally.let_go()
        elif move == "serve":
            self._is_stopped = False
            self.rally.height = float(np.clip(self._first_height * power, *HEIGHTS))
        elif move == "higher":
            self._change_height(HEIGHT_STEP * power)
        elif move == "lower":
            self._change_height(-HEIGHT_STEP * power)
        else:
            self._go_to_side(move)

    def status(self) -> Status:
        rally = self.rally
        return Status(
            stage=self._stage(),
            limb=self.limb,
            height=rally.height,
            restitution=self.court.impact.restitution,
            count=replace(rally.count),
            strike=rally.strike,
            serve_point=self.serve_point,
            footing=self._footing(),
        )

    def _stage(self) -> str:
        if self._is_recovering():
            return RECOVERING
        if not self.is_enabled:
            return DISABLED
        if self._is_stopped:
            return STOPPED
        return PLAYING if self.rally.strike else WAITING

    def _change_height(self, change: float) -> None:
        height = float(np.clip(self.rally.height + change, *HEIGHTS))
        if abs(height - self.rally.height) < 1e-9:
            raise BallError(f"the height is at its limit of {height:g} m")
        self.rally.height = height
