"""A phone's browser as a remote."""

from typing import Any

import numpy as np
from ball_msgs.msg import Move

from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import finite, to_header
from ball_sensors.nodes.motion_sensor import MotionSensor
from ball_sensors.nodes.phone_lessons import PageLesson, PhoneLessons
from ball_sensors.nodes.phone_menu import PhoneMenu
from ball_sensors.nodes.serving import declare_player, serve
from ball_sensors.samples import BUTTONS, FROM_PHONE, GESTURE_BUTTON, Sample

SILENCE = 10**9
"""Nanoseconds without a sample, after which a phone is gone and another may take over."""
LARGEST_NUMBER = 1e12
"""A time of more milliseconds would not fit a stamp."""
BUSY = {"error": "Another phone is playing. Close its page to play here.", "busy": True}


class Phone(MotionSensor):
    def __init__(self) -> None:
        super().__init__("phone")
        self._restamper = Restamper()
        self._heard = 0
        self._holder = None  # The id that the page in use has given itself.
        self._person = None  # That of whoever holds it, which lasts when the page is loaded again.
        self._moves = self.create_publisher(Move, "move", qos.STREAM)
        self._menu = PhoneMenu(self)
        self._lessons = PhoneLessons(self, lambda reason: self._menu.answer("failed", reason=reason))
        self.create_timer(1.0, self._report)
        self._player = declare_player(self)
        serve(self, "phone.html", self._answer, default_address="lan", player=self._player)

    def _answer(self, message: Any) -> dict[str, Any]:
        """A row of `samples` is milliseconds, acceleration, degrees a second, and whether the button is down.

        `moves` are those whose buttons have been tapped, and `menu` is the version that the page has.
        """
        now = self.now()
        if message["page"] != self._holder and now - self._heard < SILENCE:
            return BUSY
        self._take_samples(message, now)
        for move in map(str, message.get("moves", ())):
            if self._menu.knows(move):
                self._menu.note_asked(move)
                self._moves.publish(Move(header=to_header(now), name=move))
        if message["page"] == self._holder:
            self._take_wishes(message)
        return self._menu.reply(message.get("menu")) | {"player": self._player, "lesson": self._lessons.progress}

    def _take_samples(self, message: Any, now: int) -> None:
        rows = finite(np.array(message["samples"], dtype=float).reshape(-1, 8))
        if len(rows):
            if abs(rows).max() > LARGEST_NUMBER:
                raise ValueError("it holds an impossible number")
            self._holder = message["page"]
            self._heard = now
            self._restamper.observe(round(rows[-1, 0] * 1e6), now)
        for row in rows:
            self._send_row(row, has_gyroscope=message["gyroscope"])

    def _take_wishes(self, message: Any) -> None:
        """A new `person` starts with no practice. `lesson` is sent for as long as it is wanted."""
        person = message.get("person")
        if self._person is not None and person != self._person:
            self._lessons.forget_person()
        self._person = person
        for label in message.get("forget", ()):
            self._lessons.forget(_text(label))
        wanted = message.get("lesson")
        lesson = PageLesson(_text(wanted["id"]), _text(wanted["label"]), _text(wanted["move"])) if wanted else None
        self._lessons.want(lesson)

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


def _text(value: object) -> str:
    """Half an emoji, as a text field may hold when it is cut short, is more than a ROS string can carry."""
    return str(value).encode(errors="replace").decode()
