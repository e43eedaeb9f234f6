"""Contacts and move names as a small file that a person can correct."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ball_analysis.analysis import SPORT_BONES, Analysis
from ball_analysis.dribbles import name_holds
from ball_analysis.kicks import name_kick
from ball_analysis.touches import BONES, Touch, joints_of
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_text, read_yaml, written_whole
from ball_motion.formats.numbers import parse_number
from ball_motion.take import Take

FORMAT = 1
_HELP = """# Correct this file, then give it to ball with --contacts. Times are seconds from the take's first frame.
# time: when the ball leaves the joint. start: when a hold begins. move: a name of your choice, or leave it out.
# held: true marks a hold that the take ends in.
"""
SHORTEST_GAP_SECONDS = 0.1
"""The ball needs this long to fly from one contact to the next."""
USUAL_HOLD_SECONDS = 0.3
"""A hand's contact with no `start` is taken to have lasted this long."""
END_TOLERANCE_SECONDS = 0.01
"""A time may be this far past the take's end, since files hold rounded times."""
_HELD = "(held)"
"""Stands for the move of a contact with `held: true`, until the contacts are named."""
_KEYS = ("start", "time", "joint", "move", "held", "bounce")


def check_contacts_name(path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise BallError(f"{path}: contacts are written as YAML; end the name in .yaml")


def has_remarks(path: Path) -> bool:
    """Whether a file of contacts holds comments or keys of its user's, which `write_contacts` would not keep."""
    tree = _read(path)
    has_bounces = any(isinstance(entry, dict) and "bounce" in entry for entry in tree["contacts"])
    has_own_keys = bool(tree.keys() - {"format", "take", "sport", "contacts"})
    return has_bounces or has_own_keys or "#" in read_text(path).replace(_HELP, "")


def write_contacts(analysis: Analysis, path: Path) -> None:
    check_contacts_name(path)
    lines = [
        f"format: {FORMAT}",
        f"take: {json.dumps(Path(analysis.take.name).name, ensure_ascii=False)}",
        f"sport: {analysis.sport}",
        "contacts:",
    ]
    lines += [_line(touch, analysis.take.fps) for touch in analysis.touches]
    with written_whole(path) as scratch:
        # YAML reads back the escapes of a take's name that is not UTF-8.
        scratch.write_text(_HELP + "\n".join(lines) + "\n", encoding="utf-8", errors="backslashreplace")


def _line(touch: Touch, fps: float) -> str:
    fields = []
    if touch.first < touch.last:
        fields.append(f"start: {touch.first / fps:.3f}")
    fields.append(f"time: {touch.last / fps:.3f}")
    fields.append(f"joint: {touch.joint}")
    fields.append(f'move: "{touch.move}"' if touch.move else "held: true")
    return "  - {" + ", ".join(fields) + "}"


def _read(path: Path) -> dict[str, Any]:
    tree = read_yaml(path)
    if not isinstance(tree, dict) or not isinstance(tree.get("contacts"), list) or not tree["contacts"]:
        raise BallError(f"{path}: there is no list of contacts; write one with `ball analyze TAKE -o contacts.yaml`")
    check_format(tree, FORMAT, path)
    return tree


def take_named_in(path: Path) -> str:
    """The file name of the take that the contacts are for."""
    return Path(str(_read(path).get("take", ""))).name


def read_contacts(path: Path, take: Take, sport: str) -> Analysis:
    """The analysis that a file of contacts makes of a take."""
    tree = _read(path)
    if str(tree.get("sport") or sport).lower() != sport:
        raise BallError(f"{path}: these contacts are for {tree['sport']}, not {sport}; give the same sport")
    allowed = joints_of(SPORT_BONES[sport])
    entries = enumerate(tree["contacts"], start=1)
    touches = [_touch(entry, take, allowed, f"{path}: contact {number}") for number, entry in entries]
    touches.sort(key=lambda touch: touch.last)
    for before, touch in zip(touches, touches[1:]):
        if touch.first - before.last < SHORTEST_GAP_SECONDS * take.fps:
            raise BallError(
                f"{path}: the contact at {touch.last / take.fps:.2f} s is within {SHORTEST_GAP_SECONDS} s of the last; "
                "move or remove it"
            )
    joints = tuple(dict.fromkeys(touch.joint for touch in touches))
    return Analysis(take, sport, joints, tuple(_named(touches, take, sport)))


def _named(touches: list[Touch], take: Take, sport: str) -> list[Touch]:
    """The touches, with the analysis's own name for each move that the user left out."""
    if sport == "dribble":
        own_names = [touch.move for touch in name_holds(take, touches, ends_held=False)]
    else:
        own_names = [name_kick(take, touch.joint, touch.first) for touch in touches]
    named = [
        replace(touch, move=name) if touch.move in ("", _HELD) else touch for touch, name in zip(touches, own_names)
    ]
    if sport == "dribble" and touches[-1].move == _HELD:
        named[-1] = replace(named[-1], last=len(take) - 1, move="")
    return named


def _touch(entry: object, take: Take, allowed: tuple[str, ...], where: str) -> Touch:
    """One entry of the list of contacts. `where` opens the message of any error."""
    if not isinstance(entry, dict) or not {"time", "joint"} <= entry.keys():
        raise BallError(f"{where}: it needs a time and a joint, as in {{time: 1.25, joint: {allowed[0]}}}")
    for key in entry:
        if key not in _KEYS:
            # YAML reads `time: 1,25` as a time of 1 and a key 25.
            hint = "write decimals with a point" if str(key).isdigit() else f"use: {', '.join(_KEYS)}"
            raise BallError(f"{where}: unknown key {key!r}; {hint}")

    joints = BONES.get(str(entry["joint"]).lower(), ())
    if len(joints) != 1 or joints[0] not in allowed:
        raise UnknownNameError("joint", entry["joint"], allowed, where=where)
    joint = joints[0]

    time = parse_number(str(entry["time"]), f"{where}, time")
    if "start" in entry:
        start = parse_number(str(entry["start"]), f"{where}, start")
    elif joint.endswith("hand"):
        start = max(time - USUAL_HOLD_SECONDS, 0)
    else:
        start = time
    end = float(take.times[-1])
    if not 0 <= start <= time <= end + END_TOLERANCE_SECONDS:
        raise BallError(f"{where}: it needs 0 <= start <= time <= {end:.2f}, the take's length; correct it")

    words = str(entry.get("move") or "").lower().replace("-", " ").split()
    move = "_".join(words)
    if not re.fullmatch(r"\w{0,40}", move):
        raise BallError(f"{where}: the move {move[:50]!r} is not a name; use up to 40 letters, digits and underscores")

    first = min(round(start * take.fps), len(take) - 1)
    last = min(round(time * take.fps), len(take) - 1)
    return Touch(joint, first, last, _HELD if entry.get("held") else move)
