"""The animator of a second avatar, in the first one's namespace `rival`. It keeps its guard, and takes the blows."""

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, ClipSelection

from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import PoseCodec, finite, nanoseconds
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.walker import STRIKING_DISTANCE, Walker
from ball_synthesis.skills.recovery.blows import blow


class Rival(Animator):
    def __init__(self) -> None:
        super().__init__()
        self._graph, self._attacker, self._power = (
            load_graph("spar", ["builtin:guard", "pybullet:kick"]),
            PoseCodec(),
            0.0,
        )
        self._before: tuple[int, Take] | None = None
        first = self.get_namespace().rpartition("/")[0]
        self.listen(ClipSelection, f"{first}/clip", self._expect, qos.STREAM)
        self.listen(AvatarPose, f"{first}/pose", self._collide, qos.RECENT)

    def begin(self) -> None:
        self._walker = Walker(self._graph, place=STRIKING_DISTANCE, heading=np.pi, rival=0)
        self.publish_state(source=AnimatorState.CLIPS, move="guard")

    def pose_at(self, time: float) -> Take:
        self._walker.advance(time)
        return self._walker.poses(np.array([time]))

    def _expect(self, clip: ClipSelection) -> None:
        self._power = float(finite(np.array(clip.power)).clip(0, 3))

    def _collide(self, message: AvatarPose) -> None:
        """Each action lands once."""
        before, self._before = self._before, (nanoseconds(message.header.stamp), self._attacker.decode(message))
        seconds = (self._before[0] - before[0]) / 1e9 if before else 0
        if before and self._power and self.shown and 0 < seconds < 0.2:
            hit = blow(before[1], self._before[1], seconds, self.shown, self._power)
            if hit:
                self._power = 0.0
                self.pushes.add(*hit)
