"""`robot:=`: a preset's name, a URDF, or a YAML file that names a URDF and overrides what is guessed about it."""

import importlib.util
import math
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml
from ball_motion.urdf import Urdf

FORMAT = 1
PRESETS = Path(__file__).parent / "presets"
LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot", "head", "tool")


@dataclass(frozen=True)
class Overrides:
    """`links` end the limbs. `rest` is joint angles, and `acceleration` their limit in rad/s^2. The others are for
    a single arm: the hand that it `follows`, its metres for each of that hand's, and its `workspace`'s corners."""

    links: dict[str, str] = field(default_factory=dict)
    rest: dict[str, float] = field(default_factory=dict)
    acceleration: float = 0.0
    follows: str = "right"
    scale: float = 0.0
    workspace: list[list[float]] = field(default_factory=list)


def robot_file(name: str) -> Path:
    """A preset's, or the one that is named."""
    presets = {file.stem: file for file in sorted(PRESETS.glob("*.yaml"))}
    path = presets.get(name.lower(), Path(name).expanduser())
    if not path.is_file():
        raise UnknownNameError("robot", name, [*presets, "the path of a URDF that exists"])
    return path


def load_robot(name: str) -> tuple[Urdf, Overrides]:
    path = robot_file(name)
    if not all(map(importlib.util.find_spec, ("pinocchio", "daqp"))):
        raise BallError("a robot needs ball's extra `robot`; install it, as with pip install '.[robot]' in a clone")
    if path.suffix.lower() not in (".yaml", ".yml"):
        return Urdf.read(path), Overrides()
    tree = read_yaml(path)
    if not isinstance(tree, dict) or "urdf" not in tree:
        raise BallError(f"{path}: it names no robot; add a line `urdf: FILE`")
    check_format(tree, FORMAT, path)
    urdf, keys = Urdf.read(_located(str(tree["urdf"]), path)), [own.name for own in fields(Overrides)]
    for key in tree.keys() - {"format", "urdf", *keys}:
        raise UnknownNameError("key", key, ["format", "urdf", *keys], where=path)
    return urdf, _checked(tree, urdf, path)


def _checked(tree: dict[str, Any], urdf: Urdf, path: Path) -> Overrides:
    try:
        given = Overrides(
            {str(limb): str(link) for limb, link in (tree.get("links") or {}).items()},
            {str(joint): float(angle) for joint, angle in (tree.get("rest") or {}).items()},
            float(tree.get("acceleration", 0)),
            str(tree.get("follows", "right")).lower(),
            float(tree.get("scale", 0)),
            [[float(x), float(y), float(z)] for x, y, z in tree.get("workspace") or []],
        )
        if len(given.workspace) not in (0, 2) or not (0 <= given.acceleration < 1e6 and 0 <= given.scale < 100):
            raise ValueError
    except (AttributeError, TypeError, ValueError):
        raise BallError(f"{path}: a value is not of its kind; write it as docs/robots.md shows") from None
    numbers = {f"the rest angle of {joint}": [angle] for joint, angle in given.rest.items()}
    numbers["the workspace"] = [value for corner in given.workspace for value in corner]
    for what, values in numbers.items():
        if not all(map(math.isfinite, values)):
            raise BallError(f"{path}: {what} is not finite; give a number")
    checks = [
        ("limb", given.links, LIMBS),
        ("link", given.links.values(), urdf.above),
        ("joint", given.rest, urdf.names),
    ]
    for what, names, known in [*checks, ("hand", [given.follows], ("left", "right"))]:
        for name in set(names) - set(known):
            raise UnknownNameError(what, name, known, where=path)
    return given


def _located(address: str, beside: Path) -> Path:
    """`package://` is one of Python's, or one of those that come with example-robot-data."""
    if not address.startswith("package://"):
        return beside.parent / Path(address).expanduser()
    for folder in (Path(entry, inner) for entry in sys.path for inner in ("", "cmeel.prefix/share", "../../../share")):
        if (path := folder / address.removeprefix("package://")).is_file():
            return path.resolve()
    raise BallError(f"{beside}: {address} is not installed; install ball's extra `robot`")
