"""An arm's paddle, as one more link of its URDF. That link's origin is the middle of the face, and z is its normal."""

from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.robot_file import Paddle

PADDLE = "paddle"
THICKNESS = 0.014
HANDLE_WIDTH = 0.025
USUAL_HANDLE = 0.08
"""Metres from the link's origin to the rim, where the YAML gives no centre."""
_FACE_RGBA = "0.75 0.1 0.1 1"
_HANDLE_RGBA = "0.72 0.55 0.33 1"


def with_paddle(urdf: Urdf, link: str, paddle: Paddle) -> Urdf:
    """Return the robot with a paddle on a link. By default it sticks out along the last joint's axis."""
    if PADDLE in urdf.above:
        raise BallError(f"{urdf.name}: a link is named {PADDLE}, and that name is needed; rename the link")
    centre = np.array(paddle.centre) if paddle.centre else _outward(urdf, link) * (USUAL_HANDLE + paddle.radius)
    normal = rot.unit(np.array(paddle.normal)) if paddle.normal else _across(centre)
    handle = rot.reject(centre, normal)
    along = rot.unit(handle) if rot.norm(handle) > 1e-6 else _across(normal)
    paddle_to_link = np.column_stack([along, rot.cross(normal, along), normal])
    roll_pitch_yaw = rot.to_euler("zyx", rot.from_matrix(paddle_to_link))[::-1]

    robot = xml.fromstring(urdf.text)
    robot.append(_link(paddle, handle_length=float(rot.norm(handle)) - paddle.radius))
    joint = xml.SubElement(robot, "joint", name=f"{PADDLE}_mount", type="fixed")
    xml.SubElement(joint, "parent", link=link)
    xml.SubElement(joint, "child", link=PADDLE)
    xml.SubElement(joint, "origin", xyz="{} {} {}".format(*centre), rpy="{} {} {}".format(*roll_pitch_yaw))
    return Urdf(xml.tostring(robot, encoding="unicode"), urdf.name, urdf.warnings)


def _outward(urdf: Urdf, link: str) -> Array:
    """Return the way, in a link's frame, in which the arm's last joint points away from the wrist."""
    chain = urdf.chain(link)
    if len(chain) < 2:
        return rot.UP
    poses = urdf.link_poses(np.zeros(len(urdf.moving)))
    axis = poses[chain[-1].child][:3, :3] @ chain[-1].axis
    from_wrist = poses[link][:3, 3] - poses[chain[-2].child][:3, 3]
    outward = -axis if axis @ from_wrist < -1e-6 else axis
    return poses[link][:3, :3].T @ outward


def _across(direction: Array) -> Array:
    return rot.unit(rot.reject(rot.AXES[abs(direction).argmin()], rot.unit(direction)))


def _link(paddle: Paddle, handle_length: float) -> xml.Element:
    link = xml.Element("link", name=PADDLE)
    inertial = xml.SubElement(link, "inertial")
    xml.SubElement(inertial, "mass", value=str(paddle.mass))
    across = paddle.mass * paddle.radius**2 / 4
    moments = {"ixx": across, "iyy": across, "izz": 2 * across, "ixy": 0, "ixz": 0, "iyz": 0}
    xml.SubElement(inertial, "inertia", {key: str(value) for key, value in moments.items()})

    face = xml.Element("cylinder", radius=str(paddle.radius), length=str(THICKNESS))
    _add_shape(link, face, x=0.0, rgba=_FACE_RGBA)
    if handle_length > 0:
        handle = xml.Element("box", size=f"{handle_length} {HANDLE_WIDTH} {THICKNESS}")
        _add_shape(link, handle, x=-paddle.radius - handle_length / 2, rgba=_HANDLE_RGBA)
    return link


def _add_shape(link: xml.Element, shape: xml.Element, *, x: float, rgba: str) -> None:
    for tag in ("collision", "visual"):
        element = xml.SubElement(link, tag)
        xml.SubElement(element, "origin", xyz=f"{x} 0 {-THICKNESS / 2}")
        xml.SubElement(element, "geometry").append(shape)
    material = xml.SubElement(element, "material", name=f"{PADDLE}_{shape.tag}")
    xml.SubElement(material, "color", rgba=rgba)
