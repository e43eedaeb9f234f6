"""DeepMimic's humanoid clips, as a Rig. A row is a duration, the root's place, then each joint's turn (w first)."""

import importlib.util
from pathlib import Path

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import parse_json, read_text
from ball_motion.formats.numbers import whole_rate
from ball_motion.rig import END_SITE, Rig, check_size

ROW_LENGTH = 44
# Name, parent, offset in metres (x forward, y up, z right), and the numbers that it takes from a row.
_JOINTS = [
    ("root", "", (0, 0, 0), 4),
    ("chest", "root", (0, 0.236151, 0), 4),
    ("head", "chest", (0, 0.223894, 0), 4),
    (END_SITE, "head", (0, 0.28, 0), 0),
] + [
    joint
    for side, z in (("right", 1), ("left", -1))
    for joint in (
        (f"{side}_hip", "root", (0, 0, 0.084887 * z), 4),
        (f"{side}_knee", f"{side}_hip", (0, -0.421546, 0), 1),
        (f"{side}_ankle", f"{side}_knee", (0, -0.40987, 0), 4),
        (END_SITE, f"{side}_ankle", (0.12, -0.03, 0), 0),
        (f"{side}_shoulder", "chest", (-0.02405, 0.2435, 0.18311 * z), 4),
        (f"{side}_elbow", f"{side}_shoulder", (0, -0.274788, 0), 1),
        (f"{side}_wrist", f"{side}_elbow", (0, -0.258947, 0), 0),
    )
]


def pybullet_clips() -> dict[str, Path]:
    """The clips that PyBullet ships, by name: `walk`, `backflip`, ..."""
    package = importlib.util.find_spec("pybullet_data")
    files = (
        sorted(Path(package.origin).parent.glob("data/motions/humanoid3d_*.txt")) if package and package.origin else []
    )
    return {path.stem.removeprefix("humanoid3d_"): path for path in files}


def read_deepmimic(path: Path) -> Rig:
    document = parse_json(read_text(path), path)
    frames = document.get("Frames") if isinstance(document, dict) else None
    if not isinstance(frames, list) or not frames:
        raise BallError(f"{path}: there is no list of Frames, so this is no DeepMimic clip; export it again")
    check_size(path, frames=len(frames))
    for number, row in enumerate(frames):
        if not isinstance(row, list) or len(row) != ROW_LENGTH:
            raise BallError(
                f"{path}: frame {number} lacks the {ROW_LENGTH} numbers of DeepMimic's humanoid; give a clip of that"
            )
        if not all(isinstance(value, int | float) and abs(value) < 1e6 for value in row) or (
            row[0] <= 0 and row is not frames[-1]
        ):
            raise BallError(
                f"{path}: frame {number} holds no duration, or a value that is no finite number; correct it"
            )
    rows = np.array(frames, dtype=float)
    times = np.concatenate([[0], np.cumsum(rows[:-1, 0])])
    fps = whole_rate(float(np.median(rows[:-1, 0]))) if len(rows) > 1 else 30.0
    check_size(path, frames=round(times[-1] * fps))
    even = np.arange(round(times[-1] * fps) + 1) / fps
    rotations, column = np.tile(rot.IDENTITY, (len(even), len(_JOINTS), 1)), 4
    for joint, (*_, width) in enumerate(_JOINTS):
        values = rows[:, column : column + width]
        if width:
            turns = rot.about(rot.AXES[2], values[:, 0]) if width == 1 else rot.continuous(values[:, [1, 2, 3, 0]])
            rotations[:, joint] = rot.unit(curves.linear(times, turns, even))
        column += width
    names = tuple(joint[0] for joint in _JOINTS)
    parents = tuple(names.index(joint[1]) if joint[1] else -1 for joint in _JOINTS)
    offsets = np.array([joint[2] for joint in _JOINTS], dtype=float)
    return Rig(names, parents, offsets, rotations, {0: curves.linear(times, rows[:, 1:4], even)}, fps, up="+y")
