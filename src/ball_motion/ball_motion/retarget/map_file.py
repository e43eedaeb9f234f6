"""The small YAML file that overrides what the reader would guess about a rig."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml, read_yaml_nodes
from ball_motion.retarget.space import DIRECTIONS, UNITS
from ball_motion.skeleton import JOINTS

_SETTINGS = ("format", "joints", "up", "unit", "skip")


@dataclass(frozen=True)
class RigMap:
    """The rig's name for avatar joints, its up axis (`+y`), its unit in metres, and the frames to skip at its start."""

    joints: Mapping[str, str] = field(default_factory=dict)
    up: str | None = None
    unit: float | None = None
    skip: int | None = None
    path: Path | None = None


def read_rig_map(path: Path) -> RigMap:
    """Read a map. Its joints may stand under `joints:`, or at the top level."""
    tree = read_yaml(path)
    if not isinstance(tree, dict) or not isinstance(tree.get("joints") or {}, dict):
        raise BallError(f"{path}: expected lines such as `up: z`, and `joints:` with `l_wrist: LeftHand` under it")
    check_format(tree, 1, path)
    joints = {key: value for key, value in tree.items() if key not in _SETTINGS} | (tree.get("joints") or {})
    for name in joints:
        if name not in JOINTS:
            raise UnknownNameError("key", name, [*_SETTINGS, *JOINTS], where=path)
    typed = _typed_names(path)
    return RigMap(
        joints={joint: typed.get(joint, str(name)) for joint, name in joints.items()},
        up=_parse_up(tree.get("up"), path),
        unit=_parse_unit(tree.get("unit"), path),
        skip=_parse_skip(tree.get("skip"), path),
        path=path,
    )


def _typed_names(path: Path) -> dict[str, str]:
    """Return the rig's names as they were typed. YAML would make numbers of `010` and `1.10`, and a truth of `on`."""
    entries = list(read_yaml_nodes(path).value)
    entries += [
        entry for key, value in entries if key.value == "joints" and value.id == "mapping" for entry in value.value
    ]
    names: dict[str, str] = {}
    for key, value in entries:
        if key.value not in JOINTS:
            continue
        where = f"{path}: line {key.start_mark.line + 1}"
        if not isinstance(value.value, str) or not value.value:
            raise BallError(f"{where}: {key.value} needs the name of one of the rig's joints; give it in quotes")
        if names.setdefault(key.value, value.value) != value.value:
            raise BallError(f"{where}: {key.value} is given twice; remove one")
    return names


def _parse_up(value: object, path: Path) -> str | None:
    if value is None:
        return None
    direction = str(value).lower().rjust(2, "+")
    if direction not in DIRECTIONS:
        raise UnknownNameError("up axis", value, DIRECTIONS, where=path)
    return direction


def _parse_unit(value: object, path: Path) -> float | None:
    """Return the metres in a unit that is given by its name or as a number."""
    if value is None:
        return None
    text = str(value).lower()
    is_number = isinstance(value, float) or re.fullmatch(r"\d*\.?\d+", text)
    if is_number and 1e-6 < float(text) < 1e3:
        return float(text)
    name = "in" if text.startswith("inch") else text
    if name not in UNITS:
        raise UnknownNameError("unit", value, [*UNITS, "or a number of metres"], where=path)
    return UNITS[name]


def _parse_skip(value: object, path: Path) -> int | None:
    if value is None:
        return None
    if not str(value).isdecimal():
        raise BallError(f"{path}: skip is {value}; give a whole number of frames")
    return int(str(value))
