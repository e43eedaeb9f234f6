"""The launch arguments that belong to the launchers themselves. Nodes, sensors and skills declare the others."""

import re
from typing import Any

from ball_character import Argument
from ball_character.by_player import split_by_player
from ball_motion.errors import BallError

_ROS_NAME = r"/?[A-Za-z]\w*(?:/[A-Za-z]\w*)*"


def parse_namespace(text: str) -> str:
    """Return the namespace with a leading slash."""
    if not re.fullmatch(_ROS_NAME, text, re.ASCII):
        raise ValueError("a ROS name: letters, digits and underscores, starting with a letter")
    return "/" + text.strip("/")


def parse_remappings(text: str) -> dict[str, str]:
    """Gives the topic to use for each of ours."""
    remappings = {}
    for pair in text.split(","):
        match = re.fullmatch(rf"\s*({_ROS_NAME}):?=({_ROS_NAME})\s*", pair, re.ASCII)
        if not match:
            raise ValueError("pairs of topics, such as imu/data_raw:=/imu,joy:=/joy")
        remappings[match[1]] = match[2]
    return remappings


SENSOR = Argument("sensor", "demo", "What drives the scene")
VIEWER = Argument(
    "viewer", "auto", "auto is RViz where it has a display, else web", choices=("auto", "rviz", "web", "none")
)
NETWORK = Argument("network", "", "Who can see the graph. Empty for ROS's own variables", choices=("local", "lan"))
NODES = Argument(
    "nodes", "", "Which run here: sensor, synthesis, viewer or their names, parted by commas. Empty for all"
)
NAMESPACE = Argument("namespace", "avatar", "The namespace of every topic and frame")
REMAP = Argument("remap", "", "Topics to use instead of ours, as imu/data_raw:=/imu,joy:=/joy")
USE_SIM_TIME = Argument("use_sim_time", False, "Follow /clock")
PARAMS_FILE = Argument("params_file", "", "A ROS parameter file for the nodes. Arguments override it", is_file=True)

LAUNCHER_ARGUMENTS = {
    argument.name: argument
    for argument in (SENSOR, VIEWER, NETWORK, NODES, NAMESPACE, REMAP, USE_SIM_TIME, PARAMS_FILE)
}
_PARSERS = {NAMESPACE.name: parse_namespace, REMAP.name: parse_remappings}


def parse(argument: Argument, text: str) -> Any:
    try:
        return _PARSERS.get(argument.name, argument.parse)(text)
    except ValueError as wanted:
        raise BallError(f"{argument.name}:={text} is not usable; give {wanted}") from None


def parse_for_players(argument: Argument, text: str, players: int) -> list[Any]:
    """Give one value, or in a scene of several players perhaps one for each."""
    texts = split_by_player(text) if argument.per_player and players > 1 else [text]
    if len(texts) > max(players, 1) or (len(texts) > 1 and not all(texts)):
        raise BallError(f"{argument.name}:={text} is not usable; give one value, or one for each of {players} players")
    return [parse(argument, one) for one in texts]


def as_text(value: object) -> str:
    """A value as it is written after `:=`."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value:g}" if isinstance(value, float) else str(value)


def help_text(argument: Argument) -> str:
    sentences = [argument.description.rstrip(".")]
    if argument.choices:
        sentences.append(f"One of: {', '.join(argument.choices)}")
    if argument.default != "":
        sentences.append(f"Default: {as_text(argument.default)}")
    return ". ".join(sentences)
