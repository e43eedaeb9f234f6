"""MakeHuman's body, brought to the standard avatar's joints and bound to the athlete's bones.

It keeps MakeHuman's A-pose, in which the shoulders and elbows are in the middle of their range.
"""

from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete.bones import BONE, BONES, FOREARM_TWISTS, UPPER_ARM_TWISTS, with_helpers
from ball_motion.athlete.builds import Build
from ball_motion.athlete.makehuman import Human
from ball_motion.athlete.proportions import stretch
from ball_motion.hand_shapes import DIGITS, OTHER_HAND
from ball_motion.rotations import LEFT, UP, Array
from ball_motion.sheet import Sheet, ramp
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, SIDES, Skeleton, opposite

# Metres, on the standard avatar.
EYE = np.array([0.073, 0.0, 1.626])
"""Midway between the eyes."""
SHOULDER = np.array([-0.012, 0.0, 1.391])
"""Midway between the shoulders' flesh. It is below their joints, or they would look shrugged."""
NECK_HEIGHT = 1.482
HAND_LENGTH = 0.1
"""From the wrist to the middle knuckle."""
WAIST_BEND = (0.96, 1.12)
RIB_BEND = (1.12, 1.32)
"""The heights over which the trunk passes from the pelvis to the spine, and from that to the chest."""
RIBS_ACROSS = (0.21, 0.14)
RIBS_HEIGHTS = (1.4, 1.28)
"""Where the chest takes over from the arm, going inwards and down."""
BLADE_ACROSS = (0.04, 0.14)
BLADE_HEIGHTS = (1.33, 1.44)
BLADE_ON_ARM = (0.08, -0.25)
"""Where a shoulder blade takes over from the chest, and, in shares of the upper arm, from the arm."""

UPPER_ARM_STATIONS = (0.15, 0.45, 0.8)
FOREARM_STATIONS = (0.1, 0.5, 0.9)
"""The shares of its length at which a limb wholly follows each of its three bones."""

_TRUNK = ("pelvis", "spine_01", "spine_02", "spine_03")
_DIGITS = ("thumb", "index", "middle", "ring", "pinky")
_LIMBS = {
    "upperarm": ("shoulder", "elbow"),
    "lowerarm": ("elbow", "wrist"),
    "thigh": ("hip", "knee"),
    "calf": ("knee", "ankle"),
}
_THEIR_JOINTS = {"wrist": "hand", "hip": "upper-leg"}


@dataclass(frozen=True, eq=False)
class Anatomy:
    """The bare `body`, MakeHuman's `tights` to cut clothes from, the `eyeballs`, and the bones at rest in the world."""

    body: Sheet
    tights: Sheet
    eyeballs: Sheet
    positions: Array
    rotations: Array

    def along(self, points: Array, start: str, end: str) -> Array:
        """Return how far (n,) each point is along a limb of its own side, from 0 at one joint to 1 at the next."""
        return _along(points, self.positions, start, end)


def fit_anatomy(human: Human, build: Build) -> Anatomy:
    skeleton = Skeleton.standard()
    joint_rotations = _a_pose(human)
    joints = skeleton.positions(skeleton.rest_positions[0], joint_rotations)
    (positions,), (rotations,) = with_helpers(joints[None], joint_rotations[None])
    vertices = _fitted(human, build, joints)
    fitted = Human(vertices, human.quads, human.weights)
    _place_fingers(fitted, positions, rotations)
    whole = Sheet(vertices, vertices, np.empty((0, 3), int), _weights(fitted, joints))

    def sheet(*groups: str) -> Sheet:
        own = whole.with_faces(np.concatenate([fitted.triangles(group) for group in groups]))
        return own.moved(own.vertices)

    return Anatomy(sheet("body"), sheet("helper-tights"), sheet("helper-l-eye", "helper-r-eye"), positions, rotations)


def _joint(human: Human, side: str, part: str) -> Array:
    return human.joint(f"{side}-{_THEIR_JOINTS.get(part, part)}")


def _along(points: Array, joints: Array, start: str, end: str) -> Array:
    on_left = np.column_stack([points[:, 0], abs(points[:, 1]), points[:, 2]])
    origin = joints[INDEX[f"l_{start}"]]
    bone = joints[INDEX[f"l_{end}"]] - origin
    return (on_left - origin) @ bone / (bone @ bone)


def _a_pose(human: Human) -> Array:
    """Return the world rotations (joints, 4) at which the avatar's limbs lie as MakeHuman's do."""
    upper_arm, forearm, thigh, shin = (
        _joint(human, "l", end) - _joint(human, "l", start) for start, end in _LIMBS.values()
    )
    hinge = rot.cross(forearm, upper_arm)
    knuckles = np.array([human.joint(f"l-finger-{digit}-1") for digit in range(2, 6)]) - _joint(human, "l", "wrist")
    palm = knuckles.mean(axis=0)
    hand = rot.from_axes(z=-palm, y=rot.cross(knuckles[0] - knuckles[-1], palm))
    left = {
        "l_shoulder": rot.from_axes(z=-upper_arm, y=hinge),
        "l_elbow": rot.from_axes(z=-forearm, y=hinge),
        "l_wrist": hand,
        "l_hand": hand,
        "l_hip": rot.from_axes(z=-thigh, y=LEFT),
        "l_knee": rot.from_axes(z=-shin, y=LEFT),
    }
    rotations = np.tile(rot.IDENTITY, (len(JOINTS), 1))
    for joint, rotation in left.items():
        rotations[INDEX[joint]] = rotation
        rotations[INDEX[opposite(joint)]] = rotation * OTHER_HAND
    return rotations


def _fitted(human: Human, build: Build, joints: Array) -> Array:
    """Return the vertices, each moved as the parts that it is weighted to must be to reach the avatar's `joints`."""
    points = human.vertices
    eye = human.joint("l-eye") * [1, 0, 1]
    trunk = _fitted_trunk(human, build, points)
    head = EYE + build.head_size * (points - eye)
    moved = np.zeros_like(points)
    total = np.zeros(len(points))

    def add(bones: list[str], places: Array) -> None:
        weight = sum(human.weights[bone] for bone in bones)
        moved[:] += np.reshape(weight, (-1, 1)) * places
        total[:] += weight

    add([*_TRUNK, "clavicle_l", "clavicle_r"], trunk)
    add(["neck_01"], (trunk + head) / 2)
    add(["head"], head)
    for side in SIDES:
        for limb, (start, end) in _LIMBS.items():
            origin = _joint(human, side, start)
            is_on_trunk = start in ("shoulder", "hip")
            new_origin = (
                _fitted_trunk(human, build, origin[None])[0] if is_on_trunk else joints[INDEX[f"{side}_{start}"]]
            )
            matrix = stretch(
                _joint(human, side, end) - origin, joints[INDEX[f"{side}_{end}"]] - new_origin, build.girth
            )
            foot = [f"foot_{side}", f"ball_{side}"] if limb == "calf" else []
            add([f"{limb}_{side}", *foot], new_origin + (points - origin) @ matrix.T)
        wrist = _joint(human, side, "wrist")
        size = HAND_LENGTH / rot.norm(human.joint(f"{side}-finger-3-1") - wrist)
        fingers = [f"{digit}_0{number}_{side}" for digit in _DIGITS for number in (1, 2, 3)]
        add([f"hand_{side}", *fingers], joints[INDEX[f"{side}_wrist"]] + size * (points - wrist))
    return moved / np.maximum(total, 1e-9)[:, None]


def _fitted_trunk(human: Human, build: Build, points: Array) -> Array:
    """Return points (n, 3) moved by their height, so that the hips, shoulders and neck come where the avatar's are."""
    hip = _joint(human, "l", "hip")
    shoulder = _joint(human, "l", "shoulder")
    pelvis = Skeleton.standard().rest_positions[0]
    x, y, z = points.T
    heights = np.array([hip[2], shoulder[2], human.joint("neck")[2]])
    rise = np.interp(z, heights, [pelvis[2], SHOULDER[2], NECK_HEIGHT] - heights)
    middle = np.interp(z, heights[:2], [hip[0], shoulder[0]])
    new_middle = np.interp(z, heights[:2], [build.hips_ahead, SHOULDER[0]])
    widening = np.interp(z, heights[:2], [build.hip_width / hip[1], build.shoulder_width / shoulder[1]])
    return np.column_stack([new_middle + build.girth * (x - middle), y * widening, z + rise])


def _place_fingers(human: Human, positions: Array, rotations: Array) -> None:
    """Set the finger bones of the rest pose. Each points along its -z, as the avatar's limbs do."""
    for side in SIDES:
        for number, digit in enumerate(DIGITS, 1):
            chain = np.array([human.joint(f"{side}-finger-{number}-{joint}") for joint in (1, 2, 3, 4)])
            rotation = rotations[INDEX[f"{side}_hand"]]
            for joint, direction in enumerate(np.diff(chain, axis=0)):
                rotation = rot.multiply(rot.between(rot.rotate(rotation, -UP), direction), rotation)
                positions[BONE[f"{side}_{digit}_{joint + 1}"]] = chain[joint]
                rotations[BONE[f"{side}_{digit}_{joint + 1}"]] = rotation


def _weights(human: Human, joints: Array) -> Array:
    """Return the weights (n, bones) on the athlete's bones."""
    points = human.vertices
    theirs = human.weights
    trunk = sum(theirs[bone] for bone in _TRUNK)
    above_waist = ramp(points[:, 2], *WAIST_BEND)
    above_ribs = ramp(points[:, 2], *RIB_BEND)
    ours = {
        "pelvis": trunk * (1 - above_waist),
        "spine": trunk * (above_waist - above_ribs),
        "chest": trunk * above_ribs,
        "neck": theirs["neck_01"].copy(),
        "head": theirs["head"],
    }
    for side in SIDES:
        for name, their_name in {"shoulder_blade": "clavicle", "hip": "thigh", "knee": "calf"}.items():
            ours[f"{side}_{name}"] = theirs[f"{their_name}_{side}"].copy()
        ours[f"{side}_ankle"] = theirs[f"foot_{side}"] + theirs[f"ball_{side}"]
        in_palm = ramp(_along(points, joints, "wrist", "hand"), 0.3, 1.0)
        ours[f"{side}_wrist"] = theirs[f"hand_{side}"] * (1 - in_palm)
        ours[f"{side}_hand"] = theirs[f"hand_{side}"] * in_palm
        for digit, their_digit in zip(DIGITS, _DIGITS):
            ours |= {f"{side}_{digit}_{joint}": theirs[f"{their_digit}_0{joint}_{side}"] for joint in (1, 2, 3)}
        for limb, bones, stations in (
            ("upperarm", [*UPPER_ARM_TWISTS, "shoulder"], UPPER_ARM_STATIONS),
            ("lowerarm", ["elbow", *FOREARM_TWISTS], FOREARM_STATIONS),
        ):
            along = _along(points, joints, *_LIMBS[limb])
            for bone, peak in zip(bones, np.eye(3)):
                ours[f"{side}_{bone}"] = theirs[f"{limb}_{side}"] * np.interp(along, stations, peak)
        _clear_ribs(ours, side, points)
        _widen_blade(ours, side, points, joints)
        _halve(ours, f"{side}_shoulder_half", [f"{side}_shoulder_blade", "chest"], f"{side}_upper_arm_1")
        _halve(ours, f"{side}_elbow_half", [f"{side}_shoulder"], f"{side}_elbow")
        _halve(ours, f"{side}_hip_half", ["pelvis"], f"{side}_hip")
        _halve(ours, f"{side}_knee_half", [f"{side}_hip"], f"{side}_knee")
    weights = np.array([ours.get(bone, np.zeros(len(points))) for bone in BONES], np.float32)
    return (weights / np.maximum(weights.sum(axis=0), 1e-9)).T.copy()


def _clear_ribs(weights: dict[str, Array], side: str, points: Array) -> None:
    """Give the flank below the armpit to the chest, or a raised arm would spread it like a wing."""
    on_ribs = ramp(abs(points[:, 1]), *RIBS_ACROSS) * ramp(points[:, 2], *RIBS_HEIGHTS)
    for bone in ("shoulder_blade", *UPPER_ARM_TWISTS):
        weights["chest"] += on_ribs * weights[f"{side}_{bone}"]
        weights[f"{side}_{bone}"] = (1 - on_ribs) * weights[f"{side}_{bone}"]


def _widen_blade(weights: dict[str, Array], side: str, points: Array, joints: Array) -> None:
    """Give the top of the shoulder to its blade. On the arm, it would turn down into the chest as the arm rises."""
    off_arm = ramp(_along(points, joints, "shoulder", "elbow"), *BLADE_ON_ARM)
    off_chest = ramp(SIDE_SIGN[side] * points[:, 1], *BLADE_ACROSS) * ramp(points[:, 2], *BLADE_HEIGHTS)
    for bone, share in ((f"{side}_upper_arm_1", off_arm), ("chest", off_chest)):
        weights[f"{side}_shoulder_blade"] += share * weights[bone]
        weights[bone] = (1 - share) * weights[bone]


def _halve(weights: dict[str, Array], half: str, before: list[str], after: str) -> None:
    """Give the bone that turns half as far the weight which the two sides of its joint have in common."""
    total = sum(weights[bone] for bone in before)
    common = np.minimum(total, weights[after])
    for bone in before:
        weights[bone] = weights[bone] * (1 - common / np.maximum(total, 1e-9))
    weights[after] = weights[after] - common
    weights[half] = 2 * common
