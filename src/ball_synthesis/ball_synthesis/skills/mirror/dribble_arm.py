"""What the avatar's arm adds to the person's: a palm that lies on the ball, and a small reach."""

from math import asin, atan2, cos, dist, exp, radians, sin, tanh

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.rotations import UP, Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, Skeleton, both
from ball_motion.take import Take
from ball_physics.balls import BASKETBALL
from ball_synthesis.skills.mirror.dribble_strokes import Hand

UNDER_FINGERS = -0.02 * UP
"""Metres in the hand's frame, from the middle of the palm to where a ball touches it."""
WRIST_FOLLOW = 0.4
"""The fingers dip by this share of the forearm's slope, which makes the wrist's snap,"""
FINGERS_UP = radians(8)
"""from this far above level."""
FORWARD_BIAS = 1.2
"""Fingers point along the forearm, and this much ahead. It is over 1, so that no forearm spins them round."""
TURN_SECONDS = 0.22
"""The palm takes this long to turn onto the ball, and to turn back."""
TOP_ACCELERATION = 70.0
"""m/s^2 that a reach may add to the hand."""
SHORTEST_STEERING = 0.04
"""Seconds. A reach that aimed at any nearer moment would only chase the camera's noise."""
EASY_LENGTH = 0.93
"""Beyond this share of the arm's length, the trunk leans."""
LEAN_ONSET = 0.04
FURTHEST_LEAN = 0.25
"""Metres. A lean sets in smoothly over the first, and moves the shoulder by less than the second."""
UNSEEN_METRES = 1e-3
_TRUNK = [INDEX["spine"], INDEX["chest"], INDEX["neck"], *both("clavicle")]


class Arm:
    """`shift` is how far the hand is from the person's, in the world. It never jumps, and neither does its `rate`."""

    def __init__(self, skeleton: Skeleton, hand: Hand) -> None:
        self.hand = hand
        self.grip = palm_normal(hand.side) * (BASKETBALL.radius + PALM_RADIUS) + UNDER_FINGERS
        """The centre of a held ball, in the hand's frame."""
        self.shift = np.zeros(3)
        self.rate = np.zeros(3)
        self._wrist_to_ball = skeleton.offsets[INDEX[hand.joint]] + self.grip
        self.length = skeleton.length(f"{hand.side}_elbow") + skeleton.length(f"{hand.side}_wrist")
        self._turned = 0.0
        self._turn = rot.IDENTITY

    def palm(self, facing: complex) -> Array:
        """The rotation matrix of a hand that lies on top of a ball. A camera sees a palm too poorly to be followed."""
        x, y, z = rot.unit(self.hand.forearm + self.shift / self.length).tolist()
        yaw = atan2(y + FORWARD_BIAS * facing.imag, x + FORWARD_BIAS * facing.real)
        pitch = FINGERS_UP + WRIST_FOLLOW * asin(min(max(z, -1.0), 1.0))
        sign = SIDE_SIGN[self.hand.side]
        thumb = [sign * sin(yaw), -sign * cos(yaw), 0.0]
        back = [-sign * sin(pitch) * cos(yaw), -sign * sin(pitch) * sin(yaw), sign * cos(pitch)]
        to_wrist = [-cos(pitch) * cos(yaw), -cos(pitch) * sin(yaw), -sin(pitch)]
        return np.array([thumb, back, to_wrist]).T

    def spot(self, facing: complex) -> Array:
        """Where a ball would be under the person's own hand."""
        return self.hand.wrist + self.palm(facing) @ self._wrist_to_ball

    def steer(self, shift: Array, seconds: float, dt: float) -> None:
        """Go on along the cubic that comes to rest at a shift after so many seconds."""
        seconds = max(seconds, SHORTEST_STEERING, 2 * dt)
        acceleration = 6 * (shift - self.shift) / seconds**2 - 4 * self.rate / seconds
        acceleration *= TOP_ACCELERATION / max(float(rot.norm(acceleration)), TOP_ACCELERATION)
        self.rate = self.rate + acceleration * dt
        self.shift = self.shift + self.rate * dt

    def settle(self, shift: Array | float, stiffness: float, dt: float) -> None:
        """Go toward a shift as a critically damped spring does, whose `stiffness` is in 1/s."""
        gap = self.shift - shift
        pull = self.rate + gap * stiffness
        kept = exp(-stiffness * dt)
        self.shift = shift + (gap + pull * dt) * kept
        self.rate = (self.rate - pull * stiffness * dt) * kept

    def turn(self, dt: float, *, onto_ball: bool) -> None:
        if self._turned in (0, 1):
            self._turn = rot.IDENTITY
        change = dt / TURN_SECONDS
        self._turned = min(self._turned + change, 1.0) if onto_ball else max(self._turned - change, 0.0)

    def apply(self, pose: Take, facing: complex) -> None:
        """Edit a one-frame take in place."""
        if abs(self.shift).max() > UNSEEN_METRES:
            self._reach(pose)
        if not self._turned:
            return
        joints = [INDEX[f"{self.hand.side}_wrist"], INDEX[self.hand.joint]]
        palm = rot.from_matrix(self.palm(facing))
        if self._turned < 1:
            palm = self._part_way(pose.rotations[0, joints[0]], palm)
        pose.rotations[0, joints] = palm

    def _part_way(self, own: Array, palm: Array) -> Array:
        """A turn of about half a circle keeps going the way that it began, though the other way becomes shorter."""
        turn = rot.multiply(palm, rot.inverse(own))
        self._turn = turn if turn @ self._turn >= 0 else -turn
        share = curves.ease(self._turned)
        return rot.multiply(rot.unit(rot.IDENTITY * (1 - share) + self._turn * share), own)

    def _reach(self, pose: Take) -> None:
        """What the arm is too short for, the trunk makes up by leaning."""
        side = self.hand.side
        spine, shoulder, wrist = pose.positions()[
            0, [INDEX["spine"], INDEX[f"{side}_shoulder"], INDEX[f"{side}_wrist"]]
        ]
        target = wrist + self.shift
        line = target - shoulder
        lacking = dist(target, shoulder) - max(EASY_LENGTH * self.length, dist(wrist, shoulder))
        if lacking > 0:
            lever = shoulder - spine
            eased = lacking**2 / (lacking + LEAN_ONSET)
            axis = rot.cross(lever, rot.unit(line)) / (lever @ lever)
            lean = rot.from_rotvec(axis * FURTHEST_LEAN * tanh(eased / FURTHEST_LEAN))
            pose.rotations[0, _TRUNK] = rot.multiply(lean, pose.rotations[0, _TRUNK])
        ik.reach(pose, self.hand.joint, target[None])
