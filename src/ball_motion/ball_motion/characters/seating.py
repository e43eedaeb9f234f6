"""The avatar as it lies in a character's rest pose: its joints on the character's own, and its soles and palms too."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.characters.surface import Surface
from ball_motion.retarget.finger_bones import HandBones
from ball_motion.retarget.fit import CLAVICLE_START, UNTWISTED_WEIGHT
from ball_motion.rig import Rig
from ball_motion.rotations import FORWARD, LEFT, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDE_SIGN, SIDES, STANDARD_LEG, TOE_HEIGHT, Skeleton

CLAVICLE_LIFT = np.radians(8)
"""How far a collar bone is raised in a T-pose."""
SHORTEST_FOOT = 0.04
"""Metres on the standard avatar. A toe bone that is less far ahead of the ankle tells nothing."""
SHOE_TIP = 0.03
"""Metres on the standard avatar. A foot that cannot bend rolls over a point this far behind its tip."""
PALM_MIDDLE = 0.85
"""The share of the way from the wrist to the knuckles at which a ball rests."""
MITTEN_MIDDLE = 0.45
"""The same for a hand with no finger bones, as a share of its whole length."""
CUP_RADIUS = 0.06
"""Metres. The palm is felt with a ball of this size, which is between a juggling ball and a basketball."""
FLAT_HAND = 0.6
"""A mesh shows which way the palm faces if the hand is under this many times as thick as it is wide."""
FEWEST_POINTS = 20


@dataclass(frozen=True, eq=False)
class Seating:
    """The avatar's joints in a character's rest pose, which faces +x: `positions` (joints, 3), `rotations` (joints, 4).

    `floor` is the height of its soles.
    """

    positions: Array
    rotations: Array
    floor: float

    @property
    def skeleton(self) -> Skeleton:
        """The proportions, whose left and right may differ."""
        return Skeleton.of_pose(self.positions, self.rotations)


class Seater:
    """`bones` (n, 3) are a rig's at rest, in metres, upright and facing +x. `joints` has each avatar joint's bone.

    `leaders` (n,) are the avatar's joints that the bones turn with.
    """

    def __init__(self, rig: Rig, bones: Array, joints: Mapping[str, int], leaders: Array, surface: Surface) -> None:
        self._rig = rig
        self._bones = bones
        self._joints = joints
        self._leaders = leaders
        self._surface = surface
        self._positions = np.zeros((len(JOINTS), 3))
        self._rotations = np.tile(rot.IDENTITY, (len(JOINTS), 1))
        for joint, bone in joints.items():
            self._positions[INDEX[joint]] = bones[bone]
        leg = self._positions[[INDEX["l_hip"], INDEX["l_knee"], INDEX["l_ankle"]]]
        self._size = float(rot.norm(np.diff(leg, axis=0)).sum()) / STANDARD_LEG
        self._standard = Skeleton(Skeleton.standard().offsets * self._size)

    def seating(self) -> Seating:
        self._seat_trunk()
        soles = []
        for side in SIDES:
            self._seat_limb(f"{side}_hip", f"{side}_knee", f"{side}_ankle", bend=1)
            self._seat_limb(f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist", bend=-1)
            self._seat_clavicle(side)
            self._seat_hand(side)
            soles.append(self._seat_foot(side))
        return Seating(self._positions, self._rotations, min(soles))

    def _at(self, joint: str) -> Array:
        return np.asarray(self._positions[INDEX[joint]])

    def _points_of(self, *joints: str) -> Array:
        return self._surface.on(np.flatnonzero(np.isin(self._leaders, [INDEX[joint] for joint in joints])))

    def _seat_trunk(self) -> None:
        """A joint that has no bone of its own is put where the standard avatar has it."""
        hips = (self._at("l_hip") + self._at("r_hip")) / 2
        shoulders = (self._at("l_shoulder") + self._at("r_shoulder")) / 2
        self._positions[INDEX["pelvis"]] = hips
        if self._joints["spine"] == self._joints["chest"]:
            self._positions[INDEX["spine"]] = (hips + self._at("chest")) / 2
        if "neck" not in self._joints:
            neck = (shoulders + self._at("head")) / 2 if "head" in self._joints else shoulders + 0.04 * self._size * UP
            self._positions[INDEX["neck"]] = neck
        if "head" not in self._joints:
            self._positions[INDEX["head"]] = self._at("neck") + self._standard.offsets[INDEX["head"]]
        for side in SIDES:
            if f"{side}_clavicle" not in self._joints:
                collar = shoulders + CLAVICLE_START * (self._at(f"{side}_shoulder") - shoulders)
                self._positions[INDEX[f"{side}_clavicle"]] = collar

    def _seat_limb(self, base: str, middle: str, tip: str, *, bend: float) -> None:
        """A bent limb shows its hinge. A straight one is taken to have been raised without a twist."""
        upper = rot.unit(self._at(middle) - self._at(base))
        lower = rot.unit(self._at(tip) - self._at(middle))
        untwisted = rot.rotate(rot.between(-UP, upper), LEFT)
        seen = bend * rot.cross(upper, lower)
        seen *= np.copysign(rot.dot(seen, seen) ** 2, seen @ untwisted + 0.1)  # It may be bent a little backwards.
        rotation = rot.from_axes(z=-upper, y=seen + UNTWISTED_WEIGHT * untwisted)
        self._rotations[INDEX[base]] = rotation
        self._rotations[INDEX[middle]] = rot.multiply(rot.between(upper, lower), rotation)

    def _seat_clavicle(self, side: str) -> None:
        """Arms that were modelled raised have lifted the shoulders, which sink again as the arms come down."""
        if f"{side}_clavicle" in self._joints:
            upper_arm = rot.unit(self._at(f"{side}_elbow") - self._at(f"{side}_shoulder"))
            lift = CLAVICLE_LIFT * np.clip(1 + upper_arm[2], 0, 1)
            self._rotations[INDEX[f"{side}_clavicle"]] = rot.about(FORWARD, SIDE_SIGN[side] * lift)

    def _seat_foot(self, side: str) -> float:
        """The foot is taken to stand flat. Return the height of its sole."""
        ankle, toe = f"{side}_ankle", f"{side}_toe"
        shoe = self._points_of(ankle, toe)
        has_shoe = len(shoe) >= FEWEST_POINTS
        shoe = shoe if has_shoe else self._points_of(f"{side}_knee")
        sole = float(shoe[:, 2].min() if len(shoe) else self._at(ankle)[2] - self._standard.ankle_height)

        ahead = rot.reject(self._at(toe) - self._at(ankle), UP) if toe in self._joints else np.zeros(3)
        if ahead[0] < SHORTEST_FOOT * self._size:
            ahead = FORWARD * SHORTEST_FOOT * self._size
        direction = rot.unit(ahead)
        bends = len(self._points_of(toe)) >= FEWEST_POINTS
        if not bends and len(shoe):
            to_tip = ((shoe - self._at(ankle)) @ direction).max()
            ahead = direction * max(to_tip - SHOE_TIP * self._size, SHORTEST_FOOT * self._size)
        self._positions[INDEX[toe]] = rot.reject(self._at(ankle), UP) + ahead + UP * (sole + TOE_HEIGHT)
        self._rotations[[INDEX[ankle], INDEX[toe]]] = rot.from_axes(z=UP, y=rot.cross(UP, direction))
        return sole

    def _seat_hand(self, side: str) -> None:
        """The hand's joint goes where a ball at the usual distance from it touches the character's palm."""
        wrist, hand = f"{side}_wrist", f"{side}_hand"
        forearm = rot.to_matrix(self._rotations[PARENTS[INDEX[wrist]]])
        digits = HandBones(self._rig.names, self._rig.parents, self._bones, self._joints[wrist]).digits()
        fingers = [chain for digit, chain in digits.items() if digit != "thumb"]
        moving = {bone for chain in digits.values() for bone in (chain[0], *self._rig.descendants(chain[0]))}
        own = set(np.flatnonzero(np.isin(self._leaders, [INDEX[wrist], INDEX[hand]])).tolist())
        palm = self._surface.on(own - moving) - self._at(wrist)

        knuckles = self._bones[[chain[0] for chain in fingers]] - self._at(wrist)
        middle = -forearm[:, 2] * self._standard.length(hand)
        if fingers and rot.norm(knuckles.mean(axis=0)) > self._standard.length(hand) / 3:
            middle = PALM_MIDDLE * knuckles.mean(axis=0)
        elif len(palm) >= FEWEST_POINTS:
            along = rot.unit(palm.mean(axis=0) + middle)  # A stub of a hand has no direction of its own.
            middle = along * max(MITTEN_MIDDLE * (palm @ along).max(), self._standard.length(hand) / 3)
        along = rot.unit(middle)
        to_thumb = knuckles[0] - knuckles[-1] if len(fingers) > 1 else _across(palm, along, forearm[:, 0])
        rotation = rot.from_axes(z=-along, y=rot.cross(to_thumb, along))

        normal = rot.rotate(rotation, palm_normal(side))
        self._positions[INDEX[hand]] = self._at(wrist) + middle + normal * _palm_excess(palm - middle, normal)
        self._rotations[[INDEX[wrist], INDEX[hand]]] = rotation


def _across(palm: Array, along: Array, guess: Array) -> Array:
    """Return the direction in which a hand's points are widest, on the side of the `guess`."""
    if len(palm) < FEWEST_POINTS:
        return guess
    _, spreads, axes = np.linalg.svd(rot.reject(palm - palm.mean(axis=0), along), full_matrices=False)
    return axes[0] * np.copysign(1.0, axes[0] @ guess) if spreads[1] < FLAT_HAND * spreads[0] else guess


def _palm_excess(palm: Array, normal: Array) -> float:
    """Return the metres by which a ball, lowered along `normal` onto points, stops short of the avatar's palm."""
    aside = rot.norm(rot.reject(palm, normal))
    under = aside < CUP_RADIUS
    if not under.any():
        return 0.0
    centre_heights = palm[under] @ normal + np.sqrt(CUP_RADIUS**2 - aside[under] ** 2)
    return float(centre_heights.max()) - CUP_RADIUS - PALM_RADIUS
