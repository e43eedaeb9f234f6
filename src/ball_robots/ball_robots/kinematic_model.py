"""Pinocchio's model of a URDF's joints, and the rigid motions that IK takes from Pinocchio.

It comes with the extra `robot`, so it is imported on first use.
"""

from functools import cache
from typing import Any
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf


@cache
def load_pinocchio() -> Any:
    import pinocchio

    return pinocchio


def build_model(urdf: Urdf, floats: bool) -> Any:
    pinocchio = load_pinocchio()
    text = _kinematic_xml(urdf)
    if floats:
        return pinocchio.buildModelFromXML(text, pinocchio.JointModelFreeFlyer())
    return pinocchio.buildModelFromXML(text)


def _kinematic_xml(urdf: Urdf) -> str:
    """Return the same tree, with nothing in it that Pinocchio's parser might refuse or model otherwise."""

    def words(numbers: Array) -> str:
        return " ".join(map(str, numbers.tolist()))

    robot = xml.Element("robot", name="robot")
    for link in (urdf.root, *urdf.above):
        xml.SubElement(robot, "link", name=link)
    for joint in urdf.joints:
        roll_pitch_yaw = rot.to_euler("zyx", rot.from_matrix(joint.origin[:3, :3]))[::-1]
        element = xml.SubElement(robot, "joint", name=joint.name, type=joint.kind.replace("continuous", "revolute"))
        xml.SubElement(element, "parent", link=joint.parent)
        xml.SubElement(element, "child", link=joint.child)
        xml.SubElement(element, "origin", xyz=words(joint.origin[:3, 3]), rpy=words(roll_pitch_yaw))
        xml.SubElement(element, "axis", xyz=words(joint.axis))
        xml.SubElement(element, "limit", effort="1", velocity="1")
    return xml.tostring(robot, encoding="unicode")


def moved_pose(pose: Array, travel: Array, turn: Array) -> Array:
    """Return a position and quaternion (7,) after a straight move and a rotation vector, both in its own frame."""
    pinocchio = load_pinocchio()
    moved = pinocchio.SE3ToXYZQUAT(pinocchio.XYZQUATToSE3(pose) * pinocchio.SE3(pinocchio.exp3(turn), travel))
    moved[3:] /= np.sqrt(moved[3:] @ moved[3:])
    return moved


def rotation_errors(wanted: Array, rotations: Array) -> Array:
    """Return the rotation vectors (n, 3), in the world, that take matrices (n, 3, 3) to those wanted."""
    log = load_pinocchio().log3
    return np.array([log(gap) for gap in wanted @ rotations.swapaxes(1, 2)])
