"""Any two PoseStamped topics, `left_hand` and `right_hand`, as tracked hands: VR controllers, or a robot's grippers."""

from functools import partial

import numpy as np
from geometry_msgs.msg import PoseStamped

from ball_analysis.hands.recordings import ALONG_HAND
from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING, Hand
from ball_motion.skeleton import SIDE_SIGN, SIDE_WORD
from ball_ros.convert import to_array
from ball_sensors.nodes.hand_sensor import HandSensor

STALE = 200_000_000
"""Nanoseconds after its last pose at which a hand is out of view."""


class PoseHands(HandSensor):
    """Each hand rests where its first pose was. The poses' frame has x forward and z up, and fingers point along x."""

    trouble = "no poses on left_hand or right_hand"

    def __init__(self) -> None:
        super().__init__("pose_hands")
        self._scale = self.parameter("scale", 1.0, "The avatar's metres for each of theirs", within=(0.01, 100.0))
        self._origins: dict[str, np.ndarray] = {}
        self._hands: dict[str, tuple[int, Hand]] = {}
        self._fresh: set[str] = set()  # The sides whose newest pose has not been sent.
        for side, word in SIDE_WORD.items():
            self.listen(PoseStamped, f"{word}_hand", partial(self._take, side))

    def _take(self, side: str, message: PoseStamped) -> None:
        now = self.now()
        position = to_array(message.pose.position)
        orientation = to_array(message.pose.orientation)
        origin = self._origins.setdefault(side, position)
        rest = rot.LEFT * SIDE_SIGN[side] * USUAL_SPACING / 2
        rotation = rot.unit(orientation) if orientation.any() else rot.IDENTITY
        toward_fingers = rot.rotate(rotation, rot.FORWARD)
        wrist, palm, finger = rest + (position - origin) * self._scale + np.outer(ALONG_HAND, toward_fingers)
        self._hands[side] = now, Hand(side, palm, wrist, finger)

        # Wait for the other hand's pose, unless this hand has sent two meanwhile.
        live = {own: hand for own, (heard, hand) in self._hands.items() if abs(now - heard) < STALE}
        all_are_fresh = live.keys() <= self._fresh | {side}
        if all_are_fresh or side in self._fresh:
            self._fresh.clear()
            self.send(list(live.values()), now)
        else:
            self._fresh.add(side)
