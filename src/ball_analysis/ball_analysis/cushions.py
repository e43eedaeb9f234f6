"""Football touches that a rise alone does not show: a header, a chest touch, and a stall that ends in a flick.

The head and the chest bob with every step, so each counts only in the pose that puts it under a ball.
Lengths that are multiplied by the skeleton's scale are metres on the standard body.
"""

from collections.abc import Sequence

import numpy as np

from ball_analysis.touches import LEVEL, Touch, height_curve, strike_frame, travel_velocity
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_WORD, SIDES, both
from ball_motion.take import Take

TRUNK_JOINTS = ("head", "chest")
LEAST_THRUST = 0.035
"""Metres that the legs lift the head or the chest by,"""
SLOWEST_THRUST = 0.25
"""at a top speed of at least these m/s."""
HEADER_GAZE = np.radians(25)
"""A player who heads the ball looks at least this far above the level."""
CHEST_LEANS = (np.radians(22), np.radians(65))
"""One who chests it leans back within these angles."""
TIPPED_NECK = np.radians(10)
"""With the head tipped back further than this from the chest, it is the head that plays."""
HANDS_UNDER_HEAD = 0.1
"""Metres. Higher hands are reaching or throwing."""
STANDING_SOLE = 0.08
"""Metres. Both soles stay lower, since a jump lifts the head too."""
STANDING_SPEED = 0.6
"""m/s over the floor. The hips go forward under an arched back, but no faster."""

STALL_SECONDS = 0.5
STALL_SPEED = 0.2
"""m/s. A raised foot that stays slower than this for STALL_SECONDS is balancing the ball."""
STALL_HEIGHTS = (0.13, 0.6)
STALL_AHEAD = 0.25
"""Metres. That foot is within those heights, and at least this far ahead of the pelvis,"""
LEVEL_FOOT = 0.8
"""and the cosine of its tilt is more than this."""
FLICK_SPEED = 0.6
GIVE_SPEED = 0.4
NEAR_STALL_SECONDS = 0.35
"""Within this time after the balance it flicks up at those m/s or more. Within as long before, it may give way."""


def find_trunk_touches(take: Take, joints: Sequence[str]) -> list[Touch]:
    """Each thrust of the legs under a head that looks up, or under a chest that leans back, of those among `joints`."""
    touches = []
    for joint in (joint for joint in TRUNK_JOINTS if joint in joints):
        height, velocity = height_curve(take, joint)
        extremes = curves.swings(height, LEAST_THRUST * take.skeleton.scale)
        for low, top in zip(extremes, extremes[1:]):
            if height[top] > height[low] and velocity[low : top + 1].max() >= SLOWEST_THRUST:
                frame = strike_frame(velocity, low, top)
                if _part_under_ball(take[[frame]]) == joint and _stands(take, frame):
                    touches.append(Touch(joint, frame, frame, joint))
    return touches


def _part_under_ball(pose: Take) -> str:
    """The head, the chest, or nothing, for a one-frame take."""
    facings = rot.rotate(pose.rotations[0, [INDEX["head"], INDEX["chest"]]], rot.FORWARD)
    gaze, lean = np.arcsin(facings[:, 2].clip(-1, 1))
    heights = pose.positions()[0, :, 2]
    if heights[both("hand")].max() > heights[INDEX["head"]] - HANDS_UNDER_HEAD or heights[INDEX["chest"]] < heights[0]:
        return ""
    if gaze - lean > TIPPED_NECK:
        return "head" if gaze > HEADER_GAZE else ""
    return "chest" if CHEST_LEANS[0] < lean < CHEST_LEANS[1] else ""


def _stands(take: Take, frame: int) -> bool:
    pose = take[[frame]]
    is_down = feet.sole_heights(pose, pose.positions()).max() < STANDING_SOLE
    return bool(is_down and rot.norm(travel_velocity(take)[frame]) < STANDING_SPEED)


def find_flicked_stalls(take: Take, joints: Sequence[str]) -> list[Touch]:
    """Each time that a foot is held out still and level, and then flicks.

    It catches the ball where it gives way fastest, if it does, and lets go where it rises fastest.
    """
    near = round(NEAR_STALL_SECONDS * take.fps)
    stalls = []
    for ankle in (f"{side}_ankle" for side in SIDES if f"{side}_ankle" in joints):
        height, velocity = height_curve(take, ankle)
        is_balancing = _is_held_out(take, ankle, height) & (abs(velocity) < STALL_SPEED)
        for first, last in curves.runs(curves.without_short_runs(is_balancing, STALL_SECONDS * take.fps)):
            flick = last + int(velocity[last : last + near].argmax())
            start = max(first - near, 0)
            give = start + int(velocity[start : first + 1].argmin())
            if velocity[flick] >= FLICK_SPEED:
                catch = give if velocity[give] < -GIVE_SPEED else first
                stalls.append(Touch(ankle, catch, flick, f"{SIDE_WORD[ankle[0]]}_stall"))
    return stalls


def _is_held_out(take: Take, ankle: str, height: Array) -> Array:
    """For each frame, whether a foot of that height (frames,) is raised, level and ahead of the body."""
    scale = take.skeleton.scale
    forward = rot.unit(rot.rotate(take.rotations[:, 0], rot.FORWARD) * LEVEL)
    is_ahead = rot.dot(take.position(ankle) - take.root, forward) > STALL_AHEAD * scale
    is_level = rot.rotate(take.rotations[:, INDEX[ankle]], rot.UP)[:, 2] > LEVEL_FOOT
    return is_ahead & is_level & (height > STALL_HEIGHTS[0] * scale) & (height < STALL_HEIGHTS[1] * scale)
