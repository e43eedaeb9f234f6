"""Decides which feet a humanoid stands on, where its weight goes, and when it must step. Places are as in `balance`."""

from enum import Enum, auto

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.keepup.control.balance import Balance, Stance
from ball_robots.keepup.control.biped import OUTWARD, Biped
from ball_robots.keepup.control.footholds import Footholds

SHIFT_SPEED = 0.3
"""m/s at which the weight is moved from foot to foot."""
ON_ONE_FOOT = np.array([0.025, 0.008])
"""Metres from the middle of a sole within which the capture point must be, before the other foot is lifted."""
TOLERATED_ON_ONE, TOLERATED_ON_TWO = 0.003, 0.01
"""Metres by which the capture point may leave the feet before a step is taken."""
CALM_STEP = 0.6
"""Seconds."""
RETHINKING = 0.06
"""Seconds from the start of a hurried step, in which it may still be changed for another, as a push goes on."""
LAST_AIM = 0.05
"""Seconds before it lands, from which a foot's place is fixed."""
TOUCHDOWN = 0.003
"""Metres above the floor at which a sole counts as planted."""
LATEST_TOUCHDOWN = 0.15
"""Seconds after which a foot that is late is taken to have landed on something."""
JUST_LANDED = 0.1
"""Seconds after a step in which the next is the other foot's."""
SETTLING_SECONDS = 0.5
"""For which the robot stands still after a step."""
SQUARE = 0.03
"""Metres by which the feet may be out of their standing places."""


class Phase(Enum):
    STANDING = auto()
    SHIFTING = auto()
    RAISED = auto()
    STEPPING = auto()


class Footwork:
    """`free` is the side of the foot that is up, or is about to be. `goal` is where the capture point should be.

    A foot that is `STEPPING` left at `step_start`, and is to be at `foothold` at `step_end`.
    """

    def __init__(self, biped: Biped, balance: Balance, stance: Stance) -> None:
        self._balance = balance
        self._footholds = Footholds(biped, balance)
        self._width = biped.stance_width
        self.phase = Phase.STANDING
        self.free = 1
        self.goal = stance.soles.mean(axis=0)
        self.foothold = self.goal
        self.step_start = 0.0
        self.step_end = -np.inf
        self.is_recovering = False
        self._is_hurried = False
        self._crosses = False
        self._hurry_time = -np.inf

    @property
    def planted(self) -> list[int]:
        return [0, 1] if self.phase in (Phase.STANDING, Phase.SHIFTING) else [1 - self.free]

    def aim(self, stance: Stance) -> Array:
        """Return the place that the stepping foot should now make for."""
        return self._footholds.way_round(stance, self.free, self.foothold)

    def update(self, time: float, seconds: float, stance: Stance, raised: int | None) -> None:
        """Go on by so many seconds. `raised` is the side whose foot is wanted in the air, if any."""
        if self.phase == Phase.STEPPING:
            self._go_on_stepping(time, stance)
        elif self.phase == Phase.RAISED:
            if self._balance.excess(stance, self.planted) > TOLERATED_ON_ONE:
                self._hurry(time, stance, [self.free])
            elif raised != self.free:
                self._step_calmly(time, stance)
        elif self._balance.excess(stance, self.planted) > TOLERATED_ON_TWO:
            has_just_landed = time < self.step_end + JUST_LANDED
            self._hurry(time, stance, [1 - self.free] if has_just_landed else [0, 1])
        else:
            self._stand(time, stance, raised)

        self._move_goal(seconds, stance)

    def _move_goal(self, seconds: float, stance: Stance) -> None:
        planted = stance.soles[1 - self.free]
        if self.phase == Phase.STEPPING and self._is_hurried:
            self.goal = self._footholds.goal(stance, self.free, self._crosses)
        elif len(self.planted) == 1:
            self.goal = planted
        else:
            way = (planted if self.phase == Phase.SHIFTING else stance.soles.mean(axis=0)) - self.goal
            stride = SHIFT_SPEED * seconds
            self.goal = self.goal + way * stride / max(rot.norm(way), stride)

    def _stand(self, time: float, stance: Stance, raised: int | None) -> None:
        if time < self.step_end + SETTLING_SECONDS:
            return
        is_square = rot.norm(stance.soles[1] - self._beside(stance, 1)) < SQUARE
        if is_square:
            self.is_recovering = False
            if raised is None:
                self.phase = Phase.STANDING
                return
            self.free = raised
        elif self.phase == Phase.STANDING:
            self.free = int(rot.norm(stance.soles - stance.capture).argmax())
        self.phase = Phase.SHIFTING

        if (abs(stance.capture - stance.soles[1 - self.free]) < ON_ONE_FOOT).all():
            if is_square:
                self.phase = Phase.RAISED
                self.step_start = time
            else:
                self._step_calmly(time, stance)

    def _beside(self, stance: Stance, side: int) -> Array:
        """Return where a foot stands when it is square with the other."""
        return stance.soles[1 - side] + [0, OUTWARD[side] * self._width]

    def _step_calmly(self, time: float, stance: Stance) -> None:
        self.phase = Phase.STEPPING
        self._is_hurried = False
        self.step_start = time
        self.step_end = time + CALM_STEP
        self.foothold = self._beside(stance, self.free)

    def _hurry(self, time: float, stance: Stance, sides: list[int]) -> None:
        if self.phase != Phase.STEPPING:
            self.step_start = time
        self.phase = Phase.STEPPING
        self.is_recovering = True
        self._is_hurried = True
        self._hurry_time = time
        self._choose_step(stance, sides)

    def _choose_step(self, stance: Stance, sides: list[int]) -> None:
        step = self._footholds.best(stance, sides)
        self.free = step.side
        self.foothold = step.place
        self.step_end = self._hurry_time + step.seconds
        self._crosses = step.crosses

    def _go_on_stepping(self, time: float, stance: Stance) -> None:
        is_down = stance.heights[self.free] < TOUCHDOWN and time > self.step_end - LAST_AIM
        if is_down or time > self.step_end + LATEST_TOUCHDOWN:
            self.phase = Phase.STANDING
            self.step_end = time
            self.goal = self._balance.nearest_support(stance.capture, stance.soles)
        elif not self._is_hurried:
            if self._balance.excess(stance, self.planted) > TOLERATED_ON_ONE:
                self._hurry(time, stance, [self.free])
        elif time < self._hurry_time + RETHINKING:
            self._choose_step(stance, [self.free])
        elif time < self.step_end - LAST_AIM:
            self.foothold = self._footholds.aimed(stance, self.free, self.step_end - time, self._crosses).place
