"""A take as a VMC sender would send it. It works in matrices, and shares no table with the receiver."""

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder
from scipy.spatial.transform import Rotation

from ball_motion.skeleton import INDEX, JOINTS, PARENTS

BONE = "/VMC/Ext/Bone/Pos"
ROOT = "/VMC/Ext/Root/Pos"
TO_UNITY = np.array([[0, -1, 0], [0, 0, 1], [1, 0, 0]])
_SIDED = {
    "clavicle": "Shoulder",
    "shoulder": "UpperArm",
    "elbow": "LowerArm",
    "wrist": "Hand",
    "hand": "MiddleProximal",
    "hip": "UpperLeg",
    "knee": "LowerLeg",
    "ankle": "Foot",
    "toe": "Toes",
}
NAMES = {"pelvis": "Hips", "spine": "Spine", "chest": "Chest", "neck": "Neck", "head": "Head"} | {
    f"{word[0].lower()}_{part}": word + name for word in ("Left", "Right") for part, name in _SIDED.items()
}


def message(address, *arguments):
    builder = OscMessageBuilder(address)
    for argument in arguments:
        builder.add_arg(argument)
    return builder.build()


def bundle(*contents):
    builder = OscBundleBuilder(IMMEDIATELY)
    for content in contents:
        builder.add_content(content)
    return builder.build()


def bones_of(take, frame, *, size=1.0):
    """From each name, and "root", to its seven numbers. The root is on the floor, turned, and away from the hips."""
    positions = size * take[[frame]].positions()[0] @ TO_UNITY.T
    matrices = Rotation.from_quat(take.rotations[frame]).as_matrix()
    for joint in JOINTS:
        if joint[2:] in ("shoulder", "elbow", "wrist", "hand"):
            lowering = Rotation.from_euler("x", -90 if joint.startswith("l_") else 90, degrees=True)
            matrices[INDEX[joint]] = matrices[INDEX[joint]] @ lowering.as_matrix()
    matrices = TO_UNITY @ matrices @ TO_UNITY.T

    def numbers(position, matrix):
        return [*position.tolist(), *Rotation.from_matrix(matrix).as_quat().tolist()]

    root = np.array([0.4, 0, -0.7]), Rotation.from_euler("y", 0.9).as_matrix()
    bones = {"root": numbers(*root)}
    for index, joint in enumerate(JOINTS):
        origin, axes = (positions[PARENTS[index]], matrices[PARENTS[index]]) if index else root
        bones[NAMES[joint]] = numbers(axes.T @ (positions[index] - origin), axes.T @ matrices[index])
    return bones


def messages_of(bones):
    return [message(ROOT if name == "root" else BONE, name, *numbers) for name, numbers in bones.items()]


def as_one_bundle(bones):
    """As SlimeVR sends a frame."""
    return [bundle(message("/VMC/Ext/T", 1.5), message("/VMC/Ext/OK", 1), *messages_of(bones)).dgram]


def as_several_bundles(bones):
    """As Virtual Motion Capture does: the last holds the root, and the last bones in a bundle of their own."""
    root, *others = messages_of(bones)
    face = bundle(message("/VMC/Ext/Blend/Val", "Joy", 0.5), message("/VMC/Ext/Blend/Apply"))
    last = bundle(root, bundle(*others[20:]), message("/VMC/Ext/OK", 1, 3, 0))
    return [packet.dgram for packet in (bundle(*others[:10]), bundle(*others[10:20]), face, last)]


def as_single_messages(bones):
    return [packet.dgram for packet in messages_of(bones)]


def bad_datagrams():
    at_rest = [0.0, 0.1, 0.0, 0.0, 0.0, 0.0, 1.0]
    whole = bundle(message(BONE, "Head", *at_rest)).dgram
    messages = [
        message(BONE),
        message(BONE, "Head", 0.0),
        message(BONE, 7, *at_rest),
        message(BONE, "Head", *"seven!!"),
        message(BONE, "Head", b"blob", *at_rest),
        message(BONE, "Tail", *at_rest),
        message(BONE, "Hips", float("nan"), *at_rest[1:]),
        message(BONE, "Hips", *at_rest[:6], float("inf")),
        message(BONE, "Spine", *at_rest[:6], 0.0),
        message(BONE, "Spine", 0.0, 12.0, *at_rest[2:]),
        message(ROOT, "root", 1e30, *at_rest[1:]),
        message("/VMC/Ext/OK"),
    ]
    negative_size = whole[:16] + (-4).to_bytes(4, "big", signed=True) + whole[20:]
    not_utf8 = whole.replace(b"Head", b"\xff\xfe\xfd\xfc")
    return [b"", b"hello", whole[:10], whole[:-6], negative_size, not_utf8, *(packet.dgram for packet in messages)]
