"""Acclaim files, as a Rig: an AMC motion, with the ASF skeleton beside it."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PureWindowsPath

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import line_blocks, read_text
from ball_motion.formats.numbers import parse_number
from ball_motion.rig import END_SITE, Rig, check_size, empty_rotations
from ball_motion.rotations import Array

ASSUMED_FPS = 120.0


@dataclass
class _Bone:
    """`axis` has the Euler angles, in radians, of the frame in which its `freedoms`, such as `rx`, are given."""

    direction: Array = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axis: Array = field(default_factory=lambda: np.zeros(3))
    axis_order: str = "xyz"
    freedoms: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)


def _lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield where each line is, for messages, and its words. Comments and blank lines are left out."""
    for number, line in enumerate(chain.from_iterable(line_blocks(read_text(path))), start=1):
        words = line.partition("#")[0].split()
        if words:
            yield f"{path}: line {number}", words


def skeleton_for(motion: Path) -> Path:
    """Find the ASF with the motion's name or subject (16.asf for 16_17.amc), or the one it names, or the only one."""
    header = read_text(motion)[:500].partition("\n")[0]
    beside = {path.stem.lower(): path for path in sorted(motion.parent.iterdir()) if path.suffix.lower() == ".asf"}
    stem = motion.stem.lower()
    for name in (stem, stem.rpartition("_")[0], stem.partition("_")[0], PureWindowsPath(header).stem.lower()):
        if name in beside:
            return beside[name]
    if len(beside) != 1:
        raise BallError(f"{motion}: cannot tell its skeleton; put that beside it as {motion.stem}.asf")
    (only,) = beside.values()
    return only


def _read_skeleton(path: Path) -> tuple[dict[str, _Bone], float]:
    """Return the bones by name, and the radians in the file's unit of angle."""
    bones = {"root": _Bone()}
    bone = bones["root"]
    section = ""
    angle_unit = np.pi / 180
    for where, (key, *words) in _lines(path):
        if key.startswith(":"):
            section = key[1:].lower()
            bone = bones["root"]
        elif section == "units" and key == "angle" and words[:1] == ["rad"]:
            angle_unit = 1.0
        elif section == "hierarchy" and key not in ("begin", "end"):
            if unknown := [name for name in (key, *words) if name not in bones]:
                raise BallError(f"{where}: the hierarchy names {unknown[0]!r}, which is no bone; correct it")
            bones[key].children += words
        elif section in ("root", "bonedata"):
            if key == "begin":
                bone = _Bone()
            elif key == "name":
                bones[" ".join(words)] = bone
            else:
                _describe(bone, key, words, angle_unit, where)
    if not bones["root"].children:
        raise BallError(f"{path}: there is no :hierarchy under the root; the file is cut short or is no ASF skeleton")
    return bones, angle_unit


def _describe(bone: _Bone, key: str, words: list[str], angle_unit: float, where: str) -> None:
    """Apply one line of an ASF to its bone."""
    if key in ("dof", "order"):
        bone.freedoms = [word.lower() for word in words]
    elif key == "direction":
        bone.direction = _numbers(words, 3, where)
    elif key == "length":
        bone.length = float(_numbers(words, 1, where)[0])
    elif key in ("axis", "orientation"):
        if words and sorted(words[-1].lower()) == list("xyz"):
            bone.axis_order = words[-1].lower()
            words = words[:-1]
        if words:
            bone.axis = _numbers(words, 3, where) * angle_unit


def _numbers(words: list[str], count: int, where: str) -> Array:
    padded = words + [""] * count  # A missing number is refused as an empty word.
    return np.array([parse_number(word, where) for word in padded[:count]])


def _read_frames(path: Path, bones: dict[str, _Bone]) -> dict[str, Array]:
    """Return the values (frames, freedoms) of each bone that the motion moves."""
    rows = {name: array("d") for name, bone in bones.items() if bone.freedoms}
    count = 0
    where = f"{path}: line 1"

    def check_frame() -> None:
        for name, values in rows.items():
            if len(values) != count * len(bones[name].freedoms) and (values or name == "root"):
                raise BallError(f"{where}: frame {count} does not have {name} once; the file is cut short or damaged")

    for where, (name, *words) in _lines(path):
        if name.isdigit() and not words:
            check_frame()
            count += 1
        elif not name.startswith(":"):
            if name not in rows or len(words) != len(bones[name].freedoms):
                raise BallError(
                    f"{where}: {name[:30]!r} with {len(words)} values does not fit the ASF skeleton; check both files"
                )
            rows[name].extend([parse_number(word, f"{where}, {name}") for word in words])
    check_frame()
    if not count:
        raise BallError(f"{path}: there are no frames; export the motion again")
    return {name: np.frombuffer(values).reshape(count, -1) for name, values in rows.items() if values}


def read_amc(path: Path) -> Rig:
    skeleton = skeleton_for(path)
    bones, angle_unit = _read_skeleton(skeleton)
    frames = _read_frames(path, bones)
    count = len(frames["root"])
    names = ["root"]
    parents = [-1]
    offsets = [np.zeros(3)]
    for index, name in enumerate(names):  # The list grows as it is walked.
        check_size(skeleton, joints=len(names), frames=count)
        if name != END_SITE:
            for child in bones[name].children or [END_SITE]:
                names.append(child)
                parents.append(index)
                offsets.append(bones[name].direction * bones[name].length)

    rotations = empty_rotations(count, len(names))
    rotations[:] = rot.IDENTITY
    for index, name in enumerate(names):
        if name in frames:
            rotations[:, index] = _bone_rotations(bones[name], frames[name] * angle_unit)
    translation = np.zeros((count, 3))
    for freedom, values in zip(bones["root"].freedoms, frames["root"].T):
        if freedom in ("tx", "ty", "tz"):
            translation[:, "xyz".index(freedom[1])] = values
    notes = (f"skeleton from {skeleton.name}; AMC holds no frame rate, so CMU's {ASSUMED_FPS:g} is assumed",)
    return Rig(tuple(names), tuple(parents), np.array(offsets), rotations, {0: translation}, ASSUMED_FPS, notes=notes)


def _bone_rotations(bone: _Bone, radians: Array) -> Array:
    """Return a bone's rotations in its parent's frame. Acclaim turns about fixed axes, in the order listed."""
    rotations = rot.IDENTITY
    for freedom, angles in zip(bone.freedoms, radians.T):
        if freedom in ("rx", "ry", "rz"):
            rotations = rot.multiply(rot.about(rot.AXES["xyz".index(freedom[1])], angles), rotations)
    moving_order = bone.axis_order[::-1]
    frame = rot.from_euler(moving_order, bone.axis[["xyz".index(axis) for axis in moving_order]])
    return rot.multiply(rot.multiply(frame, rotations), rot.inverse(frame))
