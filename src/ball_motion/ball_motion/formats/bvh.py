"""Biovision Hierarchy files, as a Rig."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.errors import BallError
from ball_motion.files import line_blocks, read_text, written_whole
from ball_motion.formats.numbers import format_rows, parse_number, parse_rows, whole_rate
from ball_motion.rig import END_SITE, Rig, check_size, empty_rotations
from ball_motion.rotations import Array

FRAME_SECONDS = (1e-4, 2)
"""The range of a usable Frame Time."""
CHANGE_SHARE = 0.3
"""Position channels that are usually under this share of their joint's offset are changes to it."""
_FRAMES_AT_ONCE = 256
"""So many frames' angles stay in the processor's cache while they are converted."""
_POSITION_CHANNELS = ("Xposition", "Yposition", "Zposition")
_ROTATION_CHANNELS = ("Zrotation", "Xrotation", "Yrotation")
_CHANNELS = {name.lower(): name for name in (*_POSITION_CHANNELS, *_ROTATION_CHANNELS, "Xscale", "Yscale", "Zscale")}
_MOTION = re.compile(r"^[^\S\n]*\}?[^\S\n]*(MOTION)[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
_TIMING = re.compile(r"\s*Frames\s*:\s*(\S+)\s+Frame\s*Time\s*:\s*(\S+)[^\S\n]*", re.IGNORECASE)
# Exporters put any number of statements on a line, so each runs up to the next keyword or brace.
_STATEMENT = re.compile(
    r"(?P<brace>[{}])"
    r"|(?P<end>End\s*Site)\b[^{]*"
    r"|(?:ROOT|JOINT)\b(?P<name>[^{]*)"
    r"|OFFSET\b(?P<offset>.*?)(?=CHANNELS|JOINT|End\s*Site|[{}]|$)"
    r"|CHANNELS\b(?P<channels>.*?)(?=OFFSET|JOINT|End\s*Site|[{}]|$)"
    r"|HIERARCHY|(?:#|//).*"  # The heading and comments, which set no group.
    r"|(?P<other>\S+)",
    re.IGNORECASE,
)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    channels: tuple[str, ...] = ()


def read_bvh(path: Path) -> Rig:
    return _to_rig(*_parse(read_text(path), path))


def _parse(text: str, path: Path) -> tuple[list[_Joint], Array, float, tuple[str, ...]]:
    """Return the joints, their channels' values (frames, channels), the frame rate, and any notes."""
    if not re.search(r"\b(HIERARCHY|ROOT)\b", text[:10_000], re.IGNORECASE):
        raise BallError(f"{path}: line 1: no HIERARCHY, so this is not a BVH file; export the take as BVH")
    motion = _MOTION.search(text)
    joints = _parse_hierarchy(text[: motion.start(1)] if motion else text, path)

    motion_line = text.count("\n", 0, motion.end() if motion else len(text)) + 1
    timing = motion and _TIMING.match(text, motion.end())
    if not timing:
        raise BallError(f"{path}: line {motion_line}: MOTION, Frames: or Frame Time: is missing; export the file again")
    declared, fps = _parse_timing(timing, path, motion_line)
    check_size(f"{path}: line {motion_line + 1}", joints=len(joints), frames=declared)

    first_line = motion_line + timing[0].count("\n")
    columns = [f"{joint.name} {channel}" for joint in joints for channel in joint.channels]
    values = _parse_frames(text, timing.end(), columns, path, first_line)
    check_size(path, joints=len(joints), frames=len(values))
    if len(values) < declared:
        last_line = text.removesuffix("\n").count("\n") + 1
        raise BallError(
            f"{path}: line {last_line}: the file ends after {len(values)} of its "
            f"{declared} frames; it is cut short, so export it again or correct the Frames: line"
        )
    notes = []
    if len(values) > declared:
        notes.append(f"read all {len(values)} frames, though {declared} are declared")
    return joints, values, fps, tuple(notes)


def _parse_frames(text: str, start: int, columns: list[str], path: Path, first_line: int) -> Array:
    """Return the rows from an index of the text on, which is on the line `first_line`."""
    shortest_row = 2 * len(columns) - 1
    most_rows = min(text.count("\n", start) + 1, (len(text) - start) // shortest_row)
    values = np.empty((most_rows, len(columns)))
    count = 0
    for lines in line_blocks(text, start):
        rows = parse_rows(lines, columns, path, first_line)
        values[count : count + len(rows)] = rows
        count += len(rows)
        first_line += len(lines)
    return values[:count]


def _parse_timing(timing: re.Match[str], path: Path, motion_line: int) -> tuple[int, float]:
    """Return the declared count of frames, and their rate."""
    count_where = f"{path}: line {motion_line + 1}"
    time_where = f"{path}: line {motion_line + 2}"
    count = round(parse_number(timing[1], f"{count_where}, Frames"))
    seconds = parse_number(timing[2], f"{time_where}, Frame Time")
    if count < 1:
        raise BallError(f"{count_where}: it declares no frames; export it with its motion")
    shortest, longest = FRAME_SECONDS
    if not shortest <= seconds <= longest:
        raise BallError(f"{time_where}: a Frame Time of {timing[2]} s is not usable; give 1 / frame rate")
    return count, whole_rate(seconds)


def _parse_hierarchy(text: str, path: Path) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints: list[int] = []
    awaits_brace = False
    where = str(path)
    for number, line in enumerate(text.split("\n"), start=1):
        where = f"{path}: line {number}"
        for match in _STATEMENT.finditer(line.lstrip()):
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
        raise BallError(f"{where}: the hierarchy is unfinished; the file is cut short, so export it again")
    return joints


def _describe(joint: _Joint, kind: str, words: list[str], where: str) -> None:
    """Apply an OFFSET or a CHANNELS statement to its joint."""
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
    ends = np.cumsum([len(joint.channels) for joint in joints])
    channel_values = np.split(values, ends[:-1], axis=1)
    translations = {}
    for index, (joint, joint_values) in enumerate(zip(joints, channel_values)):
        columns, axes = _channels_of_kind(joint.channels, "position")
        if columns:
            translations[index] = _translation(joint, axes, _columns_of(joint_values, columns))
    return Rig(
        names=tuple(joint.name for joint in joints),
        parents=tuple(joint.parent for joint in joints),
        offsets=np.array([joint.offset for joint in joints]),
        rotations=_rotations(joints, values),
        translations=translations,
        fps=fps,
        channels=tuple(joint.channels for joint in joints),
        channel_values=tuple(channel_values),
        notes=notes,
    )


def _rotations(joints: list[_Joint], values: Array) -> Array:
    """Return (frames, joints, 4). Joints that turn about the same axes are converted together."""
    by_axes: dict[str, dict[int, list[int]]] = defaultdict(dict)
    first_column = 0
    for index, joint in enumerate(joints):
        columns, axes = _channels_of_kind(joint.channels, "rotation")
        by_axes[axes][index] = [first_column + column for column in columns]
        first_column += len(joint.channels)

    rotations = empty_rotations(len(values), len(joints))
    rotations[:, list(by_axes.pop("", {}))] = rot.IDENTITY
    for axes, columns_by_joint in by_axes.items():
        indices = np.array(list(columns_by_joint))
        all_columns = np.array(list(columns_by_joint.values()))
        for start in range(0, len(values), _FRAMES_AT_ONCE):
            block = slice(start, start + _FRAMES_AT_ONCE)
            rotations[block, indices] = rot.from_euler(axes, values[block, all_columns] * (np.pi / 180))
    return rotations


@lru_cache(maxsize=64)
def _channels_of_kind(channels: tuple[str, ...], kind: str) -> tuple[list[int], str]:
    """Return the indices of the `rotation` or the `position` channels, and their axes, such as "zxy"."""
    columns = [index for index, channel in enumerate(channels) if channel.endswith(kind)]
    return columns, "".join(channels[index][0].lower() for index in columns)


def _columns_of(values: Array, columns: list[int]) -> Array:
    """Columns that lie side by side, as they nearly always do, are not copied."""
    are_adjacent = columns[-1] - columns[0] + 1 == len(columns)
    return values[:, columns[0] : columns[-1] + 1] if are_adjacent else values[:, columns]


def _translation(joint: _Joint, axes: str, given: Array) -> Array:
    """Position channels replace the offset, but some exporters write a bone's as changes to it."""
    indices = ["xyz".index(axis) for axis in axes]
    offset = np.array(joint.offset)
    is_change = joint.parent >= 0 and np.median(rot.norm(given)) < CHANGE_SHARE * rot.norm(offset[indices])
    if axes == "xyz" and not is_change:
        return given
    translation = np.tile(offset, (len(given), 1))
    translation[:, indices] = given + offset[indices] if is_change else given
    return translation


def write_bvh(rig: Rig, path: Path) -> None:
    """Write a rig whose rest pose is zero. Each joint keeps the channels that it was read with, or turns by Z, X, Y."""
    lines = ["HIERARCHY"]
    columns = []

    def describe(joint: int, indent: str) -> None:
        name = re.sub(r"[{}\n]", "_", rig.names[joint])
        keyword = "JOINT" if indent else "ROOT"
        (offset,) = format_rows(rig.offsets[None, joint], " ")
        lines.append(indent + (END_SITE if name == END_SITE else f"{keyword} {name}"))
        lines.append(indent + "{")
        lines.append(f"{indent}\tOFFSET {offset}")
        if name != END_SITE:
            channels = _channels(rig, joint)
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
        for block in blocks(len(rig)):
            values = np.hstack([own[block] for own in columns])
            file.writelines(row + "\n" for row in format_rows(values, " "))


def _channels(rig: Rig, joint: int) -> tuple[str, ...]:
    if joint < len(rig.channels):
        return rig.channels[joint]
    if joint in rig.translations:
        return _POSITION_CHANNELS + _ROTATION_CHANNELS
    return _ROTATION_CHANNELS


def _channel_values(rig: Rig, joint: int, channels: tuple[str, ...]) -> Array:
    if joint < len(rig.channel_values):
        return rig.channel_values[joint]
    values = np.ones((len(rig), len(channels)))  # Any scale channels stay at 1.
    for column, axis in zip(*_channels_of_kind(channels, "position")):
        values[:, column] = rig.translations[joint][:, "xyz".index(axis)]
    columns, axes = _channels_of_kind(channels, "rotation")
    if columns:
        order = "".join(dict.fromkeys(axes + "xyz"))  # Any missing axes come last, and are dropped.
        angles = rot.to_smooth_euler(order, rig.rotations[:, joint])
        values[:, columns] = np.degrees(angles[:, : len(columns)])
    return values
