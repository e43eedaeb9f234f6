"""The avatar as a rig that animation tools expect: y up, facing +z, at rest in a T-pose."""

from dataclasses import replace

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


def with_ball(rig: Rig, name: str, ball: BallTrack, turn: Array, unit: float, shift: Array) -> Rig:
    """The rig with a ball as the last child of its root. A point p of the rig is `unit * rotate(turn, p) + shift`.

    BVH readers take one root only, so the ball's channels undo that root's motion.
    """
    centres = rot.unrotate(turn, ball.centres - shift) / unit
    spin = rot.multiply(rot.multiply(rot.inverse(turn), ball.rotations), turn)
    root_place, root_turn = rig.translations.get(0, rig.offsets[0]), rig.rotations[:, 0]
    index = len(rig.names)
    turns = np.stack([rot.multiply(rot.inverse(root_turn), spin), np.tile(rot.IDENTITY, (len(rig), 1))], axis=1)
    return replace(
        rig,
        names=(*rig.names, name, END_SITE),
        parents=(*rig.parents, 0, index),
        offsets=np.vstack([rig.offsets, np.zeros(3), rot.unrotate(turn, rot.UP) * ball.radius / unit]),
        rotations=np.concatenate([rig.rotations, turns], axis=1),
        translations=rig.translations | {index: rot.unrotate(root_turn, centres - root_place)},
    )


def performance_rig(performance: Performance, unit: float = 0.01) -> Rig:
    """The body and its balls, by default in centimetres."""
    rig = avatar_rig(performance, unit)
    for number, ball in enumerate(performance.balls):
        rig = with_ball(rig, f"ball{number}", ball, rot.inverse(TO_Y_UP), unit, np.zeros(3))
    return rig
