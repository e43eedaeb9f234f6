"""The vectors between a camera's points that say how a body is posed, and the joints' rotations that follow.

Only their directions count, so the person may be of any size, and the avatar's bones keep their lengths.
"""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, both
from ball_motion.tracked_body import POINT_INDEX, POINTS


class _Bone(NamedTuple):
    """It runs from the middle of some points to the middle of others. `agility` is as the Filter's, in m^2/s^3."""

    starts: str
    ends: str
    rest: tuple[float, float, float]
    agility: float


_TRUNK = {
    "back": _Bone("l_hip r_hip", "l_shoulder r_shoulder", (0, 0, 0.49), 0.01),
    "hips": _Bone("r_hip", "l_hip", (0, 0.18, 0), 0.003),
    "shoulders": _Bone("r_shoulder", "l_shoulder", (0, 0.37, 0), 0.02),
    "ears": _Bone("r_ear", "l_ear", (0, 0.15, 0), 0.002),
    "face": _Bone("l_ear r_ear", "nose", (0.1, 0, 0), 0.001),
}
_SIDED = {
    "upper_arm": _Bone("{}_shoulder", "{}_elbow", (0, 0, -0.3), 0.1),
    "thigh": _Bone("{}_hip", "{}_knee", (0, 0, -0.42), 0.1),
    "forearm": _Bone("{}_elbow", "{}_wrist", (0, 0, -0.25), 0.2),
    "shin": _Bone("{}_knee", "{}_ankle", (0, 0, -0.42), 0.1),
    "hand": _Bone("{}_wrist", "{}_index {}_little", (0, 0, -0.08), 0.02),
    "knuckles": _Bone("{}_little", "{}_index", (0.06, 0, 0), 0.001),
    "foot": _Bone("{}_heel", "{}_tip", (0.2, 0, 0), 0.02),
}
_BONES = _TRUNK | {
    f"{side}_{name}": bone._replace(starts=bone.starts.replace("{}", side), ends=bone.ends.replace("{}", side))
    for name, bone in _SIDED.items()
    for side in SIDES
}
_ROW = {name: row for row, name in enumerate(_BONES)}


def _middle(names: str) -> Array:
    return np.eye(len(POINTS))[[POINT_INDEX[name] for name in names.split()]].mean(axis=0)


def _rows(first: str, last: str) -> slice:
    return slice(_ROW[f"l_{first}"], _ROW[f"r_{last}"] + 1)


FROM_POINTS = np.array([_middle(bone.ends) - _middle(bone.starts) for bone in _BONES.values()])
"""(bones, points): its product with the points is the bones."""
REST = np.array([bone.rest for bone in _BONES.values()], dtype=float)
AGILITY = np.array([bone.agility for bone in _BONES.values()])

_NEEDS = {
    "neck": "ears face",
    "head": "ears face",
    "shoulder": "{}_upper_arm",
    "elbow": "{}_upper_arm {}_forearm",
    "wrist": "{}_upper_arm {}_forearm {}_hand",
    "hip": "{}_thigh",
    "knee": "{}_thigh {}_shin",
    "ankle": "{}_thigh {}_shin {}_foot",
    "toe": "{}_thigh {}_shin {}_foot",
}


def _needs(joint: str) -> Array:
    side, _, part = joint.rpartition("_")
    return np.isin(list(_BONES), ["shoulders", *_NEEDS.get(part, "").replace("{}", side).split()])


_JOINT_NEEDS = np.array([_needs(joint) for joint in JOINTS])

PELVIS_LEAN = 0.6
"""The share of the back's lean that the pelvis has."""
CHEST_LEAN = 1.2
"""The chest leans further, which brings the shoulders to where they were seen."""
SHOULDER_TILT = 0.7
"""The share of the shoulders' tilt against the back that the chest follows. The rest is a shrug."""
PLAIN_BEND = 0.6
"""The sine of the bend from which a knee or an elbow shows its hinge plainly through the noise."""
HAND_TRUST = 0.7
"""How much a hand's few, close points count against its forearm's direction."""
_UPPER_BONES = _rows("upper_arm", "thigh")
_LOWER_BONES = _rows("forearm", "shin")
_UPPER_JOINTS = both("shoulder") + both("hip")
_LOWER_JOINTS = both("elbow") + both("knee")
_FLEXION = np.array([[-1.0], [-1.0], [1.0], [1.0]])
"""The sign of the turn about y that flexes each elbow and knee."""
# Each limb's direction in the middle of its range, and its hinge there, as shares of the trunk's y and z axes.
_HALF = 0.5**0.5
_NEUTRAL_LIMBS = np.array([[_HALF, -_HALF], [-_HALF, -_HALF], [0, -1], [0, -1]])
_NEUTRAL_HINGES = np.array([[_HALF, _HALF], [_HALF, -_HALF], [1, 0], [1, 0]])
_LIMB_BASES = [INDEX["chest"]] * 2 + [INDEX["pelvis"]] * 2
_CARRIED = [*both("clavicle"), *both("hand"), *both("toe")]
_CARRIERS = [INDEX["chest"]] * 2 + both("wrist") + both("ankle")


def seen_joints(seen_bones: Array) -> Array:
    """Return the joints (joints,) whose rotations the bones that are seen (bones,) settle."""
    return ~_JOINT_NEEDS.dot(~seen_bones)


def rotations_of(bones: Array, seen: Array) -> Array:
    """Return world rotations (poses, joints, 4) from bones (poses, bones, 3), of which some (bones,) are seen."""
    directions = rot.unit(bones) * seen[:, None]
    y = np.empty((len(bones), len(JOINTS), 3))
    z = np.empty_like(y)
    _aim_trunk(directions, y, z)
    _aim_limbs(directions, y, z)
    _aim_hands_and_feet(directions, y, z)
    y[:, _CARRIED] = y[:, _CARRIERS]
    z[:, _CARRIED] = z[:, _CARRIERS]
    return rot.from_axes(z=z, y=y)


def _aim_trunk(directions: Array, y: Array, z: Array) -> None:
    """Fill in the y and z axes from the pelvis to the head. With the hips out of view, the back is upright."""
    back, hips, shoulders, ears, face = directions[:, : len(_TRUNK)].swapaxes(0, 1)
    pelvis, spine, chest, neck, head = (INDEX[name] for name in ("pelvis", "spine", "chest", "neck", "head"))
    lean = back - rot.UP if back.any() else back
    y[:, pelvis] = 0.65 * hips + 0.35 * shoulders  # The hips are close together, so their line alone is unsteady.
    z[:, pelvis] = rot.UP + PELVIS_LEAN * lean
    upright = rot.UP + CHEST_LEAN * lean
    y[:, chest] = shoulders
    z[:, chest] = upright - SHOULDER_TILT * rot.dot(upright, shoulders)[:, None] * shoulders
    y[:, head] = ears + 0.3 * shoulders
    z[:, head] = rot.cross(face, ears) + 0.3 * z[:, chest]
    for axes in (y, z):
        axes[:, spine] = axes[:, pelvis] + axes[:, chest]
        axes[:, neck] = axes[:, chest] + axes[:, head]


def _aim_limbs(directions: Array, y: Array, z: Array) -> None:
    """A bent limb shows its hinge. A straight one has the hinge that it would if it had swung there with no twist."""
    upper = directions[:, _UPPER_BONES]
    lower = directions[:, _LOWER_BONES]
    base_z = rot.unit(z[:, _LIMB_BASES])
    base_y = rot.unit(rot.reject(y[:, _LIMB_BASES], base_z))
    neutral = _NEUTRAL_LIMBS[:, :1] * base_y + _NEUTRAL_LIMBS[:, 1:] * base_z
    untwisted = _NEUTRAL_HINGES[:, :1] * base_y + _NEUTRAL_HINGES[:, 1:] * base_z
    untwisted -= (rot.dot(untwisted, upper) / (1.001 + rot.dot(neutral, upper)))[..., None] * (neutral + upper)

    shown = _FLEXION * rot.cross(upper, lower)
    plainness = np.minimum(rot.dot(shown, shown) / PLAIN_BEND**2, 1)[..., None]
    hinges = plainness * shown / PLAIN_BEND + (1 - plainness) * untwisted
    y[:, _UPPER_JOINTS] = y[:, _LOWER_JOINTS] = hinges
    z[:, _UPPER_JOINTS] = -upper
    z[:, _LOWER_JOINTS] = -lower


def _aim_hands_and_feet(directions: Array, y: Array, z: Array) -> None:
    wrists, elbows, ankles, knees = both("wrist"), both("elbow"), both("ankle"), both("knee")
    hands = (1 - HAND_TRUST) * z[:, elbows] - HAND_TRUST * directions[:, _rows("hand", "hand")]
    z[:, wrists] = hands
    y[:, wrists] = rot.cross(hands, directions[:, _rows("knuckles", "knuckles")]) + 0.2 * y[:, elbows]

    feet = directions[:, _rows("foot", "foot")]
    z[:, ankles] = rot.cross(feet, y[:, knees])
    y[:, ankles] = rot.cross(z[:, ankles], feet)
