"""A take with its balls: what every writer is given."""

from dataclasses import dataclass

from ball_motion.rotations import Array
from ball_motion.take import Take

FLOOR = "floor"


@dataclass(frozen=True, eq=False)
class BallTrack:
    """A ball in each frame: world `centres` (frames, 3) in metres, `rotations` (frames, 4), and `contacts`
    (frames,): the joint that holds or strikes it, `floor`, or empty in flight."""

    kind: str
    radius: float
    centres: Array
    rotations: Array
    contacts: Array


@dataclass(frozen=True, eq=False)
class Performance:
    take: Take
    balls: tuple[BallTrack, ...] = ()
