"""Turning on the spot while the ball is kept up: the body pivots on the standing foot as the other plays."""

from math import ceil, radians

import numpy as np

from ball_analysis.clips import Clip
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.skeleton import opposite
from ball_motion.take import Take, from_floor, on_floor

USUAL_TURN = radians(42)
"""What one touch is counted on to turn the body by."""
LARGEST_TURN = radians(48)
"""It may turn it by more, since the pivot also moves the body, and so the way to the target."""
NEAR_ENOUGH = radians(12)
"""The next skill turns the body by the rest."""
NEAREST_TARGET = 1.0
"""Metres. The way to anything nearer changes with every step, so the body does not turn for it."""
MOST_TURNS = 8
"""Clips that turn the body by themselves may never come to face the target, so it is given up after this many."""
EARLY_FRAMES = 5
"""The body starts to turn this long before the foot leaves the floor."""


def turns_to(pose: Take, target: complex) -> int:
    """How many touches it takes a one-frame take to face a place."""
    return max(ceil((abs(_angle_to(pose, target)) - NEAR_ENOUGH) / USUAL_TURN), 0)


def turn_toward(motion: Take, clip: Clip, blend: int, target: complex) -> bool:
    """Turn a clip's motion, whose entry lasts `blend` frames, in place. True if it had far to go.

    Only a leg's strike frees a foot for it, so any other clip is left as it is.
    """
    touch = clip.touches[0]
    if touch.first < touch.last or not touch.joint.endswith(("ankle", "knee")):
        return False
    lifts = max(blend - EARLY_FRAMES, 0)
    lands = blend + clip.exit_start - clip.entry_end
    angle = _angle_to(motion[[lands]], target)
    yaws = np.clip(angle, -LARGEST_TURN, LARGEST_TURN) * curves.ease((np.arange(len(motion)) - lifts) / (lands - lifts))
    pivot = on_floor(motion.position(f"{opposite(touch.joint)[0]}_toe")[blend])
    motion.root[:, :2] = from_floor(pivot + (on_floor(motion.root) - pivot) * np.exp(1j * yaws))[:, :2]
    motion.rotations[:] = rot.multiply(rot.about(rot.UP, yaws)[:, None], motion.rotations)
    return abs(angle) > NEAR_ENOUGH


def _angle_to(pose: Take, target: complex) -> float:
    way = target - on_floor(pose.root[0])
    if abs(way) < NEAREST_TARGET:
        return 0.0
    return float(np.angle(way * np.exp(-1j * rot.heading(pose.rotations[0, 0]))))
