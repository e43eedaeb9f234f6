"""The avatar's rotations and proportions, from a mapped rig's motion in metres with z up.

Bones point exactly where the rig's do. Only each bone's twist needs a reference, and it comes from
the motion where it can (the axis that a knee bends about, the tilt of a planted foot), so that no
joint offsets are worked out by hand and no particular rest pose is needed.
"""

from collections.abc import Mapping

import numpy as np

from ball_motion import rotations as rot
from ball_motion.retarget import space
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import FORWARD, LEFT, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, MIRROR, PARENTS, SIDE_SIGN, SIDES, Skeleton
from ball_motion.take import Take


class BodyFit:
    """`positions` (frames, rig joints, 3) and `rotations` (frames, rig joints, 4) are in the world."""

    def __init__(self, rig: Rig, joints: Mapping[str, int], positions: Array, rotations: Array) -> None:
        self.rig, self.joints, self.positions, self.source = rig, joints, positions, rotations
        self.rest_positions, self.rest_rotations = rig.rest_world()
        self.rest_pose = space.rest_pose(self.rest_positions, joints)
        self.rotations = np.empty((len(positions), len(JOINTS), 4))
        self.offsets = Skeleton.standard().offsets
        self.offsets *= np.mean([self._length(f"{s}_hip", f"{s}_knee", f"{s}_ankle") for s in SIDES]) / 0.84
        self.size = Skeleton(self.offsets).scale
        self._fit_trunk()
        for side in SIDES:
            self._fit_limb(f"{side}_hip", f"{side}_knee", f"{side}_ankle", "pelvis", bend=1)
            self._fit_limb(f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist", "chest", bend=-1)
            self._fit_foot(side)
            self._fit_hand(side)
        self.offsets = (self.offsets + self.offsets[MIRROR] * [1, -1, 1]) / 2
        for ankle, toe in ((f"{side}_ankle", f"{side}_toe") for side in SIDES if f"{side}_toe" in joints):
            foot = self.rotations[:, INDEX[ankle]]
            bone = rot.unrotate(foot, self._at(toe) - self._at(ankle)).mean(axis=0)
            if bone[0] > 0.05 * self.size:
                foot[:] = rot.multiply(foot, rot.between(self.offsets[INDEX[toe]], bone))

    def take(self) -> Take:
        return Take(
            Skeleton(self.offsets), space.middle(self.positions, self.joints, "hip"), self.rotations, self.rig.fps
        )

    def _at(self, joint: str) -> Array:
        return self.positions[:, self.joints[joint]]

    def _turn(self, joint: str) -> Array:
        return self.source[:, self.joints[joint]]

    def _length(self, *chain: str) -> float:
        return sum(float(np.median(rot.norm(self._at(a) - self._at(b)))) for a, b in zip(chain, chain[1:]))

    def _within(self, joint: str, vectors: Array) -> Array:
        """World vectors, averaged in a rig joint's own frame."""
        return rot.unrotate(self._turn(joint), vectors).mean(axis=0)

    def _rest_frame(self, joint: str) -> Array:
        """The upright rest pose's forward, left and up, as a rotation in a rig joint's own frame."""
        rest = self.rest_positions
        up = space.snapped(space.middle(rest, self.joints, "shoulder") - space.middle(rest, self.joints, "ankle"), 12)
        body = rot.from_axes(z=up, y=space.snapped(space.leftward(rest, self.joints, "hip"), 12))
        return rot.multiply(rot.inverse(self.rest_rotations[self.joints[joint]]), body)

    def _upright(self, joint: str, up: Array, left: Array) -> Array:
        """A trunk joint's world rotations. With no usable rest pose, `up` and `left` say roughly how it sits."""
        if self.rest_pose != "neither":
            return rot.multiply(self._turn(joint), self._rest_frame(joint))
        z, y = (space.snapped(self._within(joint, rot.unit(direction)), 30) for direction in (up, left))
        return rot.multiply(self._turn(joint), rot.from_axes(z=z, y=y))

    def _attach(self, joint: str, bone: Array, *, aim: bool) -> None:
        """Fit a joint's offset to world vectors from its parent, and with `aim` turn the parent along them."""
        parent = self.rotations[:, PARENTS[INDEX[joint]]]
        offset = rot.unit(rot.unrotate(parent, bone).mean(axis=0)) * np.median(rot.norm(bone))
        if joint[1] != "_":
            offset[1] = 0
        self.offsets[INDEX[joint]] = offset
        if aim:
            parent[:] = rot.multiply(rot.between(rot.rotate(parent, offset), bone), parent)

    def _fit_trunk(self) -> None:
        hips, shoulders = (space.middle(self.positions, self.joints, part) for part in ("hip", "shoulder"))
        hip_line, shoulder_line = (space.leftward(self.positions, self.joints, part) for part in ("hip", "shoulder"))
        world, up = self.rotations, shoulders - hips
        height = float(np.median(rot.norm(up)))
        pelvis_up = rot.rotate(self._upright("pelvis", up, hip_line), UP)
        world[:, 0] = rot.from_axes(z=rot.reject(pelvis_up, hip_line), y=hip_line)
        world[:, INDEX["spine"]] = self._upright("spine", up, hip_line + shoulder_line)
        for joint, stand_in in (("chest", "spine"), ("neck", "chest"), ("head", "neck")):
            known = joint in self.joints
            world[:, INDEX[joint]] = self._upright(joint, up, shoulder_line) if known else world[:, INDEX[stand_in]]

        def placed(joint: str, frame: str, origin: Array, low: float, high: float) -> Array:
            """A rig's joint, slid along a frame's z axis to lie between two heights above an origin."""
            axis = rot.rotate(world[:, INDEX[frame]], UP)
            point = self._at(joint) if joint in self.joints else origin
            above = np.median(rot.dot(point - origin, axis))
            return point + axis * (np.clip(above, low, high) - above)

        spine = placed("spine", "pelvis", hips, 0.12 * height, 0.35 * height)
        chest = placed("chest", "chest", shoulders, -0.42 * height, -0.2 * height)
        neck = placed("neck", "chest", shoulders, 0.03 * self.size, 0.09 * self.size)
        head = placed("head", "neck", neck, 0.08 * self.size, 0.14 * self.size)
        self._attach("spine", spine - hips, aim=False)
        self._attach("chest", chest - spine, aim=True)
        self._attach("neck", neck - chest, aim=False)
        self._attach("head", head - neck, aim=True)
        for side in SIDES:
            shoulder, name = self._at(f"{side}_shoulder"), f"{side}_clavicle"
            self._attach(f"{side}_hip", self._at(f"{side}_hip") - hips, aim=False)
            clavicle = self._at(name) if name in self.joints else shoulders + 0.2 * (shoulder - shoulders)
            world[:, INDEX[name]] = world[:, INDEX["chest"]]
            self._attach(name, clavicle - chest, aim=False)
            self._attach(f"{side}_shoulder", shoulder - clavicle, aim=True)

    def _fit_limb(self, base: str, middle: str, tip: str, trunk: str, *, bend: float) -> None:
        upper, lower = rot.unit(self._at(middle) - self._at(base)), rot.unit(self._at(tip) - self._at(middle))
        bent = bend * rot.cross(upper, lower)
        bent *= rot.dot(bent, bent)[:, None] ** 2  # A slight bend may be sideways: bow legs, or an elbow's set.
        trunk_frame = rot.to_matrix(self.rotations[:, INDEX[trunk]])
        untwisted = rot.rotate(rot.between(-trunk_frame[..., 2], upper), trunk_frame[..., 1])
        usual = rot.rotate(self._turn(base), rot.unit(self._within(base, bent + 0.003 * untwisted)))
        hinge = bent * np.copysign(1.0, rot.dot(bent, usual) + 0.02)[:, None] + 0.02 * usual
        first = rot.from_axes(z=-upper, y=hinge)
        self.rotations[:, INDEX[base]] = first
        self.rotations[:, INDEX[middle]] = rot.multiply(rot.between(upper, lower), first)
        self.offsets[INDEX[middle]] = -UP * self._length(base, middle)
        self.offsets[INDEX[tip]] = -UP * self._length(middle, tip)

    def _fit_foot(self, side: str) -> None:
        ankle, toe = f"{side}_ankle", f"{side}_toe"
        shin = rot.to_matrix(self.rotations[:, INDEX[f"{side}_knee"]])
        place, standing = self._at(ankle), shin[:, 2, 2] > 0.7
        # The foot is flat where its ankle is lowest and slowest under an upright shin.
        speed = rot.norm(np.gradient(place, axis=0)) * self.rig.fps if len(place) > 1 else np.zeros(1)
        unrest = place[:, 2] + 0.05 * speed + 10 * ~standing
        flat = unrest <= max(np.percentile(unrest[standing] if standing.any() else unrest, 15), unrest.min() + 0.01)
        turn = self._turn(ankle)
        up = rot.unit(rot.unrotate(turn[flat], UP if standing.any() else shin[flat, :, 2]).mean(axis=0))
        at_rest = rot.rotate(self._rest_frame(ankle), UP)
        if self.rest_pose != "neither" and up @ at_rest < 0.75:  # The low frames kneel, or roll over the foot.
            up = at_rest
        left = self._within(ankle, shin[..., 1])
        if toe in self.joints:
            bone = self._within(ankle, self._at(toe) - place)
            ahead = float(rot.norm(rot.reject(bone, up)))
            if ahead > 0.05 * self.size:
                left = rot.cross(up, bone)
                drop = np.clip(-bone @ up / ahead, 0.1, 0.9)
                self.offsets[INDEX[toe]] = (FORWARD - UP * drop) * np.clip(ahead, 0.1 * self.size, 0.17 * self.size)
        foot = rot.multiply(turn, rot.from_axes(z=up, y=left))
        self.rotations[:, INDEX[ankle]] = self.rotations[:, INDEX[toe]] = foot
        if toe in self.joints:
            level = rot.mean(rot.multiply(rot.inverse(self._turn(toe)[flat]), foot[flat]))
            self.rotations[:, INDEX[toe]] = rot.multiply(self._turn(toe), level)

    def _fit_hand(self, side: str) -> None:
        hand = f"{side}_hand"
        forearm = rot.to_matrix(self.rotations[:, INDEX[f"{side}_elbow"]])
        rest_turn = self.rest_rotations[self.joints[hand]]

        def rest_offset(joint: int, origin: str) -> Array:
            return rot.unrotate(rest_turn, self.rest_positions[joint] - self.rest_positions[self.joints[origin]])

        if self.rest_pose != "neither":
            # An upright rest pose has its thumbs forward: palms down in a T, to the thighs below that.
            along = rot.unit(-rest_offset(self.joints[f"{side}_elbow"], f"{side}_wrist"))
            thumb = rot.rotate(self._rest_frame(hand), FORWARD)
        else:
            along, thumb = space.snapped(self._within(hand, -forearm[..., 2]), 40), self._within(hand, forearm[..., 0])
            knuckles = [j for j in self.rig.children(self.joints[hand]) if self.rig.names[j] != END_SITE]
            if len(knuckles) >= 3:
                spots = np.array([rot.reject(rest_offset(joint, hand), along) for joint in knuckles])
                across = np.linalg.svd(spots - spots.mean(axis=0))[2][0]
                named = [spot for spot, j in zip(spots, knuckles) if "thumb" in self.rig.names[j].lower()]
                thumb = across * np.sign(across @ (named[0] - spots.mean(axis=0) if named else thumb) + 1e-12)
        frame = rot.from_axes(z=-along, y=rot.cross(-along, thumb) + 1e-9 * SIDE_SIGN[side] * LEFT)
        self.rotations[:, INDEX[f"{side}_wrist"]] = self.rotations[:, INDEX[hand]] = rot.multiply(
            self._turn(hand), frame
        )
