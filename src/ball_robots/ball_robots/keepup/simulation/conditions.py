"""How far a simulated run is from ideal."""

from dataclasses import dataclass

from ball_motion.errors import BallError
from ball_robots.keepup.tracker import LONGEST_DELAY, USUAL_NOISE

RANGES = {"noise": (0.0, 0.05), "delay": (0.0, LONGEST_DELAY), "mismatch": (0.0, 0.25)}


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The camera's `noise` is a standard deviation in metres on each axis, and its `delay` is in seconds.

    The ball's restitution and each link's mass differ from the controller's by a share of up to `mismatch`.
    The `seed` settles those, and all other chance.
    """

    noise: float = USUAL_NOISE
    delay: float = 0.02
    mismatch: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if not low <= value <= high:
                raise BallError(f"the {name} {value:g} is out of range; give a number from {low:g} to {high:g}")
        if self.seed < 0:
            raise BallError(f"the seed {self.seed} is negative; give a whole number from 0")
