"""Sensors of `touches`: the pad, and scripted strokes."""

from typing import Any

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, Move, Touches

from ball_motion import rotations as rot
from ball_motion.body import COLOURS, body_of
from ball_motion.fingers import HANDLES, Finger
from ball_motion.skeleton import INDEX
from ball_motion.take import on_floor
from ball_ros import qos
from ball_ros.convert import PoseCodec, finite, to_array
from ball_ros.node import BallNode
from ball_ros.touch_messages import MOST_FINGERS, encode_touches
from ball_sensors.nodes.serving import declare_player, serve
from ball_sensors.scripted_fingers import fingers_at

FIRST_OTHER_ID = 100
"""The script numbers its fingers below this, and the pad and RViz theirs from it."""
QUIET = 15 * 10**9
"""Nanoseconds for which the script gives way to a person."""
SILENCE = 10**9
"""Nanoseconds after which a page that has gone quiet no longer has the avatar."""
BALL_COLOUR = (0.96, 0.96, 0.95)


def _finger_of(sent: Any) -> Finger:
    """From a page's message. A ValueError says that it is none."""
    origin, direction = finite(np.array([sent["origin"], sent["direction"]], dtype=float).reshape(2, 3))
    joint = HANDLES[HANDLES.index(sent["joint"])]
    return Finger(int(sent["id"]) % 2**31, joint, origin, direction, bool(sent["pinned"]))


class Pad(BallNode):
    """A page that draws the avatar and sends a ray for each finger on it."""

    def __init__(self) -> None:
        super().__init__("pad")
        self._touches = self.create_publisher(Touches, "touches", qos.STREAM)
        self._codec = PoseCodec()
        self._pose = AvatarPose()
        self._balls = BallStates()
        self._move = ""
        self._holder = None
        self._touched = 0
        self.listen(AvatarPose, "pose", lambda pose: setattr(self, "_pose", pose), qos.NEWEST)
        self.listen(BallStates, "ball_states", lambda balls: setattr(self, "_balls", balls), qos.NEWEST)
        self.listen(AnimatorState, "animator_state", lambda state: setattr(self, "_move", state.move), qos.LATCHED)
        on_this_machine = self.parameter("sensor", "pad", "`mouse` keeps the page on this machine") == "mouse"
        address = "127.0.0.1" if on_this_machine else "lan"
        serve(self, "pad.html", self._answer, default_address=address, player=declare_player(self))

    def _answer(self, message: Any) -> dict[str, Any]:
        """Any page may watch. The first to touch has the avatar until it lets go."""
        fingers = [_finger_of(sent) for sent in message["fingers"][:MOST_FINGERS]]
        now = self.now()
        is_free = self._holder is None or now - self._touched > SILENCE
        if message["page"] == self._holder or (fingers and is_free):
            self._holder = message["page"] if fingers else None
            self._touched = now
            self._touches.publish(encode_touches(fingers, now))
        return self._picture()

    def _picture(self) -> dict[str, Any]:
        """Each capsule is its two ends, its radius and its colour."""
        if not self._pose.names:
            return {"capsules": [], "handles": {}, "move": ""}
        pose = self._codec.decode(self._pose)
        body = body_of(pose.skeleton)
        parts = zip(body.axes(pose)[0].round(3).tolist(), body.radii.round(3).tolist(), body.materials)
        capsules = [[*ends, radius, COLOURS[material]] for ends, radius, material in parts]
        for state in self._balls.balls:
            centre = to_array(state.pose.position).tolist()
            capsules.append([centre, centre, state.ball.radius, BALL_COLOUR])
        positions = pose.positions()[0].round(3)
        handles = {joint: positions[INDEX[joint]].tolist() for joint in HANDLES}
        return {"capsules": capsules, "handles": handles, "move": self._move}


class DemoTouches(BallNode):
    """It strokes the avatar wherever that stands, and falls quiet while a person touches or asks for moves."""

    def __init__(self) -> None:
        super().__init__("demo_touches")
        self._touches = self.create_publisher(Touches, "touches", qos.STREAM)
        self._codec = PoseCodec()
        self._pose: AvatarPose | None = None
        self._stance = (0j, 0.0)
        self._began = 0
        self._is_down = False
        self.listen(AvatarPose, "pose", self._see, qos.NEWEST)
        self.listen(Touches, "touches", self._hear)
        self.listen(Move, "move", lambda _: self._give_way())
        self.create_timer(1 / 60, self._tick)

    def _see(self, pose: AvatarPose) -> None:
        self._pose = pose

    def _hear(self, message: Touches) -> None:
        if any(touch.id >= FIRST_OTHER_ID for touch in message.touches):
            self._give_way()

    def _give_way(self) -> None:
        self._began = self.now() + QUIET

    def _tick(self) -> None:
        now = self.now()
        if not self._began or self._began > now + QUIET:
            self._began = now + 2 * SILENCE
        time = (now - self._began) / 1e9
        # A stroke moves the body, so its place is read only as each begins.
        if not self._is_down and self._pose and fingers_at(time):
            pose = self._codec.decode(self._pose)
            self._stance = complex(on_floor(pose.root[0])), float(rot.heading(pose.rotations[0, 0]))
        fingers = fingers_at(time, *self._stance) if time >= 0 else []
        if fingers or self._is_down:
            self._touches.publish(encode_touches(fingers, now))
        self._is_down = bool(fingers)
