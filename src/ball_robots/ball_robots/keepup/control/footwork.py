"""Decides which feet a humanoid stands on, where its weight goes, and when it must step. Places are as in `balance`."""

from enum import Enum, auto

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.keepup.control.balance import Balance, Stance
from ball_robots.keepup.control.biped import OUTWARD, Biped

SHIFT_SPEED = 0.3
"""m/s at which the weight is moved from foot to foot."""
ON_ONE_FOOT = np.array([0.025, 0.008])
"""Metres from the middle of a sole within which the capture point must be, before the other foot is lifted."""
TOLERATED_ON_ONE, TOLERATED_ON_TWO = 0.003, 0.01
"""Metres by which the capture point may leave the feet before a step is taken."""
CALM_STEP, QUICK_STEP = 0.6, 0.24
"""Seconds."""
LAST_AIM = 0.05
"""Seconds before it lands, from which a foot's place is fixed."""
TOUCHDOWN = 0.003
"""Metres above the floor at which a sole counts as planted."""
LATEST_TOUCHDOWN = 0.15
"""Seconds after which a foot that is late is taken to have landed on something."""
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
        self._width = biped.stance_width
        self.phase = Phase.STANDING
        self.free = 1
        self.goal = stance.soles.mean(axis=0)
        self.foothold = self.goal
        self.step_start = 0.0
        self.step_end = -np.inf
        self.is_recovering = False
        self._is_hurried = False

    @property
    def planted(self) -> list[int]:
        return [0, 1] if self.phase in (Phase.STANDING, Phase.SHIFTING) else [1 - self.free]

    def update(self, time: float, seconds: float, stance: Stance, raised: int | None) -> None:
        """Go on by so many seconds. `raised` is the side whose foot is wanted in the air, if any."""
        if self.phase == Phase.STEPPING:
            self._go_on_stepping(time, stance)
        elif self.phase == Phase.RAISED:
            if self._balance.excess(stance, self.planted) > TOLERATED_ON_ONE:
                self._hurry(time, stance)
            elif raised != self.free:
                self._step_calmly(time, stance)
        elif self._balance.excess(stance, self.planted) > TOLERATED_ON_TWO:
            self.free = int(rot.norm(stance.soles - stance.capture).argmax())
            self._hurry(time, stance)
        else:
            self._stand(time, stance, raised)

        if self.phase == Phase.STANDING:
            way = stance.soles.mean(axis=0) - self.goal
        else:
            way = stance.soles[1 - self.free] - self.goal
        stride = SHIFT_SPEED * seconds
        self.goal = self.goal + (way * stride / max(rot.norm(way), stride) if len(self.planted) == 2 else way)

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

    def _hurry(self, time: float, stance: Stance) -> None:
        is_under_way = self.phase == Phase.STEPPING
        self.phase = Phase.STEPPING
        self._is_hurried = True
        self.is_recovering = True
        if is_under_way:
            self.step_end = min(self.step_end, time + QUICK_STEP)
        else:
            self.step_start = time
            self.step_end = time + QUICK_STEP
        self._aim(time, stance)

    def _aim(self, time: float, stance: Stance) -> None:
        if self.step_end - time > LAST_AIM:
            self.foothold = self._balance.foothold(stance, self.free, self.step_end - time)

    def _go_on_stepping(self, time: float, stance: Stance) -> None:
        is_down = stance.heights[self.free] < TOUCHDOWN and time > self.step_end - LAST_AIM
        if is_down or time > self.step_end + LATEST_TOUCHDOWN:
            self.phase = Phase.STANDING
            self.goal = self._balance.nearest_support(stance.capture, stance.soles)
        elif self._is_hurried:
            self._aim(time, stance)
        elif self._balance.excess(stance, self.planted) > TOLERATED_ON_ONE:
            self._hurry(time, stance)
