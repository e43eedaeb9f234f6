"""Fingers as Touches, and back."""

from ball_msgs.msg import Touch, Touches

from ball_motion import rotations as rot
from ball_motion.errors import UnknownNameError
from ball_motion.fingers import Finger
from ball_motion.skeleton import INDEX, JOINTS
from ball_ros.convert import filled, to_array, to_header
from ball_ros.errors import BadMessageError

MOST_FINGERS = 16
FURTHEST = 1e4


def encode_touches(fingers: list[Finger], stamp: int) -> Touches:
    message = Touches(
        header=to_header(stamp), touches=[Touch(id=f.id, joint=f.joint, pinned=f.pinned) for f in fingers]
    )
    for finger, touch in zip(fingers, message.touches):
        filled(touch.origin, finger.origin)
        filled(touch.direction, finger.direction)
    return message


def decode_touches(message: Touches) -> list[Finger]:
    fingers = []
    for touch in message.touches[:MOST_FINGERS]:
        if touch.joint not in INDEX:
            raise UnknownNameError("body part", touch.joint[:60], JOINTS)
        origin = to_array(touch.origin)
        direction = to_array(touch.direction)
        if max(abs(origin).max(), abs(direction).max()) > FURTHEST:
            raise BadMessageError("it holds a ray that is nowhere near")
        fingers.append(Finger(touch.id, touch.joint, origin, rot.unit(direction), touch.pinned))
    return fingers
