"""Which of the avatar's joints each of a rig's bones turns with, and which bone it hangs from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDES, both

STILL = len(JOINTS)
"""The leader of a node that is no part of the body, such as the armature above it."""
_TRUNK = ("pelvis", "chest", "l_hip", "r_hip", "l_shoulder", "r_shoulder")
_LOWER_LIMBS = [f"{side}_{part}" for side in SIDES for part in ("knee", "ankle", "toe", "elbow", "wrist", "hand")]


@dataclass(frozen=True, eq=False)
class Following:
    """For each bone: the index of the joint that is its leader, and its anchor, at a fixed distance from which it lies.

    The anchor is the parent, but for a loose bone. `mover` carries the body about, and its anchor is -1, as is that
    of a STILL bone.
    """

    leaders: Array
    anchors: Array
    mover: int

    @property
    def is_in_hand(self) -> Array:
        """Mask the bones that turn with a wrist or a hand."""
        return np.isin(self.leaders, [*both("wrist"), *both("hand")])


def mover_of(rig: Rig, joints: Mapping[str, int]) -> int:
    """Return the last bone that carries the whole trunk."""
    return max(set.intersection(*(set(rig.lineage(joints[joint])) for joint in _TRUNK)))


def following(rig: Rig, bones: Array, joints: Mapping[str, int], skinned: set[int]) -> Following:
    """`bones` (n, 3) are at rest, and some of the mesh follows each of those that are `skinned`.

    A bone is loose if it is not below what should carry it, as the feet are in a rig that is posed by IK. If it plays a
    joint, it hangs from that joint's parent. If it is only skinned, it hangs from the nearest joint.
    """
    mover = mover_of(rig, joints)
    roles = {joints[name]: INDEX[name] for name in JOINTS if name in joints} | {mover: INDEX["pelvis"]}
    carriers = {joints[name]: joints[JOINTS[PARENTS[INDEX[name]]]] for name in _LOWER_LIMBS[::-1] if name in joints}
    above = {ancestor for bone in roles for ancestor in rig.lineage(bone)}
    playing = list(roles)
    leaders = np.full(len(bones), STILL)
    anchors = np.full(len(bones), -1)
    for bone, parent in enumerate(rig.parents):
        if bone in carriers and carriers[bone] not in rig.lineage(bone):
            anchors[bone] = carriers[bone]
        elif parent >= 0 and leaders[parent] != STILL:
            anchors[bone] = parent
        elif (bone in skinned and bone not in above) or (bone in roles and bone != mover):
            others = [other for other in playing if bone not in rig.lineage(other)] or [mover]
            anchors[bone] = others[rot.norm(bones[others] - bones[bone]).argmin()]
        if bone in roles:
            leaders[bone] = roles[bone]
        elif anchors[bone] >= 0:
            leaders[bone] = roles.get(anchors[bone], leaders[anchors[bone]])
    return Following(leaders, anchors, mover)
