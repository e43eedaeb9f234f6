"""A robot's URDF: its joints, its shapes, and where its links are."""

import os
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import read_text
from ball_motion.rotations import Array

USUAL_SPEED = 6.0
"""rad/s, for a joint that states none."""
_FINITE_ATTRIBUTES = {"xyz", "rpy", "lower", "upper", "multiplier", "offset", "size", "scale", "radius", "length"}


@dataclass(frozen=True, eq=False)
class Joint:
    """`origin` (4, 4) is in the parent link. `mimic` is the joint that it follows, with a factor and an offset."""

    name: str
    kind: str
    parent: str
    child: str
    origin: Array
    axis: Array
    limits: tuple[float, float]
    speed: float
    mimic: tuple[str, float, float] | None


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
        """A trimesh, in the link's frame."""
        import trimesh

        if self.shape == "mesh":
            try:
                mesh = trimesh.load(self.file, force="mesh", process=False, skip_materials=True)
            except Exception as error:  # Each of trimesh's loaders has errors of its own.
                raise BallError(f"{self.file}: the mesh cannot be read ({error}); export it as STL") from None
        else:
            made = {"box": trimesh.creation.box, "cylinder": lambda: trimesh.creation.cylinder(0.5, 1)}
            mesh = made.get(self.shape, lambda: trimesh.creation.icosphere(2, 0.5))()
        return mesh.apply_transform(self.origin @ np.diag([*self.size, 1]))


class Urdf:
    """`joints` come parents first. Arrays of angles are over `moving`, which has the mimics too."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        try:
            tree = xml.fromstring(text)
            _check_finite(tree, name)
            listed = [_joint(element) for element in tree.findall("joint")]
            colours = {m.get("name"): m.find("color") for m in tree.findall("material")}
            self.visuals = [_visual(link, v, colours) for link in tree.findall("link") for v in link.findall("visual")]
            links = [link.attrib["name"] for link in tree.findall("link")]
        except (xml.ParseError, AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise _invalid(
                name, error if isinstance(error, xml.ParseError) else "a link or joint is incomplete"
            ) from None
        self.root = _root_of(links, listed, name)
        self.joints = [joint for joint in listed if joint.parent == self.root]
        for joint in self.joints:  # It grows as it is read.
            self.joints += [other for other in listed if other.parent == joint.child and other not in self.joints]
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
    def read(cls, path: Path) -> "Urdf":
        """With xacro expanded, and every mesh as a file:// address, which any viewer on this machine can load."""
        text = read_text(path)
        try:
            tree = xml.fromstring(_expanded(path) if path.suffix == ".xacro" or "<xacro:" in text else text)
        except xml.ParseError as error:
            raise BallError(f"{path}: not valid XML ({error}); check it with check_urdf") from None
        for mesh in tree.iter("mesh"):
            mesh.set("filename", _file_address(_mesh_file(mesh.get("filename", ""), path)))
        return cls(xml.tostring(tree, encoding="unicode"), str(path))

    def chain(self, link: str) -> list[Joint]:
        """The moving joints from the root to a link."""
        joint = self.above.get(link)
        return [] if joint is None else self.chain(joint.parent) + [joint] * (joint.kind != "fixed")

    def with_mimics(self, angles: Array) -> Array:
        angles = angles.copy()
        for place, joint in enumerate(self.moving):
            if joint.mimic and joint.mimic[0] in self.names:
                angles[place] = angles[self.names.index(joint.mimic[0])] * joint.mimic[1] + joint.mimic[2]
        return angles.clip(*self.limits)

    def joint_transforms(self, angles: Array) -> Array:
        """Each of `joints`' child in its parent: (joints, 4, 4)."""
        given = dict(zip(self.names, angles))
        steps = np.array([joint.axis * given.get(joint.name, 0.0) for joint in self.joints]).reshape(-1, 3)
        slides = np.array([joint.kind == "prismatic" for joint in self.joints], dtype=bool)[:, None]
        moved = np.tile(np.eye(4), (len(steps), 1, 1))
        moved[:, :3, :3], moved[:, :3, 3] = rot.to_matrix(rot.from_rotvec(steps * ~slides)), steps * slides
        return np.array([joint.origin for joint in self.joints]).reshape(-1, 4, 4) @ moved

    def link_poses(self, angles: Array) -> dict[str, Array]:
        """Each link in the root's frame: (4, 4)."""
        poses = {self.root: np.eye(4)}
        for joint, transform in zip(self.joints, self.joint_transforms(angles)):
            poses[joint.child] = poses[joint.parent] @ transform
        return poses


def _invalid(name: str, cause: object) -> BallError:
    return BallError(f"{name}: not a valid URDF ({cause}); correct it")


def _check_finite(tree: xml.Element, name: str) -> None:
    """Of the numbers that are used here. A joint may state an endless effort or speed."""
    for part in (*tree.findall("joint"), *tree.findall("link/visual/..")):
        sections = part.findall("visual") if part.tag == "link" else [part]
        for element in (element for section in sections for element in section.iter()):
            for key in _FINITE_ATTRIBUTES.intersection(element.attrib):
                if re.search("nan|inf", element.attrib[key], re.IGNORECASE):
                    raise _invalid(name, f"the {element.tag} of {part.get('name')} has {key}={element.get(key)!r}")


def _root_of(links: list[str], joints: list[Joint], name: str) -> str:
    """The one link that is no joint's child. Names must not repeat, and no link may have two parents."""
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


def _numbers(element: Any, name: str, default: str) -> Array:
    return np.array((default if element is None else element.get(name, default)).split(), dtype=float)


def _origin(element: Any) -> Array:
    origin, transform = element.find("origin"), np.eye(4)
    transform[:3, :3] = rot.to_matrix(rot.from_euler("zyx", _numbers(origin, "rpy", "0 0 0")[::-1]))
    transform[:3, 3] = _numbers(origin, "xyz", "0 0 0")
    return transform


def _joint(element: Any) -> Joint:
    kind, limit, mimic = element.attrib["type"], element.find("limit"), element.find("mimic")
    low, high, speed = (float(_numbers(limit, name, "0")[0]) for name in ("lower", "upper", "velocity"))
    return Joint(
        element.attrib["name"],
        kind if kind in ("revolute", "continuous", "prismatic") else "fixed",
        element.find("parent").attrib["link"],
        element.find("child").attrib["link"],
        _origin(element),
        rot.unit(_numbers(element.find("axis"), "xyz", "1 0 0")),
        (-2 * np.pi, 2 * np.pi) if kind == "continuous" else (min(low, high), max(low, high)),
        abs(speed) if 0 < abs(speed) < np.inf else USUAL_SPEED,
        None
        if mimic is None
        else (mimic.attrib["joint"], float(mimic.get("multiplier", 1)), float(mimic.get("offset", 0))),
    )


def _visual(link: Any, element: Any, colours: dict[Any, Any]) -> Visual:
    shape, material = element.find("geometry")[0], element.find("material")
    width, length = 2 * float(shape.get("radius", 0)), float(shape.get("length", 0))
    sizes = {
        "cylinder": np.array([width, width, length]),
        "sphere": np.full(3, width),
        "box": _numbers(shape, "size", "1 1 1"),
    }
    colour = None if material is None else next(material.iter("color"), colours.get(material.get("name")))
    red, green, blue = _numbers(colour, "rgba", "0.72 0.73 0.76 1")[:3].tolist()
    size, file = sizes.get(shape.tag, _numbers(shape, "scale", "1 1 1") * np.ones(3)), shape.get("filename", "")
    file = unquote(file.removeprefix("file://"), errors="surrogateescape")
    return Visual(link.attrib["name"], _origin(element), shape.tag, size, file, (red, green, blue))


def _file_address(path: Path) -> str:
    """XML cannot hold the bytes of a name that is not UTF-8, so those are percent-encoded."""
    return "file://" + re.sub("[%\udc80-\udcff]", lambda match: quote(os.fsencode(match[0])), str(path))


def _expanded(path: Path) -> str:
    try:
        import xacro
        from xacro import substitution_args
    except ImportError:
        raise BallError(f"{path}: it needs xacro; install ball's extra `robot`") from None
    substitution_args._eval_find = lambda package: str(_mesh_file(f"package://{package}/", path))
    try:
        return xacro.process_file(str(path)).toxml()
    except Exception as error:  # Its expressions are Python, and can raise anything.
        raise BallError(f"{path}: xacro cannot expand it ({' '.join(str(error).split())}); correct it") from None


def _mesh_file(address: str, urdf: Path) -> Path:
    """A package is looked for around the URDF, and then where ROS keeps them."""
    name, around = unquote(address).split("://")[-1], list(urdf.absolute().parents)
    places = [around[0] / name]
    if address.startswith(("package://", "model://")):
        prefixes = [*os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep), sys.prefix]
        shares = [Path(p, "share") for p in prefixes if p] + [
            Path(p) for p in os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep) if p
        ]
        inner = name.partition("/")[2]  # A package's folder need not have its name.
        places += [folder / name for folder in around + shares] + [
            f / inner for f in around if inner or (f / "package.xml").exists()
        ]
    for place in places:
        if place.exists():
            return place
    raise BallError(f"{urdf}: the mesh {address} is missing; put it beside the URDF, or source its package")
