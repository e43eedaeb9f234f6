"""Posing a character's bones as a take of the avatar. Metres, z up."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.characters.following import STILL, Following
from ball_motion.characters.seating import Seating
from ball_motion.retarget.fingers import seat_fingers
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES
from ball_motion.take import Take

SAME_OFFSET = 0.002
"""Metres. A take on a skeleton that is this near to the character's needs no correction."""
LIKE_SIZE = 0.1
"""On a skeleton whose legs are within this share of the character's, hands and toes keep their places."""
FOREARM_TWIST = 0.5
"""The share of the hand's twist that a forearm with no twist bone takes. Its elbow and wrist then wring least."""
TWIST_BONE_SHARES = (0.3, 0.85)
"""A twist bone takes the share at which it lies along the forearm, within these."""
OFF_AXIS = 0.12
"""A twist bone lies within this share of the forearm's length from its axis."""
FULL_TWIST = np.radians(135)
"""Beyond this the forearm's share fades out, so that it does not jump when the hand passes half a turn."""
_TIPS = [
    (f"{side}_{end}", INDEX[f"{side}_{tip}"]) for side in SIDES for end, tip in (("ankle", "toe"), ("wrist", "hand"))
]


class _Twists(NamedTuple):
    """Some `bones` each take their share of the twist from an elbow to a hand, about that forearm's axis at rest."""

    bones: Array
    elbows: Array
    hands: Array
    axes: Array
    shares: Array


class Poser:
    """`positions` (bones, 3) and `rotations` (bones, 4) are the rest pose, in which `seating` has the avatar."""

    def __init__(
        self,
        rig: Rig,
        positions: Array,
        rotations: Array,
        joints: Mapping[str, int],
        *,
        following: Following,
        seating: Seating,
        skinned: set[int],
    ) -> None:
        self._skeleton = seating.skeleton
        self._unseating = rot.inverse(seating.rotations)
        self._rest_rotations = rotations
        self._leaders = following.leaders
        self._is_moving = following.leaders != STILL
        self._anchors = np.where(following.anchors < 0, np.arange(len(positions)), following.anchors)
        self._offsets = positions - positions[following.anchors] * (following.anchors >= 0)[:, None]
        self._offsets[following.mover] -= seating.positions[INDEX["pelvis"]]
        self._lineage = _lineage(following.anchors)
        self._twists = _find_twists(positions, joints, following, skinned)
        wrists = [joints[f"{side}_wrist"] for side in SIDES]
        self.fingers = seat_fingers(rig.names, rig.parents, positions, rotations, wrists)

    def __call__(self, take: Take, fingers: Array | None = None) -> tuple[Array, Array]:
        """Return the bones' positions (frames, bones, 3) and rotations (frames, bones, 4) in the world."""
        take = self._on_own_skeleton(take)
        from_rest = np.tile(rot.IDENTITY, (len(take), STILL + 1, 1))
        from_rest[:, :STILL] = rot.multiply(take.rotations, self._unseating)
        turns = from_rest[:, self._leaders]
        twists = self._twists
        angles = _twist_angles(from_rest[:, twists.elbows], from_rest[:, twists.hands], twists.axes)
        turns[:, twists.bones] = rot.multiply(turns[:, twists.bones], rot.about(twists.axes, angles * twists.shares))

        positions = self._lineage @ rot.rotate(turns[:, self._anchors], self._offsets)
        positions[:, self._is_moving] += take.root[:, None]
        rotations = rot.multiply(turns, self._rest_rotations)
        self.fingers.pose(positions, rotations, fingers)
        return positions, rotations

    def _on_own_skeleton(self, take: Take) -> Take:
        own = self._skeleton
        if abs(take.skeleton.offsets - own.offsets).max() < SAME_OFFSET:
            return take
        size = own.scale / take.skeleton.scale
        root = take.root.copy()
        root[:, 2] = own.ankle_height + (root[:, 2] - take.skeleton.ankle_height) * size
        fitted = replace(take, skeleton=own, root=root, rotations=take.rotations.copy())
        if abs(size - 1) <= LIKE_SIZE:
            gaps = take.positions() - fitted.positions()
            for end, tip in _TIPS:
                ik.move_limb(fitted, end, gaps[:, tip])
        return fitted


def _lineage(anchors: Array) -> Array:
    """Return a matrix that is 1 at [b, a] where bone a is b, or b hangs from it."""
    lineage = np.zeros((len(anchors), len(anchors)))
    for bone in range(len(anchors)):
        link = bone
        while link >= 0 and not lineage[bone, link]:  # A wrong map may make a ring.
            lineage[bone, link] = 1
            link = anchors[link]
    return lineage


def _find_twists(positions: Array, joints: Mapping[str, int], following: Following, skinned: set[int]) -> _Twists:
    rows = []
    for side in SIDES:
        elbow = joints[f"{side}_elbow"]
        forearm = positions[joints[f"{side}_wrist"]] - positions[elbow]
        axis = rot.unit(forearm)
        bones = np.flatnonzero(following.leaders == INDEX[f"{side}_elbow"])
        offsets = (positions[bones] - positions[elbow]) / rot.norm(forearm)
        is_on_axis = rot.norm(rot.reject(offsets, axis)) < OFF_AXIS
        twist_bones = {
            int(bone): float(np.clip(offset @ axis, *TWIST_BONE_SHARES))
            for bone, offset in zip(bones[is_on_axis], offsets[is_on_axis])
            if bone != elbow and bone in skinned
        }
        shares = {elbow: min(twist_bones.values()) / 3 if twist_bones else FOREARM_TWIST} | twist_bones
        for bone in map(int, bones):
            shares.setdefault(bone, shares.get(following.anchors[bone], 0.0))  # A bracelet goes with what carries it.
            rows.append((bone, INDEX[f"{side}_elbow"], INDEX[f"{side}_hand"], axis, shares[bone]))
    return _Twists(*map(np.array, zip(*rows)))


def _twist_angles(elbows: Array, hands: Array, axes: Array) -> Array:
    """Return the radians by which hands are twisted against elbows about axes, given the turns of both from rest."""
    relative = rot.multiply(rot.inverse(elbows), hands)
    cosines = relative[..., 3]
    angles = 2 * np.arctan2(rot.dot(relative[..., :3], axes) * np.copysign(1.0, cosines), abs(cosines))
    return np.asarray(np.sign(angles) * np.interp(abs(angles), [0, FULL_TWIST, np.pi], [0, FULL_TWIST, 0]))
