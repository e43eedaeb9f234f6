"""The animator of `puppet`: requests and pushes in; `strings` out too."""

from ball_msgs.msg import AnimatorState, PuppetStrings
from geometry_msgs.msg import Point, Vector3

from ball_motion import rotations as rot
from ball_motion.take import Take
from ball_physics.puppet import TIED
from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.nodes.clip_parameters import take_parameters
from ball_synthesis.nodes.requests import listen_for_requests
from ball_synthesis.skills.puppet.puppeteer import Puppeteer


class PuppetAnimator(Animator):
    def __init__(self) -> None:
        super().__init__()
        motion, rig_map, source_fps = take_parameters(self)
        self._puppeteer = Puppeteer(
            [motion] if motion else [], self.pushes.kilograms, rig_map=rig_map, source_fps=source_fps or None
        )
        self._strings = self.create_publisher(PuppetStrings, "strings", qos.STREAM)
        self._told, self._number = "", -1
        listen_for_requests(
            self, self._puppeteer.resolve, lambda request, _: self._puppeteer.switch(request.name, self.time)
        )

    def begin(self) -> None:
        self._puppeteer.restart()

    def pose_at(self, time: float) -> Take:
        while self.pushes.waiting:  # It is simulated already.
            self._puppeteer.puppet.body.strike(*self.pushes.waiting.pop())
        return self._puppeteer.pose(time)

    def prepare(self, time: float, pose: Take) -> None:
        puppet, message = self._puppeteer.puppet, PuppetStrings(header=to_header(self.origin, time), joints=TIED)
        message.points = [filled(Point(), point) for point in puppet.points.tolist()]
        message.directions = [filled(Vector3(), way) for way in rot.unit(puppet.forces + 1e-6 * rot.UP).tolist()]
        message.tensions = rot.norm(puppet.forces).tolist()
        self._strings.publish(message)
        if self._told != self._puppeteer.move:
            self._told, self._number = self._puppeteer.move, self._number + 1
            self.publish_state(
                source=AnimatorState.RESPONSE, number=self._number, move=self._told, moves=list(self._puppeteer.targets)
            )
