"""The animator of `touch`: `touches` and requests in."""

from ball_msgs.msg import AnimatorState, BallStates, Touches

from ball_motion.errors import UnknownNameError
from ball_motion.take import Take
from ball_physics.balls import FOOTBALL
from ball_ros import qos
from ball_ros.convert import to_array
from ball_ros.touch_messages import decode_touches
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.nodes.clip_parameters import take_parameters
from ball_synthesis.nodes.requests import listen_for_requests
from ball_synthesis.skills.touch.models import load_models
from ball_synthesis.skills.touch.play import TouchPlay


class TouchAnimator(Animator):
    def __init__(self) -> None:
        super().__init__()
        motion, rig_map, source_fps = take_parameters(self)
        self._models = load_models([motion] if motion else [], rig_map=rig_map, source_fps=source_fps or None)
        self._moves, self._number = sorted({action.name for action in self._models.actions}), -1
        self.begin()
        self.listen(Touches, "touches", self._touch)
        self.listen(BallStates, "ball_states", self._see, qos.NEWEST)
        listen_for_requests(self, self._resolve, lambda request, _: self._play.perform(request.name))

    def begin(self) -> None:
        self._play, self._told = TouchPlay(self._models), ""
        self._planned: object = None

    def pose_at(self, time: float) -> Take:
        return self._play.pose(time)

    def prepare(self, time: float, pose: Take) -> None:
        play = self._play
        if self._planned is not play.ball:
            self._planned = play.ball
            self.publish_plan([(FOOTBALL, play.ball)])
        if self._told != play.move:
            self._told, self._number = play.move, self._number + 1
            self.publish_state(source=AnimatorState.TOUCH, number=self._number, move=play.move, moves=self._moves)

    def _touch(self, message: Touches) -> None:
        if self.origin:
            self._play.touch(self.time_of(self.now()), decode_touches(message))

    def _see(self, states: BallStates) -> None:
        for state in states.balls[:1]:
            self._play.ball_place = to_array(state.pose.position)

    def _resolve(self, name: str) -> str:
        if (key := "_".join(name.lower().split())) not in self._moves:
            raise UnknownNameError("move", name, self._moves)
        return key
