"""Sensors of `touches`: the pad, and scripted strokes."""

from typing import Any

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, StrokeHints, Touches

from ball_motion import rotations as rot
from ball_motion.body import COLOURS, body_of
from ball_motion.fingers import HANDLES
from ball_motion.skeleton import INDEX
from ball_motion.take import on_floor
from ball_ros import qos
from ball_ros.convert import PoseCodec, to_array
from ball_ros.node import BallNode
from ball_ros.touch_messages import encode_touches
from ball_sensors.nodes.demo_switch import DemoSwitch
from ball_sensors.nodes.serving import declare_player, serve
from ball_sensors.pad_input import Turns, read_samples
from ball_sensors.scripted_fingers import fingers_at

FIRST_OTHER_ID = 100
"""The script numbers its fingers below this, and the pad and RViz theirs from it."""
DEMO_DELAY = 2 * 10**9
"""Nanoseconds for which the avatar just stands, before the script begins."""
BALL_COLOUR = (0.96, 0.96, 0.95)


def _hints_for_page(message: StrokeHints) -> dict[str, Any]:
    place = message.stance.position
    turn = message.stance.orientation
    heading = float(rot.heading(np.array([turn.x, turn.y, turn.z, turn.w])))
    hints = [
        {"action": hint.action, "joint": hint.joint, "legs": [to_array(leg).round(3).tolist() for leg in hint.legs]}
        for hint in message.hints
    ]
    return {"stance": {"x": place.x, "y": place.y, "heading": heading}, "hints": hints}


class Pad(BallNode):
    """A page that draws the avatar and its actions' strokes, and sends a ray for each finger on it."""

    def __init__(self) -> None:
        super().__init__("pad")
        self._touches = self.create_publisher(Touches, "touches", qos.STREAM)
        self._codec = PoseCodec()
        self._pose = AvatarPose()
        self._balls = BallStates()
        self._move = ""
        self._hints = _hints_for_page(StrokeHints())
        self._turns = Turns()
        self.listen(StrokeHints, "stroke_hints", self._take_hints, qos.LATCHED)
        self.listen(AvatarPose, "pose", lambda pose: setattr(self, "_pose", pose), qos.NEWEST)
        self.listen(BallStates, "ball_states", lambda balls: setattr(self, "_balls", balls), qos.NEWEST)
        self.listen(AnimatorState, "animator_state", lambda state: setattr(self, "_move", state.move), qos.LATCHED)
        on_this_machine = self.parameter("sensor", "pad", "`mouse` keeps the page on this machine") == "mouse"
        address = "127.0.0.1" if on_this_machine else "lan"
        serve(self, "pad.html", self._answer, default_address=address, player=declare_player(self))

    def _take_hints(self, message: StrokeHints) -> None:
        self._hints = _hints_for_page(message)

    def _answer(self, message: Any) -> dict[str, Any]:
        page = message["page"]
        now = self.now() / 1e9
        for time, fingers in self._turns.take(page, read_samples(message["samples"]), now):
            self._touches.publish(encode_touches(fingers, round(time * 1e9)))
        return {**self._picture(), "in_use": self._turns.is_anothers(page, now)}

    def _picture(self) -> dict[str, Any]:
        """Each capsule is its two ends, its radius and its colour."""
        if not self._pose.names:
            return {"capsules": [], "handles": {}, "move": "", **_hints_for_page(StrokeHints())}
        pose = self._codec.decode(self._pose)
        body = body_of(pose.skeleton)
        parts = zip(body.axes(pose)[0].round(3).tolist(), body.radii.round(3).tolist(), body.materials)
        capsules = [[*ends, radius, COLOURS[material]] for ends, radius, material in parts]
        for state in self._balls.balls:
            centre = to_array(state.pose.position).tolist()
            capsules.append([centre, centre, state.ball.radius, BALL_COLOUR])
        positions = pose.positions()[0].round(3)
        handles = {joint: positions[INDEX[joint]].tolist() for joint in HANDLES}
        return {"capsules": capsules, "handles": handles, "move": self._move, **self._hints}


class DemoTouches(BallNode):
    """It strokes the avatar wherever that stands, and falls quiet after any input."""

    def __init__(self) -> None:
        super().__init__("demo_touches")
        self._touches = self.create_publisher(Touches, "touches", qos.STREAM)
        self._codec = PoseCodec()
        self._pose: AvatarPose | None = None
        self._stance = (0j, 0.0)
        self._began = 0
        self._is_down = False
        self._switch = DemoSwitch(self, feeds="touches")
        self.listen(AvatarPose, "pose", self._see, qos.NEWEST)
        self.listen(Touches, "touches", self._hear)
        self.create_timer(1 / 60, self._tick)

    def _see(self, pose: AvatarPose) -> None:
        self._pose = pose

    def _hear(self, message: Touches) -> None:
        if any(touch.id >= FIRST_OTHER_ID for touch in message.touches):
            self._switch.give_way()

    def _tick(self) -> None:
        now = self.now()
        is_quiet = self._switch.is_quiet()
        if is_quiet or not self._began or self._began > now + DEMO_DELAY:
            self._began = now + DEMO_DELAY
        time = (now - self._began) / 1e9
        # A stroke moves the body, so its place is read only as each begins.
        if not self._is_down and self._pose and fingers_at(time):
            pose = self._codec.decode(self._pose)
            self._stance = complex(on_floor(pose.root[0])), float(rot.heading(pose.rotations[0, 0]))
        fingers = fingers_at(time, *self._stance) if time >= 0 else []
        if fingers or self._is_down:
            self._touches.publish(encode_touches(fingers, now))
        self._is_down = bool(fingers)
