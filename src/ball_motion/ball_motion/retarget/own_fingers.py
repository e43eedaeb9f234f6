"""The finger motion that a take was captured with."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hand_shapes import DIGITS, relaxed
from ball_motion.retarget.fingers import Seat, seat_rig
from ball_motion.retarget.mapping import MappedRig
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES

LEAST_MOTION = np.radians(3)
"""A finger joint that turns less than this in a whole take was not captured: the rest is an exporter's rounding."""


def own_fingers(mapped: MappedRig) -> dict[str, Array]:
    """Return a take's fingers as `Performance.fingers` has them, which is empty if they never move.

    A thumb alone does not count. In CMU's takes, and all that were made from them, it moves though it had no marker.
    """
    rig = mapped.rig
    seats = seat_rig(rig, [mapped.joints[f"{side}_wrist"] for side in SIDES]).seats
    local = rig.rotations[mapped.first_frame :]
    if not any(_moves(local[:, seat.bone]) for seat in seats if _digit(seat) > 0):
        return {}
    fingers = relaxed(len(local)).astype(np.float32)
    for seat in seats:
        bend = rot.multiply(rot.multiply(rot.inverse(seat.before), local[:, seat.bone]), rot.inverse(seat.after))
        fingers[:, seat.hand, seat.joint] = bend
    for hand in range(len(SIDES)):
        _fill_missing(fingers[:, hand], {_digit(seat) for seat in seats if seat.hand == hand} - {0})
    return {"": fingers}


def _digit(seat: Seat) -> int:
    return seat.joint // 3


def _moves(rotations: Array) -> bool:
    return bool(abs(rot.dot(rotations, rotations[0])).min() < np.cos(LEAST_MOTION / 2))


def _fill_missing(hand: Array, present: set[int]) -> None:
    """Overwrite each finger of a hand (frames, 15, 4) that the rig lacks with the nearest that it has."""
    if not present:
        return
    for digit in set(range(1, len(DIGITS))) - present:
        nearest = min(present, key=lambda other: abs(other - digit))
        hand[:, 3 * digit : 3 * digit + 3] = hand[:, 3 * nearest : 3 * nearest + 3]
