"""Hands as TrackedHands, and back."""

import numpy as np
from ball_msgs.msg import TrackedHand, TrackedHands

from ball_motion.hands import Hand
from ball_ros.convert import filled, to_stamp
from ball_ros.errors import BadMessageError

_SIDES = ("", "l", "r")
_PARTS = ("palm", "wrist", "finger", "elbow", "normal")
FURTHEST = 10.0


def encode_hands(hands: list[Hand], stamp: int, frame: str) -> TrackedHands:
    message = TrackedHands(hands=[TrackedHand(side=_SIDES.index(hand.side), id=hand.id) for hand in hands])
    message.header.stamp = to_stamp(stamp)
    message.header.frame_id = frame
    for hand, own in zip(hands, message.hands):
        for part in _PARTS:
            filled(getattr(own, part), getattr(hand, part))
    return message


def decode_hands(message: TrackedHands) -> list[Hand]:
    """A point left at zero, as in a message that only fills in the palm, counts as not given."""
    hands = []
    for own in message.hands[:4]:
        rows = np.array([(p.x, p.y, p.z) for p in (own.palm, own.wrist, own.finger, own.elbow, own.normal)])
        sizes = abs(rows).sum(axis=1).tolist()
        if not sizes[0] < FURTHEST:
            raise BadMessageError("it holds a palm that is not at a finite place, in metres")
        for part in (1, 2, 3, 4):
            if not 0 < sizes[part] < FURTHEST:
                rows[part] = np.nan if part < 4 else 0
        hands.append(Hand(_SIDES[own.side % 3], rows[0], rows[1], rows[2], rows[3], rows[4], own.id))
    return hands
