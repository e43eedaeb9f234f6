"""`pose` and `ball_states` in; `muscles` out."""

import numpy as np
from ball_msgs.msg import AvatarPose, BallStates, Muscles

from ball_analysis.hands import muscles
from ball_ros import qos
from ball_ros.convert import PoseCodec, finite, nanoseconds
from ball_ros.node import BallNode


class MuscleEstimator(BallNode):
    def __init__(self) -> None:
        super().__init__("muscles")
        self._codec = PoseCodec()
        self._elbows = muscles.Elbows()
        self._held_kg = np.zeros(2)
        self._muscles = self.create_publisher(Muscles, "muscles", qos.STREAM)
        self.listen(BallStates, "ball_states", self._weigh, qos.NEWEST)
        self.listen(AvatarPose, "pose", self._estimate, qos.RECENT)

    def _weigh(self, states: BallStates) -> None:
        held_kg = [
            sum(state.ball.mass for state in states.balls if state.contact == hand) for hand in ("l_hand", "r_hand")
        ]
        self._held_kg = finite(np.array(held_kg, dtype=float))

    def _estimate(self, pose: AvatarPose) -> None:
        positions = self._codec.decode(pose).positions()[0]
        bends, torques = self._elbows.feed(nanoseconds(pose.header.stamp) / 1e9, positions, self._held_kg)
        message = Muscles(header=pose.header, names=muscles.NAMES, elbow_bends=bends, elbow_torques=torques)
        message.activations = muscles.activations(bends).tolist()
        message.efforts = muscles.efforts(torques).tolist()
        self._muscles.publish(message)
