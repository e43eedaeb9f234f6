"""A robot as it keeps a ball up: its driven joints, their limits, and what it strikes with.

This is what a data sheet tells. The simulator and the controller each build a model of their own from it.
"""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Joint, Urdf
from ball_robots.anatomy import Anatomy, find_anatomy, find_tool
from ball_robots.keepup.paddle import with_paddle
from ball_robots.limbs import without_lift_or_jaw
from ball_robots.robot_file import Overrides, Paddle, load_robot
from ball_robots.tree import Tree

FEWEST_ARM_JOINTS = 5
"""Three to place the paddle, and two to tilt it."""
LEG_JOINTS = 6
ARM_ROTOR_INERTIA, LEGGED_ROTOR_INERTIA = 3e-3, 1.8e-4
"""kg m^2 for each N m of a joint's effort. A URDF states none. Arms are geared about four times as high as legs."""
LEAST_ROTOR_INERTIA = 0.004


@dataclass(frozen=True, eq=False)
class Player:
    """An arm, whose `urdf` then has a paddle, or a humanoid, which has an `anatomy`.

    `joints` are those that are driven, and arrays are in their order. The others stay at their `rest` angles,
    which are over all of the URDF's moving joints.
    """

    urdf: Urdf
    overrides: Overrides
    joints: list[Joint]
    rest: Array
    anatomy: Anatomy | None

    @property
    def names(self) -> list[str]:
        return [joint.name for joint in self.joints]

    @property
    def driven(self) -> list[int]:
        """The places of the driven joints among the URDF's moving ones."""
        return [self.urdf.moving.index(joint) for joint in self.joints]

    @property
    def ranges(self) -> Array:
        """The lower and upper limits, (2, joints)."""
        return self.urdf.limits[:, self.driven]

    @property
    def top_speeds(self) -> Array:
        return np.array([joint.speed for joint in self.joints])

    @property
    def efforts(self) -> Array:
        return np.array([joint.effort for joint in self.joints])

    @property
    def rotor_inertias(self) -> Array:
        per_effort = LEGGED_ROTOR_INERTIA if self.anatomy else ARM_ROTOR_INERTIA
        return np.maximum(per_effort * self.efforts, LEAST_ROTOR_INERTIA)

    @property
    def warnings(self) -> list[str]:
        """What in the robot's files is missing, or cannot be met."""
        return [f"{self.urdf.name}: {warning}" for warning in self.urdf.warnings] + [
            f"{self.urdf.name}: the rest angle of {joint.name} is outside its range, so the nearest is used"
            for joint in self.urdf.moving
            if not joint.limits[0] <= self.overrides.rest.get(joint.name, joint.limits[0]) <= joint.limits[1]
        ]

    def bare_urdf(self) -> str:
        """Return a URDF of only the masses and joints, in which every joint that is not driven is fixed."""
        robot = xml.Element("robot", name="player")
        for link in xml.fromstring(self.urdf.text).findall("link"):
            xml.SubElement(robot, "link", name=link.attrib["name"]).extend(link.findall("inertial"))
        for joint, at_rest in zip(self.urdf.joints, self.urdf.joint_transforms(self.rest)):
            is_driven = joint in self.joints
            kind = joint.kind.replace("continuous", "revolute") if is_driven else "fixed"
            element = xml.SubElement(robot, "joint", name=joint.name, type=kind)
            xml.SubElement(element, "parent", link=joint.parent)
            xml.SubElement(element, "child", link=joint.child)
            origin = joint.origin if is_driven else at_rest
            roll_pitch_yaw = rot.to_euler("zyx", rot.from_matrix(origin[:3, :3]))[::-1]
            xml.SubElement(element, "origin", xyz=_words(origin[:3, 3]), rpy=_words(roll_pitch_yaw))
            if is_driven:
                lower, upper = joint.limits
                limits = {"lower": lower, "upper": upper, "effort": joint.effort, "velocity": joint.speed}
                xml.SubElement(element, "axis", xyz=_words(joint.axis))
                xml.SubElement(element, "limit", {key: str(value) for key, value in limits.items()})
        return xml.tostring(robot, encoding="unicode")


def load_player(name: str | Path) -> Player:
    """Read a robot as `load_robot` does, and refuse one that cannot be played in physics."""
    urdf, overrides = load_robot(name)
    tree = Tree(urdf)
    anatomy = None if overrides.paddle.link else find_anatomy(tree, overrides.links)
    if anatomy and not anatomy.legs:
        raise BallError(
            f"{name}: it has two arms; say which holds the paddle, as `paddle: {{link: LINK}}` in a YAML file"
        )
    if anatomy:
        joints = _humanoid_joints(urdf, anatomy)
        if overrides.paddle != Paddle():
            raise BallError(f"{name}: a humanoid plays with its feet; remove `paddle`")
    else:
        link = overrides.paddle.link or find_tool(tree, overrides.links)
        urdf = with_paddle(urdf, link, overrides.paddle)
        joints = _arm_joints(Tree(urdf), link)
    _check_dynamics(urdf, joints)
    return Player(urdf, overrides, joints, overrides.rest_angles(urdf, np.zeros(len(urdf.moving))), anatomy)


def _arm_joints(tree: Tree, link: str) -> list[Joint]:
    urdf = tree.urdf
    joints = [joint for joint in without_lift_or_jaw(tree, urdf.chain(link)) if not joint.mimic]
    if len(joints) < FEWEST_ARM_JOINTS:
        raise BallError(
            f"{urdf.name}: {len(joints)} joints lead to {link}, and it takes {FEWEST_ARM_JOINTS} to place and tilt "
            "a paddle; use another robot, or name the paddle's link in a YAML file"
        )
    return joints


def _humanoid_joints(urdf: Urdf, anatomy: Anatomy) -> list[Joint]:
    if any(len(leg.joints) < LEG_JOINTS for leg in anatomy.legs):
        raise BallError(
            f"{urdf.name}: it takes {LEG_JOINTS} joints in each leg to stand on one foot; use another robot"
        )
    ends = [limb.end for limb in (*anatomy.legs, *anatomy.arms)]
    wanted = {joint for end in ends for joint in urdf.chain(end)}
    return [joint for joint in urdf.moving if joint in wanted and not joint.mimic]


def _check_dynamics(urdf: Urdf, joints: list[Joint]) -> None:
    weak = [joint.name for joint in joints if not joint.effort]
    if weak:
        raise BallError(f"{urdf.name}: no effort is stated for {', '.join(weak)}; give each <limit> its top torque")
    locked = [joint.name for joint in joints if joint.limits[0] == joint.limits[1]]
    if locked:
        raise BallError(f"{urdf.name}: {', '.join(locked)} cannot move; give each <limit> a lower and an upper")
    weighed = {link.get("name") for link in xml.fromstring(urdf.text).findall("link[inertial]")}
    if not weighed.intersection(joint.child for joint in joints):
        raise BallError(f"{urdf.name}: its links have no mass, so it cannot be simulated; give each an <inertial>")


def _words(numbers: Array) -> str:
    return " ".join(map(str, numbers.tolist()))
