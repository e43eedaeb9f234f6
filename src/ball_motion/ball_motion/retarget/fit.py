"""The avatar's rotations and proportions, from a mapped rig's motion in metres with z up.

Bones point exactly where the rig's do. Only each bone's twist needs a reference, and it comes from
the motion where it can (the axis that a knee bends about, the tilt of a planted foot), so that no
joint offsets are worked out by hand and no particular rest pose is needed.
"""

from collections.abc import Mapping

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.retarget import points, space
from ball_motion.retarget.export import Placement
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import FORWARD, LEFT, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDE_SIGN, SIDES, STANDARD_LEG, Skeleton, symmetric
from ball_motion.take import Take

REST_SNAP, TRUNK_SNAP, HAND_SNAP = 12, 30, 40
"""Degrees within which a measured direction is taken to be one of the rig's own axes."""
SPINE_HEIGHTS = (0.12, 0.35)
CHEST_HEIGHTS = (-0.42, -0.2)
"""Where the spine may lie above the hips, and the chest above the shoulders, as shares of the trunk's height."""
HIGHEST_SPINE = 0.21
"""Metres above the hips, on the standard avatar. A trunk that bends higher up parts from its hips."""
NECK_HEIGHTS = (0.03, 0.09)
HEAD_HEIGHTS = (0.08, 0.14)
"""Where the neck may lie above the shoulders, and the head above the neck, in metres on the standard avatar."""
CLAVICLE_START = 0.2
"""For a rig with no collar bones: the share of the way from the body's middle to a shoulder."""
UNTWISTED_WEIGHT, USUAL_HINGE_WEIGHT = 0.003, 0.02
"""The weights, against a right-angled bend, of the guesses at a hinge's axis that serve a straight limb."""
UPRIGHT_SHIN = 0.7
"""The cosine of the steepest lean of a shin over a flat foot."""
FLAT_PERCENTILE = 15
"""The percentage of a foot's standing frames, the lowest and slowest, in which it is taken to be flat."""
STEEPEST_SOLE = 0.75
"""The cosine of the widest angle between a flat foot in the motion and the foot at rest."""
SHORTEST_FOOT = 0.05
FOOT_LENGTHS = (0.1, 0.17)
"""Metres from ankle to toe, on the standard avatar. A bone under SHORTEST_FOOT tells no direction."""
FOOT_SLOPES = (0.1, 0.9)
"""How far the toe may lie below the ankle, for each metre that it is ahead."""


def _in_world(rig: Rig, joints: list[int], upright: Placement) -> tuple[Array, Array]:
    """Return some joints' positions (frames, joints, 3) and rotations (frames, joints, 4), in metres with z up."""
    positions, rotations = rig.world_of(joints)
    is_points_only = points.is_points_only(rig)
    for block in blocks(len(rig)):
        if is_points_only:
            rotations[block] = points.rotations_from_points(rig, rig.world(block)[0])[:, joints]
        positions[block] = upright.to_world(positions[block])
        rotations[block] = rot.multiply(upright.rotation, rotations[block])
    return positions, rotations


class BodyFit:
    """Fits the avatar to a rig, from `first_frame` on. `joints` has the rig's index for each avatar joint that it has.

    `upright` takes the rig to metres with z up.
    """

    def __init__(self, rig: Rig, joints: Mapping[str, int], upright: Placement, first_frame: int) -> None:
        self._rig = rig
        self._joints = joints
        # Only the joints that play a part are kept, each in its column.
        self._columns = {joint: column for column, joint in enumerate(joints)}
        positions, rotations = (array[first_frame:] for array in _in_world(rig, list(joints.values()), upright))
        self._rig_positions = positions
        self._rig_rotations = rotations
        self._rest_positions, self._rest_rotations = rig.rest_world()
        self.rest_pose = space.rest_pose(self._rest_positions, joints)
        self._rests_upright = self.rest_pose != "neither"

        # The methods below fill in these two: the avatar's world rotations, and its proportions.
        self._rotations = np.empty((len(positions), len(JOINTS), 4))
        leg_length = np.mean([self._length(f"{side}_hip", f"{side}_knee", f"{side}_ankle") for side in SIDES])
        self._offsets = Skeleton.standard().offsets * (leg_length / STANDARD_LEG)
        self._scale = Skeleton(self._offsets).scale

        self._fit_trunk()
        for side in SIDES:
            self._fit_limb(f"{side}_hip", f"{side}_knee", f"{side}_ankle", "pelvis", bend=1)
            self._fit_limb(f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist", "chest", bend=-1)
            self._fit_foot(side)
            self._fit_hand(side)
        self._offsets = symmetric(self._offsets)
        for side in SIDES:
            self._aim_foot(side)

    def take(self) -> Take:
        hips = space.middle(self._rig_positions, self._columns, "hip")
        return Take(Skeleton(self._offsets), hips, self._rotations, self._rig.fps)

    def _position(self, joint: str) -> Array:
        """Return the world positions (frames, 3) of the rig's joint that plays one of the avatar's."""
        return self._rig_positions[:, self._columns[joint]]

    def _rotation(self, joint: str) -> Array:
        """Return that rig joint's world rotations (frames, 4)."""
        return self._rig_rotations[:, self._columns[joint]]

    def _length(self, *chain: str) -> float:
        bones = (self._position(start) - self._position(end) for start, end in zip(chain, chain[1:]))
        return sum(float(np.median(rot.norm(bone))) for bone in bones)

    def _mean_in_frame(self, joint: str, vectors: Array) -> Array:
        """Average world vectors (frames, 3) in a rig joint's own frame."""
        return rot.unrotate(self._rotation(joint), vectors).mean(axis=0)

    def _rest_frame(self, joint: str) -> Array:
        """Return the upright rest pose's forward, left and up, as a rotation in a rig joint's own frame."""
        rest = self._rest_positions
        up = space.middle(rest, self._joints, "shoulder") - space.middle(rest, self._joints, "ankle")
        left = space.leftward(rest, self._joints, "hip")
        body = rot.from_axes(z=space.snapped(up, REST_SNAP), y=space.snapped(left, REST_SNAP))
        return rot.multiply(rot.inverse(self._rest_rotations[self._joints[joint]]), body)

    def _trunk_rotation(self, joint: str, up: Array, left: Array) -> Array:
        """Return a trunk joint's world rotations. With no usable rest pose, `up` and `left` say roughly how it sits."""
        if self._rests_upright:
            return rot.multiply(self._rotation(joint), self._rest_frame(joint))
        z_axis = space.snapped(self._mean_in_frame(joint, rot.unit(up)), TRUNK_SNAP)
        y_axis = space.snapped(self._mean_in_frame(joint, rot.unit(left)), TRUNK_SNAP)
        return rot.multiply(self._rotation(joint), rot.from_axes(z=z_axis, y=y_axis))

    def _attach(self, joint: str, bone: Array, *, aim: bool) -> None:
        """Fit a joint's offset to world vectors from its parent, and with `aim` turn the parent along them."""
        parent = PARENTS[INDEX[joint]]
        parent_rotations = self._rotations[:, parent]
        offset = rot.unit(rot.unrotate(parent_rotations, bone).mean(axis=0)) * np.median(rot.norm(bone))
        if not joint.startswith(("l_", "r_")):
            offset[1] = 0
        self._offsets[INDEX[joint]] = offset
        if aim:
            correction = rot.between(rot.rotate(parent_rotations, offset), bone)
            self._rotations[:, parent] = rot.multiply(correction, parent_rotations)

    def _fit_trunk(self) -> None:
        hips = space.middle(self._rig_positions, self._columns, "hip")
        shoulders = space.middle(self._rig_positions, self._columns, "shoulder")
        self._orient_trunk(shoulders - hips)

        height = float(np.median(rot.norm(shoulders - hips)))
        spine_heights = np.minimum(np.multiply(SPINE_HEIGHTS, height), HIGHEST_SPINE * self._scale)
        spine = self._slid("spine", along="pelvis", origin=hips, heights=spine_heights)
        chest = self._slid("chest", along="chest", origin=shoulders, heights=np.multiply(CHEST_HEIGHTS, height))
        neck = self._slid("neck", along="chest", origin=shoulders, heights=np.multiply(NECK_HEIGHTS, self._scale))
        head = self._slid("head", along="neck", origin=neck, heights=np.multiply(HEAD_HEIGHTS, self._scale))
        self._attach("spine", spine - hips, aim=False)
        self._attach("chest", chest - spine, aim=True)
        self._attach("neck", neck - chest, aim=False)
        self._attach("head", head - neck, aim=True)

        for side in SIDES:
            self._attach(f"{side}_hip", self._position(f"{side}_hip") - hips, aim=False)
            shoulder = self._position(f"{side}_shoulder")
            clavicle = f"{side}_clavicle"
            if clavicle in self._joints:
                collar = self._position(clavicle)
            else:
                collar = shoulders + CLAVICLE_START * (shoulder - shoulders)
            self._rotations[:, INDEX[clavicle]] = self._rotations[:, INDEX["chest"]]
            self._attach(clavicle, collar - chest, aim=False)
            self._attach(f"{side}_shoulder", shoulder - collar, aim=True)

    def _orient_trunk(self, up: Array) -> None:
        """Set the rotations from the pelvis to the head. A joint that the rig lacks turns with the one below it."""
        hip_line = space.leftward(self._rig_positions, self._columns, "hip")
        shoulder_line = space.leftward(self._rig_positions, self._columns, "shoulder")
        pelvis_up = rot.rotate(self._trunk_rotation("pelvis", up, hip_line), UP)
        self._rotations[:, INDEX["pelvis"]] = rot.from_axes(z=rot.reject(pelvis_up, hip_line), y=hip_line)
        self._rotations[:, INDEX["spine"]] = self._trunk_rotation("spine", up, hip_line + shoulder_line)
        for joint in ("chest", "neck", "head"):
            index = INDEX[joint]
            if joint in self._joints:
                self._rotations[:, index] = self._trunk_rotation(joint, up, shoulder_line)
            else:
                self._rotations[:, index] = self._rotations[:, PARENTS[index]]

    def _slid(self, joint: str, *, along: str, origin: Array, heights: Array) -> Array:
        """Return a rig joint's positions, slid along an avatar joint's z axis to between two heights above `origin`."""
        axis = rot.rotate(self._rotations[:, INDEX[along]], UP)
        position = self._position(joint) if joint in self._joints else origin
        height = np.median(rot.dot(position - origin, axis))
        return position + axis * (np.clip(height, *heights) - height)

    def _fit_limb(self, base: str, middle: str, tip: str, trunk: str, *, bend: float) -> None:
        """Fit an arm or a leg. `bend` is the sign of the turn about y that flexes its middle joint."""
        upper = rot.unit(self._position(middle) - self._position(base))
        lower = rot.unit(self._position(tip) - self._position(middle))
        # The hinge is square to both bones. A slight bend counts for little, since it may be sideways, as in bow legs.
        seen_hinge = bend * rot.cross(upper, lower)
        seen_hinge *= rot.dot(seen_hinge, seen_hinge)[:, None] ** 2

        # A straight limb has the hinge where it usually is in the rig's joint, or failing that is not twisted at all.
        trunk_frame = rot.to_matrix(self._rotations[:, INDEX[trunk]])
        untwisted_hinge = rot.rotate(rot.between(-trunk_frame[..., 2], upper), trunk_frame[..., 1])
        local_hinge = rot.unit(self._mean_in_frame(base, seen_hinge + UNTWISTED_WEIGHT * untwisted_hinge))
        usual_hinge = rot.rotate(self._rotation(base), local_hinge)
        # A joint that bends backwards must not twist the limb right round.
        sign = np.copysign(1.0, rot.dot(seen_hinge, usual_hinge) + USUAL_HINGE_WEIGHT)
        hinge = seen_hinge * sign[:, None] + USUAL_HINGE_WEIGHT * usual_hinge

        upper_rotation = rot.from_axes(z=-upper, y=hinge)
        self._rotations[:, INDEX[base]] = upper_rotation
        self._rotations[:, INDEX[middle]] = rot.multiply(rot.between(upper, lower), upper_rotation)
        self._offsets[INDEX[middle]] = -UP * self._length(base, middle)
        self._offsets[INDEX[tip]] = -UP * self._length(middle, tip)

    def _flat_frames(self, ankle: Array, is_standing: Array) -> Array:
        """Mask the frames in which a foot is flat: its ankle is lowest and slowest under an upright shin."""
        speed = rot.norm(np.gradient(ankle, axis=0)) * self._rig.fps if len(ankle) > 1 else np.zeros(1)
        # The score is in metres: the ankle's height, its travel in 0.05 s, and a forbidding 10 for a leaning shin.
        score = ankle[:, 2] + 0.05 * speed + np.where(is_standing, 0, 10)
        candidates = score[is_standing] if is_standing.any() else score
        return score <= max(np.percentile(candidates, FLAT_PERCENTILE), score.min() + 0.01)

    def _fit_foot(self, side: str) -> None:
        ankle = f"{side}_ankle"
        toe = f"{side}_toe"
        shin = rot.to_matrix(self._rotations[:, INDEX[f"{side}_knee"]])
        is_standing = shin[:, 2, 2] > UPRIGHT_SHIN
        flat = self._flat_frames(self._position(ankle), is_standing)

        # `up` and `left` are the foot's, in the frame of the rig's ankle.
        world_up = UP if is_standing.any() else shin[flat, :, 2]
        up = rot.unit(rot.unrotate(self._rotation(ankle)[flat], world_up).mean(axis=0))
        up_at_rest = rot.rotate(self._rest_frame(ankle), UP)
        if self._rests_upright and up @ up_at_rest < STEEPEST_SOLE:  # The low frames kneel, or roll over the foot.
            up = up_at_rest
        left = self._mean_in_frame(ankle, shin[..., 1])
        if toe in self._joints:
            bone = self._mean_in_frame(ankle, self._position(toe) - self._position(ankle))
            ahead = float(rot.norm(rot.reject(bone, up)))
            if ahead > SHORTEST_FOOT * self._scale:
                left = rot.cross(up, bone)
                slope = np.clip(-bone @ up / ahead, *FOOT_SLOPES)
                length = np.clip(ahead, *np.multiply(FOOT_LENGTHS, self._scale))
                self._offsets[INDEX[toe]] = (FORWARD - UP * slope) * length

        foot = rot.multiply(self._rotation(ankle), rot.from_axes(z=up, y=left))
        self._rotations[:, INDEX[ankle]] = foot
        self._rotations[:, INDEX[toe]] = foot
        if toe in self._joints:  # Toes lie level with a flat foot.
            level = rot.mean(rot.multiply(rot.inverse(self._rotation(toe)[flat]), foot[flat]))
            self._rotations[:, INDEX[toe]] = rot.multiply(self._rotation(toe), level)

    def _aim_foot(self, side: str) -> None:
        """Point a foot at the rig's toe again, now that both feet have the same shape."""
        ankle = f"{side}_ankle"
        toe = f"{side}_toe"
        if toe not in self._joints:
            return
        foot = self._rotations[:, INDEX[ankle]]
        bone = rot.unrotate(foot, self._position(toe) - self._position(ankle)).mean(axis=0)
        if bone[0] > SHORTEST_FOOT * self._scale:
            self._rotations[:, INDEX[ankle]] = rot.multiply(foot, rot.between(self._offsets[INDEX[toe]], bone))

    def _fit_hand(self, side: str) -> None:
        hand = f"{side}_hand"
        # The directions of the fingers and the thumb are in the frame of the rig's hand.
        if self._rests_upright:
            # An upright rest pose has its thumbs forward: palms down in a T, to the thighs below that.
            elbow = self._joints[f"{side}_elbow"]
            fingers = rot.unit(-self._rest_offset(hand, self._joints[f"{side}_wrist"], elbow))
            thumb = rot.rotate(self._rest_frame(hand), FORWARD)
        else:
            forearm = rot.to_matrix(self._rotations[:, INDEX[f"{side}_elbow"]])
            fingers = space.snapped(self._mean_in_frame(hand, -forearm[..., 2]), HAND_SNAP)
            thumb = self._thumb_by_knuckles(hand, fingers, guess=self._mean_in_frame(hand, forearm[..., 0]))
        tie_break = 1e-9 * SIDE_SIGN[side] * LEFT  # For a thumb that lies along the fingers.
        frame = rot.from_axes(z=-fingers, y=rot.cross(-fingers, thumb) + tie_break)
        rotations = rot.multiply(self._rotation(hand), frame)
        self._rotations[:, INDEX[f"{side}_wrist"]] = rotations
        self._rotations[:, INDEX[hand]] = rotations

    def _rest_offset(self, hand: str, start: int, end: int) -> Array:
        """Return the vector between two of the rig's joints at rest, in the frame of its hand."""
        vector = self._rest_positions[end] - self._rest_positions[start]
        return rot.unrotate(self._rest_rotations[self._joints[hand]], vector)

    def _thumb_by_knuckles(self, hand: str, fingers: Array, guess: Array) -> Array:
        """Return the direction of the row of knuckles, toward the thumb. With under three knuckles it is `guess`."""
        palm = self._joints[hand]
        knuckles = [joint for joint in self._rig.children(palm) if self._rig.names[joint] != END_SITE]
        if len(knuckles) < 3:
            return guess
        row = np.array([rot.reject(self._rest_offset(hand, palm, knuckle), fingers) for knuckle in knuckles])
        row -= row.mean(axis=0)
        _, _, principal_axes = np.linalg.svd(row)
        across = principal_axes[0]
        thumbs = [point for point, knuckle in zip(row, knuckles) if "thumb" in self._rig.names[knuckle].lower()]
        toward_thumb = thumbs[0] if thumbs else guess
        return across * np.sign(across @ toward_thumb + 1e-12)
