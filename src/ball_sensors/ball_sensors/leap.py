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
"""Rows in the device's axes times this are in REP-103's."""
REST = np.array([0.0, 170.0, 10.0])
"""Where hands rest above the device, in its millimetres: x right, y up, z toward the user."""
SCALE = 2.0
"""The device sees a space half as large as a juggler uses."""
RANGE_MILLIMETRES = 3000
"""No device sees a palm this far off."""
WRIST_MILLIMETRES = 60
FINGER_MILLIMETRES = 90
"""From the palm, for the early protocols, which give neither a wrist nor which finger is which."""
MIDDLE_FINGER = 2
"""Its `type` among a frame's pointables."""
BAD_FRAME = (AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError)
"""What reading a frame of another shape raises."""
_SIDES = {"left": "l", "right": "r"}


def hand_from(side: str, number: int, palm: Any, normal: Any, wrist: Any, finger: Any, elbow: Any) -> Hand:
    """Return a hand from the device's own points, of which the last three may be None.

    Only the palm's travel is scaled.
    """
    device_palm = np.array(palm, dtype=float).reshape(3)
    if not abs(device_palm).max() < RANGE_MILLIMETRES:
        raise ValueError("a palm is out of the device's range")
    our_palm = (device_palm - REST) @ TO_OURS * SCALE / 1000

    def beside_palm(point: Any) -> Array:
        if point is None:
            return np.full(3, np.nan)
        return our_palm + (np.array(point, dtype=float) - device_palm) @ TO_OURS / 1000

    return Hand(
        side=_SIDES.get(side, ""),
        palm=our_palm,
        wrist=beside_palm(wrist),
        finger=beside_palm(finger),
        elbow=beside_palm(elbow),
        normal=np.array(normal, dtype=float) @ TO_OURS,
        id=int(number) % 2**62,  # It must fit a message's field.
    )


def frame_of(frame: dict[str, Any]) -> tuple[float, list[Hand]] | None:
    """Seconds on the device's clock, and the hands. None for a greeting or a notice."""
    if "hands" not in frame:
        return None
    hands = [_hand_of(hand, frame.get("pointables", ())) for hand in frame["hands"]]
    return float(frame["timestamp"]) / 1e6, hands


def _hand_of(hand: dict[str, Any], pointables: list[dict[str, Any]]) -> Hand:
    palm = np.array(hand["palmPosition"])
    toward_fingers = np.array(hand.get("direction", (0, 0, -1)))
    fingertip = palm + FINGER_MILLIMETRES * toward_fingers
    for pointable in pointables:
        if pointable.get("handId") == hand.get("id") and pointable.get("type") == MIDDLE_FINGER:
            fingertip = pointable["tipPosition"]
            break
    return hand_from(
        side=hand.get("type", ""),
        number=hand.get("id", 0),
        palm=palm,
        normal=hand.get("palmNormal", (0, 0, 0)),
        wrist=hand.get("wrist", palm - WRIST_MILLIMETRES * toward_fingers),
        finger=fingertip,
        elbow=hand.get("elbow"),
    )


def read_hands(path: Path) -> HandFrames:
    """A table of hands, a capture of the socket, or a LeapJS recording: plain, packed, gzipped or in lz-string."""
    if path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return read_hand_table(path)
    text = read_text(path).strip()
    try:
        frames = [frame_of(frame) for frame in _parsed_frames(text, path)]
        hands_by_time = dict(frame for frame in frames if frame)
        if len(hands_by_time) > 1 and any(hands_by_time.values()):
            start = min(hands_by_time)
            return [(time - start, hands_by_time[time]) for time in sorted(hands_by_time)]
    except (*BAD_FRAME, UnboundLocalError):  # lzstring raises the last one on some texts that are not its own.
        pass
    raise BallError(f"{path}: it holds no Leap Motion frames with hands; give a LeapJS recording, or a CSV of hands")


def _parsed_frames(text: str, path: Path) -> list[dict[str, Any]]:
    """The frames of a capture or a recording, each as the socket would send it."""
    if text[0] not in "{[":
        from lzstring import LZString

        # What does not decompress is left to fail as JSON, with that message.
        text = LZString().decompressFromBase64(text) or "?"
    lines = text.splitlines()
    has_frame_a_line = len(lines) > 1 and lines[0].rstrip().endswith("}")
    if has_frame_a_line:
        frames = [json.loads(line) for line in lines if line.strip()]
    else:
        tree = parse_json(text, path)
        frames = tree["frames"] if isinstance(tree, dict) else tree
    if isinstance(frames[0], list):
        keys, *packed = frames
        return [_unpacked(keys, values) for values in packed]
    return frames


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
