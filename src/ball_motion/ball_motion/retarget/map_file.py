"""The small YAML file that overrides what the reader would guess about a rig."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml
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
    tree = read_yaml(path)
    if not isinstance(tree, dict) or not isinstance(tree.get("joints", {}), dict):
        raise BallError(f"{path}: expected lines such as `up: z`, and `joints:` with `l_wrist: LeftHand` under it")
    check_format(tree, 1, path)
    joints = {key: value for key, value in tree.items() if key not in _SETTINGS} | tree.get("joints", {})
    for name in joints:
        if name not in JOINTS:
            raise UnknownNameError("key", name, [*_SETTINGS, *JOINTS], where=path)
    up, unit, skip = (tree.get(key) for key in ("up", "unit", "skip"))
    if up is not None and (up := str(up).lower().rjust(2, "+")) not in DIRECTIONS:
        raise UnknownNameError("up axis", tree["up"], DIRECTIONS, where=path)
    unit = float(str(unit)) if re.fullmatch(r"\d*\.?\d+", str(unit)) else unit
    skip = int(str(skip)) if str(skip).isdecimal() else skip
    is_metres = isinstance(unit, float) and 1e-6 < unit < 1e3
    if unit is not None and not is_metres and not (unit := UNITS.get(re.sub("^inch.*", "in", str(unit).lower()))):
        raise UnknownNameError("unit", tree["unit"], [*UNITS, "or a number of metres"], where=path)
    if skip is not None and not (type(skip) is int and skip >= 0):
        raise BallError(f"{path}: skip is {skip}; give a whole number of frames")
    return RigMap({joint: str(name) for joint, name in joints.items()}, up, unit, skip, path)
