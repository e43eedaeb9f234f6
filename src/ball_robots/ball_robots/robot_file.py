"""`robot:=`: a preset's name, a URDF, or a YAML file that names a URDF and overrides what is guessed about it."""

import importlib.util
import math
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.controllers import SOLE_CONTROLLER

FORMAT = 1
PRESETS = Path(__file__).parent / "presets"
LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot", "head", "tool")
LARGEST_ACCELERATION = 1e6
LARGEST_SCALE = 100
PADDLE_RANGES = {"radius": (0.03, 0.3), "mass": (0.01, 5.0)}
_SHARE_FOLDERS = ("", "cmeel.prefix/share", "../../../share")
"""Where a package's data may be, from an entry of sys.path: in it, in a cmeel wheel, or in the prefix above it."""


@dataclass(frozen=True)
class Paddle:
    """The bat with which an arm keeps a ball up: a disc on a handle, fixed to a `link`.

    Its `centre` and the `normal` of its face are in that link's frame. `home` is where that centre plays, in the
    root link's frame. What is empty is guessed. Lengths are in metres, and the `mass` in kilograms.
    """

    link: str = ""
    centre: tuple[float, ...] = ()
    normal: tuple[float, ...] = ()
    home: tuple[float, ...] = ()
    radius: float = 0.1
    mass: float = 0.2


@dataclass(frozen=True)
class Overrides:
    """What a robot's YAML file says. What is empty or zero is guessed.

    `links` end the limbs. `rest` has joints' angles, and `acceleration` their limit in rad/s^2. `joints` has
    those of each of the real robot's controllers. The others are for a single arm: the hand that it `follows`, its
    metres for each of that hand's, its `workspace`'s corners, and its `paddle`.
    """

    links: dict[str, str] = field(default_factory=dict)
    rest: dict[str, float] = field(default_factory=dict)
    acceleration: float = 0.0
    follows: str = "right"
    scale: float = 0.0
    workspace: list[list[float]] = field(default_factory=list)
    paddle: Paddle = field(default_factory=Paddle)
    joints: dict[str, list[str]] = field(default_factory=dict)

    def rest_angles(self, urdf: Urdf, guessed: Array) -> Array:
        """Return the rest angles of the moving joints: those that are stated, and the guessed ones for the others."""
        angles = guessed.copy()
        for name, angle in self.rest.items():
            angles[urdf.names.index(name)] = angle
        return urdf.with_mimics(angles)


class RobotDescription(NamedTuple):
    urdf: Urdf
    overrides: Overrides


def robot_file(name: str) -> Path:
    """Return the file of a preset, or else the file that is named."""
    presets = {file.stem: file for file in sorted(PRESETS.glob("*.yaml"))}
    path = presets.get(name.lower(), Path(name).expanduser())
    if not path.is_file():
        raise UnknownNameError("robot", name, [*presets, "the path of a URDF that exists"])
    return path


def load_robot(name: str | Path) -> RobotDescription:
    """Read a robot for `retarget`: a preset such as `g1`, a URDF or xacro file, or a YAML file that names one."""
    path = robot_file(str(name))
    if not all(importlib.util.find_spec(module) for module in ("pinocchio", "daqp")):
        raise BallError("a robot needs ball's extra `robot`; install it, as with pip install '.[robot]' in a clone")
    if path.suffix.lower() not in (".yaml", ".yml"):
        return RobotDescription(Urdf.read(path), Overrides())

    settings = read_yaml(path)
    if not isinstance(settings, dict) or "urdf" not in settings:
        raise BallError(f"{path}: it names no robot; add a line `urdf: FILE`")
    check_format(settings, FORMAT, path)
    urdf = Urdf.read(_find_urdf(str(settings["urdf"]), path), _xacro_arguments(settings.get("args") or {}, path))
    _check_names("key", settings, ["format", "urdf", "args", *(key.name for key in fields(Overrides))], path)
    overrides = _parse_overrides(settings, path)
    _check_names("limb", overrides.links, LIMBS, path)
    _check_names("link", filter(None, [*overrides.links.values(), overrides.paddle.link]), urdf.above, path)
    _check_names("joint", overrides.rest, urdf.names, path)
    driven = [joint.name for joint in urdf.moving if not joint.mimic]
    for joints in overrides.joints.values():
        _check_names("joint to command", joints, driven, path)
    _check_names("hand", [overrides.follows], ("left", "right"), path)
    return RobotDescription(urdf, overrides)


def _check_names(what: str, names: Iterable[str], known: Collection[str], path: Path) -> None:
    for name in names:
        if name not in known:
            raise UnknownNameError(what, name, known, where=path)


def _xacro_arguments(arguments: Any, path: Path) -> dict[str, str]:
    if not isinstance(arguments, dict) or any(isinstance(value, dict | list) for value in arguments.values()):
        raise BallError(f"{path}: `args` is not usable; write it as args: {{name: value}}")
    # YAML has read true and false as its own, and xacro compares them as words.
    return {
        str(name): str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        for name, value in arguments.items()
    }


def _parse_overrides(settings: dict[str, Any], path: Path) -> Overrides:
    wrong_kind = BallError(f"{path}: a value is not of its kind; write it as docs/robots.md shows")
    try:
        overrides = Overrides(
            links={str(limb): str(link) for limb, link in (settings.get("links") or {}).items()},
            rest={str(joint): float(angle) for joint, angle in (settings.get("rest") or {}).items()},
            acceleration=float(settings.get("acceleration", 0)),
            follows=str(settings.get("follows", "right")).lower(),
            scale=float(settings.get("scale", 0)),
            workspace=[[float(x), float(y), float(z)] for x, y, z in settings.get("workspace") or []],
            paddle=_parse_paddle(settings.get("paddle") or {}, path),
            joints=_parse_joints(settings.get("joints"), path),
        )
    except (AttributeError, TypeError, ValueError):
        raise wrong_kind from None
    is_in_range = 0 <= overrides.acceleration < LARGEST_ACCELERATION and 0 <= overrides.scale < LARGEST_SCALE
    if not is_in_range or len(overrides.workspace) not in (0, 2):
        raise wrong_kind
    for joint, angle in overrides.rest.items():
        if not math.isfinite(angle):
            raise BallError(f"{path}: the rest angle of {joint} is not finite; give a number")
    if not all(math.isfinite(value) for corner in overrides.workspace for value in corner):
        raise BallError(f"{path}: the workspace is not finite; give a number")
    return overrides


def _parse_joints(stated: Any, path: Path) -> dict[str, list[str]]:
    if stated is None:
        return {}
    by_controller = stated if isinstance(stated, dict) else {SOLE_CONTROLLER: stated}
    if not by_controller or not all(joints and isinstance(joints, list) for joints in by_controller.values()):
        raise BallError(
            f"{path}: `joints` is not usable; write joints: [a, b], or for several controllers "
            "joints: {one: [a, b], other: [c]}"
        )
    for name in stated if isinstance(stated, dict) else ():
        if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", str(name)):
            raise BallError(
                f"{path}: the controller {name!r} cannot be part of a topic's name; use letters, digits and single "
                "underscores, starting with a letter"
            )
    controllers = {str(name): [str(joint) for joint in joints] for name, joints in by_controller.items()}
    for joint, count in Counter(joint for joints in controllers.values() for joint in joints).items():
        if count > 1:
            raise BallError(f"{path}: `joints` has {joint} twice; list it once, under the controller that drives it")
    return controllers


def _parse_paddle(settings: dict[str, Any], path: Path) -> Paddle:
    _check_names("key of the paddle", settings.keys(), [key.name for key in fields(Paddle)], path)
    vectors = {key: tuple(map(float, settings.get(key) or ())) for key in ("centre", "normal", "home")}
    for key, vector in vectors.items():
        if vector and (len(vector) != 3 or not 0 < math.hypot(*vector) < math.inf):
            raise BallError(f"{path}: the paddle's {key} is not usable; give three numbers that are not all zero")
    sizes = {key: float(settings.get(key, getattr(Paddle, key))) for key in PADDLE_RANGES}
    for key, (low, high) in PADDLE_RANGES.items():
        if not low <= sizes[key] <= high:
            raise BallError(f"{path}: the paddle's {key} is not usable; give a number from {low:g} to {high:g}")
    return Paddle(
        link=str(settings.get("link", "")),
        centre=vectors["centre"],
        normal=vectors["normal"],
        home=vectors["home"],
        radius=sizes["radius"],
        mass=sizes["mass"],
    )


def _find_urdf(address: str, yaml_file: Path) -> Path:
    """A `package://` address names a Python package, or one of those that come with example-robot-data."""
    if not address.startswith("package://"):
        return yaml_file.parent / Path(address).expanduser()
    for entry in sys.path:
        for folder in _SHARE_FOLDERS:
            path = Path(entry, folder, address.removeprefix("package://"))
            if path.is_file():
                return path.resolve()
    raise BallError(f"{yaml_file}: {address} is not installed; install ball's extra `robot`")
