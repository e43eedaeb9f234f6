"""A robot's motion as a CSV with a header."""

import csv
from pathlib import Path

import numpy as np

from ball_motion.files import written_whole
from ball_motion.formats.numbers import format_rows
from ball_motion.formats.spreadsheet import as_text
from ball_motion.formats.table import POSE_COLUMNS
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.retargeter import RobotMotion


def write_table(urdf: Urdf, motion: RobotMotion, path: Path) -> None:
    """Write the time, the base's position and quaternion, and each moving joint's angle."""
    header = ["t", *(f"base_{column}" for column in POSE_COLUMNS), *map(as_text, motion.joint_names)]
    rows = np.column_stack([motion.times, motion.base_positions, motion.base_rotations, legal_in_print(urdf, motion)])
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerow(header)
        file.writelines(f"{line}\n" for line in format_rows(rows, ","))


def legal_in_print(urdf: Urdf, motion: RobotMotion) -> Array:
    """Return the angles such that rounding to six decimals takes none past its limit."""
    lower, upper = urdf.limits
    return motion.angles.clip(np.ceil(lower * 1e6) / 1e6, np.floor(upper * 1e6) / 1e6)
