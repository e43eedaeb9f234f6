"""`sensor:=`, as the node to start."""

import os
from pathlib import Path
from typing import Any

from ball_bringup.bags.inputs import STAMPED_TYPES, TYPES, choose_inputs, is_bag
from ball_motion.errors import BallError, UnknownNameError


def sensor_node(nodes: dict[str, str], values: dict[str, Any]) -> str:
    """One of the scene's `nodes`, or empty. It checks a recording, and adds what the node needs to `values`."""
    name, devices = values["sensor"], [*(name for name in nodes if name != "file"), "none"]
    if name.lower() == "keyboard":
        values["terminal"] = _terminal()
    if name.lower() in devices:
        return nodes.get(name.lower(), "")
    path = Path(name).expanduser().absolute()
    values["sensor"] = str(path)
    if path.exists() and is_bag(path):
        types = STAMPED_TYPES if values.get("twist_stamped") else TYPES
        choose_inputs(path, values["inputs"].split(","), values.get("topics", ""), types)
        return "bag_sensor"
    if not path.exists() or "file" not in nodes:
        raise UnknownNameError("sensor", name, [*devices, "the path of a bag or recording that exists"])
    if nodes["file"] == "hand_recording":
        from ball_sensors.leap import read_hands

        read_hands(path)
    else:
        from ball_sensors.phone_files import read_recording

        read_recording(path)
    return nodes["file"]


def _terminal() -> str:
    """By its own name, since the node runs in a session that has no terminal."""
    for stream in (0, 1, 2):
        if os.isatty(stream):
            return os.ttyname(stream)
    raise BallError("sensor:=keyboard needs a terminal; run it in one, or use the viewer's buttons")
