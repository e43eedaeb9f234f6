"""The avatar as a rig that animation tools expect: y up, facing +z, at rest in a T-pose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.performance import BallTrack, Performance
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDE_SIGN, SIDES, below, to_local

TO_Y_UP = rot.from_matrix(np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]]))
_TIPS = {"head": (0, 0, 0.18)} | {
    f"{s}_{part}": tip for s in SIDES for part, tip in (("hand", (0, 0, -0.1)), ("toe", (0.07, 0, 0)))
}


@dataclass(frozen=True, eq=False)
class Placement:
    """A point p of a rig is at `unit * rotate(turn, p) + shift` in the world."""

    turn: Array
    unit: float
    shift: Array

    @classmethod
    def y_up(cls, unit: float) -> "Placement":
        return cls(rot.inverse(TO_Y_UP), unit, np.zeros(3))

    def to_world(self, points: Array) -> Array:
        return points @ (rot.to_matrix(self.turn).T * self.unit) + self.shift

    def to_rig(self, points: Array) -> Array:
        return (points - self.shift) @ (rot.to_matrix(self.turn) / self.unit)

    def turn_to_rig(self, rotations: Array) -> Array:
        return rot.multiply(rot.multiply(rot.inverse(self.turn), rotations), self.turn)


def t_pose() -> Array:
    """World rotations (joints, 4) of the avatar in a T-pose, in y-up axes."""
    pose = np.tile(rot.IDENTITY, (len(JOINTS), 1))
    for side in SIDES:
        pose[below(f"{side}_shoulder")] = rot.about(rot.FORWARD, SIDE_SIGN[side] * np.pi / 2)
    return rot.multiply(TO_Y_UP, pose)


def avatar_rig(performance: Performance, unit: float) -> Rig:
    """The body alone, in a unit of so many metres."""
    take, rest = performance.take, t_pose()
    local = to_local(rot.multiply(rot.multiply(TO_Y_UP, take.rotations), rot.inverse(rest)))
    offsets = rot.rotate(rest[PARENTS], take.skeleton.offsets)
    tips = [INDEX[joint] for joint in _TIPS]
    tip_offsets = rot.rotate(rest[tips], np.array(list(_TIPS.values())) * take.skeleton.scale)
    return Rig(
        names=JOINTS + (END_SITE,) * len(tips),
        parents=(-1, *PARENTS[1:].tolist(), *tips),
        offsets=np.vstack([offsets, tip_offsets]) / unit,
        rotations=np.concatenate([local, np.tile(rot.IDENTITY, (len(take), len(tips), 1))], axis=1),
        translations={0: rot.rotate(TO_Y_UP, take.root) / unit},
        fps=take.fps,
    )


def with_balls(rig: Rig, balls: Sequence[BallTrack], placement: Placement) -> Rig:
    """The rig with each ball as a last child of its root, and an End Site one radius up.

    BVH readers take one root only, so a ball's channels undo that root's motion.
    """
    root_place, root_turn = rig.translations.get(0, rig.offsets[0]), rig.rotations[:, 0]
    for ball in balls:
        index, name = len(rig.names), next(f"ball{n}" for n in range(len(rig.names) + 1) if f"ball{n}" not in rig.names)
        turns = np.tile(rot.IDENTITY, (len(rig), 2, 1))
        turns[:, 0] = rot.multiply(rot.inverse(root_turn), placement.turn_to_rig(ball.rotations))
        rig = replace(
            rig,
            names=(*rig.names, name, END_SITE),
            parents=(*rig.parents, 0, index),
            offsets=np.vstack([rig.offsets, np.zeros(3), placement.to_rig(placement.shift + rot.UP * ball.radius)]),
            rotations=np.concatenate([rig.rotations, turns], axis=1),
            translations=rig.translations
            | {index: rot.unrotate(root_turn, placement.to_rig(ball.centres) - root_place)},
        )
    return rig


def performance_rig(performance: Performance, unit: float = 0.01) -> Rig:
    """The body and its balls, by default in centimetres."""
    return with_balls(avatar_rig(performance, unit), performance.balls, Placement.y_up(unit))


def balls_alone(rig: Rig, count: int) -> Rig:
    """The last balls that `with_balls` added. One is the root itself; several hang from a still root."""
    positions, rotations = rig.world()
    kept, first = slice(len(rig.names) - 2 * count, None), int(count > 1)
    turns = np.tile(rot.IDENTITY, (len(rig), first + 2 * count, 1))
    turns[:, first::2] = rotations[:, kept][:, ::2]
    return Rig(
        names=("balls",) * first + rig.names[kept],
        parents=(-1,) * first + tuple(parent for ball in range(count) for parent in (first - 1, first + 2 * ball)),
        offsets=np.vstack([np.zeros((first, 3)), rig.offsets[kept]]),
        rotations=turns,
        translations={first + 2 * ball: positions[:, kept][:, 2 * ball] for ball in range(count)},
        fps=rig.fps,
    )
