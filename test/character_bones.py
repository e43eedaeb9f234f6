"""The design and the bones of the tests' character. Places are in metres, with y up, and it faces +z."""

from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot

X, Y, Z = np.eye(3)
SIDES = {"Left": 1, "Right": -1}
FINGERS = {"Index": 0.03, "Middle": 0.01, "Ring": -0.01, "Pinky": -0.03}
"""How far ahead of the hand's middle each one lies."""
TRUNK_ROLES = {"Hips": "pelvis", "Spine": "spine", "Spine2": "chest", "Neck": "neck", "Head": "head"}
LIMB_ROLES = {
    "Shoulder": "clavicle",
    "Arm": "shoulder",
    "ForeArm": "elbow",
    "Hand": "wrist",
    "UpLeg": "hip",
    "Leg": "knee",
    "Foot": "ankle",
    "ToeBase": "toe",
}
ROLES = TRUNK_ROLES | {side + bone: f"{side[0].lower()}_{role}" for side in SIDES for bone, role in LIMB_ROLES.items()}
"""The avatar's joint that each bone plays."""


@dataclass(frozen=True)
class Design:
    """`rest` is `T`, `A`, `down` or `bent`. Bone `axes` are the `world`'s, along each `bone`, or `any`.

    With `centimetres` the armature is scaled by 0.01 and turned, as Blender leaves a Mixamo character. With `slouched`
    the nodes are not in the bind pose. `girth`, `shoes`, `head` and `palms` scale those parts, and `size` the whole.
    With `loose_feet` the feet hang from the armature, as IK targets do. With `sword` one hand holds a rigid mesh.
    """

    rest: str = "T"
    axes: str = "bone"
    centimetres: bool = False
    twist_bones: bool = False
    slouched: bool = False
    nameless: bool = False
    loose_feet: bool = False
    sword: bool = False
    size: float = 1.0
    girth: float = 1.0
    shoes: float = 1.0
    head: float = 1.0
    palms: float = 1.0


def t_pose_bones(design):
    """Return each bone's parent and its place in the T-pose."""
    bones = {
        "Hips": (None, (0, 0.96, 0)),
        "Spine": ("Hips", (0, 1.05, -0.01)),
        "Spine1": ("Spine", (0, 1.16, -0.015)),
        "Spine2": ("Spine1", (0, 1.28, -0.015)),
        "Neck": ("Spine2", (0, 1.46, -0.02)),
        "Head": ("Neck", (0, 1.55, 0)),
        "HeadTop_End": ("Head", (0, 1.55 + 0.2 * design.head, 0)),
    }
    wide = 0.1 * (design.girth - 1)
    for side, sign in SIDES.items():
        half = {
            "Shoulder": ("Spine2", (0.05, 1.41, -0.015)),
            "Arm": ("Shoulder", (0.18 + wide, 1.4, -0.02)),
            "ForeArm": ("Arm", (0.46 + wide, 1.4, -0.02)),
            "Hand": ("ForeArm", (0.72 + wide, 1.4, -0.02)),
            "UpLeg": ("Hips", (0.095 + wide / 2, 0.9, 0)),
            "Leg": ("UpLeg", (0.095 + wide / 2, 0.5, 0.005)),
            "Foot": ("Leg", (0.095 + wide / 2, 0.09 * design.shoes, -0.015)),
            "ToeBase": ("Foot", (0.095 + wide / 2, 0.02, 0.125 * design.shoes)),
            "Toe_End": ("ToeBase", (0.095 + wide / 2, 0.02, 0.2 * design.shoes)),
        }
        if design.twist_bones:
            half["ForeArmTwist"] = ("ForeArm", (0.61 + wide, 1.4, -0.02))
        for finger, ahead in {**FINGERS, "Thumb": 0.025}.items():
            start = np.array([0.745 if finger == "Thumb" else 0.81, 1.4, ahead - 0.02]) + wide * X
            step = np.array([0.022, -0.006, 0.022]) if finger == "Thumb" else 0.028 * X
            for number in range(4):
                parent = f"Hand{finger}{number}" if number else "Hand"
                half[f"Hand{finger}{number + 1}"] = parent, start + number * step
        for name, (parent, place) in half.items():
            bones[side + name] = side + parent if parent in half else parent, np.multiply(place, (sign, 1, 1))
    return {name: (parent, np.array(place, dtype=float)) for name, (parent, place) in bones.items()}


def rest_bends(rest):
    """Return the turn of each bone, about the T-pose's axes, that makes a rest pose."""
    degrees = {"T": 0, "A": 45, "down": 80, "bent": 50}[rest]
    bends = {}
    for side, sign in SIDES.items():
        bends[side + "Arm"] = rot.about(Z, -sign * np.radians(degrees))
        if rest == "bent":
            bends[side + "ForeArm"] = rot.about(Y, -sign * np.radians(40))
            bends[side + "UpLeg"] = rot.about(X, np.radians(-15))
            bends[side + "Leg"] = rot.about(X, np.radians(30))
            bends[side + "Foot"] = rot.about(X, np.radians(-15))
    return bends


def posed(bones, bends):
    """Return the bones' places (bones, 3) and their turns from the T-pose (bones, 4)."""
    places, turns = {}, {}
    for name, (parent, place) in bones.items():
        above = turns[parent] if parent else rot.IDENTITY
        places[name] = places[parent] + rot.rotate(above, place - bones[parent][1]) if parent else place
        turns[name] = rot.multiply(above, bends.get(name, rot.IDENTITY))
    return np.array(list(places.values())), np.array(list(turns.values()))


def bone_axes(design, bones, rest_turns):
    """Return each bone's own axes in the T-pose (bones, 4)."""
    if design.axes == "world":
        return rot.inverse(rest_turns)
    if design.axes == "any":
        return rot.unit(np.random.default_rng(5).normal(size=(len(bones), 4)))
    first_child = dict(reversed(bones.values()))
    along = [first_child.get(name, place + Y) - place for name, (_, place) in bones.items()]
    return rot.between(Y, np.array(along))
