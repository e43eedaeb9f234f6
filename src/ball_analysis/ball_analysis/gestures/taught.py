"""The gestures that a user has taught, kept as they were performed, so that any later recogniser can learn them."""

import json
import re
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion.errors import BallError
from ball_motion.files import check_format, parse_json, read_text, user_file, write_user_file

FORMAT = 1


def taught_file() -> Path:
    return user_file("data", "taught_gestures.json")


def check_label(label: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,39}", label):
        raise BallError(f"{label[:60]!r} cannot name a gesture; use up to 40 letters, digits, spaces, - and _")
    return label


def read_taught() -> list[tuple[str, Stroke]]:
    path = taught_file()
    if not path.exists():
        return []
    tree = parse_json(read_text(path), path)
    try:
        check_format(tree, FORMAT, path)
        tables = [(str(example["label"]), np.array(example["samples"], dtype=float)) for example in tree["examples"]]
        if all(rows.shape[1] in (4, 7) and len(rows) > 1 and np.isfinite(rows).all() for _, rows in tables):
            return [(label, Stroke(r[:, 0], r[:, 1:4], r[:, 4:] if r.shape[1] == 7 else None)) for label, r in tables]
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        pass
    raise BallError(f"{path}: not a whole list of taught gestures; move it away, and teach them again")


def write_taught(examples: list[tuple[str, Stroke]]) -> None:
    def rows(stroke: Stroke) -> list[list[float]]:
        columns = [stroke.times, stroke.accelerations] + ([] if stroke.rates is None else [stroke.rates])
        return np.column_stack(columns).round(4).tolist()

    tree = {"format": FORMAT, "examples": [{"label": label, "samples": rows(stroke)} for label, stroke in examples]}
    write_user_file(taught_file(), json.dumps(tree).encode())
