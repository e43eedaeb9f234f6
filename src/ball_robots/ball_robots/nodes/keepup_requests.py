"""The selector's requests and the action `perform`, as moves for the controller. Each is played or refused at once."""

from typing import Any

from ball_msgs.action import Perform
from ball_msgs.msg import AnimatorState, MoveRequest, Outcome
from rclpy.action import ActionServer

from ball_motion.errors import BallError
from ball_robots.keepup.control.controller import MOVES, Controller
from ball_ros import qos
from ball_ros.convert import to_header
from ball_ros.move_messages import RESULT_SECONDS, GoalEchoes, checked_power
from ball_ros.node import BallNode

LONGEST_NAME = 60
"""Characters of an unknown move that are said back."""


class KeepUpRequests:
    def __init__(self, node: BallNode, controller: Controller) -> None:
        self._node = node
        self._controller = controller
        self._echoes = GoalEchoes(node)
        self._outcomes = node.create_publisher(Outcome, "outcome", qos.STREAM)
        self._states = node.create_publisher(AnimatorState, "animator_state", qos.LATCHED)
        self._server = ActionServer(node, Perform, "perform", self._perform, result_timeout=RESULT_SECONDS)
        node.listen(MoveRequest, "request", self._take_request)

    def offer_moves(self, last_played: str = "") -> None:
        header = to_header(self._node.now())
        self._states.publish(AnimatorState(header=header, move=last_played, moves=list(MOVES)))

    def destroy(self) -> None:
        self._server.destroy()

    def _take_request(self, request: MoveRequest) -> None:
        if not self._echoes.is_new(request):
            return
        known = [name for name in request.names if _as_move(name) in MOVES]
        if request.source and not known:
            self._node.warn_once(f"{request.source} is bound to no move of this scene")
            return
        self._play((known or request.names)[0], request.power)

    def _perform(self, handle: Any) -> Perform.Result:
        goal = handle.request
        if goal.target:
            self._node.warn_once("the target of a goal has no effect, since no move of this scene has an aim")
        outcome = self._play(goal.name, goal.power)
        if outcome.status != Outcome.PLAYED:
            handle.abort()
            return Perform.Result(reason=outcome.reason)
        self._echoes.announce(outcome.header, outcome.name, goal.power)
        handle.succeed()
        return Perform.Result(played=True)

    def _play(self, name: str, power: float) -> Outcome:
        outcome = Outcome(header=to_header(self._node.now()), name=_as_move(name), status=Outcome.PLAYED)
        try:
            self._controller.ask(outcome.name, checked_power(power))
        except BallError as error:
            outcome.status = Outcome.REFUSED
            outcome.reason = str(error)
            self._node.warn_once(f"refused a request: {error}")
        else:
            self.offer_moves(outcome.name)
        self._outcomes.publish(outcome)
        return outcome


def _as_move(name: str) -> str:
    return name.strip().lower()[:LONGEST_NAME]
