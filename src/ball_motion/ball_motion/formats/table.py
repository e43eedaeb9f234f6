"""The table: a CSV row for each frame, with every joint and ball in the world."""

from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.files import written_whole
from ball_motion.formats.numbers import format_rows
from ball_motion.performance import Performance
from ball_motion.skeleton import JOINTS

POSE_COLUMNS = ("x", "y", "z", "qx", "qy", "qz", "qw")


def write_table(performance: Performance, path: Path) -> None:
    take = performance.take
    header = ["t"] + [f"{joint}_{column}" for joint in JOINTS for column in POSE_COLUMNS]
    poses = np.concatenate([take.positions(), rot.continuous(take.rotations)], axis=2).reshape(len(take), -1)
    blocks = [format_rows(np.column_stack([take.times, poses]), ",")]
    for number, ball in enumerate(performance.balls):
        header += [f"ball{number}_{column}" for column in (*POSE_COLUMNS, "contact")]
        blocks += [format_rows(np.hstack([ball.centres, rot.continuous(ball.rotations)]), ","), iter(ball.contacts)]
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(cells) + "\n" for cells in zip(*blocks))
