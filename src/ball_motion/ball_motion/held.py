"""Things that a body holds, such as a paddle."""

from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take

SHAPES = ("box", "cylinder", "sphere")


@dataclass(frozen=True, eq=False)
class Prop:
    """A rigid thing that is fixed to a `joint`: a box, a cylinder along z, or a sphere.

    `size` is its extent along x, y and z. `position` and `rotation` (xyzw) are in the joint's frame.
    """

    name: str
    joint: str
    shape: str
    size: tuple[float, float, float]
    position: tuple[float, float, float] = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    colour: tuple[float, float, float] = (0.7, 0.7, 0.7)


@dataclass(frozen=True, eq=False)
class HeldProp:
    """`is_held` (frames,) says when a player has the prop. `who` is a further player's name, or empty for the first."""

    prop: Prop
    is_held: Array
    who: str = ""

    def __getitem__(self, frames: slice | Array) -> "HeldProp":
        return replace(self, is_held=self.is_held[frames])

    def poses(self, take: Take) -> tuple[Array, Array]:
        """Return its positions (frames, 3) and rotations (frames, 4) in the world, given its holder's take."""
        rotations = rot.multiply(take.rotations[:, INDEX[self.prop.joint]], np.array(self.prop.rotation))
        return take.point(self.prop.joint, np.array(self.prop.position)), rotations
