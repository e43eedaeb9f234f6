"""Hands as CSV: `t`, perhaps `side`, and x, y and z of `wrist`, `palm` and `finger`."""

import re
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.hands import Hand, HandFrames

FORMAT = 1
COLUMNS = [f"{part}_{axis}" for part in ("wrist", "palm", "finger") for axis in "xyz"]
_SIDES = {"": "r", "r": "r", "right": "r", "l": "l", "left": "l"}


def read_hand_table(path: Path) -> HandFrames:
    """In metres or millimetres. Hands far from the origin are brought to it."""

    def spelled(names: list[str]) -> list[str]:
        return [
            re.sub(r"^middle(_finger)?", "finger", re.sub(r"[ .]", "_", name)).replace("time", "t") for name in names
        ]

    sheet = Sheet(path, lambda names: {"t", *COLUMNS} <= set(spelled(names)), f"t and {', '.join(COLUMNS)}")
    sheet.columns = spelled(sheet.columns)
    if stated := re.search(r"ball hands, format (\w+)", " ".join(sheet.preamble)):
        check_format({"format": stated[1]}, FORMAT, path)
    times, points = sheet.numbers(["t"])[:, 0], sheet.numbers(COLUMNS).reshape(-1, 3, 3)
    length = np.median(rot.norm(points[:, 2] - points[:, 0]))
    if not (0.02 < length < 0.6 or 40 < length < 600):
        raise BallError(f"{path}: from wrist to finger is {length:.3g}, which is no hand; give metres or millimetres")
    points /= 1000 if length > 1 else 1
    middle = np.median(points[:, 1], axis=0)
    points -= middle * (abs(middle) > 0.4)
    frames: dict[float, list[Hand]] = {}
    sides = sheet.text("side") if "side" in sheet.columns else [""] * len(times)
    for line, time, side, (wrist, palm, finger) in zip(sheet.lines, times - times.min(), sides, points):
        if side.lower() not in _SIDES:
            raise UnknownNameError("side", side, ["left", "right"], where=f"{path}: line {line}")
        frames.setdefault(float(time), []).append(Hand(_SIDES[side.lower()], palm, wrist, finger))
    if len(frames) < 2:
        raise BallError(f"{path}: all rows have the same t; give it in seconds, with decimals")
    return sorted(frames.items())


def hand_table(frames: HandFrames) -> str:
    rows = [f"# ball hands, format {FORMAT}", ",".join(["t", "side", *COLUMNS])]
    for time, hands in frames:
        for hand in hands:
            rows.append(
                ",".join([f"{time:.4f}", hand.side or "r", *(f"{value:.5f}" for value in points_of(hand).ravel())])
            )
    return "\n".join([*rows, ""])


def points_of(hand: Hand) -> np.ndarray:
    """Wrist, palm and finger, (3, 3). Those not given are put in line with the palm."""
    points = np.array([hand.wrist, hand.palm, hand.finger])
    return np.where(np.isnan(points), hand.palm + np.outer([-0.07, 0, 0.1], rot.FORWARD), points)
