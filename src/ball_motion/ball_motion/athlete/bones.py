"""The athlete's bones: the avatar's JOINTS, then helpers that keep its limbs from collapsing, then the fingers.

Linear blend skinning pinches a surface between two bones that are turned far apart. So each large joint has a bone
that turns half as far, and two more bones spread the twist along each upper arm and each forearm. A shoulder
blade lifts the flesh beside the neck as the arm rises.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hand_shapes import FINGER_JOINTS
from ball_motion.rotations import FORWARD, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDE_SIGN, SIDES, both

UPPER_ARM_TWISTS = {"upper_arm_1": 0.3, "upper_arm_2": 0.65}
FOREARM_TWISTS = {"forearm_1": 0.45, "forearm_2": 0.9}
"""The share that each of these bones takes of the shoulder's twist, or of the wrist's."""
HALVED = ("shoulder", "elbow", "hip", "knee")
USUAL_SHOULDER_TWIST = 0.6
"""Radians outwards. A twist is taken to lie within half a turn of this, since a raised arm turns far outwards."""
BLADE_LIFT = 0.35
"""Radians that the top of the shoulder rises by with the arm overhead."""
BLADE_START = 0.5
"""It starts to rise when the cosine of the arm's angle from hanging falls to this."""

_HELPERS = (
    dict.fromkeys(UPPER_ARM_TWISTS, "shoulder")
    | dict.fromkeys(FOREARM_TWISTS, "elbow")
    | {f"{joint}_half": joint for joint in HALVED}
    | {"shoulder_blade": "clavicle"}
)
_HELPER_PARENTS = {f"{side}_{helper}": f"{side}_{joint}" for helper, joint in _HELPERS.items() for side in SIDES}
_FINGERS = tuple(f"{side}_{joint}" for side in SIDES for joint in FINGER_JOINTS)

BONES = (*JOINTS, *_HELPER_PARENTS, *_FINGERS)
BONE = {name: index for index, name in enumerate(BONES)}
FIRST_FINGER = len(BONES) - len(_FINGERS)
BONE_PARENTS = (
    -1,
    *PARENTS[1:].tolist(),
    *(INDEX[joint] for joint in _HELPER_PARENTS.values()),
    *(INDEX[f"{name[0]}_hand"] if name.endswith("_1") else BONE[name] - 1 for name in _FINGERS),
)
CARRIERS = np.array(
    [*range(len(JOINTS)), *BONE_PARENTS[len(JOINTS) : FIRST_FINGER], *(INDEX[f"{name[0]}_hand"] for name in _FINGERS)]
)
"""The joint that each bone belongs to."""

_SIGNS = np.array([SIDE_SIGN[side] for side in SIDES])
_ARM_OUT = rot.about(FORWARD, _SIGNS * np.radians(65))
"""The middle of an arm's reach. Twist is measured from here, as it has no meaning in the opposite direction."""
_TWISTED = np.array([both("shoulder"), both("wrist")])
_USUAL_TWISTS = np.array([_SIGNS * USUAL_SHOULDER_TWIST, np.zeros(2)])
_TWIST_SHARES = np.array([np.array([*UPPER_ARM_TWISTS.values()]) - 1, [*FOREARM_TWISTS.values()]])
_HALVED = np.array([joint for part in HALVED for joint in both(part)])
_TWIST_BONES = slice(BONE["l_upper_arm_1"], BONE["l_shoulder_half"])
_HALF_BONES = slice(BONE["l_shoulder_half"], BONE["l_shoulder_blade"])
_BLADES = slice(BONE["l_shoulder_blade"], FIRST_FINGER)


def with_helpers(positions: Array, rotations: Array) -> tuple[Array, Array]:
    """Return all BONES in the world from the JOINTS (frames, joints, 3 and 4). Each finger is left at its hand."""
    bones = rotations[:, CARRIERS]
    before = rotations[:, PARENTS]
    before[:, _TWISTED[0]] = rot.multiply(before[:, _TWISTED[0]], _ARM_OUT)

    local = rot.multiply(rot.inverse(before[:, _TWISTED]), rotations[:, _TWISTED])
    twists = 2 * np.arctan2(local[..., 2], local[..., 3])
    twists = (twists - _USUAL_TWISTS + np.pi) % (2 * np.pi) - np.pi + _USUAL_TWISTS
    angles = (twists[:, :, None] * _TWIST_SHARES[..., None]).reshape(len(rotations), -1)
    bones[:, _TWIST_BONES] = rot.multiply(bones[:, _TWIST_BONES], rot.about(UP, angles))

    after = rotations[:, _HALVED]
    after[:, :2] = bones[:, _TWIST_BONES][:, :2]  # At the shoulder, the arm begins with its least twisted bone.
    bones[:, _HALF_BONES] = rot.blend(before[:, _HALVED], after, 0.5)

    # The arm's and the clavicle's z axes agree while the arm hangs, and are opposed when it is overhead.
    arm_axes = rot.rotate(rotations[:, _TWISTED[0]], UP)
    overhead = np.maximum(-rot.dot(arm_axes, rot.rotate(bones[:, _BLADES], UP)) + BLADE_START, 0) / (1 + BLADE_START)
    bones[:, _BLADES] = rot.multiply(bones[:, _BLADES], rot.about(FORWARD, _SIGNS * BLADE_LIFT * overhead))
    return positions[:, CARRIERS], bones


def only(bone: str) -> Array:
    """Return the weights (bones,) of a vertex that follows one bone."""
    return np.eye(len(BONES), dtype=np.float32)[BONE[bone]]


def share_of(weights: Array, *joints: str) -> Array:
    """Return how much (n,) of each vertex's `weights` (n, bones) belongs to some joints, on either side."""
    is_own = [JOINTS[carrier] in joints or JOINTS[carrier][2:] in joints for carrier in CARRIERS]
    return weights @ np.array(is_own, np.float32)
