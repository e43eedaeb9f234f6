"""A take with its balls: what every writer is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take

FLOOR = "floor"
BALL_RADII = {"football": 0.11, "basketball": 0.12, "juggling": 0.034}


@dataclass(frozen=True, eq=False)
class BallTrack:
    """A ball in each frame: world `centres` (frames, 3) in metres, `rotations` (frames, 4), and `contacts`
    (frames,): the joint that holds or strikes it, `floor`, or empty in flight."""

    kind: str
    radius: float
    centres: Array
    rotations: Array
    contacts: Array

    def __getitem__(self, frames: slice | Array) -> "BallTrack":
        return BallTrack(self.kind, self.radius, self.centres[frames], self.rotations[frames], self.contacts[frames])


@dataclass(frozen=True, eq=False)
class Performance:
    """A take, and a track of the same frames for each of its balls.

    `others` are further players by name, with the same frames. A contact with one of them reads `name/joint`.
    """

    take: Take
    balls: tuple[BallTrack, ...] = ()
    others: Mapping[str, Take] = field(default_factory=dict)
    props: tuple[StageProp, ...] = ()

    def resampled(self, fps: float) -> "Performance":
        """Return the same at another frame rate. Each frame has the contacts of the nearest old one."""
        take = self.take.resampled(fps)
        old_frames = np.arange(len(self.take))
        frames = take.times * self.take.fps
        nearest = frames.round().astype(int).clip(0, old_frames[-1])
        balls = [
            replace(
                ball,
                centres=curves.linear(old_frames, ball.centres, frames),
                rotations=rot.unit(curves.linear(old_frames, rot.continuous(ball.rotations), frames)),
                contacts=ball.contacts[nearest],
            )
            for ball in self.balls
        ]
        others = {name: other.resampled(fps) for name, other in self.others.items()}
        return Performance(take, tuple(balls), others, self.props)
