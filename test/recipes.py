"""The manual's commands for real robots, and the controllers that those robots have."""

import re
import shlex
from pathlib import Path

from ball_bringup.arguments import parse_remappings

DOCS = Path(__file__).parents[1] / "docs"


def _numbered(pattern, count):
    return [pattern.format(number) for number in range(1, count + 1)]


_G1_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_roll", "wrist_pitch", "wrist_yaw")
_UR = ("elbow", "shoulder_lift", "shoulder_pan", "wrist_1", "wrist_2", "wrist_3")
CONTROLLERS = {
    "panda": {"panda_arm_controller": _numbered("panda_joint{}", 7)},
    "ur5": {"scaled_joint_trajectory_controller": [f"{name}_joint" for name in _UR]},
    "g1": {"arms_controller": [f"{side}_{name}_joint" for side in ("right", "left") for name in _G1_ARM]},
    "talos": {
        "torso_controller": _numbered("torso_{}_joint", 2),
        "head_controller": _numbered("head_{}_joint", 2),
        "left_arm_controller": _numbered("arm_left_{}_joint", 7),
        "right_arm_controller": _numbered("arm_right_{}_joint", 7),
        "left_leg_controller": _numbered("leg_left_{}_joint", 6),
        "right_leg_controller": _numbered("leg_right_{}_joint", 6),
    },
}
"""As the robots' own configurations have them, and not read from our presets. The G1 has none from its maker."""


def recipe(page, words):
    """The scene and arguments of the first `ball launch` on a page that has some words, kept to this machine."""
    text = (DOCS / page).read_text().replace("\\\n", "")
    line = next(line for line in re.findall(r"^ball launch (.*)$", text, re.M) if words in line)
    return [word.replace("network:=lan", "network:=local") for word in shlex.split(line)]


def remappings(arguments):
    (text,) = (word.removeprefix("remap:=") for word in arguments if word.startswith("remap:="))
    return parse_remappings(text)
