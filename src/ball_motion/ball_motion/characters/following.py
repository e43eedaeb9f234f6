"""Which of the avatar's joints each of a rig's bones turns with, and which bone it hangs from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS

STILL = len(JOINTS)
"""The leader of a node that is no part of the body, such as the armature above it."""


@dataclass(frozen=True, eq=False)
class Following:
    """For each bone: the index of the joint that is its leader, and its anchor, at a fixed distance from which it lies.

    The anchor is the parent, but for a loose bone. `mover` carries the body about, and its anchor is -1, as is that
    of a STILL bone.
    """

    leaders: Array
    anchors: Array
    mover: int


def mover_of(rig: Rig, joints: Mapping[str, int]) -> int:
    """Return the last bone that carries every joint."""
    return max(set.intersection(*(set(rig.lineage(bone)) for bone in joints.values())))


def following(rig: Rig, bones: Array, joints: Mapping[str, int], skinned: set[int]) -> Following:
    """`bones` (n, 3) are at rest, and some of the mesh follows each of those that are `skinned`.

    A loose bone is skinned, but is not below the mover, as the feet are in a rig that is posed by IK. It goes with the
    nearest joint.
    """
    mover = mover_of(rig, joints)
    roles = {joints[name]: INDEX[name] for name in JOINTS if name in joints} | {mover: INDEX["pelvis"]}
    above = set(rig.lineage(mover))
    playing = list(roles)
    leaders = np.full(len(bones), STILL)
    anchors = np.full(len(bones), -1)
    for bone, parent in enumerate(rig.parents):
        if parent >= 0 and leaders[parent] != STILL:
            anchors[bone] = parent
        elif bone in skinned and bone not in above:
            anchors[bone] = playing[rot.norm(bones[playing] - bones[bone]).argmin()]
        if bone in roles:
            leaders[bone] = roles[bone]
        elif anchors[bone] >= 0:
            leaders[bone] = roles.get(anchors[bone], leaders[anchors[bone]])
    return Following(leaders, anchors, mover)
