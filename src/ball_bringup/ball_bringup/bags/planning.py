"""What `record:=` and `bag:=` add to a launch. Each checks its input, and puts its nodes' parameters in `values`."""

import os
import secrets
import shlex
from pathlib import Path
from typing import Any

from ball_motion.errors import BallError


def plan_recording(values: dict[str, Any], scene: str, given: dict[str, str]) -> list[str]:
    if "record" not in values:
        return []
    folder = Path(values["record"]).expanduser().absolute()
    if os.path.lexists(folder):
        raise BallError(f"{folder}: it exists already, and a bag is never overwritten; choose a new folder")
    parent = next(parent for parent in folder.parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise BallError(f"{folder}: cannot be made in {parent}; choose another place")
    values["record"], values["scene"], values["run"] = str(folder), scene, secrets.token_hex(8)
    values["arguments"] = shlex.join(f"{name}:={text}" for name, text in given.items() if text)
    values["other_topics"] = ",".join(values.get("remap", {}).values())
    return ["recorder"]


def plan_replay(values: dict[str, Any], viewer: str) -> list[str]:
    """Nodes that make what the bag lacks for a viewer."""
    from ball_bringup.bags.reading import Bag

    if "bag" not in values:
        raise BallError("replay needs a bag; give its folder as bag:=DIR")
    bag = Bag(values["bag"])
    if not bag.topics:
        raise bag.lacks("topic to play")
    if values.get("start", 0) > (length := (bag.end - bag.start) / 1e9):
        raise BallError(f"start:={values['start']:g} is past the end of the bag, which lasts {length:.1f} s")
    values.update(bag=str(bag.path.absolute()), stay=viewer != "none", use_sim_time=True)
    if values["namespace"] == "/avatar" and bag.namespace:
        values["namespace"] = bag.namespace
    has = {name.removeprefix(f"{bag.namespace}/") for name in bag.topics}
    made = {"avatar_publisher": "joint_states", "markers": "markers", "ball": "ball_states"} if "pose" in has else {}
    return [node for node, topic in made.items() if topic not in has]
