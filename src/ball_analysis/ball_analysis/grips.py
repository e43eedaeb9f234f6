"""Where a ball lies in a hand that was captured without one."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.rotations import UP, Array
from ball_motion.skeleton import INDEX, SIDES
from ball_motion.take import Take
from ball_physics.balls import Ball
from ball_physics.plan import LET_GO_SECONDS
from ball_physics.planner import Limb

UNDER_FINGERS = np.array([0.05, 0.0, -0.078])
"""Metres in the hand's frame. A real ball lies between thumb and fingers, not over the middle of the palm."""
FLOOR_CLEARANCE = 0.02
"""Metres that a held ball stays above the floor."""
LET_GO_LAG = 0.26
"""While a ball gains the speed that its limb lacks, it falls behind by about this share of that speed's travel."""
FINGERTIPS_METRES = 0.03
"""The furthest that a ball is moved out to make up for that."""
BOTH_HANDS_METRES = (0.33, 0.45)
"""Hands that are nearer each other than the first of these share a ball, and beyond the second only one has it."""
FINGER_ROOTS = np.array([0.0, 0.0, -0.04])
"""Metres in the hand's frame. This is where each of two hands bears on a ball."""


def in_palm(ball: Ball, take: Take, hand: str, frame: int, toward: Array | None = None) -> Limb:
    """The ball in a hand, or rolled part of the way round it toward a direction in the world."""
    grip = palm_normal(hand[0]) * ball.radius
    if toward is not None:
        toward_in_hand = rot.unrotate(take.rotations[frame, INDEX[hand]], toward)
        grip = rot.unit(rot.unit(grip) + toward_in_hand) * rot.norm(grip)
    limb = Limb(take, frame, hand, grip + UNDER_FINGERS)
    sunk = ball.radius + FLOOR_CLEARANCE - limb.centre[2]
    if sunk > 0:
        return shifted(take, frame, limb, UP * sunk)
    return limb


def shifted(take: Take, frame: int, limb: Limb, shift: Array) -> Limb:
    """The limb with its ball moved by a vector in the world."""
    if not shift.any():
        return limb
    return Limb(take, frame, limb.joint, limb.grip + rot.unrotate(limb.rotation, shift))


def limb_at(take: Take, frame: int, joint: str, centre: Array) -> Limb:
    """The limb whose ball is at a point in the world."""
    bare = Limb(take, frame, joint, np.zeros(3))
    return shifted(take, frame, bare, centre - bare.centre)


def at_fingertips(take: Take, frame: int, limb: Limb, velocity: Array) -> Limb:
    """Where a ball leaves a slower limb: far enough out that gaining its speed keeps it off the limb."""
    lacking = velocity - limb.velocity
    metres = min(LET_GO_LAG * LET_GO_SECONDS * rot.norm(lacking), FINGERTIPS_METRES)
    return shifted(take, frame, limb, rot.unit(lacking) * metres)


def between_hands(radius: float, poses: Take) -> tuple[Array, Array]:
    """The centre (frames, 3) of a ball that both hands hold, and the share (frames,) by which they are set to."""
    left, right = (poses.point(f"{side}_hand", FINGER_ROOTS) for side in SIDES)
    apart = rot.norm(left - right)
    # Hands that are too close for the ball have it further out, the way that the forearms point and the palms face.
    outward = np.zeros((len(poses), 3))
    for side in SIDES:
        outward += rot.rotate(poses.rotations[:, INDEX[f"{side}_elbow"]], -UP)
        outward += rot.rotate(poses.rotations[:, INDEX[f"{side}_hand"]], palm_normal(side)) / 2
    outward = rot.unit(rot.reject(outward, rot.unit(left - right)))
    metres = np.sqrt(np.maximum((radius + PALM_RADIUS) ** 2 - (apart / 2) ** 2, 0))
    near, far = BOTH_HANDS_METRES
    return (left + right) / 2 + metres[:, None] * outward, curves.ease((far - apart) / (far - near))
