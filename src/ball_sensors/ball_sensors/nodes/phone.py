"""A phone's browser as a remote."""

from typing import Any

import numpy as np
from ball_msgs.msg import AnimatorState, Gesture, Move

from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import finite, to_header
from ball_sensors.nodes.motion_sensor import MotionSensor
from ball_sensors.nodes.serving import declare_player, serve
from ball_sensors.samples import BUTTONS, FROM_PHONE, GESTURE_BUTTON, Sample

SILENCE = 10**9
"""Nanoseconds without a sample, after which a phone is gone and another may take over."""
LARGEST_NUMBER = 1e12
"""A time of more milliseconds would not fit a stamp."""
BUTTON_MOVES = ("pass", "shoot")
"""The page has a button for each of these that the player knows, since every gesture may be bound already."""


class Phone(MotionSensor):
    def __init__(self) -> None:
        super().__init__("phone")
        self._restamper = Restamper()
        self._heard = 0
        self._holder = None  # The id that the page in use has given itself.
        self._seen = {"label": "", "power": 0.0, "count": 0}
        self._offered: list[str] = []
        self._moves = self.create_publisher(Move, "move", qos.STREAM)
        self.listen(AnimatorState, "animator_state", self._offer, qos.LATCHED)
        self.listen(Gesture, "gesture", self._remember)
        self.create_timer(1.0, self._report)
        self._player = declare_player(self)
        serve(self, "phone.html", self._answer, default_address="lan", player=self._player)

    def _offer(self, state: AnimatorState) -> None:
        self._offered = [move for move in BUTTON_MOVES if move in state.moves]

    def _remember(self, gesture: Gesture) -> None:
        power = float(np.nan_to_num(gesture.power))
        self._seen = {"label": gesture.label, "power": power, "count": self.now() // 10**6}

    def _answer(self, message: Any) -> dict[str, Any]:
        """A row of `samples` is milliseconds, acceleration, degrees a second, and whether the button is down.

        `moves` are those whose buttons have been tapped.
        """
        now = self.now()
        if message["page"] != self._holder and now - self._heard < SILENCE:
            return {"error": "another phone is in use"}
        rows = finite(np.array(message["samples"], dtype=float).reshape(-1, 8))
        if len(rows):
            if abs(rows).max() > LARGEST_NUMBER:
                raise ValueError("it holds an impossible number")
            self._holder = message["page"]
            self._heard = now
            self._restamper.observe(round(rows[-1, 0] * 1e6), now)
        for row in rows:
            self._send_row(row, has_gyroscope=message["gyroscope"])
        for move in self._offered:
            if move in message.get("moves", ()):
                self._moves.publish(Move(header=to_header(now), name=move))
        return self._seen | {"player": self._player, "moves": self._offered}

    def _send_row(self, row: np.ndarray, *, has_gyroscope: bool) -> None:
        milliseconds = row[0]
        acceleration = row[1:4] @ FROM_PHONE
        rate = np.radians(row[4:7]) @ FROM_PHONE if has_gyroscope else None
        buttons = [0] * len(BUTTONS)
        if row[7] > 0:
            buttons[GESTURE_BUTTON] = 1
        stamp = max(self._restamper.ours(round(milliseconds * 1e6)), 0)
        self.send(Sample(milliseconds / 1e3, acceleration, rate), stamp)
        self.send_buttons(buttons, stamp)

    def _report(self) -> None:
        connected = self.now() - self._heard < SILENCE
        if not connected:
            self.send_buttons([0] * len(BUTTONS), self.now())
        self.report("connected" if connected else "no phone; scan the code in the terminal", healthy=connected)
