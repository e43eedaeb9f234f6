"""What the avatar's arm adds to the person's: a palm that lies on the ball, and a small reach."""

from math import acos, atan2, cos, dist, exp, hypot, pi, radians, sin, tanh

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.following import plain
from ball_motion.following.plain import Numbers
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
SHORTEST_SPAN = 0.18
"""Metres from the shoulder to the wrist of a folded arm."""
HINGE_BIAS = 0.15
"""The sine of the flexion under which an elbow bends about its own axis, and not in the plane of its bones."""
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
        self._wrist_to_ball = (skeleton.offsets[INDEX[hand.joint]] + self.grip).tolist()
        self.length = skeleton.length(f"{hand.side}_elbow") + skeleton.length(f"{hand.side}_wrist")
        self._chain = [INDEX["spine"], *(INDEX[f"{hand.side}_{part}"] for part in ("shoulder", "elbow", "wrist"))]
        self._turned = 0.0
        self._turn = rot.IDENTITY

    def palm(self, facing: complex) -> Numbers:
        """The rotation of a hand that lies on top of a ball. A camera sees a palm too poorly to be followed."""
        x, y, z = (self.hand.forearm + self.shift / self.length).tolist()
        slope = atan2(z, hypot(x, y))
        ahead = FORWARD_BIAS * facing * hypot(x, y, z)
        yaw = atan2(y + ahead.imag, x + ahead.real)
        pitch = FINGERS_UP + WRIST_FOLLOW * slope
        # At rest the fingers point down and the palm faces the thigh. It is turned to face back, and then raised.
        facing_back = plain.about_z(-SIDE_SIGN[self.hand.side] * pi / 2)
        raised = plain.multiply(plain.about_y(-pitch - pi / 2), facing_back)
        return plain.multiply(plain.about_z(yaw), raised)

    def spot(self, facing: complex) -> Array:
        """Where a ball would be under the person's own hand."""
        return self.hand.wrist + np.array(plain.rotate(self.palm(facing), self._wrist_to_ball))

    def steer(self, shift: Array, seconds: float, dt: float) -> None:
        """Go on along the cubic that comes to rest at a shift after so many seconds."""
        seconds = max(seconds, SHORTEST_STEERING, 2 * dt)
        acceleration = 6 * (shift - self.shift) / seconds**2 - 4 * self.rate / seconds
        acceleration *= TOP_ACCELERATION / max(hypot(*acceleration.tolist()), TOP_ACCELERATION)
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
        if max(map(abs, self.shift.tolist())) > UNSEEN_METRES:
            self._reach(pose)
        if not self._turned:
            return
        joints = [INDEX[f"{self.hand.side}_wrist"], INDEX[self.hand.joint]]
        palm = np.array(self.palm(facing))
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
        spine, shoulder, elbow, wrist = pose.positions()[0, self._chain]
        wanted = wrist + self.shift - shoulder
        lacking = hypot(*wanted) - max(EASY_LENGTH * self.length, dist(wrist, shoulder))
        if lacking > 0:
            lever = shoulder - spine
            metres = FURTHEST_LEAN * tanh(lacking**2 / (lacking + LEAN_ONSET) / FURTHEST_LEAN)
            lean = rot.from_rotvec(rot.cross(lever, wanted) * (metres / hypot(*wanted) / (lever @ lever)))
            pose.rotations[0, _TRUNK] = rot.multiply(lean, pose.rotations[0, _TRUNK])
            wanted -= rot.rotate(lean, lever) - lever
        bones = self._chain[1:3]
        upper_turn, fore_turn = pose.rotations[0, bones].tolist()
        bend, swing = _bend_and_swing(
            (elbow - shoulder).tolist(), (wrist - elbow).tolist(), upper_turn, wanted.tolist()
        )
        fore_turn = plain.multiply(bend, fore_turn)
        pose.rotations[0, bones] = plain.multiply(swing, upper_turn), plain.multiply(swing, fore_turn)


def _bend_and_swing(upper: Numbers, fore: Numbers, upper_turn: Numbers, wanted: Numbers) -> tuple[Numbers, Numbers]:
    """The forearm's turn, and then the whole arm's, that make the two bones span `wanted`.

    It does what `ik.reach` does, in plain numbers. For one frame that is several times quicker, and a person waits.
    """
    upper_length = hypot(*upper)
    fore_length = hypot(*fore)
    present = hypot(*(a + b for a, b in zip(upper, fore)))
    exact = max(ik.EASY_REACH * (upper_length + fore_length), present)
    room = max(ik.FULL_REACH * (upper_length + fore_length) - exact, 1e-9)
    span = max(hypot(*wanted), min(SHORTEST_SPAN, present))
    span = min(span, exact) + room * tanh(max(span - exact, 0) / room)

    def flexion(span: float) -> float:
        cosine = (span**2 - upper_length**2 - fore_length**2) / (2 * upper_length * fore_length)
        return acos(min(max(cosine, -1.0), 1.0))

    # A straight arm has no plane of its own, so it bends the way that the elbow faces.
    hinge = plain.rotate(upper_turn, (0.0, -HINGE_BIAS * upper_length * fore_length, 0.0))
    axis = [a + b for a, b in zip(plain.cross(upper, fore), hinge)]
    half = (flexion(span) - flexion(present)) / 2
    x, y, z = (part * sin(half) / (hypot(*axis) or 1) for part in axis)
    bend = x, y, z, cos(half)
    reached = [a + b for a, b in zip(upper, plain.rotate(bend, fore))]
    return bend, plain.between(reached, wanted)
