"""The avatar as a URDF robot.

Every joint is three hinges in a row, about y, x and z, since captured knees and elbows are not perfect
hinges and `joint_states` must give back the very pose.
"""

from collections.abc import Mapping
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import COLOURS, body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS, Skeleton, to_local

ORDER = "yxz"
HINGE_AXES = rot.AXES[["xyz".index(axis) for axis in ORDER]]
HINGES = [f"{joint}_{axis}" for joint in JOINTS[1:] for axis in ("pitch", "roll", "yaw")]
CHILD_LINKS = [link for joint in JOINTS[1:] for link in (f"{joint}_pitch_link", f"{joint}_roll_link", joint)]
PARENT_LINKS = [JOINTS[PARENTS[i // 3 + 1]] if i % 3 == 0 else CHILD_LINKS[i - 1] for i in range(len(HINGES))]


def hinge_angles(rotations: Array) -> Array:
    """Radians of every hinge, (joints - 1, 3), for world rotations (joints, 4)."""
    return rot.to_euler(ORDER, to_local(rotations)[1:])


def hinge_origins(skeleton: Skeleton) -> Array:
    """Each hinge in its parent link: (hinges, 3)."""
    origins = np.zeros((len(HINGES), 3))
    origins[::3] = skeleton.offsets[1:]
    return origins


def describe(skeleton: Skeleton, meshes: Mapping[str, str] | None = None) -> str:
    """`meshes` has the address of each joint's mesh. With them, the capsules are the links' collision shapes."""
    robot = xml.Element("robot", name="avatar")
    for material, colour in COLOURS.items():
        xml.SubElement(xml.SubElement(robot, "material", name=material), "color", rgba=_words([*colour, 1]))
    links = {name: xml.SubElement(robot, "link", name=name) for name in (JOINTS[0], *CHILD_LINKS)}
    for index, (name, origin) in enumerate(zip(HINGES, hinge_origins(skeleton))):
        hinge = xml.SubElement(robot, "joint", name=name, type="continuous")
        xml.SubElement(hinge, "parent", link=PARENT_LINKS[index])
        xml.SubElement(hinge, "child", link=CHILD_LINKS[index])
        xml.SubElement(hinge, "origin", xyz=_words(origin))
        xml.SubElement(hinge, "axis", xyz=_words(HINGE_AXES[index % 3]))
    for joint, address in (meshes or {}).items():
        xml.SubElement(xml.SubElement(xml.SubElement(links[joint], "visual"), "geometry"), "mesh", filename=address)
    _add_capsules(links, skeleton, "collision" if meshes else "visual")
    xml.indent(robot)
    return xml.tostring(robot, encoding="unicode")


def _add_capsules(links: Mapping[str, xml.Element], skeleton: Skeleton, tag: str) -> None:
    body = body_of(skeleton)
    for joint, (start, end), radius, material in zip(body.joints, body.ends, body.radii, body.materials):
        tilt = rot.to_euler("zyx", rot.between(rot.UP, end - start))[::-1]
        length = {"length": _words([rot.norm(end - start)])}
        for shape, centre, size in (
            ("sphere", start, {}),
            ("sphere", end, {}),
            ("cylinder", (start + end) / 2, length),
        ):
            element = xml.SubElement(links[JOINTS[joint]], tag)
            xml.SubElement(element, "origin", xyz=_words(centre), rpy=_words(tilt))
            xml.SubElement(xml.SubElement(element, "geometry"), shape, size, radius=_words([radius]))
            if tag == "visual":
                xml.SubElement(element, "material", name=material)


def _words(numbers: Array | list[float] | list[Array]) -> str:
    return " ".join(f"{round(float(number), 6) + 0.0:g}" for number in numbers)
