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
KEYS |= {key: way for way, keys in {"up": "wA", "down": "sB", "right": "dC", "left": "aD"}.items() for key in keys}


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
        self.get_logger().info("keys: the arrows or w a s d, 1, 2, 3 or space, +, - and h")
        self.create_timer(0.02, self._read)

    def _read(self) -> None:
        with suppress(OSError):
            for arrow, plain in re.findall(
                r"\x1b[\[O]([A-D])|(.)", os.read(self._terminal, 64).decode(errors="ignore")
            ):
                if button := KEYS.get(arrow or plain.lower()):
                    self.send_buttons([int(name == button) for name in BUTTONS], self.now())
                    self.send_buttons([0] * len(BUTTONS), self.now())

    def destroy_node(self) -> None:
        with suppress(termios.error):
            termios.tcsetattr(self._terminal, termios.TCSANOW, self._settings)
        super().destroy_node()
