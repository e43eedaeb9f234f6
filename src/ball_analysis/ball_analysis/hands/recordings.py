"""Hands as CSV: `t`, perhaps `side`, and x, y and z of `wrist`, `palm` and `finger`."""

import re
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.hands import Hand, HandFrames
from ball_motion.rotations import Array

FORMAT = 1
COLUMNS = [f"{part}_{axis}" for part in ("wrist", "palm", "finger") for axis in "xyz"]
ALONG_HAND = np.array([-0.07, 0, 0.1])
"""Metres from the palm toward the fingers, of the wrist, palm and fingertip of a usual hand."""
HAND_METRES = (0.02, 0.6)
HAND_MILLIMETRES = (40, 600)
"""The length from wrist to finger tells which of the two units a table is in."""
FURTHEST_REST_METRES = 0.4
"""Hands that are further from the origin along an axis were recorded from another origin."""
_SIDES = {"": "r", "r": "r", "right": "r", "l": "l", "left": "l"}


def read_hand_table(path: Path) -> HandFrames:
    """The table may be in metres or millimetres. Hands far from the origin are brought to it."""
    sheet = Sheet(path, _is_header, f"t and {', '.join(COLUMNS)}")
    sheet.columns = [_our_spelling(name) for name in sheet.columns]
    if stated := re.search(r"ball hands, format (\w+)", " ".join(sheet.preamble)):
        check_format({"format": stated[1]}, FORMAT, path)
    times = sheet.numbers(["t"])[:, 0]
    points = _in_metres(sheet.numbers(COLUMNS).reshape(-1, 3, 3), path)
    middle = np.median(points[:, 1], axis=0)
    points = points - np.where(abs(middle) > FURTHEST_REST_METRES, middle, 0)
    sides = sheet.text("side") if "side" in sheet.columns else [""] * len(times)

    frames: dict[float, list[Hand]] = {}
    for line, time, side, (wrist, palm, finger) in zip(sheet.lines, times - times.min(), sides, points):
        if side.lower() not in _SIDES:
            raise UnknownNameError("side", side, ["left", "right"], where=f"{path}: line {line}")
        frames.setdefault(float(time), []).append(Hand(_SIDES[side.lower()], palm, wrist, finger))
    if len(frames) < 2:
        raise BallError(f"{path}: all rows have the same t; give it in seconds, with decimals")
    return sorted(frames.items())


def _our_spelling(column: str) -> str:
    """Return our name for a column, such as `finger_x` for `middle finger.x`, and `t` for `time`."""
    column = re.sub(r"[ .]", "_", column)
    column = re.sub(r"^middle(_finger)?", "finger", column)
    return column.replace("time", "t")


def _is_header(names: list[str]) -> bool:
    return {"t", *COLUMNS} <= {_our_spelling(name) for name in names}


def _in_metres(points: Array, path: Path) -> Array:
    length = np.median(rot.norm(points[:, 2] - points[:, 0]))
    if HAND_METRES[0] < length < HAND_METRES[1]:
        return points
    if HAND_MILLIMETRES[0] < length < HAND_MILLIMETRES[1]:
        return points / 1000
    raise BallError(f"{path}: from wrist to finger is {length:.3g}, which is no hand; give metres or millimetres")


def hand_table(frames: HandFrames) -> str:
    """The text of a table that `read_hand_table` reads back."""
    rows = [f"# ball hands, format {FORMAT}", ",".join(["t", "side", *COLUMNS])]
    for time, hands in frames:
        for hand in hands:
            coordinates = [f"{value:.5f}" for value in points_of(hand).ravel()]
            rows.append(",".join([f"{time:.4f}", hand.side or "r", *coordinates]))
    return "\n".join(rows) + "\n"


def points_of(hand: Hand) -> Array:
    """Wrist, palm and finger, (3, 3). Those not given are put in line with the palm."""
    points = np.array([hand.wrist, hand.palm, hand.finger])
    return np.where(np.isnan(points), hand.palm + np.outer(ALONG_HAND, rot.FORWARD), points)
