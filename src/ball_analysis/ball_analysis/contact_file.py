"""Contacts and move names as a small file that a person can correct."""

import json
import re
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
_HELD = "(held)"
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
    fps = analysis.take.fps
    lines = [
        f"format: {FORMAT}",
        f"take: {json.dumps(Path(analysis.take.name).name, ensure_ascii=False)}",
        f"sport: {analysis.sport}",
        "contacts:",
    ]
    for touch in analysis.touches:
        start = f"start: {touch.first / fps:.3f}, " * (touch.first < touch.last)
        move = f'move: "{touch.move}"' if touch.move else "held: true"
        lines.append(f"  - {{{start}time: {touch.last / fps:.3f}, joint: {touch.joint}, {move}}}")
    with written_whole(path) as scratch:
        # YAML reads back the escapes of a take's name that is not UTF-8.
        scratch.write_text(_HELP + "\n".join(lines) + "\n", encoding="utf-8", errors="backslashreplace")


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
    touches = [
        _touch(entry, take, allowed, f"{path}: contact {n}") for n, entry in enumerate(tree["contacts"], start=1)
    ]
    touches.sort(key=lambda touch: touch.last)
    for before, touch in zip(touches, touches[1:]):
        if touch.first - before.last < 0.1 * take.fps:
            raise BallError(
                f"{path}: the contact at {touch.last / take.fps:.2f} s is within 0.1 s of the last; move or remove it"
            )
    if sport == "dribble":
        found = [touch.move for touch in name_holds(take, touches, ends_held=False)]
    else:
        found = [name_kick(take, touch.joint, touch.first) for touch in touches]
    ends_held = sport == "dribble" and touches[-1].move == _HELD
    named = [
        Touch(t.joint, t.first, t.last, name if t.move in ("", _HELD) else t.move) for t, name in zip(touches, found)
    ]
    if ends_held:
        named[-1] = Touch(named[-1].joint, named[-1].first, len(take) - 1)
    return Analysis(take, sport, tuple(dict.fromkeys(touch.joint for touch in named)), tuple(named))


def _touch(entry: object, take: Take, allowed: tuple[str, ...], where: str) -> Touch:
    if not isinstance(entry, dict) or not {"time", "joint"} <= entry.keys():
        raise BallError(f"{where}: it needs a time and a joint, as in {{time: 1.25, joint: {allowed[0]}}}")
    for key in entry.keys() - set(_KEYS):
        hint = "write decimals with a point" if str(key).isdigit() else f"use: {', '.join(_KEYS)}"
        raise BallError(f"{where}: unknown key {key!r}; {hint}")
    joint = BONES.get(str(entry["joint"]).lower(), ())
    if len(joint) != 1 or joint[0] not in allowed:
        raise UnknownNameError("joint", entry["joint"], allowed, where=where)
    end = float(take.times[-1])
    time = parse_number(str(entry["time"]), f"{where}, time")
    start = (
        parse_number(str(entry["start"]), f"{where}, start")
        if "start" in entry
        else max(time - 0.3 * joint[0].endswith("hand"), 0)
    )
    if not 0 <= start <= time <= end + 0.01:
        raise BallError(f"{where}: it needs 0 <= start <= time <= {end:.2f}, the take's length; correct it")
    move = "_".join(str(entry.get("move") or "").lower().replace("-", " ").split())
    if not re.fullmatch(r"\w{0,40}", move):
        raise BallError(f"{where}: the move {move[:50]!r} is not a name; use up to 40 letters, digits and underscores")
    first, last = (min(round(second * take.fps), len(take) - 1) for second in (start, time))
    return Touch(joint[0], first, last, _HELD if entry.get("held") else move)
