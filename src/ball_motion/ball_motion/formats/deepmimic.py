"""DeepMimic's humanoid clips, as a Rig. A row is a duration, the root's position, and each joint's rotation."""

import importlib.util
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import parse_json, read_text
from ball_motion.formats.numbers import whole_rate
from ball_motion.rig import END_SITE, Rig, check_size
from ball_motion.rotations import Array

ROW_LENGTH = 44
STILL_FPS = 30.0
"""The rate of a clip with one frame."""
LARGEST_VALUE = 1e6
_BALL, _HINGE, _FIXED = 4, 1, 0  # A joint takes a quaternion (w first), an angle about z, or nothing from a row.


class _Joint(NamedTuple):
    """`offset` is in metres, with x forward, y up and z right. `width` is the count of its numbers in a row."""

    name: str
    parent: str
    offset: tuple[float, float, float]
    width: int


def _limbs(side: str, z_sign: int) -> list[_Joint]:
    return [
        _Joint(f"{side}_hip", "root", (0, 0, 0.084887 * z_sign), _BALL),
        _Joint(f"{side}_knee", f"{side}_hip", (0, -0.421546, 0), _HINGE),
        _Joint(f"{side}_ankle", f"{side}_knee", (0, -0.40987, 0), _BALL),
        _Joint(END_SITE, f"{side}_ankle", (0.12, -0.03, 0), _FIXED),
        _Joint(f"{side}_shoulder", "chest", (-0.02405, 0.2435, 0.18311 * z_sign), _BALL),
        _Joint(f"{side}_elbow", f"{side}_shoulder", (0, -0.274788, 0), _HINGE),
        _Joint(f"{side}_wrist", f"{side}_elbow", (0, -0.258947, 0), _FIXED),
    ]


_JOINTS = [
    _Joint("root", "", (0, 0, 0), _BALL),
    _Joint("chest", "root", (0, 0.236151, 0), _BALL),
    _Joint("head", "chest", (0, 0.223894, 0), _BALL),
    _Joint(END_SITE, "head", (0, 0.28, 0), _FIXED),
    *_limbs("right", 1),
    *_limbs("left", -1),
]


def pybullet_clips() -> dict[str, Path]:
    """Return the clips that PyBullet ships, by name: `walk`, `backflip` and so on."""
    package = importlib.util.find_spec("pybullet_data")
    if not (package and package.origin):
        return {}
    files = sorted(Path(package.origin).parent.glob("data/motions/humanoid3d_*.txt"))
    return {path.stem.removeprefix("humanoid3d_"): path for path in files}


def read_deepmimic(path: Path) -> Rig:
    """Read a clip, and resample it evenly at the rate of its usual duration."""
    rows = _read_rows(path)
    durations = rows[:-1, 0]
    times = np.concatenate([[0], np.cumsum(durations)])
    fps = whole_rate(float(np.median(durations))) if len(durations) else STILL_FPS
    last_frame = round(times[-1] * fps)
    check_size(path, frames=last_frame)
    even_times = np.arange(last_frame + 1) / fps

    root = curves.linear(times, rows[:, 1:4], even_times)
    rotations = np.tile(rot.IDENTITY, (len(even_times), len(_JOINTS), 1))
    column = 4
    for index, joint in enumerate(_JOINTS):
        values = rows[:, column : column + joint.width]
        column += joint.width
        if joint.width == _HINGE:
            keys = rot.about(rot.AXES[2], values[:, 0])
        elif joint.width == _BALL:
            keys = rot.continuous(values[:, [1, 2, 3, 0]])
        else:
            continue
        rotations[:, index] = rot.unit(curves.linear(times, keys, even_times))

    names = tuple(joint.name for joint in _JOINTS)
    parents = tuple(names.index(joint.parent) if joint.parent else -1 for joint in _JOINTS)
    offsets = np.array([joint.offset for joint in _JOINTS], dtype=float)
    return Rig(names, parents, offsets, rotations, {0: root}, fps, up="+y")


def _read_rows(path: Path) -> Array:
    document = parse_json(read_text(path), path)
    frames = document.get("Frames") if isinstance(document, dict) else None
    if not isinstance(frames, list) or not frames:
        raise BallError(f"{path}: there is no list of Frames, so this is no DeepMimic clip; export it again")
    check_size(path, frames=len(frames))
    for number, row in enumerate(frames):
        where = f"{path}: frame {number}"
        if not isinstance(row, list) or len(row) != ROW_LENGTH:
            raise BallError(f"{where} lacks the {ROW_LENGTH} numbers of DeepMimic's humanoid; give a clip of that")
        is_last = number == len(frames) - 1
        if not all(map(_is_usable, row)) or (row[0] <= 0 and not is_last):
            raise BallError(f"{where} holds no duration, or a value that is no finite number; correct it")
    return np.array(frames, dtype=float)


def _is_usable(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < LARGEST_VALUE
