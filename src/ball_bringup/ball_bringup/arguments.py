"""Launch arguments. Both launchers take these, as text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ball_motion.errors import BallError, UnknownNameError


@dataclass(frozen=True)
class Argument:
    """`parse` raises ValueError with what it wants. An empty `default` leaves a node's own in force."""

    default: str
    description: str
    parse: Callable[[str], Any] = str


def number(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        raise ValueError(f"a {'whole ' * (kind is int)}number from {low:g} to {high:g}")

    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"one of: {', '.join(choices)}")
        return text.lower()

    return parse


def _flag(text: str) -> bool:
    return one_of("true", "false")(text) == "true"


def _namespace(text: str) -> str:
    if not re.fullmatch(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", text, re.ASCII):
        raise ValueError("a ROS name: letters, digits and underscores, starting with a letter")
    return "/" + text.strip("/")


def _remappings(text: str) -> dict[str, str]:
    name = r"/?[A-Za-z]\w*(?:/[A-Za-z]\w*)*"
    pairs = [re.fullmatch(rf"\s*({name}):?=({name})\s*", pair, re.ASCII) for pair in text.split(",")]
    if not all(pairs):
        raise ValueError("pairs of topics, such as imu/data_raw:=/imu,joy:=/joy")
    return {pair[1]: pair[2] for pair in pairs if pair}


def _file(text: str) -> str:
    if not Path(text).expanduser().is_file():
        raise ValueError("the path of a file that exists")
    return str(Path(text).expanduser().absolute())


ARGUMENTS = {
    "sensor": Argument(
        "demo", "demo, wiimote, phone, keyboard, leap, camera, mouse, poses, pad, a recording, a bag, or none"
    ),
    "remap": Argument("", "Topics to use instead of ours, as imu/data_raw:=/imu,joy:=/joy", _remappings),
    "gestures": Argument("", "A model from `ball gestures train`. Default: the twenty that are shipped", _file),
    "bindings": Argument("", "A YAML file that binds gestures and buttons to moves. Default: the scene's", _file),
    "address": Argument("", "Where the phone's page is served, and what its QR code says. Default: the LAN address"),
    "page_port": Argument("", "The first port that the phone's page tries. Default: 8443", number(int, 1024, 65535)),
    "motion": Argument("", "Takes: files, folders or globs, parted by commas. Default: the built-in one"),
    "bones": Argument("", "The interaction bones, such as feet,knees,head. Default: the sport's own"),
    "contacts": Argument("", "Corrected contacts for the takes, from `ball analyze -o`, parted by commas"),
    "map": Argument("", "A YAML file that overrides what is guessed about a rig", _file),
    "source_fps": Argument("", "The takes' true frame rate. Default: what each file says", number(float, 0.5, 10_000)),
    "viewer": Argument(
        "auto",
        "rviz, web or none. auto is RViz where it has a display, else web",
        one_of("auto", "rviz", "web", "none"),
    ),
    "port": Argument("", "The first port that the web viewer tries. Default: 8080", number(int, 1024, 65535)),
    "network": Argument(
        "", "local or lan: who can see the graph. Default: ROS's own variables", one_of("local", "lan")
    ),
    "nodes": Argument(
        "",
        "Which run here: sensor, synthesis, viewer or their names, parted by commas. Default: all",
        lambda text: [word.strip() for word in text.split(",")],
    ),
    "rate": Argument("", "Poses a second. Default: 60", number(float, 1, 1000)),
    "seed": Argument("", "Seeds every choice. Default: 0", number(int, 0, 2**63 - 1)),
    "height": Argument(
        "", "Metres that a juggled ball should rise. Default: 0.9, or 0.6 from the hands", number(float, 0.3, 4)
    ),
    "pattern": Argument("", "How the hands play: direct, clips, or a siteswap such as 441. Default: direct"),
    "balls": Argument("", "In the hands. Default: 3", number(int, 1, 5)),
    "spacing": Argument("", "Metres between the hands. Default: 0.44", number(float, 0.2, 0.8)),
    "assist": Argument(
        "", "0 throws with the hand's velocity, and 1, the default, to the other hand", number(float, 0, 1)
    ),
    "circling": Argument("", "Metres by which a thrown ball circles its true path. Default: 0", number(float, 0, 0.5)),
    "leap_url": Argument("", "Of the Leap Motion service. Default: ws://127.0.0.1:6437/v6.json"),
    "camera": Argument("", "A webcam's number, or a video file. Default: 0"),
    "hand_model": Argument("", "MediaPipe's hand_landmarker.task. Default: the one in ball's data folder", _file),
    "path": Argument("", "A CSV of x and y, in metres, to walk", _file),
    "dribble": Argument("", "Dribble a basketball while walking. Default: false", _flag),
    "twist_stamped": Argument("", "Take cmd_vel as TwistStamped, instead of Twist. Default: false", _flag),
    "mass": Argument("", "The body's, in kg. Default: 65.1", number(float, 10, 300)),
    "reactions": Argument("", "Takes of people being pushed, parted by commas. Default: generated ones"),
    "robot": Argument(
        "", "A robot that performs the scene too: g1, talos, panda, a URDF, or a YAML file that names one"
    ),
    "record": Argument("", "A new folder to record the run in, as a bag"),
    "topics": Argument("", "With a bag as the sensor: its topics to use, parted by commas. Default: by their types"),
    "bag": Argument("", "The bag to replay"),
    "speed": Argument("", "Of a replay, times real time. Default: 1", number(float, 0.01, 100)),
    "start": Argument("", "Seconds into the bag at which a replay starts. Default: 0", number(float, 0, 1e9)),
    "loop": Argument("", "Play a bag or a recording again and again. Default: false", _flag),
    "paused": Argument("", "Start a replay paused. Default: false", _flag),
    "original_topics": Argument(
        "", "Replay what was recorded through remap:= under its own name, such as /cmd_vel. Default: false", _flag
    ),
    "duration": Argument("", "Seconds until the graph ends. Default: never", number(float, 0, 1e9)),
    "namespace": Argument("avatar", "Of every topic and frame", _namespace),
    "use_sim_time": Argument("false", "Follow /clock", _flag),
    "params_file": Argument("", "A ROS parameter file for the nodes. Arguments override it", _file),
}


def parse_arguments(given: dict[str, str]) -> dict[str, Any]:
    """The value of every argument that is given or has a default."""
    values = {}
    for name, text in ({name: argument.default for name, argument in ARGUMENTS.items()} | given).items():
        if name not in ARGUMENTS:
            raise UnknownNameError("argument", name, ARGUMENTS)
        if text := text or ARGUMENTS[name].default:
            try:
                values[name] = ARGUMENTS[name].parse(text)
            except ValueError as wanted:
                raise BallError(f"{name}:={text} is not usable; give {wanted}") from None
    return values
