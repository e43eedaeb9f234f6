"""The wiimote node, with pipes in place of event devices. evdev itself reads the kernel's bytes from them."""

import os
import struct
from pathlib import Path

from evdev.eventio import EventIO

from ball_sensors import wiimote
from ball_sensors.nodes.wiimote import Wiimote


def packed(*events):
    """As struct input_event, with the report that ends them."""
    return b"".join(struct.pack("llHHi", 0, 0, *event) for event in [*events, (0, 0, 0)])


class Pipe(EventIO):
    def __init__(self, path):
        self.path, self.fd = path, os.open(path, os.O_RDWR | os.O_NONBLOCK)

    def read(self):
        if not self.path.exists():
            raise OSError(19, "No such device")
        return super().read()

    def close(self):
        os.close(self.fd)


class Piped(Wiimote):
    def find(self):
        return wiimote.find_remote(Path("sys"))

    def open(self, path):
        if Path("locked").exists():
            raise PermissionError
        return Pipe(Path(Path(path).name))
