"""Keys in the terminal, as the buttons of a remote on `joy`."""

import os
import re
import termios
import tty
from contextlib import suppress

from ball_motion.errors import BallError
from ball_sensors.nodes.motion_sensor import MotionSensor
from ball_sensors.samples import BUTTONS

KEYS = {"1": "1", "2": "2", "3": "A", " ": "A", "+": "plus", "=": "plus", "-": "minus", "h": "home"}
"""The button that each key presses."""
KEYS |= {"w": "up", "s": "down", "d": "right", "a": "left", "p": "extra"}
WITH_EXTRA = (*BUTTONS, "extra")
"""The key p is one more button than a remote has."""
ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
"""The same for the last letter of an arrow key's escape sequence."""
_KEYSTROKE = re.compile(r"\x1b[\[O](?P<arrow>[A-D])|(?P<plain>.)")


class Keyboard(MotionSensor):
    def __init__(self) -> None:
        super().__init__("keyboard")
        path = self.parameter("terminal", "/dev/tty", "The terminal to read")
        try:
            self._terminal = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
            self._settings = termios.tcgetattr(self._terminal)
            tty.setcbreak(self._terminal)
        except (OSError, termios.error):
            raise BallError(f"{path} is no terminal; run this in one, or use the viewer's buttons") from None
        self.get_logger().info("keys: the arrows or w a s d, 1, 2, 3 or space, +, -, h and p")
        self.create_timer(0.02, self._read)

    def _read(self) -> None:
        try:
            typed = os.read(self._terminal, 64).decode(errors="ignore")
        except OSError:  # Nothing has been typed, or the terminal is gone.
            return
        for arrow, plain in _KEYSTROKE.findall(typed):
            button = ARROWS[arrow] if arrow else KEYS.get(plain.lower())
            if button:
                # A terminal does not say when a key is let go, so each is a click.
                names = BUTTONS if button in BUTTONS else WITH_EXTRA
                self.send_buttons([int(name == button) for name in names], self.now())
                self.send_buttons([0] * len(names), self.now())

    def destroy_node(self) -> None:
        with suppress(termios.error):
            termios.tcsetattr(self._terminal, termios.TCSANOW, self._settings)
        super().destroy_node()
