"""Biovision Hierarchy files, as a Rig."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import read_text, written_whole
from ball_motion.formats.numbers import format_rows, parse_number, parse_rows, whole_rate
from ball_motion.rig import END_SITE, Rig, check_size
from ball_motion.rotations import Array

_CHANNELS = {f"{axis}{kind}".lower(): f"{axis}{kind}" for axis in "XYZ" for kind in ("position", "rotation", "scale")}
_MOTION = re.compile(r"^[^\S\n]*\}?[^\S\n]*(MOTION)[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
_TIMING = re.compile(r"\s*Frames\s*:\s*(\S+)\s+Frame\s*Time\s*:\s*(\S+)[^\S\n]*", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?P<brace>[{}])|(?P<end>End\s*Site)\b[^{]*|(?:ROOT|JOINT)\b(?P<name>[^{]*)"
    r"|OFFSET\b(?P<offset>.*?)(?=CHANNELS|JOINT|End\s*Site|[{}]|$)"
    r"|CHANNELS\b(?P<channels>.*?)(?=OFFSET|JOINT|End\s*Site|[{}]|$)|HIERARCHY|(?:#|//).*|(?P<other>\S+)",
    re.IGNORECASE,
)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    channels: tuple[str, ...] = ()


def read_bvh(path: Path) -> Rig:
    text = read_text(path)
    if not re.search(r"\b(HIERARCHY|ROOT)\b", text[:10_000], re.IGNORECASE):
        raise BallError(f"{path}: line 1: no HIERARCHY, so this is not a BVH file; export the take as BVH")
    motion = _MOTION.search(text)
    joints = _parse_hierarchy(text[: motion.start(1)] if motion else text, path)
    line = text.count("\n", 0, motion.end() if motion else len(text)) + 1
    timing = motion and _TIMING.match(text, motion.end())
    if not timing:
        raise BallError(f"{path}: line {line}: MOTION, Frames: or Frame Time: is missing; export the file again")
    declared = round(parse_number(timing[1], f"{path}: line {line + 1}, Frames"))
    seconds = parse_number(timing[2], f"{path}: line {line + 2}, Frame Time")
    if declared < 1:
        raise BallError(f"{path}: line {line + 1}: it declares no frames; export it with its motion")
    check_size(f"{path}: line {line + 1}", frames=declared)
    if not 1e-4 <= seconds <= 2:
        raise BallError(f"{path}: line {line + 2}: a Frame Time of {timing[2]} s is not usable; give 1 / frame rate")
    line += timing[0].count("\n")
    lines = text[timing.end() :].split("\n")
    columns = [f"{joint.name} {channel}" for joint in joints for channel in joint.channels]
    values = parse_rows(lines, columns, path, line)
    if len(values) < declared:
        raise BallError(
            f"{path}: line {line + len(lines) - 1 - (not lines[-1])}: the file ends after {len(values)} of its "
            f"{declared} frames; it is cut short, so export it again or correct the Frames: line"
        )
    notes = (f"read all {len(values)} frames, though {declared} are declared",) * (len(values) > declared)
    return _to_rig(joints, values, whole_rate(seconds), notes)


def _parse_hierarchy(text: str, path: Path) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints: list[int] = []
    awaits_brace, number = False, 0
    for number, line in enumerate(text.split("\n"), start=1):
        where = f"{path}: line {number}"
        for match in _STATEMENT.finditer(line):
            kind = match.lastgroup
            if kind is None or (kind == "other" and not joints):
                continue
            if kind in ("name", "end") and not awaits_brace:
                name = END_SITE if kind == "end" else match["name"].strip() or f"joint{len(joints)}"
                joints.append(_Joint(name, open_joints[-1] if open_joints else -1))
                awaits_brace = True
                check_size(where, joints=len(joints), depth=len(open_joints))
            elif match[0] == "{" and awaits_brace:
                open_joints.append(len(joints) - 1)
                awaits_brace = False
            elif awaits_brace or not open_joints or kind == "other" or match[0] == "{":
                raise BallError(f"{where}: did not expect {match[0][:30]!r} here; mend the hierarchy or export again")
            elif match[0] == "}":
                open_joints.pop()
            else:
                _describe(joints[open_joints[-1]], kind, match[kind].split(), where)
    if open_joints or awaits_brace or not any(joint.channels for joint in joints):
        raise BallError(
            f"{path}: line {number}: the hierarchy is unfinished; the file is cut short, so export it again"
        )
    return joints


def _describe(joint: _Joint, kind: str, words: list[str], where: str) -> None:
    if kind == "offset":
        if len(words) != 3:
            raise BallError(f"{where}: the OFFSET of {joint.name} needs 3 numbers, not {len(words)}; correct it")
        joint.offset = [parse_number(word, f"{where}, OFFSET of {joint.name}") for word in words]
        return
    names = [word.lower() for word in words[1:]]
    if words[:1] != [str(len(names))] or not set(names) <= _CHANNELS.keys():
        raise BallError(
            f"{where}: the CHANNELS of {joint.name} must be a count and that many names such as Xposition or "
            "Zrotation; correct them"
        )
    joint.channels = tuple(_CHANNELS[name] for name in names)


def _to_rig(joints: list[_Joint], values: Array, fps: float, notes: tuple[str, ...]) -> Rig:
    offsets = np.array([joint.offset for joint in joints])
    rotations = np.zeros((len(joints), len(values), 4)).swapaxes(0, 1)  # Stored joint by joint, as FK reads them.
    translations = {}
    first = 0
    for index, joint in enumerate(joints):
        turns, moves = _split_channels(joint.channels)
        if turns:
            order = "".join(joint.channels[c][0].lower() for c in turns)
            rotations[:, index] = rot.from_euler(order, values[:, [first + c for c in turns]] * (np.pi / 180))
        else:
            rotations[:, index, 3] = 1
        if moves:
            axes = ["XYZ".index(joint.channels[c][0]) for c in moves]
            given = values[:, [first + c for c in moves]]
            translations[index] = np.tile(offsets[index], (len(values), 1))
            # Position channels replace the offset, but some exporters write a bone's as changes to it.
            is_change = joint.parent >= 0 and np.median(rot.norm(given)) < 0.3 * rot.norm(offsets[index, axes])
            translations[index][:, axes] = given + offsets[index, axes] * is_change
        first += len(joint.channels)
    names, parents, channels = zip(*((joint.name, joint.parent, joint.channels) for joint in joints))
    read = tuple(np.split(values, np.cumsum([len(own) for own in channels])[:-1], axis=1))
    return Rig(
        names, parents, offsets, rotations, translations, fps, channels=channels, channel_values=read, notes=notes
    )


def _split_channels(channels: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The places of the rotation channels, and of the position channels."""
    turns = [place for place, channel in enumerate(channels) if channel.endswith("rotation")]
    return turns, [place for place, channel in enumerate(channels) if channel.endswith("position")]


def write_bvh(rig: Rig, path: Path) -> None:
    """Each joint keeps the channels that it was read with, or else turns by Z, X, Y. The rest pose must be zero."""
    lines, columns = ["HIERARCHY"], []

    def describe(joint: int, indent: str) -> None:
        name = re.sub(r"[{}\n]", "_", rig.names[joint])
        lines.append(indent + (name if name == END_SITE else f"{'JOINT' if indent else 'ROOT'} {name}"))
        lines.extend([indent + "{", f"{indent}\tOFFSET {next(format_rows(rig.offsets[None, joint], ' '))}"])
        if name != END_SITE:
            channels = rig.channels[joint] if joint < len(rig.channels) else _usual_channels(rig, joint)
            lines.append(" ".join([f"{indent}\tCHANNELS {len(channels)}", *channels]))
            columns.append(_channel_values(rig, joint, channels))
        for child in rig.children(joint):
            describe(child, indent + "\t")
        lines.append(indent + "}")

    for root in rig.children(-1):
        describe(root, "")
    lines += ["MOTION", f"Frames: {len(rig)}", f"Frame Time: {1 / rig.fps:.9f}"]
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)
        file.writelines(row + "\n" for row in format_rows(np.hstack(columns), " "))


def _usual_channels(rig: Rig, joint: int) -> tuple[str, ...]:
    return ("Xposition", "Yposition", "Zposition") * (joint in rig.translations) + (
        "Zrotation",
        "Xrotation",
        "Yrotation",
    )


def _channel_values(rig: Rig, joint: int, channels: tuple[str, ...]) -> Array:
    if joint < len(rig.channel_values):
        return rig.channel_values[joint]
    values = np.ones((len(rig), len(channels)))
    turns, moves = _split_channels(channels)
    for place in moves:
        values[:, place] = rig.translations[joint][:, "XYZ".index(channels[place][0])]
    order = "".join(dict.fromkeys([channels[place][0].lower() for place in turns] + list("xyz")))
    angles = rot.to_smooth_euler(order, rig.rotations[:, joint]) if turns else values
    values[:, turns] = np.degrees(angles[:, : len(turns)])
    return values
