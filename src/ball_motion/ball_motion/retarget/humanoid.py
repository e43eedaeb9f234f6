"""What a glTF file says outright of its body: a VRM's humanoid bones, any mirror, and up."""

from collections.abc import Mapping

from ball_motion.formats.gltf_reader import GltfRig
from ball_motion.retarget import space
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


def is_mirrored(rig: Rig, joints: Mapping[str, int]) -> bool:
    """Whether a negative scale mirrors both legs, and not just one to make its twin."""
    return isinstance(rig, GltfRig) and all(rig.mirrors[joints[f"{side}_knee"]].prod() < 0 for side in SIDES)


def rests_along_y(rig: Rig, joints: Mapping[str, int]) -> bool:
    """Whether a glTF rig keeps its format's rule that y is up. Then that holds for a take that never stands, too."""
    if not isinstance(rig, GltfRig):
        return False
    positions, _ = rig.rest_world()
    return space.up_axis(positions[None], joints) == "+y"


def humanoid_joints(rig: Rig) -> dict[str, int]:
    """Return the rig's index for each avatar joint that its file names."""
    humanoid = rig.humanoid if isinstance(rig, GltfRig) else {}
    return {joint: humanoid[bone] for joint, bone in _BONES if bone in humanoid}
