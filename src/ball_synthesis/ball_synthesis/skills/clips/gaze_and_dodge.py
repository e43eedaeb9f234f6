"""A body that knows where the ball is: it watches it, and keeps out of its way. It also nods to a request."""

from collections.abc import Mapping, Sequence

import numpy as np

from ball_analysis.cushions import TRUNK_JOINTS
from ball_analysis.touches import Touch
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS
from ball_motion.take import Take

FORESIGHT = 18
"""Frames of the ball's path that the head looks ahead by."""
GAZE_BLUR_FRAMES = FORESIGHT / 3
"""The head follows the path only this closely, and leaves the rest to the eyes."""
WATCH_EASE_FRAMES = 20
EYE_HEIGHT = 0.07  # Metres above the head's joint.
MOST_GAZE_YAW = 1.2  # Radians from the chest. The head nears these two limits smoothly.
MOST_GAZE_PITCH = 0.85
NEAREST_AHEAD = 0.25  # A ball that is nearer, or behind, is watched as if it were this many metres ahead.
AHEAD_SHARPNESS = 8.0  # That sets in smoothly, over one part in this many of a metre.
NECK_SHARE = 0.45  # Of the head's turn.

NOD_SECONDS = 0.6
NOD_PEAK_SECONDS = 0.17  # The chin is highest this long after a request is heard.
NOD_ANGLE = 0.42  # Radians.

MARGIN = 0.012  # Metres that the body keeps from the ball.
DODGE_SECONDS = 0.28  # A dodge takes this long to come, and as long to go.
DODGE_EASE_FRAMES = 10
MOST_DODGES = 8  # Each deals with the deepest overlap that is left.
LARGEST_DODGE = 0.35  # Radians.
LEAST_FREEDOM = 0.3  # A pivot with less is not asked to dodge.
DAMPING = 1e-3  # Square metres. It keeps a short lever from asking for a large angle.

PIVOTS = ("spine", "l_shoulder", "r_shoulder", "l_hip", "r_hip")
"""The joints that turn to dodge."""


def _pivot(joint: str) -> str:
    """The joint that turns to take a joint's capsules out of the way; empty for those that cannot move."""
    if joint in ("spine", "chest", "neck", "head"):
        return "spine"
    side, _, part = joint.partition("_")
    if part in ("shoulder", "elbow", "wrist", "hand"):
        return f"{side}_shoulder"
    if part in ("hip", "knee"):
        return f"{side}_hip"
    return ""


_PIVOT_INDICES = np.array([PIVOTS.index(pivot) if pivot else -1 for pivot in map(_pivot, JOINTS)])
"""For each joint, the index in PIVOTS of its pivot, or -1."""
_MOVABLE = tuple(np.flatnonzero(_PIVOT_INDICES >= 0))


def pivot_freedom(touches: Sequence[Touch], frames: Array) -> dict[str, Array]:
    """How far each pivot may dodge in some frames, from 0 to 1. What plays the ball stays put."""
    freedom = dict.fromkeys(PIVOTS, curves.ease((frames - frames[0]) / DODGE_EASE_FRAMES))
    for touch in touches:
        apart = np.maximum(touch.first - frames, frames - touch.last)
        side, _, part = touch.joint.partition("_")
        for pivot in {"hand": ("spine", f"{side}_shoulder"), "knee": (f"{side}_hip",), "": ("spine",)}.get(part, ()):
            freedom[pivot] = freedom[pivot] * curves.ease((apart - 1) / DODGE_EASE_FRAMES)
    return freedom


def head_freedom(touches: Sequence[Touch], frames: Array, lead: int) -> Array:
    """How far the head may watch or nod in some frames, from 0 to 1.

    Within `lead` frames of a header or a chest touch, it may not.
    """
    freedom = np.ones(len(frames))
    for touch in touches:
        if touch.joint in TRUNK_JOINTS:
            apart = np.maximum(touch.first - frames, frames - touch.last)
            freedom *= curves.ease((apart - lead) / WATCH_EASE_FRAMES)
    return freedom


def gaze_points(expected: Array, ball: Array, count: int) -> tuple[Array, Array]:
    """What the head follows (count, 3) in the first frames of a ball's path, and the `expected` for the next call.

    It is a blur of where the ball was expected at the time, so a change of plan cannot jerk the head.
    An empty `expected` starts afresh.
    """
    if not len(expected):
        expected = ball[np.clip(np.arange(-FORESIGHT, FORESIGHT), 0, len(ball) - 1)]
    ahead = ball[np.minimum(np.arange(count) + FORESIGHT, len(ball) - 1)]
    expected = np.concatenate([expected, ahead])
    return curves.smooth(expected, GAZE_BLUR_FRAMES)[FORESIGHT:-FORESIGHT], expected[-2 * FORESIGHT :]


def watch(take: Take, ball: Array, attention: Array) -> None:
    """Turn the neck and head, in place, toward smoothed ball centres (frames, 3), by a share (frames,) of the way."""
    chest = take.rotations[:, INDEX["chest"]]
    ahead, left, up = rot.unrotate(chest, ball - take.position("head") - EYE_HEIGHT * rot.UP).T
    ahead = np.logaddexp(AHEAD_SHARPNESS * ahead, AHEAD_SHARPNESS * NEAREST_AHEAD) / AHEAD_SHARPNESS
    yaw = _softly_within(np.arctan2(left, ahead), MOST_GAZE_YAW)
    pitch = -_softly_within(np.arctan2(up, np.hypot(ahead, left)), MOST_GAZE_PITCH)
    facing_ball = rot.multiply(chest, rot.from_euler("zy", np.stack([yaw, pitch], axis=1)))

    head = take.rotations[:, INDEX["head"]]
    new_head = rot.blend(head, facing_ball, attention)
    neck_rotation = rot.blend(rot.IDENTITY, rot.multiply(new_head, rot.inverse(head)), NECK_SHARE)
    take.rotations[:, INDEX["neck"]] = rot.multiply(neck_rotation, take.rotations[:, INDEX["neck"]])
    take.rotations[:, INDEX["head"]] = new_head


def nodding(pose: Take, seconds: float, share: float) -> Take:
    """A copy of a one-frame take, so many seconds into the lift of the chin that says a request was heard."""
    pose = pose.copy()
    angle = NOD_ANGLE * share * curves.bump(np.array([seconds]), 0, NOD_PEAK_SECONDS, NOD_SECONDS)
    for joint, part in (("neck", NECK_SHARE), ("head", 1.0)):
        pose.rotations[:, INDEX[joint]] = rot.multiply(
            pose.rotations[:, INDEX[joint]], rot.about(rot.LEFT, -part * angle)
        )
    return pose


def _softly_within(angle: Array, limit: float) -> Array:
    return limit * np.tanh(angle / limit)


def dodge(take: Take, ball: Array, radius: float, freedom: Mapping[str, Array]) -> None:
    """Lean the trunk, swing the arms and turn the knees, in place, out of the path of a ball (frames, 3).

    The ball's path may end before the take does. `freedom` says how far each pivot may turn in each frame,
    from 0 to 1, so that a limb which plays the ball stays put.
    """
    body = part_of(take.skeleton, _MOVABLE)
    with_ball = take[: len(ball)]  # It shares the take's arrays, so it shows each dodge that is made.
    frames = np.arange(len(take))
    dodge_frames = DODGE_SECONDS * take.fps
    capsule_pivots = _PIVOT_INDICES[body.joints]
    is_free = np.array([freedom[pivot][: len(ball)] for pivot in PIVOTS]) > LEAST_FREEDOM
    can_move = is_free[capsule_pivots].T
    for _ in range(MOST_DODGES):
        gaps, nearest = body.gaps(body.axes(with_ball), ball)
        depths = np.where(can_move, radius + MARGIN - gaps, 0)
        frame, capsule = divmod(int(depths.argmax()), depths.shape[1])
        if depths[frame, capsule] < MARGIN:
            return

        pivot = PIVOTS[capsule_pivots[capsule]]
        away = rot.unit(nearest[frame, capsule] - ball[frame])
        lever = rot.cross(nearest[frame, capsule] - with_ball.position(pivot)[frame], away)
        axes = _dodge_axes(take, pivot, lever)
        metres_a_radian = lever @ axes[frame]
        angle = (depths[frame, capsule] + MARGIN) * metres_a_radian / (metres_a_radian**2 + DAMPING)
        share = curves.bump(frames, frame - dodge_frames, frame, frame + dodge_frames) * freedom[pivot]
        angle = np.clip(angle / share[frame], -LARGEST_DODGE, LARGEST_DODGE)
        _turn_pivot(take, pivot, rot.about(axes, angle * share))


def _dodge_axes(take: Take, pivot: str, lever: Array) -> Array:
    """The axes (frames, 3) that a pivot turns about. A foot stays, so its knee swivels about the line to it."""
    if pivot.endswith("hip"):
        return rot.unit(take.position(f"{pivot[0]}_ankle") - take.position(pivot))
    return np.tile(rot.unit(lever), (len(take), 1))


def _turn_pivot(take: Take, pivot: str, rotations: Array) -> None:
    """Turn all that hangs from a pivot, but for a foot."""
    if pivot.endswith("hip"):
        leg = [INDEX[pivot], INDEX[f"{pivot[0]}_knee"]]
        take.rotations[:, leg] = rot.multiply(rotations[:, None], take.rotations[:, leg])
    else:
        ik.turn_joint(take, pivot, rotations)
