"""The gestures that a user has taught, kept as they were performed, so that any later recogniser can learn them."""

import json
import re
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion.errors import BallError, UnknownNameError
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
        return [(str(example["label"]), _stroke_of(example["samples"])) for example in tree["examples"]]
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        pass
    raise BallError(f"{path}: not a whole list of taught gestures; move it away, and teach them again")


def write_taught(examples: list[tuple[str, Stroke]]) -> None:
    entries = [{"label": label, "samples": _rows_of(stroke)} for label, stroke in examples]
    write_user_file(taught_file(), json.dumps({"format": FORMAT, "examples": entries}).encode())


def forget_taught(label: str) -> None:
    taught = read_taught()
    if label not in dict(taught):
        raise UnknownNameError("taught gesture", label[:60], dict(taught) or ["(none has been taught)"])
    write_taught([(other, stroke) for other, stroke in taught if other != label])


def _stroke_of(samples: list[list[float]]) -> Stroke:
    """Return a stroke from rows of a time, an acceleration and perhaps a rate of turn."""
    rows = np.array(samples, dtype=float)
    if rows.shape[1] not in (4, 7) or len(rows) < 2 or not np.isfinite(rows).all():
        raise ValueError("the samples are no stroke")
    has_rates = rows.shape[1] == 7
    return Stroke(rows[:, 0], rows[:, 1:4], rows[:, 4:] if has_rates else None)


def _rows_of(stroke: Stroke) -> list[list[float]]:
    columns = [stroke.times, stroke.accelerations]
    if stroke.rates is not None:
        columns.append(stroke.rates)
    return np.column_stack(columns).round(4).tolist()
