"""What `record:=` and `bag:=` add to a launch. Each checks its input, and puts its nodes' parameters in `values`."""

import os
import secrets
import shlex
from pathlib import Path
from typing import Any

from ball_character.appearance import APPEARANCE_NAMES
from ball_motion.errors import BallError
from ball_view.declarations import MESHES, REPLAYED_PLAYERS

_MADE_FROM_POSES = {"avatar_publisher": "joint_states", "markers": "markers", "ball": "ball_states"}
"""Nodes that a viewer needs, each with the topic that shows that its work is in the bag already."""


def plan_recording(values: dict[str, Any], scene: str, given: dict[str, str]) -> list[str]:
    """The recorder, if one is asked for."""
    if "record" not in values:
        return []
    folder = Path(values["record"]).expanduser().absolute()
    if os.path.lexists(folder):
        raise BallError(f"{folder}: it exists already, and a bag is never overwritten; choose a new folder")
    parent = next(parent for parent in folder.parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise BallError(f"{folder}: cannot be made in {parent}; choose another place")
    values["record"] = str(folder)
    values["scene"] = scene
    values["run"] = secrets.token_hex(8)
    given = given | {name: values[name] for name in APPEARANCE_NAMES if name in values}  # A replay needs whole paths.
    values["arguments"] = shlex.join(f"{name}:={text}" for name, text in given.items() if text)
    values["other_topics"] = ",".join(values.get("remap", {}).values())
    return ["recorder"]


def plan_replay(values: dict[str, Any], viewer: str) -> list[str]:
    """Nodes that make what the bag lacks for a viewer."""
    # These are slow to import, and most launches have no bag.
    from ball_bringup.bags.bodies import choose_bodies, lacks_meshes
    from ball_bringup.bags.reading import Bag
    from ball_bringup.bags.replay_topics import foreign_topics, replay_names
    from ball_bringup.bags.stage import stage_of

    if "bag" not in values:
        raise BallError("replay needs a bag; give its folder as bag:=DIR")
    bag = Bag(values["bag"])
    played = replay_names(bag, original_topics=values.get("original_topics", False)).values()
    if not played:
        raise bag.lacks("topic to play")
    seconds = (bag.end - bag.start) / 1e9
    if values.get("start", 0) > seconds:
        raise BallError(f"start:={values['start']:g} is past the end of the bag, which lasts {seconds:.1f} s")
    if "original_topics" in values and not foreign_topics(bag):
        bag.warn(f"original_topics:= has no effect, since {bag.path} holds no topic that was recorded through remap:=")
    values["bag"] = str(bag.path.absolute())
    values["stay"] = viewer != "none"
    values["use_sim_time"] = True
    if values["namespace"] == "/avatar" and bag.namespace:
        values["namespace"] = bag.namespace
    if "keepup_state" in played:
        return [] if "markers" in played else ["markers"]
    if "pose" not in played:
        return []
    nodes = [node for node, topic in _MADE_FROM_POSES.items() if topic not in played]
    if "markers" in played and (values.keys() & {*APPEARANCE_NAMES, MESHES.name} or lacks_meshes(bag)):
        values["without_markers"] = True
        nodes.append("markers")
    namespaces = list(stage_of(bag).namespaces.values())
    values[REPLAYED_PLAYERS] = namespaces
    choose_bodies(bag, values, len(namespaces))
    for namespace in filter(None, namespaces):
        if f"{namespace}/pose" in played and f"{namespace}/joint_states" not in played:
            nodes.append(f"{namespace}/avatar_publisher")
    return nodes
