"""Posing any rig's finger bones, whatever their rest pose, from `fingers` as `hand_shapes` has them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.hand_shapes import DIGITS, FLAT_DIRECTIONS, relaxed
from ball_motion.retarget.finger_bones import Chain, HandBones
from ball_motion.rig import Rig
from ball_motion.rotations import Array

_TURNING_CHANNELS = ("Zrotation", "Xrotation", "Yrotation")


class Seat(NamedTuple):
    """A bone plays one of a `hand`'s FINGER_JOINTS. Seen from its parent, it is turned by `before * joint * after`.

    A bone that `ends_early` is the last of a digit with fewer than three, and takes half of the next joint's bend too.
    """

    bone: int
    hand: int
    joint: int
    before: Array
    after: Array
    ends_early: bool


@dataclass(frozen=True, eq=False)
class SeatedFingers:
    """`followers` are the finger bones and all that they carry, with their rest in each parent's frame."""

    seats: tuple[Seat, ...]
    parents: Sequence[int]
    followers: dict[int, tuple[Array, Array]]

    @property
    def bones(self) -> list[int]:
        return [seat.bone for seat in self.seats]

    def local(self, fingers: Array | None) -> Array:
        """Return the rotations (frames, bones, 4) of `bones` in their parents' frames. None is one relaxed frame."""
        fingers = relaxed() if fingers is None else fingers
        if not self.seats:
            return np.empty((len(fingers), 0, 4))
        _, hands, joints, before, after, ends_early = map(np.array, zip(*self.seats))
        bends = fingers[:, hands, joints]
        if ends_early.any():
            half_of_next = rot.blend(rot.IDENTITY, fingers[:, hands[ends_early], joints[ends_early] + 1], 0.5)
            bends[:, ends_early] = rot.multiply(bends[:, ends_early], half_of_next)
        return rot.multiply(rot.multiply(before, bends), after)

    def pose(self, positions: Array, rotations: Array, fingers: Array | None) -> None:
        """Overwrite the fingers in world positions (frames, bones, 3) and rotations, in which the palms are posed."""
        posed = dict(zip(self.bones, self.local(fingers).swapaxes(0, 1)))
        for bone, (offset, rest) in self.followers.items():
            parent = self.parents[bone]
            positions[:, bone] = positions[:, parent] + rot.rotate(rotations[:, parent], offset)
            rotations[:, bone] = rot.multiply(rotations[:, parent], posed.get(bone, rest))


def seat_fingers(
    names: Sequence[str], parents: Sequence[int], rest_positions: Array, rest_rotations: Array, wrists: Sequence[int]
) -> SeatedFingers:
    """Find the finger bones below the left and the right wrist. The rest pose is in the world, in any axes and unit."""
    seats: list[Seat] = []
    for hand, wrist in enumerate(wrists):
        bones = HandBones(names, parents, rest_positions, wrist)
        digits = bones.digits()
        palm = _palm_rotation(digits, rest_positions, wrist)
        if palm is None:
            continue
        positions = rot.unrotate(palm, rest_positions)
        rotations = rot.multiply(rot.inverse(palm), rest_rotations)
        for digit, chain in digits.items():
            number = DIGITS.index(digit)
            flat = FLAT_DIRECTIONS[number] * [1, -1 if hand else 1, 1]
            bending = bones.bending(chain)
            straightening = rot.IDENTITY
            for step, (bone, direction) in enumerate(zip(bending, _directions(chain, positions, rotations, flat))):
                before = rot.inverse(rot.multiply(straightening, rotations[parents[bone]]))
                straightening = rot.multiply(rot.between(rot.rotate(straightening, direction), flat), straightening)
                after = rot.multiply(straightening, rotations[bone])
                seats.append(Seat(bone, hand, 3 * number + step, before, after, bone == bending[-1] and step < 2))

    seated = {seat.bone for seat in seats}
    followers: dict[int, tuple[Array, Array]] = {}
    for bone, parent in enumerate(parents):
        if bone in seated or parent in followers:
            offset = rot.unrotate(rest_rotations[parent], rest_positions[bone] - rest_positions[parent])
            followers[bone] = offset, rot.multiply(rot.inverse(rest_rotations[parent]), rest_rotations[bone])
    return SeatedFingers(tuple(seats), parents, followers)


def _palm_rotation(digits: dict[str, Chain], positions: Array, wrist: int) -> Array | None:
    """Return the avatar's hand as it lies on a rig's, or None if the bones do not show which way the palm faces."""
    fingers = [chain for digit, chain in digits.items() if digit != "thumb"]
    if not fingers:
        return None
    knuckles = positions[[chain[0] for chain in fingers]] - positions[wrist]
    along = knuckles.mean(axis=0)
    if len(fingers) > 1:
        across = knuckles[0] - knuckles[-1]
    elif "thumb" in digits:
        across = positions[digits["thumb"][-1]] - positions[wrist]
        along = positions[fingers[0][:2][-1]] - positions[wrist]  # A lone finger may start at the wrist itself.
    else:
        return None
    normal = rot.cross(rot.unit(across), rot.unit(along))
    return rot.from_axes(z=-along, y=normal) if rot.norm(normal) > 1e-3 else None


def _directions(chain: Chain, positions: Array, rotations: Array, flat: Array) -> list[Array]:
    """Return where each joint's bone points. The last has no end, so it lies in its frame as the one before does."""
    directions = list(np.diff(positions[chain], axis=0))
    if not directions:
        return [flat]
    return [*directions, rot.rotate(rotations[chain[-1]], rot.unrotate(rotations[chain[-2]], directions[-1]))]


def seat_rig(rig: Rig, wrists: Sequence[int]) -> SeatedFingers:
    """Do `seat_fingers` for a rig."""
    return seat_fingers(rig.names, rig.parents, *rig.rest_world(), wrists)


def with_fingers(rig: Rig, wrists: Sequence[int], fingers: Array) -> Rig:
    """Return a rig with its finger joints posed in each of its frames, and with any BVH channels that they need."""
    seated = seat_rig(rig, wrists)
    if not seated.seats:
        return rig
    rotations = rig.rotations.copy()
    rotations[:, seated.bones] = seated.local(fingers)
    channels = tuple(
        tuple(dict.fromkeys(existing + _TURNING_CHANNELS)) if joint in seated.bones else existing
        for joint, existing in enumerate(rig.channels)
    )
    return replace(rig, rotations=rotations, channels=channels, channel_values=())
