"""The avatar as a rig that animation tools expect: y up, facing +z, at rest in a T-pose."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.performance import BallTrack, Performance
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDE_SIGN, SIDES, below, to_local

TO_Y_UP = rot.from_matrix(np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]]))
_TIPS = {
    "head": (0, 0, 0.18),
    "l_hand": (0, 0, -0.1),
    "l_toe": (0.07, 0, 0),
    "r_hand": (0, 0, -0.1),
    "r_toe": (0.07, 0, 0),
}
"""Metres from the last joint of each chain to its End Site, on the standard avatar."""


@dataclass(frozen=True, eq=False)
class Placement:
    """A point p of a rig is at `unit * rotate(rotation, p) + shift` in the world."""

    rotation: Array
    unit: float
    shift: Array

    @classmethod
    def y_up(cls, unit: float) -> "Placement":
        return cls(rot.inverse(TO_Y_UP), unit, np.zeros(3))

    def to_world(self, points: Array) -> Array:
        return points @ (rot.to_matrix(self.rotation).T * self.unit) + self.shift

    def to_rig(self, points: Array) -> Array:
        return (points - self.shift) @ (rot.to_matrix(self.rotation) / self.unit)

    def turn_to_rig(self, rotations: Array) -> Array:
        return rot.multiply(rot.multiply(rot.inverse(self.rotation), rotations), self.rotation)


def t_pose() -> Array:
    """Return the world rotations (joints, 4) of the avatar in a T-pose, in y-up axes."""
    pose = np.tile(rot.IDENTITY, (len(JOINTS), 1))
    for side in SIDES:
        pose[below(f"{side}_shoulder")] = rot.about(rot.FORWARD, SIDE_SIGN[side] * np.pi / 2)
    return rot.multiply(TO_Y_UP, pose)


def avatar_rig(performance: Performance, unit: float) -> Rig:
    """Return the body alone as a rig, in a unit of so many metres."""
    take = performance.take
    rest = t_pose()
    local = np.tile(rot.IDENTITY, (len(take), len(JOINTS) + len(_TIPS), 1))
    for block in blocks(len(take)):
        from_rest = rot.multiply(rot.multiply(TO_Y_UP, take.rotations[block]), rot.inverse(rest))
        local[block, : len(JOINTS)] = to_local(from_rest)
    offsets = rot.rotate(rest[PARENTS], take.skeleton.offsets)
    tips = [INDEX[joint] for joint in _TIPS]
    tip_offsets = rot.rotate(rest[tips], np.array(list(_TIPS.values())) * take.skeleton.scale)
    return Rig(
        names=JOINTS + (END_SITE,) * len(tips),
        parents=(-1, *PARENTS[1:].tolist(), *tips),
        offsets=np.vstack([offsets, tip_offsets]) / unit,
        rotations=local,
        translations={0: rot.rotate(TO_Y_UP, take.root) / unit},
        fps=take.fps,
    )


def with_balls(rig: Rig, balls: Sequence[BallTrack], placement: Placement) -> Rig:
    """Return the rig with each ball as a last child of its root, and an End Site one radius up.

    BVH readers take one root only, so a ball's channels undo that root's motion.
    """
    root_position = rig.translations.get(0, rig.offsets[0])
    root_rotation = rig.rotations[:, 0]
    for ball in balls:
        index = len(rig.names)
        name = next(f"ball{number}" for number in itertools.count() if f"ball{number}" not in rig.names)
        tip_offset = placement.to_rig(placement.shift + rot.UP * ball.radius)
        rotations = np.tile(rot.IDENTITY, (len(rig), 2, 1))
        rotations[:, 0] = rot.multiply(rot.inverse(root_rotation), placement.turn_to_rig(ball.rotations))
        translation = rot.unrotate(root_rotation, placement.to_rig(ball.centres) - root_position)
        rig = replace(
            rig,
            names=(*rig.names, name, END_SITE),
            parents=(*rig.parents, 0, index),
            offsets=np.vstack([rig.offsets, np.zeros(3), tip_offset]),
            rotations=np.concatenate([rig.rotations, rotations], axis=1),
            translations=rig.translations | {index: translation},
        )
    return rig


def performance_rig(performance: Performance, unit: float = 0.01) -> Rig:
    """Return the body and its balls as a rig, by default in centimetres."""
    return with_balls(avatar_rig(performance, unit), performance.balls, Placement.y_up(unit))


def balls_alone(rig: Rig, count: int) -> Rig:
    """Return the last balls that `with_balls` added. One is the root itself, and several hang from a still root."""
    first = len(rig.names) - 2 * count  # Each ball is followed by its End Site.
    positions, rotations = rig.world_of(range(first, len(rig.names), 2))
    local = np.tile(rot.IDENTITY, (len(rig), 2 * count, 1))
    local[:, ::2] = rotations
    starts = range(0, 2 * count, 2)
    balls = Rig(
        names=rig.names[first:],
        parents=tuple(parent for start in starts for parent in (-1, start)),
        offsets=rig.offsets[first:],
        rotations=local,
        translations={start: positions[:, start // 2] for start in starts},
        fps=rig.fps,
    )
    return balls.under_one_root("balls")
