"""An animator's part for pushes: `push` and gestures in; `balance` out."""

import numpy as np
from ball_msgs.msg import Balance, Gesture, Push
from geometry_msgs.msg import Point

from ball_motion import rotations as rot
from ball_motion.errors import UnknownNameError
from ball_motion.mass import centre_of_mass
from ball_motion.reading import find_takes, read_take
from ball_motion.take import Take
from ball_physics.anatomy import USUAL_KG
from ball_physics.balance import support
from ball_ros import qos
from ball_ros.convert import filled, finite, to_array, to_header
from ball_ros.node import BallNode
from ball_synthesis.nodes.requests import bindings_of
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.responder import Responder, check_push

GESTURE_IMPULSE = 45.0
WAYS = {"forward": 1, "left": 1j, "back": -1, "right": -1j}
MOST_WAITING = 16


class Pushes:
    """`waiting` holds those that the animator has not yet taken."""

    def __init__(self, node: BallNode) -> None:
        self.kilograms = node.parameter("mass", USUAL_KG, "The body's, in kg", within=(10.0, 300.0))
        names = find_takes([node.parameter("reactions", "", "Takes of people being pushed, parted by commas")])
        self.responder = Responder(Reactions([read_take(name).resampled(60) for name in names]), self.kilograms)
        self._bindings, self._heading = bindings_of(node), rot.IDENTITY
        self.waiting: list[tuple[str, np.ndarray]] = []
        self._balances, self._shown = node.create_publisher(Balance, "balance", qos.STREAM), ""
        node.listen(Push, "push", lambda push: self.add(push.joint, to_array(push.impulse)))
        node.listen(Gesture, "gesture", self._push_by_gesture)

    def add(self, joint: str, impulse: np.ndarray) -> None:
        self.waiting = [*self.waiting[-MOST_WAITING:], (check_push(joint, impulse), impulse)]

    def show(self, pose: Take, stamp: int) -> None:
        responder, self._heading = self.responder, pose.rotations[0, 0]
        if responder.stage or self._shown:
            self._shown, message = responder.stage, Balance(header=to_header(stamp), stage=responder.stage)
            message.support = [Point(x=p.real, y=p.imag) for p in support(responder.body(pose).corners(pose)).tolist()]
            filled(message.centre_of_mass, centre_of_mass(pose.positions()[0]))
            filled(message.point, responder.point)
            filled(message.impulse, responder.impulse)
            self._balances.publish(message)

    def _push_by_gesture(self, gesture: Gesture) -> None:
        if word := next(self._bindings.moves("pushes", gesture.label), ""):
            if word not in WAYS:
                raise UnknownNameError("way to push", word, WAYS)
            way = WAYS[word] * np.exp(1j * rot.heading(self._heading)) * GESTURE_IMPULSE
            self.add(
                "chest",
                np.array([way.real, way.imag, 0]) * np.clip(finite(np.array(gesture.power or 1)), 0.1, 3) ** 1.5,
            )
