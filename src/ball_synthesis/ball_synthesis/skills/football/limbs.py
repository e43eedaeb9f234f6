"""Bending a juggler's motion, in place, so that the part which plays is where the ball needs it, and as fast."""

import numpy as np

from ball_analysis.surfaces import Surface
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take

NEAR_ENOUGH = 0.002
"""Metres by which a corrected limb may miss its place."""
FOLLOW_THROUGH_FRAMES = 5
RETURN_FRAMES = 22
"""So long after the release, a foot that has carried the ball higher is at its top, and back in its own swing."""


def move_surface(motion: Take, joint: str, surface: Surface, shifts: Array, turns: Array) -> None:
    """Move a ball's place on a joint by `shifts` (frames, 3), in place. A foot also `turns` about the ball."""
    centres = motion.point(joint, surface.grip)
    if ik.ends_limb(joint):
        ik.move_limb(motion, joint, shifts, turn=turns, about=centres)
    elif joint.endswith("knee"):
        hip = f"{joint[0]}_hip"
        thigh = centres - motion.position(hip)
        ik.turn_joint(motion, hip, rot.between(thigh, thigh + shifts))

    # What the limb cannot do, the whole body does, and planted feet stay.
    lacking = centres + shifts - motion.point(joint, surface.grip)
    if rot.norm(lacking).max() > NEAR_ENOUGH:
        motion.root[:] += lacking
        for side in SIDES:
            if not joint.startswith(f"{side}_"):
                ik.move_limb(motion, f"{side}_ankle", -lacking)


def carry_higher(motion: Take, foot: str, release: int, speed: float) -> None:
    """Give a foot so many m/s more by the frame of its `release`, at an even acceleration from the first frame."""
    keys = np.array([0, release, release + FOLLOW_THROUGH_FRAMES, release + RETURN_FRAMES])
    lifted = motion[: keys[-1] + 1]
    seconds = keys / motion.fps
    heights = speed / 2 * np.array([0, seconds[1], seconds[2], 0])
    lift = curves.hermite(seconds, np.outer(heights, rot.UP), np.outer([0, speed, 0, 0], rot.UP), lifted.times)
    ik.move_limb(lifted, foot, lift)
