"""A Wii Remote, with its buttons and MotionPlus. It waits for one, and for its return."""

from contextlib import suppress
from typing import Any

from ball_motion.errors import BallError
from ball_sensors import wiimote
from ball_sensors.nodes.motion_sensor import MotionSensor

RATE = 100.0
"""Samples a second, which is what the remote sends."""


class Wiimote(MotionSensor):
    def __init__(self) -> None:
        super().__init__("wiimote")
        self._number = self.parameter("remote", 0, "Which of several remotes, counted from 0", within=(0, 63))
        self._devices: dict[str, Any] = {}
        self._remote = wiimote.Remote()
        self._status = ""
        self._look()
        self.create_timer(1.0, self._look)
        self.create_timer(1 / RATE, self._read)

    def find(self) -> dict[str, str]:
        return wiimote.find_remote(number=self._number)

    def open(self, path: str) -> Any:
        try:
            from evdev import InputDevice
        except ImportError:
            raise BallError("a Wii Remote needs Linux and the evdev package; install python3-evdev") from None
        return InputDevice(path)

    def _look(self) -> None:
        """Open any new part. This goes on while connected, since a MotionPlus appears later than its remote."""
        status = wiimote.NOT_FOUND
        for part, path in self.find().items():
            try:
                if part not in self._devices:
                    self._devices[part] = self.open(path)
            except PermissionError:
                status = f"{path} {wiimote.NOT_ALLOWED}"
            except OSError:
                continue  # Unplugged just now.
        connected = wiimote.ACCELEROMETER in self._devices
        if connected:
            status = "connected, with MotionPlus" if wiimote.GYROSCOPE in self._devices else "connected"
            if self._remote.reversed_axes:
                status += f"; its reversed {' and '.join(self._remote.reversed_axes)} will be corrected"
        if status != self._status:
            self._status = status
            self.get_logger().info(status)
        self.report(status, healthy=connected)

    def _read(self) -> None:
        now = self.now()
        try:
            for part, device in self._devices.items():
                with suppress(BlockingIOError):
                    for event in device.read():
                        self._remote.event(part, event.type, event.code, event.value)
                        self.send_buttons(self._remote.buttons, now)
        except OSError:
            self._disconnect(now)
        if sample := self._remote.sample(now / 1e9):
            self.send(sample, now)

    def _disconnect(self, now: int) -> None:
        """Close every part, and let go of any button that was down."""
        for device in self._devices.values():
            with suppress(OSError):
                device.close()
        self._devices.clear()
        self._remote = wiimote.Remote()
        self.send_buttons(self._remote.buttons, now)
