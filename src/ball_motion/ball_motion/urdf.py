"""A robot's URDF: its joints, its shapes, and where its links are."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import read_text
from ball_motion.rotations import Array
from ball_motion.urdf_files import expand_xacro, find_file, from_address, to_address

USUAL_SPEED = 6.0
"""The top speed in rad/s of a joint that states none."""
_MOVING_KINDS = ("revolute", "continuous", "prismatic")
_USUAL_RGBA = "0.72 0.73 0.76 1"
_FINITE_ATTRIBUTES = {"xyz", "rpy", "lower", "upper", "multiplier", "offset", "size", "scale", "radius", "length"}


@dataclass(frozen=True, eq=False)
class Joint:
    """`origin` (4, 4) is in the parent link. `mimic` is the joint that it follows, with a factor and an offset.

    `effort` is its top torque or force, and 0 if it states none.
    """

    name: str
    kind: str
    parent: str
    child: str
    origin: Array
    axis: Array
    limits: tuple[float, float]
    speed: float
    mimic: tuple[str, float, float] | None
    effort: float = 0.0


@dataclass(frozen=True, eq=False)
class Visual:
    """A mesh `file` with its scale, or a box, cylinder or sphere with its extents, as `size` (3,)."""

    link: str
    origin: Array
    shape: str
    size: Array
    file: str
    colour: tuple[float, float, float]

    def mesh(self) -> Any:
        """Return the shape as a trimesh, in the link's frame."""
        import trimesh

        if self.shape == "mesh":
            try:
                mesh: Any = trimesh.load(self.file, force="mesh", process=False, skip_materials=True)
            except Exception as error:  # Each of trimesh's loaders has errors of its own.
                raise BallError(f"{self.file}: the mesh cannot be read ({error}); export it as STL") from None
            if self.file.lower().endswith(".dae") and mesh.units:
                mesh.convert_units("meters")
        elif self.shape == "box":
            mesh = trimesh.creation.box()
        elif self.shape == "cylinder":
            mesh = trimesh.creation.cylinder(radius=0.5, height=1)
        else:
            mesh = trimesh.creation.icosphere(subdivisions=2, radius=0.5)
        return mesh.apply_transform(self.origin @ np.diag([*self.size, 1]))


class Urdf:
    """A robot's tree. `joints` come parents first, and `above` has the joint above each link but the `root`.

    Arrays of angles are over `moving`, which has the mimics too. `names` and `limits` (2, joints) are theirs.
    """

    def __init__(self, text: str, name: str, warnings: Sequence[str] = ()) -> None:
        self.warnings = list(warnings)
        self.text = text
        self.name = name
        try:
            robot = xml.fromstring(text)
            _check_finite(robot, name)
            listed = [_joint(element) for element in robot.findall("joint")]
            self.visuals = _shapes(robot, "visual")
            links = [link.attrib["name"] for link in robot.findall("link")]
        except xml.ParseError as error:
            raise _invalid(name, error) from None
        except (AttributeError, IndexError, KeyError, TypeError, ValueError):
            raise _invalid(name, "a link or joint is incomplete") from None
        self.root = _root_of(links, listed, name)
        self.joints = _parents_first(listed, self.root)
        for joint in listed:
            if joint not in self.joints:
                raise _invalid(name, f"the joint {joint.name} is not joined to the root {self.root}")
            if joint.kind != "fixed" and not joint.axis.any():
                raise _invalid(name, f"the axis of the joint {joint.name} is zero")
        self.moving = [joint for joint in listed if joint.kind != "fixed"]
        self.names = [joint.name for joint in self.moving]
        self.limits = np.array([joint.limits for joint in self.moving]).reshape(-1, 2).T
        self.above = {joint.child: joint for joint in self.joints}

    @classmethod
    def read(cls, path: Path, xacro_arguments: Mapping[str, str] | None = None) -> "Urdf":
        """Read a URDF or xacro file. Every mesh gets a file:// address, which any viewer on this machine can load.

        A shape whose mesh is missing is left out, with a warning.
        """
        text = read_text(path)
        warnings = []
        if path.suffix == ".xacro" or "<xacro:" in text:
            text, unused = expand_xacro(path, xacro_arguments or {})
            warnings += [f"the xacro argument {name} has no effect" for name in unused]
        elif xacro_arguments:
            warnings.append("`args` has no effect on a plain URDF")
        try:
            robot = xml.fromstring(text)
        except xml.ParseError as error:
            raise BallError(f"{path}: not valid XML ({error}); check it with check_urdf") from None
        warnings += _address_meshes(robot, path)
        return cls(xml.tostring(robot, encoding="unicode"), str(path), warnings)

    def collisions(self) -> list[Visual]:
        """Return the shapes by which the links collide. Only physics needs them, so only it is held to them."""
        try:
            return _shapes(xml.fromstring(self.text), "collision")
        except (IndexError, TypeError, ValueError):
            raise _invalid(self.name, "a collision shape is incomplete") from None

    def chain(self, link: str) -> list[Joint]:
        """Return the moving joints from the root to a link."""
        joints = []
        while joint := self.above.get(link):
            if joint.kind != "fixed":
                joints.append(joint)
            link = joint.parent
        return joints[::-1]

    def with_mimics(self, angles: Array) -> Array:
        """Return the angles with each mimic following its joint, and all within their limits."""
        angles = angles.copy()
        for index, joint in enumerate(self.moving):
            if joint.mimic and joint.mimic[0] in self.names:
                driver, factor, offset = joint.mimic
                angles[index] = angles[self.names.index(driver)] * factor + offset
        return angles.clip(*self.limits)

    def joint_transforms(self, angles: Array) -> Array:
        """Return the transform (joints, 4, 4) from the child link of each of `joints` to its parent link."""
        angle_of = dict(zip(self.names, angles))
        motions = np.array([joint.axis * angle_of.get(joint.name, 0.0) for joint in self.joints]).reshape(-1, 3)
        slides = np.array([joint.kind == "prismatic" for joint in self.joints], dtype=bool)[:, None]
        child_to_joint = np.tile(np.eye(4), (len(motions), 1, 1))
        child_to_joint[:, :3, :3] = rot.to_matrix(rot.from_rotvec(np.where(slides, 0.0, motions)))
        child_to_joint[:, :3, 3] = np.where(slides, motions, 0.0)
        joint_to_parent = np.array([joint.origin for joint in self.joints]).reshape(-1, 4, 4)
        return joint_to_parent @ child_to_joint

    def link_poses(self, angles: Array) -> dict[str, Array]:
        """Return the transform (4, 4) from each link to the root."""
        poses = {self.root: np.eye(4)}
        for joint, transform in zip(self.joints, self.joint_transforms(angles)):
            poses[joint.child] = poses[joint.parent] @ transform
        return poses


def _address_meshes(robot: xml.Element, path: Path) -> list[str]:
    """Give each mesh its file's address, and remove the shapes that have no file. Return a warning if there are any."""
    missing: dict[str, None] = {}
    for link in robot.findall("link"):
        for shape in list(link):
            for mesh in shape.findall("geometry/mesh")[:1]:
                address = mesh.get("filename", "")
                if file := find_file(address, path):
                    mesh.set("filename", to_address(file))
                else:
                    missing[address] = None
                    link.remove(shape)
    if not missing:
        return []
    first, *others = missing
    which = f"the mesh {first} and {len(others)} more are" if others else f"the mesh {first} is"
    return [f"{which} missing, and left out; put such files beside the URDF, or source their package"]


def _invalid(name: str, cause: object) -> BallError:
    return BallError(f"{name}: not a valid URDF ({cause}); correct it")


def _check_finite(robot: xml.Element, name: str) -> None:
    """Refuse a NaN or infinity among the numbers that are used here. A joint may state an endless effort or speed."""
    sections = [(joint.get("name"), joint) for joint in robot.findall("joint")]
    sections += [(link.get("name"), visual) for link in robot.findall("link") for visual in link.findall("visual")]
    for owner, section in sections:
        for element in section.iter():
            for key, value in element.attrib.items():
                if key in _FINITE_ATTRIBUTES and re.search("nan|inf", value, re.IGNORECASE):
                    raise _invalid(name, f"the {element.tag} of {owner} has {key}={value!r}")


def _parents_first(joints: list[Joint], root: str) -> list[Joint]:
    ordered = [joint for joint in joints if joint.parent == root]
    for parent in ordered:  # The list grows as it is walked.
        ordered += [joint for joint in joints if joint.parent == parent.child and joint not in ordered]
    return ordered


def _root_of(links: list[str], joints: list[Joint], name: str) -> str:
    """Return the one link that is no joint's child. Names must not repeat, and no link may have two parents."""
    children = [joint.child for joint in joints]
    for names, fault in (
        (links, "two links are named {}"),
        ([joint.name for joint in joints], "two joints are named {}"),
        (children, "the link {} is the child of two joints, which makes a loop"),
    ):
        for repeated, count in Counter(names).items():
            if count > 1:
                raise _invalid(name, fault.format(repeated))
    roots = [link for link in links if link not in children]
    if not roots:
        raise _invalid(name, "it has no root link: its joints make a loop" if links else "it has no link")
    if len(roots) > 1:
        raise _invalid(name, f"no joint connects the links {roots[0]} and {roots[1]}")
    return roots[0]


def _numbers(element: Any, attribute: str, default: str) -> Array:
    """Return the numbers in an attribute of an element, either of which may be missing."""
    text = default if element is None else element.get(attribute, default)
    return np.array(text.split(), dtype=float)


def _origin(element: Any) -> Array:
    origin = element.find("origin")
    roll_pitch_yaw = _numbers(origin, "rpy", "0 0 0")
    transform = np.eye(4)
    transform[:3, :3] = rot.to_matrix(rot.from_euler("zyx", roll_pitch_yaw[::-1]))
    transform[:3, 3] = _numbers(origin, "xyz", "0 0 0")
    return transform


def _joint(element: Any) -> Joint:
    kind = element.attrib["type"]
    limit = element.find("limit")
    lower, upper, speed = (float(_numbers(limit, name, "0")[0]) for name in ("lower", "upper", "velocity"))
    if kind == "continuous":
        lower = -2 * np.pi
        upper = 2 * np.pi
    return Joint(
        name=element.attrib["name"],
        kind=kind if kind in _MOVING_KINDS else "fixed",
        parent=element.find("parent").attrib["link"],
        child=element.find("child").attrib["link"],
        origin=_origin(element),
        axis=rot.unit(_numbers(element.find("axis"), "xyz", "1 0 0")),
        limits=(min(lower, upper), max(lower, upper)),
        speed=abs(speed) if 0 < abs(speed) < np.inf else USUAL_SPEED,
        mimic=_mimic(element.find("mimic")),
        effort=_effort(limit),
    )


def _effort(limit: Any) -> float:
    """Only physics needs it, so a damaged one counts as none."""
    try:
        effort = abs(float(limit.get("effort")))
    except (AttributeError, TypeError, ValueError):
        return 0.0
    return effort if effort < np.inf else 0.0


def _mimic(element: Any) -> tuple[str, float, float] | None:
    if element is None:
        return None
    return element.attrib["joint"], float(element.get("multiplier", 1)), float(element.get("offset", 0))


def _shapes(robot: Any, tag: str) -> list[Visual]:
    named_colours = {material.get("name"): material.find("color") for material in robot.findall("material")}
    visuals = []
    for link in robot.findall("link"):
        for element in link.findall(tag):
            shape = element.find("geometry")[0]
            file = from_address(shape.get("filename", ""))
            colour = _colour(element.find("material"), named_colours)
            visuals.append(Visual(link.attrib["name"], _origin(element), shape.tag, _size(shape), file, colour))
    return visuals


def _size(shape: Any) -> Array:
    diameter = 2 * float(shape.get("radius", 0))
    if shape.tag == "cylinder":
        return np.array([diameter, diameter, float(shape.get("length", 0))])
    if shape.tag == "sphere":
        return np.full(3, diameter)
    if shape.tag == "box":
        return _numbers(shape, "size", "1 1 1")
    return _numbers(shape, "scale", "1 1 1") * np.ones(3)  # One number scales all three axes.


def _colour(material: Any, named_colours: dict[Any, Any]) -> tuple[float, float, float]:
    """A material has a colour of its own, or names one that the robot defines."""
    colour = None if material is None else next(material.iter("color"), named_colours.get(material.get("name")))
    red, green, blue = _numbers(colour, "rgba", _USUAL_RGBA)[:3].tolist()
    return red, green, blue
