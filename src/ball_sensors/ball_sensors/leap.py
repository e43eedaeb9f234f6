"""Leap Motion's frames, from its WebSocket protocol (versions 1 to 6) and from LeapJS recordings."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ball_analysis.hands.recordings import read_hand_table
from ball_motion.errors import BallError
from ball_motion.files import parse_json, read_text
from ball_motion.hands import Hand, HandFrames
from ball_motion.rotations import Array

TO_OURS = np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]])
REST = np.array([0.0, 170.0, 10.0])
"""Where hands rest above the device, in its millimetres: x right, y up, z toward the user."""
SCALE = 2.0
"""The device sees a space half as large as a juggler uses."""
BAD_FRAME = (AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError)


def hand_from(side: str, number: int, palm: Any, normal: Any, wrist: Any, finger: Any, elbow: Any) -> Hand:
    """From the device's own points, of which the last three may be None. Only the palm's travel is scaled."""
    centre = np.array(palm, dtype=float).reshape(3)
    if not abs(centre).max() < 3000:
        raise ValueError("a palm is out of the device's range")
    place = (centre - REST) @ TO_OURS * SCALE / 1000

    def beside(point: Any) -> Array:
        return np.full(3, np.nan) if point is None else place + (np.array(point, dtype=float) - centre) @ TO_OURS / 1000

    own = {"left": "l", "right": "r"}.get(side, "")
    return Hand(
        own,
        place,
        beside(wrist),
        beside(finger),
        beside(elbow),
        np.array(normal, dtype=float) @ TO_OURS,
        int(number) % 2**62,
    )


def frame_of(frame: dict[str, Any]) -> tuple[float, list[Hand]] | None:
    """Seconds on the device's clock, and the hands. None for a greeting or a notice."""
    if "hands" not in frame:
        return None
    hands = []
    for hand in frame["hands"]:
        palm, along = np.array(hand["palmPosition"]), np.array(hand.get("direction", (0, 0, -1)))
        tips = [
            p["tipPosition"]
            for p in frame.get("pointables", ())
            if (p.get("handId"), p.get("type")) == (hand.get("id"), 2)
        ]
        wrist, finger = hand.get("wrist", palm - 60 * along), tips[0] if tips else palm + 90 * along
        hands.append(
            hand_from(
                hand.get("type", ""),
                hand.get("id", 0),
                palm,
                hand.get("palmNormal", (0, 0, 0)),
                wrist,
                finger,
                hand.get("elbow"),
            )
        )
    return float(frame["timestamp"]) / 1e6, hands


def read_hands(path: Path) -> HandFrames:
    """A table of hands, a capture of the socket, or a LeapJS recording: plain, packed, gzipped or in lz-string."""
    if path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return read_hand_table(path)
    text = read_text(path).strip()
    try:
        if text[0] not in "{[":
            from lzstring import LZString

            text = LZString().decompressFromBase64(text) or "?"
        lines = text.splitlines()
        if len(lines) > 1 and lines[0].rstrip().endswith("}"):
            frames = [json.loads(line) for line in lines if line.strip()]
        else:
            tree = parse_json(text, path)
            frames = tree["frames"] if isinstance(tree, dict) else tree
        if isinstance(frames[0], list):
            frames = [_unpacked(frames[0], values) for values in frames[1:]]
        timed = dict(filter(None, map(frame_of, frames)))
        if len(timed) > 1 and any(timed.values()):
            start = min(timed)
            return [(time - start, timed[time]) for time in sorted(timed)]
    except (*BAD_FRAME, UnboundLocalError):
        pass
    raise BallError(f"{path}: it holds no Leap Motion frames with hands; give a LeapJS recording, or a CSV of hands")


def _unpacked(keys: list[Any], values: list[Any]) -> Any:
    """A packed recording's first frame is the keys, and the rest are bare lists in that order."""
    if isinstance(keys[0], list):
        return [_unpacked(keys[0], item) for item in values]
    tree: dict[str, Any] = {}
    for key, value in zip(keys, values):
        if isinstance(key, dict):
            tree.update({name: _unpacked(inner, value) if value else [] for name, inner in key.items()})
        elif value is not None:
            tree[key] = value
    return tree
