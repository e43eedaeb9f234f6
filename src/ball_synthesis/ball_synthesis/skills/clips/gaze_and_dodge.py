"""A body that knows where the ball is: it watches it, and keeps out of its way. These edit a take in place."""

from collections.abc import Mapping

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDES
from ball_motion.take import Take

MARGIN = 0.012
DODGE_SECONDS = 0.28
GAZE_BLUR_SECONDS = 0.065


def _pivot(joint: str) -> str:
    """The joint that turns to take a joint's capsules out of the way; empty for those that cannot move."""
    part = joint.partition("_")[2]
    if part in ("shoulder", "elbow", "wrist", "hand"):
        return f"{joint[0]}_shoulder"
    return (
        f"{joint[0]}_hip" if part in ("hip", "knee") else "spine" if joint in ("spine", "chest", "neck", "head") else ""
    )


_PIVOTS = np.array([_pivot(joint) for joint in JOINTS])
PIVOTS = ("spine", *(f"{side}_{part}" for part in ("shoulder", "hip") for side in SIDES))
_MOVABLE = tuple(np.flatnonzero(_PIVOTS != ""))
_PIVOT_NUMBERS = np.array([PIVOTS.index(pivot) if pivot else -1 for pivot in _PIVOTS])


def watch(take: Take, ball: Array, attention: Array) -> None:
    """Turn the neck and head toward smoothed ball centres (frames, 3), by a share (frames,) of the way."""
    chest = take.rotations[:, INDEX["chest"]]
    ahead, left, up = rot.unrotate(chest, ball - take.position("head") - 0.07 * rot.UP).T
    ahead = np.logaddexp(8 * ahead, 2) / 8  # A ball behind is watched over the shoulder.
    angles = np.stack(
        [1.2 * np.tanh(np.arctan2(left, ahead) / 1.2), -0.85 * np.tanh(np.arctan2(up, np.hypot(ahead, left)) / 0.85)], 1
    )
    head = take.rotations[:, INDEX["head"]]
    looking = rot.blend(head, rot.multiply(chest, rot.from_euler("zy", angles)), attention)
    turn = rot.blend(rot.IDENTITY, rot.multiply(looking, rot.inverse(head)), 0.45)
    take.rotations[:, INDEX["neck"]] = rot.multiply(turn, take.rotations[:, INDEX["neck"]])
    take.rotations[:, INDEX["head"]] = looking


def dodge(take: Take, ball: Array, radius: float, freedom: Mapping[str, Array]) -> None:
    """Lean the trunk, swing the arms and turn the knees out of the path of a ball (frames, 3).

    The ball's path may end before the take does. `freedom` says how far each pivot may turn in each frame,
    from 0 to 1, so that a limb which plays the ball stays put.
    """
    body, known, frames = part_of(take.skeleton, _MOVABLE), take[: len(ball)], np.arange(len(take))
    pivots = _PIVOTS[body.joints]
    movable = (np.array([freedom[pivot][: len(ball)] for pivot in PIVOTS]) > 0.3)[_PIVOT_NUMBERS[body.joints]].T
    reach = DODGE_SECONDS * take.fps
    for _ in range(8):
        gaps, nearest = body.gaps(body.axes(known), ball)
        depths = np.where(movable, radius + MARGIN - gaps, 0)
        frame, capsule = divmod(int(depths.argmax()), depths.shape[1])
        if depths[frame, capsule] < MARGIN:
            return
        pivot = str(pivots[capsule])
        share = curves.bump(frames, frame - reach, frame, frame + reach) * freedom[pivot]
        away = rot.unit(nearest[frame, capsule] - ball[frame])
        lever = rot.cross(nearest[frame, capsule] - known.position(pivot)[frame], away)
        if pivot.endswith("hip"):  # The foot stays, and the knee swivels about the line to it.
            axis = rot.unit(take.position(f"{pivot[0]}_ankle") - take.position(pivot))
        else:
            axis = np.tile(rot.unit(lever), (len(take), 1))
        gain = lever @ axis[frame]
        angle = np.clip((depths[frame, capsule] + MARGIN) * gain / (gain**2 + 1e-3) / share[frame], -0.35, 0.35)
        turn = rot.about(axis, angle * share)
        if pivot.endswith("hip"):
            leg = [INDEX[pivot], int(np.flatnonzero(INDEX[pivot] == PARENTS)[0])]
            take.rotations[:, leg] = rot.multiply(turn[:, None], take.rotations[:, leg])
        else:
            ik.turn_joint(take, pivot, turn)
