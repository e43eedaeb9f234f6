"""The bindings for others to show, and a service that changes the user's own."""

from ball_msgs.msg import GestureBinding, GestureBindings
from ball_msgs.srv import BindGesture

from ball_analysis.gestures.taught import check_label
from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.convert import to_header
from ball_ros.node import BallNode
from ball_synthesis.bindings import Bindings, bind, unbind

LOOK_SECONDS = 0.5
"""How often the user's file is looked at for a change."""


class BindingTopics:
    """It publishes `gesture_bindings` and serves `bind_gesture`, under a `prefix`."""

    def __init__(self, node: BallNode, bindings: Bindings, prefix: str = "") -> None:
        self._node = node
        self._bindings = bindings
        self._told: list[tuple[str, list[str], str]] | None = None
        self._publisher = node.create_publisher(GestureBindings, f"{prefix}gesture_bindings", qos.LATCHED)
        node.create_service(BindGesture, f"{prefix}bind_gesture", self._bind)
        node.wall_timer(LOOK_SECONDS, self._tell)

    def _tell(self) -> None:
        try:
            table = [
                (label, list(self._bindings.moves("gestures", label)), next(self._bindings.moves("pushes", label), ""))
                for label in self._bindings.gestures()
            ]
        except BallError as error:
            self._node.warn_once(f"your own bindings are passed over: {error}")
            return
        if table != self._told:
            self._told = table
            bindings = [GestureBinding(label=label, moves=moves, push=push) for label, moves, push in table]
            self._publisher.publish(GestureBindings(header=to_header(self._node.now()), bindings=bindings))

    def _bind(self, request: BindGesture.Request, response: BindGesture.Response) -> BindGesture.Response:
        try:
            if request.move:
                bind(check_label(request.label), request.move)
            else:
                unbind(request.label)
            response.success = True
        except BallError as error:
            response.message = str(error)
        self._tell()
        return response
