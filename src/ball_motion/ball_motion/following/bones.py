"""The joints' rotations, from the directions of the bones between a camera's points.

Only directions count, so the person may be of any size, and the avatar's bones keep their lengths.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following import signals
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, both

# Each bone runs from the middle of some signals to the middle of others. A signal that is a span needs no start.
_TRUNK = {
    "back": ("l_hip r_hip", "l_shoulder r_shoulder"),
    "hips": ("r_hip", "l_hip"),
    "shoulders": ("r_shoulder", "l_shoulder"),
    "neck": ("l_shoulder r_shoulder", "skull"),
    "ears": ("", "ears"),
    "face": ("", "face"),
}
_SIDED = {
    "upper_arm": ("*_shoulder", "*_elbow"),
    "thigh": ("*_hip", "*_knee"),
    "forearm": ("*_elbow", "*_wrist"),
    "shin": ("*_knee", "*_ankle"),
    "hand": ("", "*_hand"),
    "knuckles": ("", "*_knuckles"),
    "foot": ("", "*_foot"),
}
_BONES = _TRUNK | {
    f"{side}_{name}": (starts.replace("*", side), ends.replace("*", side))
    for name, (starts, ends) in _SIDED.items()
    for side in SIDES
}
_ROW = {name: row for row, name in enumerate(_BONES)}


def _middle(names: str) -> Array:
    return np.isin(signals.NAMES, names.split()) / max(len(names.split()), 1)


def _rows(first: str, last: str) -> slice:
    return slice(_ROW[f"l_{first}"], _ROW[f"r_{last}"] + 1)


def _mixes(*shares: dict[str, float]) -> Array:
    return np.array([[share.get(bone, 0.0) for bone in _TRUNK] for share in shares])


def _pair(part: str) -> slice:
    """Return a part's left and right joint as a slice, which is quicker to index by than a list."""
    left, right = both(part)
    return slice(left, right + 1, right - left)


_FROM_SIGNALS = np.array([_middle(ends) - _middle(starts) for starts, ends in _BONES.values()])
_BONE_NEEDS = _FROM_SIGNALS != 0

_NEEDS = {
    "neck": "ears face",
    "head": "ears face",
    "shoulder": "*_upper_arm",
    "elbow": "*_upper_arm *_forearm",
    "wrist": "*_upper_arm *_forearm *_hand",
    "hip": "*_thigh",
    "knee": "*_thigh *_shin",
    "ankle": "*_thigh *_shin *_foot",
    "toe": "*_thigh *_shin *_foot",
}


def _needs(joint: str) -> Array:
    side, _, part = joint.rpartition("_")
    return np.isin(list(_BONES), ["shoulders", *_NEEDS.get(part, "").replace("*", side).split()])


_JOINT_NEEDS = np.array([_needs(joint) for joint in JOINTS])

# The y and z axes of the pelvis, spine, chest, neck and head are mixes of the trunk's bones, with the crown for the
# face. Short lines are unsteady, so they borrow from the shoulders'. The back curves as the neck leans, and its mixes
# are balanced so that the shoulders come to where they were seen.
_TRUNK_Y = _mixes(
    {"hips": 0.65, "shoulders": 0.35},
    {"hips": 0.35, "shoulders": 0.65},
    {"shoulders": 1.0},
    {"shoulders": 0.6, "ears": 0.4},
    {"shoulders": 0.2, "ears": 0.8},
)
_TRUNK_Z = _mixes(
    {"back": 0.85, "neck": -0.15},
    {"back": 1.15, "neck": -0.15},
    {"back": 0.95, "neck": 0.25},
    {"back": 0.2, "neck": 0.7, "face": 0.1},
    {"neck": 0.3, "face": 0.7},
)
_TRUNK_UP = (1 - _TRUNK_Z.sum(axis=1, keepdims=True)) * rot.UP
"""The vertical makes each mix up to one."""
NOSE_DIP = 0.14
"""Radians by which a level face's nose is below its ears."""
CLAVICLE_LIFT = 0.3
"""Radians by which a collarbone rises as its arm goes from level to overhead."""
SHOULDER_TILT = 0.7
"""The share of the shoulders' tilt against the back that the chest follows. The rest is a shrug."""
PLAIN_BEND = 0.6
"""The sine of the bend from which a knee or an elbow shows its hinge plainly through the noise."""
HAND_TRUST = 0.7
"""How much a hand's few, close points count against its forearm's direction."""
FOOT_TRUST = 0.7
"""The share of a foot's turn out of the knee's plane that is believed."""
_UPPER_BONES = _rows("upper_arm", "thigh")
_LOWER_BONES = _rows("forearm", "shin")
_UPPER_JOINTS = np.array(both("shoulder") + both("hip"))
_LOWER_JOINTS = np.array(both("elbow") + both("knee"))
_FLEXION = np.array([[-1.0], [-1.0], [1.0], [1.0]])
"""The sign of the turn about y that flexes each elbow and knee."""
# Each limb's direction in the middle of its range, and its hinge there, as shares of the trunk's y and z axes.
_HALF = 0.5**0.5
_NEUTRAL_LIMBS = np.array([[_HALF, -_HALF], [-_HALF, -_HALF], [0, -1], [0, -1]])
_NEUTRAL_HINGES = np.array([[_HALF, _HALF], [_HALF, -_HALF], [1, 0], [1, 0]])
_LIMB_BASES = np.array([INDEX["chest"]] * 2 + [INDEX["pelvis"]] * 2)
_CHEST = INDEX["chest"]
_OUTWARD = np.array([[1.0], [-1.0]])
_CLAVICLES, _ELBOWS, _WRISTS, _HANDS = (_pair(part) for part in ("clavicle", "elbow", "wrist", "hand"))
_KNEES, _ANKLES, _TOES = (_pair(part) for part in ("knee", "ankle", "toe"))


def rotations_of(values: Array, seen_signals: Array) -> tuple[Array, Array]:
    """Return world rotations (poses, joints, 4) from the signals' `values` (poses, signals, 3).

    Also return the joints (joints,) that the `seen_signals` (signals,) settle. The others' rotations mean nothing.
    """
    is_missing = _BONE_NEEDS.dot(~seen_signals)
    directions = rot.unit(_FROM_SIGNALS @ values)
    directions[:, is_missing] = 0
    y = np.empty((len(values), len(JOINTS), 3))
    z = np.empty_like(y)
    _aim_trunk(directions, is_missing, y, z)
    _aim_limbs(directions, y, z)
    _aim_hands_and_feet(directions, y, z)
    return _from_axes(y, z), ~_JOINT_NEEDS.dot(is_missing)


def _aim_trunk(directions: Array, is_missing: Array, y: Array, z: Array) -> None:
    """Fill in the y and z axes from the pelvis to the head. With the hips out of view, the back is upright."""
    trunk = directions[:, : len(_TRUNK)].copy()
    back, _, shoulders, neck, ears, face = trunk.swapaxes(0, 1)
    if is_missing[_ROW["back"]]:
        back[:] = rot.UP
    if is_missing[_ROW["neck"]]:
        neck[:] = back
    face[:] = rot.cross(face, ears) - NOSE_DIP * face  # It now points to the crown.
    y[:, : len(_TRUNK_Y)] = _TRUNK_Y @ trunk
    z[:, : len(_TRUNK_Z)] = _TRUNK_Z @ trunk + _TRUNK_UP
    chest = z[:, _CHEST]
    chest -= SHOULDER_TILT * rot.dot(chest, shoulders)[:, None] * shoulders


def _aim_limbs(directions: Array, y: Array, z: Array) -> None:
    """A bent limb shows its hinge. A straight one has the hinge that it would if it had swung there with no twist."""
    upper = directions[:, _UPPER_BONES]
    lower = directions[:, _LOWER_BONES]
    base_z = rot.unit(z.take(_LIMB_BASES, axis=1))
    base_y = rot.unit(rot.reject(y.take(_LIMB_BASES, axis=1), base_z))
    neutral = _NEUTRAL_LIMBS[:, :1] * base_y + _NEUTRAL_LIMBS[:, 1:] * base_z
    untwisted = _NEUTRAL_HINGES[:, :1] * base_y + _NEUTRAL_HINGES[:, 1:] * base_z
    untwisted -= (rot.dot(untwisted, upper) / (1.001 + rot.dot(neutral, upper)))[..., None] * (neutral + upper)

    shown = _FLEXION * rot.cross(upper, lower)
    plainness = np.minimum(rot.dot(shown, shown) / PLAIN_BEND**2, 1)[..., None]
    hinges = plainness * shown / PLAIN_BEND + (1 - plainness) * untwisted
    y[:, _UPPER_JOINTS] = y[:, _LOWER_JOINTS] = hinges
    z[:, _UPPER_JOINTS] = -upper
    z[:, _LOWER_JOINTS] = -lower

    lifts = CLAVICLE_LIFT * np.maximum(rot.dot(upper[:, :2], base_z[:, :2]), 0)[..., None]
    y[:, _CLAVICLES] = base_y[:, :2]
    z[:, _CLAVICLES] = base_z[:, :2] - lifts * _OUTWARD * base_y[:, :2]


def _aim_hands_and_feet(directions: Array, y: Array, z: Array) -> None:
    hands = (1 - HAND_TRUST) * z[:, _ELBOWS] - HAND_TRUST * directions[:, _rows("hand", "hand")]
    palms = rot.cross(hands, directions[:, _rows("knuckles", "knuckles")])
    z[:, _WRISTS] = z[:, _HANDS] = hands
    y[:, _WRISTS] = y[:, _HANDS] = palms + (1 - HAND_TRUST) * y[:, _ELBOWS]

    feet = directions[:, _rows("foot", "foot")]
    feet = feet - (1 - FOOT_TRUST) * rot.dot(feet, y[:, _KNEES])[..., None] * rot.unit(y[:, _KNEES])
    z[:, _ANKLES] = z[:, _TOES] = rot.cross(feet, y[:, _KNEES])
    y[:, _ANKLES] = y[:, _TOES] = rot.cross(z[:, _ANKLES], feet)


def _outer_table() -> Array:
    """Return the table (9, 16) that takes a rotation's three axes to 4 q q^T, less the identity."""
    pairs = rot.unit(np.eye(4)[:, None] + np.eye(4)).reshape(-1, 4)
    axes = rot.to_matrix(pairs).swapaxes(1, 2).reshape(-1, 9)
    outer = 4 * pairs[:, :, None] * pairs[:, None] - np.eye(4)
    return np.linalg.lstsq(axes, outer.reshape(-1, 16), rcond=None)[0]


_OUTER_TABLE = _outer_table()
_OUTER_BASE = np.eye(4).ravel()


def _from_axes(y: Array, z: Array) -> Array:
    """Do `rotations.from_axes` in a third of the time, for so few frames."""
    flat_z = rot.unit(z.reshape(-1, 3))
    flat_x = rot.unit(rot.cross(y.reshape(-1, 3), flat_z))
    axes = np.concatenate([flat_x, rot.cross(flat_z, flat_x), flat_z], axis=1)
    outer = axes.dot(_OUTER_TABLE) + _OUTER_BASE
    best_rows = outer[:, ::5].argmax(axis=1) + np.arange(0, 4 * len(outer), 4)
    return rot.unit(outer.reshape(-1, 4).take(best_rows, axis=0)).reshape(len(z), -1, 4)
