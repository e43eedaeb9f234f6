"""Posing by fingers: the style model proposes a pose, and IK closes what is left. The body stands at the origin."""

from collections.abc import Sequence
from functools import cache
from math import exp

import numpy as np

from ball_motion import curves, feet, ik, limits
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, both
from ball_motion.take import Take
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.touch.models import SKELETON
from ball_synthesis.skills.touch.style import StyleModel, pose_of, states_of
from ball_synthesis.skills.touch.whole_body_ik import solve

FOLLOW_SECONDS, REST_SECONDS = 0.04, 0.22
"""The lag behind the fingers, and that with which a body that is let go eases to rest."""
STYLE_METRES = 0.25
"""A part that is dragged this far from its rest takes the style model's pose in full."""
CORRECTION_SECONDS = 0.3
"""Each solve starts from the last one's correction, which fades over this time so that it cannot pile up."""
SLACK = 0.08
"""Radians past its range that a joint may go to keep a foot flat."""
SNAP_METRES = 0.08
"""A free foot this near to its place is held there, and one twice as far is left alone."""
DRAWING_IN_SECONDS = 0.2
"""A foot that is let go is over its place after this long, and so comes down on that and not on the ball."""

# The middle and radius of the sphere within which each part of the left side can be put, in metres.
_REACHES = {
    ("pelvis",): ((0, 0, 0.7), 0.23),
    ("spine", "hip"): ((0, 0.05, 0.8), 0.27),
    ("chest",): ((0.05, 0, 0.95), 0.32),
    ("neck", "head", "clavicle", "shoulder"): ((0.1, 0, 1.15), 0.45),
    ("elbow",): ((0.05, 0.15, 1.15), 0.55),
    ("wrist", "hand"): ((0.12, 0.15, 1.15), 0.85),
    ("knee",): ((0.05, 0.12, 0.8), 0.42),
    ("ankle", "toe"): ((0.05, 0.12, 0.75), 0.72),
}
_TRUNK = ("pelvis", "spine", "chest", "neck", "head")
"""These get no further from the feet than in the stand. A body that is pulled straight would shake."""
_REACH_OF = {part: reach for parts, reach in _REACHES.items() for part in parts}


class Posing:
    """All that fingers do is an offset from the generated stand, which plays on beneath them."""

    def __init__(self, style: StyleModel) -> None:
        self._style = style
        self._stand, self._stand_states, self._stand_positions = _stand()
        self.start_from(self._stand[:1])

    @property
    def rest(self) -> Take:
        return self._stand[[self._frame]]

    @property
    def _frame(self) -> int:
        return round(self._seconds * self._stand.fps) % len(self._stand)

    def start_from(self, pose: Take) -> None:
        self._seconds = 0.0
        self._drawn_in = np.zeros(2)
        self._offset = self._leading_offset = states_of(pose)[0] - self._stand_states[0]
        self._correction = np.zeros_like(self._offset)

    def pose(self, fingers: Sequence[Finger], seconds: float) -> Take:
        """So many seconds after the last one."""
        self._seconds += seconds
        rest_state = self._stand_states[self._frame]
        held = {finger.joint for finger in fingers}
        planted = [side for side in SIDES if not held & {f"{side}_ankle", f"{side}_toe", f"{side}_knee"}]
        rates = [1 / DRAWING_IN_SECONDS if side in planted else -1 / FOLLOW_SECONDS for side in SIDES]
        self._drawn_in = np.clip(self._drawn_in + np.multiply(rates, seconds), 0, 1)
        if fingers:
            wanted = self._solved([_within_reach(finger) for finger in fingers], planted, seconds) - rest_state
        else:
            wanted = self._correction = np.zeros_like(rest_state)

        # Two lags in a row, since one alone would set a part that is let go off at full speed.
        kept = exp(-2 * seconds / (FOLLOW_SECONDS if fingers else REST_SECONDS))
        self._leading_offset = wanted + (self._leading_offset - wanted) * kept
        self._offset = self._leading_offset + (self._offset - self._leading_offset) * kept

        state = states_of(self._with_feet_in_place(pose_of(rest_state + self._offset, SKELETON), planted))[0]
        state[3:] = state[3:].clip(limits.LOWEST.ravel() - SLACK, limits.HIGHEST.ravel() + SLACK)
        return pose_of(state, SKELETON)

    def _solved(self, fingers: list[Finger], planted: list[str], seconds: float) -> Array:
        rest = self._stand_positions[self._frame]
        joints = [f"{side}_{part}" for side in planted for part in ("ankle", "toe")]
        pins = [Finger(-1, joint, rest[INDEX[joint]], np.zeros(3)) for joint in joints]
        ankle_pins = pins[::2]
        dragged = max(float(rot.norm((rest[INDEX[own.joint]] - own.origin) @ own.across)) for own in fingers)
        likeliest = self._style.likeliest([*fingers, *ankle_pins], rest)
        styled = self._stand_states[self._frame] + (likeliest - self._stand_states[0]) * curves.ease(
            dragged / STYLE_METRES
        )
        start = styled + self._correction * exp(-seconds / CORRECTION_SECONDS)
        solved = solve(start, SKELETON, fingers, pins, steps=4)
        self._correction = solved - styled
        return solved

    def _with_feet_in_place(self, pose: Take, planted: list[str]) -> Take:
        """Easing between two states moves the feet a little. One that is near its place is put back there."""
        positions = pose.positions()[0]
        gaps = self._stand_positions[self._frame, feet.ANKLES] - positions[feet.ANKLES]
        nearness = curves.ease(2 - rot.norm(gaps) / SNAP_METRES)
        shares = np.where([side in planted for side in SIDES], nearness, 0.0)
        shifts = gaps * shares[:, None]
        shifts[:, :2] += (gaps - shifts)[:, :2] * curves.ease(self._drawn_in)[:, None]
        ik.reach_legs(pose, (positions[feet.ANKLES] + shifts - positions[both("hip")])[None])
        for joints in (feet.ANKLES, feet.TOES):
            flat = self._stand.rotations[:1, joints]
            pose.rotations[:, joints] = rot.blend(pose.rotations[:, joints], flat, shares[None])
        return pose


@cache
def _stand() -> tuple[Take, Array, Array]:
    """The loop, and each frame's state and joint positions."""
    take = standing_take()
    return take, states_of(take), take.positions()


def _within_reach(finger: Finger) -> Finger:
    """A ray that passes beyond where its part can get to is moved in to there."""
    (x, y, z), radius = _REACH_OF[finger.joint.rpartition("_")[2]]
    middle = np.array([x, -y if finger.joint.startswith("r_") else y, z])
    away = finger.nearest(middle) - middle
    point = middle + away * min(radius / (rot.norm(away) + 1e-9), 1)
    point[2] = max(point[2], SKELETON.ankle_height)
    if finger.joint in _TRUNK:
        standing_height = _stand()[2][0, INDEX[finger.joint], 2]
        point *= min(standing_height / rot.norm(point), 1)
    return Finger(finger.id, finger.joint, point, finger.direction)
