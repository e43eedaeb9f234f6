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
from ball_sensors.nodes.serving import serve
from ball_sensors.scripted_fingers import fingers_at

FIRST_OTHER_ID = 100
"""The script numbers its fingers below this, and the pad and RViz theirs from it."""
QUIET = 15 * 10**9
SILENCE = 10**9


class Pad(BallNode):
    """A page that draws the avatar and sends a ray for each finger on it."""

    def __init__(self) -> None:
        super().__init__("pad")
        self._touches, self._codec = self.create_publisher(Touches, "touches", qos.STREAM), PoseCodec()
        self._pose, self._balls, self._move = AvatarPose(), BallStates(), ""
        self._holder, self._touched = None, 0
        self.listen(AvatarPose, "pose", lambda pose: setattr(self, "_pose", pose), qos.NEWEST)
        self.listen(BallStates, "ball_states", lambda balls: setattr(self, "_balls", balls), qos.NEWEST)
        self.listen(AnimatorState, "animator_state", lambda state: setattr(self, "_move", state.move), qos.LATCHED)
        on_this_machine = self.parameter("sensor", "pad", "`mouse` keeps the page on this machine") == "mouse"
        serve(self, "pad.html", self._answer, default_address="127.0.0.1" if on_this_machine else "lan")

    def _answer(self, message: Any) -> dict[str, Any]:
        """Any page may watch. The first to touch has the avatar until it lets go."""
        fingers, now = [], self.now()
        for own in message["fingers"][:MOST_FINGERS]:
            origin, direction = finite(np.array([own["origin"], own["direction"]], dtype=float).reshape(2, 3))
            fingers.append(
                Finger(
                    int(own["id"]) % 2**31, HANDLES[HANDLES.index(own["joint"])], origin, direction, bool(own["pinned"])
                )
            )
        if message["page"] == self._holder or (fingers and (self._holder is None or now - self._touched > SILENCE)):
            self._holder, self._touched = message["page"] if fingers else None, now
            self._touches.publish(encode_touches(fingers, now))
        if not self._pose.names:
            return {"capsules": [], "handles": {}, "move": ""}
        pose = self._codec.decode(self._pose)
        body, places = body_of(pose.skeleton), pose.positions()[0].round(3)
        capsules = [
            [*ends, radius, COLOURS[m]]
            for ends, radius, m in zip(
                body.axes(pose)[0].round(3).tolist(), body.radii.round(3).tolist(), body.materials
            )
        ]
        capsules += [
            [*[to_array(state.pose.position).tolist()] * 2, state.ball.radius, (0.96, 0.96, 0.95)]
            for state in self._balls.balls
        ]
        return {
            "capsules": capsules,
            "handles": {joint: places[INDEX[joint]].tolist() for joint in HANDLES},
            "move": self._move,
        }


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
