"""Any two PoseStamped topics, `left_hand` and `right_hand`, as tracked hands: VR controllers, or a robot's grippers."""

from functools import partial

import numpy as np
from geometry_msgs.msg import PoseStamped

from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING, Hand
from ball_motion.skeleton import SIDE_SIGN, SIDE_WORD
from ball_ros.convert import to_array
from ball_sensors.nodes.hand_sensor import HandSensor

STALE = 200_000_000


class PoseHands(HandSensor):
    """Each hand rests where its first pose was. The poses' frame has x forward and z up, and fingers point along x."""

    trouble = "no poses on left_hand or right_hand"

    def __init__(self) -> None:
        super().__init__("pose_hands")
        self._scale = self.parameter("scale", 1.0, "The avatar's metres for each of theirs", within=(0.01, 100.0))
        self._origins: dict[str, np.ndarray] = {}
        self._hands: dict[str, tuple[int, Hand]] = {}
        self._fresh: set[str] = set()
        for side, word in SIDE_WORD.items():
            self.listen(PoseStamped, f"{word}_hand", partial(self._take, side))

    def _take(self, side: str, message: PoseStamped) -> None:
        place, turn, now = to_array(message.pose.position), to_array(message.pose.orientation), self.now()
        palm = (place - self._origins.setdefault(side, place)) * self._scale + rot.LEFT * SIDE_SIGN[
            side
        ] * USUAL_SPACING / 2
        along = rot.rotate(rot.unit(turn) if turn.any() else rot.IDENTITY, rot.FORWARD)
        self._hands[side] = now, Hand(side, palm, palm - 0.07 * along, palm + 0.1 * along)
        live = {own: hand for own, (heard, hand) in self._hands.items() if abs(now - heard) < STALE}
        if (
            side in self._fresh or self._fresh | {side} >= live.keys()
        ):  # Wait for the other, unless this one is quicker.
            self._fresh.clear()
            self.send(list(live.values()), now)
        else:
            self._fresh.add(side)
