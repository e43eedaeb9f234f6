"""What the fingers do, given what the body and the balls do."""

from collections.abc import Sequence

from ball_motion.hand_shapes import relaxed
from ball_motion.held import Prop
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.take import Take


def fingers_of(performance: Performance, who: str = "") -> Array:
    return performance.fingers.get(who, relaxed(len(performance.take)))


class LiveFingers:
    def __init__(self) -> None:
        self._fingers = relaxed()

    def step(
        self,
        time: float,
        pose: Take,
        balls: Sequence[tuple[Array, Array, float]] = (),
        held: Sequence[Prop] = (),
        move: str = "",
    ) -> Array:
        return self._fingers
