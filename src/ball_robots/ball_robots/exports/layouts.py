"""A humanoid's motion as others feed it to training.

BeyondMimic's reader is `scripts/csv_to_npz.py` in HybridRobotics/whole_body_tracking, and GMR's is
`general_motion_retargeting/data_loader.py` in YanjieZe/GMR. Both take quaternions as xyzw, and neither reads names.
"""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ball_motion.files import written_whole
from ball_motion.formats.numbers import format_rows
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.exports.table import legal_in_print
from ball_robots.retargeter import RobotMotion

LAYOUT_SUFFIXES = {"beyondmimic": ".csv", "gmr": ".pkl"}
BEYONDMIMIC_FPS = 30.0
"""What its converter assumes unless it is told otherwise, since the file does not say."""
PICKLE_PROTOCOL = 4
"""The newest that Python 3.7 reads, which some training stacks still need."""
_LEG = ("hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch", "ankle_roll")
_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_roll", "wrist_pitch", "wrist_yaw")
G1_JOINTS = (
    *(f"{side}_{joint}_joint" for side in ("left", "right") for joint in _LEG),
    *(f"waist_{axis}_joint" for axis in ("yaw", "roll", "pitch")),
    *(f"{side}_{joint}_joint" for side in ("left", "right") for joint in _ARM),
)
"""In the order of both readers."""


def layout_joints(urdf: Urdf) -> list[str]:
    """Return the joints that a layout holds: a G1's 29 in the readers' order, or else all, in the URDF's."""
    return list(G1_JOINTS) if set(G1_JOINTS) <= set(urdf.names) else urdf.names


def layout_warnings(layout: str, urdf: Urdf, fps: float) -> Iterator[str]:
    """Yield what the layout's reader would get wrong."""
    joints = layout_joints(urdf)
    if len(joints) < len(urdf.names):
        yield f"--layout {layout} holds only the G1's {len(joints)} joints; write an .npz for all {len(urdf.names)}"
    if joints != list(G1_JOINTS):
        yield (
            f"--layout {layout} has no joint names, and this robot does not have the G1's {len(G1_JOINTS)} joints; "
            f"see that its reader takes these {len(joints)} in the URDF's order"
        )
    if layout == "beyondmimic" and fps != BEYONDMIMIC_FPS:
        advice = f"give it --input_fps {fps:g}" if fps == round(fps) else "give a whole --fps, and it the same"
        yield f"BeyondMimic's converter assumes {BEYONDMIMIC_FPS:g} frames a second; {advice}"


def write_layout(layout: str, urdf: Urdf, motion: RobotMotion, fps: float, path: Path) -> None:
    columns = [urdf.names.index(name) for name in layout_joints(urdf)]
    if layout == "beyondmimic":
        _write_beyondmimic(motion, legal_in_print(urdf, motion)[:, columns], path)
    else:
        _write_gmr(urdf, motion, motion.angles[:, columns], fps, path)


def _write_beyondmimic(motion: RobotMotion, angles: Array, path: Path) -> None:
    rows = np.column_stack([motion.base_positions, motion.base_rotations, angles])
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in format_rows(rows, ","))


def _write_gmr(urdf: Urdf, motion: RobotMotion, angles: Array, fps: float, path: Path) -> None:
    links = [urdf.root, *urdf.above]
    link_positions = np.empty((len(angles), len(links), 3))
    for frame, all_angles in enumerate(motion.angles):
        link_to_root = urdf.link_poses(all_angles)
        link_positions[frame] = [link_to_root[link][:3, 3] for link in links]
    content = {
        "fps": float(fps),
        "root_pos": _PortableArray(motion.base_positions),
        "root_rot": _PortableArray(motion.base_rotations),
        "dof_pos": _PortableArray(angles),
        "local_body_pos": _PortableArray(link_positions),
        "link_body_list": links,
    }
    with written_whole(path) as scratch, scratch.open("wb") as file:
        pickle.dump(content, file, protocol=PICKLE_PROTOCOL)


class _PortableArray:
    """Is unpickled as an array by any NumPy. NumPy 2's own pickles name a module that older versions lack."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self._array.tolist(),)
