"""The avatar's joints in a VRM's humanoid, which says outright which node is which bone."""

from ball_motion.formats.gltf_reader import GltfRig
from ball_motion.rig import Rig
from ball_motion.skeleton import SIDE_WORD, SIDES

_TRUNK_BONES = (
    ("pelvis", "hips"),
    ("spine", "spine"),
    ("chest", "chest"),
    ("chest", "upperChest"),  # Where there are both, this one carries the arms.
    ("neck", "neck"),
    ("head", "head"),
)
_SIDE_BONES = (
    ("clavicle", "Shoulder"),
    ("shoulder", "UpperArm"),
    ("elbow", "LowerArm"),
    ("wrist", "Hand"),
    ("hand", "Hand"),
    ("hip", "UpperLeg"),
    ("knee", "LowerLeg"),
    ("ankle", "Foot"),
    ("toe", "Toes"),
)
_BONES = (
    *_TRUNK_BONES,
    *((f"{side}_{part}", SIDE_WORD[side] + bone) for side in SIDES for part, bone in _SIDE_BONES),
)


def humanoid_joints(rig: Rig) -> dict[str, int]:
    """Return the rig's index for each avatar joint that its file names."""
    humanoid = rig.humanoid if isinstance(rig, GltfRig) else {}
    return {joint: humanoid[bone] for joint, bone in _BONES if bone in humanoid}
