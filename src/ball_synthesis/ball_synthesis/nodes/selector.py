"""`gesture`, `joy`, `move` and `command` in; `request` out, with the moves that each is bound to."""

from ball_msgs.msg import MoveRequest

from ball_ros import qos
from ball_ros.node import BallNode
from ball_synthesis.nodes.binding_topics import BindingTopics
from ball_synthesis.nodes.requests import RequestTopics, declare_bindings


class Selector(BallNode):
    def __init__(self) -> None:
        super().__init__("selector")
        requests = self.create_publisher(MoveRequest, "request", qos.STREAM)
        bindings = declare_bindings(self)
        RequestTopics(self, bindings, requests.publish)
        BindingTopics(self, bindings)
