"""A stretch of the avatar's motion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.blocks import BLOCK_FRAMES, blocks, in_blocks
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, MIRROR, Skeleton


@dataclass(frozen=True, eq=False)
class Take:
    """`root` (frames, 3) is the pelvis in metres; `rotations` (frames, joints, 4) are in the world.

    World rotations make FK one matrix product and let IK edit a limb without touching the rest.
    `notes` say what was assumed when it was read, and `warnings` what was repaired or looks wrong.
    A slice shares its arrays.
    """

    skeleton: Skeleton
    root: Array
    rotations: Array
    fps: float
    name: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.root)

    def __getitem__(self, frames: slice | Array | list[int]) -> "Take":
        return self.with_motion(self.root[frames], self.rotations[frames])

    def with_motion(self, root: Array, rotations: Array) -> "Take":
        return Take(self.skeleton, root, rotations, self.fps, self.name, self.notes, self.warnings)

    def copy(self) -> "Take":
        return self.with_motion(self.root.copy(), self.rotations.copy())

    @property
    def times(self) -> Array:
        return np.arange(len(self)) / self.fps

    def positions(self) -> Array:
        """Return every joint in the world: (frames, joints, 3)."""
        if len(self.root) > BLOCK_FRAMES:
            return in_blocks(len(self), lambda block: self[block].positions())
        return self.skeleton.positions(self.root, self.rotations)

    def position(self, joint: str) -> Array:
        """Return one joint in the world: (frames, 3)."""
        if len(self.root) > BLOCK_FRAMES:
            return in_blocks(len(self), lambda block: self[block].position(joint))
        return self.skeleton.position(joint, self.root, self.rotations)

    def point(self, joint: str, offset: Array) -> Array:
        """Return a point that is fixed in a joint's frame, in the world: (frames, 3)."""
        return self.position(joint) + rot.rotate(self.rotations[:, INDEX[joint]], offset)

    def at(self, frames: Array) -> "Take":
        """Return the poses at fractional frames, by a cubic through the frames around each."""
        if len(frames) > BLOCK_FRAMES:
            return join([self.at(frames[block]) for block in blocks(len(frames))])
        taps, weights = curves.cubic_taps(len(self), frames)
        weights = weights[:, None]
        near = self.rotations[taps]
        near *= np.copysign(1.0, rot.dot(near, near[:, 1:2]))[..., None]  # Only quaternions of like sign can be mixed.
        rotations = (weights @ near.reshape(len(taps), 4, -1)).reshape(len(taps), -1, 4)
        root = (weights @ self.root[taps])[:, 0]
        return self.with_motion(root, rot.unit(rotations))

    def resampled(self, fps: float) -> "Take":
        """Return the same motion at another frame rate."""
        count = int((len(self) - 1) * fps / self.fps + 1e-3) + 1
        return replace(self.at(np.arange(count) * self.fps / fps), fps=fps)

    def smoothed(self, seconds: float) -> "Take":
        """Return the take blurred in time by a Gaussian with this standard deviation."""
        sigma = seconds * self.fps
        rotations = rot.unit(curves.smooth(rot.continuous(self.rotations), sigma))
        return self.with_motion(curves.smooth(self.root, sigma), rotations)

    def mirrored(self) -> "Take":
        """Return the take with left and right swapped, in the plane y = 0."""
        return self.with_motion(self.root * [1, -1, 1], self.rotations[:, MIRROR] * [-1, 1, -1, 1])

    def placed(self, turn: float, shift: complex) -> "Take":
        """Return the take turned by radians about the world's z axis, and then shifted along the floor by x + iy."""
        root = self.root.copy()
        root[:, :2] = from_floor(on_floor(root) * np.exp(1j * turn) + shift)[:, :2]
        yaw = rot.about(rot.UP, turn)
        return self.with_motion(root, in_blocks(len(root), lambda block: rot.multiply(yaw, self.rotations[block])))

    def blended(self, other: "Take", weight: Array) -> "Take":
        """Blend frame by frame, from this take at weight 0 to the other at 1."""
        root = self.root + (other.root - self.root) * weight[:, None]
        return self.with_motion(root, rot.blend(self.rotations, other.rotations, weight[:, None]))


def join(takes: Sequence[Take]) -> Take:
    """Return the takes one after another, with the skeleton and rate of the first."""
    root = np.concatenate([take.root for take in takes])
    return takes[0].with_motion(root, np.concatenate([take.rotations for take in takes]))


def on_floor(points: Array) -> Array:
    """Return points (..., 3) as x + iy, in which a turn about z is a product."""
    return points[..., 0] + 1j * points[..., 1]


def from_floor(places: Array | complex) -> Array:
    """Return x + iy as points (..., 3) at height 0."""
    flat = np.asarray(places)
    points = np.zeros((*flat.shape, 3))
    points[..., 0] = flat.real
    points[..., 1] = flat.imag
    return points
