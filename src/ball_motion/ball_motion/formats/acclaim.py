"""Acclaim files, as a Rig: an AMC motion, with the ASF skeleton beside it."""

from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import read_text
from ball_motion.formats.numbers import parse_number
from ball_motion.rig import END_SITE, Rig, check_size
from ball_motion.rotations import Array

ASSUMED_FPS = 120.0


@dataclass
class _Bone:
    """`axis` is the frame that its turns are given in."""

    direction: Array = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axis: Array = field(default_factory=lambda: np.zeros(3))
    axis_order: str = "xyz"
    freedoms: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)


def _lines(path: Path) -> list[tuple[str, list[str]]]:
    """The place and the words of each line that is not blank or a comment."""
    numbered = enumerate(read_text(path).split("\n"), start=1)
    return [(f"{path}: line {number}", words) for number, line in numbered if (words := line.partition("#")[0].split())]


def skeleton_for(motion: Path) -> Path:
    """The ASF with the motion's name or subject (16.asf for 16_17.amc), or the one it names, or the only one."""
    header = read_text(motion)[:500].partition("\n")[0]
    beside = {path.stem.lower(): path for path in sorted(motion.parent.iterdir()) if path.suffix.lower() == ".asf"}
    stem = motion.stem.lower()
    for name in (stem, stem.rpartition("_")[0], stem.partition("_")[0], PureWindowsPath(header).stem.lower()):
        if name in beside:
            return beside[name]
    if len(beside) != 1:
        raise BallError(f"{motion}: cannot tell its skeleton; put that beside it as {motion.stem}.asf")
    return beside.popitem()[1]


def _read_skeleton(path: Path) -> tuple[dict[str, _Bone], float]:
    """The bones, and the radians in a unit of angle."""
    bones, bone, section, angle_unit = {"root": _Bone()}, _Bone(), "", np.pi / 180
    for where, (key, *words) in _lines(path):

        def numbers(count: int, words: list[str] = words, where: str = where) -> Array:
            return np.array([parse_number(word, where) for word in (words + [""] * count)[:count]])

        if key.startswith(":"):
            section, bone = key[1:].lower(), bones["root"]
        elif section == "units" and key == "angle" and words[:1] == ["rad"]:
            angle_unit = 1.0
        elif section == "hierarchy" and key not in ("begin", "end"):
            if unknown := [name for name in (key, *words) if name not in bones]:
                raise BallError(f"{where}: the hierarchy names {unknown[0]!r}, which is no bone; correct it")
            bones[key].children += words
        elif section not in ("root", "bonedata"):
            continue
        elif key == "begin":
            bone = _Bone()
        elif key == "name":
            bones[" ".join(words)] = bone
        elif key in ("dof", "order"):
            bone.freedoms = [word.lower() for word in words]
        elif key == "direction":
            bone.direction = numbers(3)
        elif key == "length":
            bone.length = float(numbers(1)[0])
        elif key in ("axis", "orientation"):
            if words and sorted(words[-1].lower()) == list("xyz"):
                bone.axis_order = words.pop().lower()
            if words:
                bone.axis = numbers(3) * angle_unit
    if not bones["root"].children:
        raise BallError(f"{path}: there is no :hierarchy under the root; the file is cut short or is no ASF skeleton")
    return bones, angle_unit


def _read_frames(path: Path, bones: dict[str, _Bone]) -> dict[str, Array]:
    rows: dict[str, list[list[float]]] = {name: [] for name, bone in bones.items() if bone.freedoms}
    count, where = 0, f"{path}: line 1"

    def check_frame() -> None:
        for name, values in rows.items():
            if len(values) != count and (values or name == "root"):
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
            rows[name].append([parse_number(word, f"{where}, {name}") for word in words])
    check_frame()
    if not count:
        raise BallError(f"{path}: there are no frames; export the motion again")
    return {name: np.array(values) for name, values in rows.items() if values}


def read_amc(path: Path) -> Rig:
    skeleton = skeleton_for(path)
    bones, angle_unit = _read_skeleton(skeleton)
    frames = _read_frames(path, bones)
    count = len(frames["root"])
    names, parents, offsets = ["root"], [-1], [np.zeros(3)]
    for index, name in enumerate(names):  # The list grows as it is walked.
        check_size(skeleton, joints=len(names), frames=count)
        if name != END_SITE:
            for child in bones[name].children or [END_SITE]:
                names.append(child)
                parents.append(index)
                offsets.append(bones[name].direction * bones[name].length)
    rotations, translation = np.tile(rot.IDENTITY, (count, len(names), 1)), np.zeros((count, 3))
    for index, name in enumerate(names):
        if name not in frames:
            continue
        bone, turn = bones[name], rot.IDENTITY
        # Acclaim turns about fixed axes, in the order listed.
        axis = rot.from_euler(bone.axis_order[::-1], bone.axis[["xyz".index(a) for a in bone.axis_order[::-1]]])
        for freedom, values in zip(bone.freedoms, frames[name].T):
            if freedom in ("rx", "ry", "rz"):
                turn = rot.multiply(rot.about(rot.AXES["xyz".index(freedom[1])], values * angle_unit), turn)
            elif freedom in ("tx", "ty", "tz") and name == "root":
                translation[:, "xyz".index(freedom[1])] = values
        rotations[:, index] = rot.multiply(rot.multiply(axis, turn), rot.inverse(axis))
    notes = (f"skeleton from {skeleton.name}; AMC holds no frame rate, so CMU's {ASSUMED_FPS:g} is assumed",)
    return Rig(tuple(names), tuple(parents), np.array(offsets), rotations, {0: translation}, ASSUMED_FPS, notes=notes)
