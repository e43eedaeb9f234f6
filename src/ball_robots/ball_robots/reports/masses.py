"""Pinocchio's model of a URDF's joints and masses, on a floating base."""

from typing import Any
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf

WIDEST_GYRATION = 0.3
"""Metres. A solid ball with this radius of gyration is a metre wide."""
LEAST_PLACEHOLDER = 0.01
"""kg m^2. A smaller inertia changes no torque much, whether it is true or not."""
LEAST_MOMENT = 1e-9
"""kg m^2. Rounding leaves some URDFs with a negative principal moment, which Pinocchio refuses."""
_INERTIA_KEYS = (("ixx", "ixy", "ixz"), ("ixy", "iyy", "iyz"), ("ixz", "iyz", "izz"))


def build_model(urdf: Urdf) -> Any:
    """Return the model, whose joints have the URDF's names. Each has one angle, also a mimic or a continuous one.

    It is built link by link, because Pinocchio's own parser prints its complaints and refuses some usable files.
    """
    import pinocchio

    inertials = _inertials(urdf)
    model = pinocchio.Model()

    def add_link(link: str, carrier: int, link_to_carrier: Array) -> None:
        if link in inertials:
            model.appendBodyToJoint(carrier, pinocchio.Inertia(*inertials[link]), pinocchio.SE3(link_to_carrier))
        for joint in urdf.joints:
            if joint.parent != link:
                continue
            joint_to_carrier = link_to_carrier @ joint.origin
            if joint.kind == "fixed":
                add_link(joint.child, carrier, joint_to_carrier)
                continue
            slides = joint.kind == "prismatic"
            kind = pinocchio.JointModelPrismaticUnaligned if slides else pinocchio.JointModelRevoluteUnaligned
            added = model.addJoint(carrier, kind(*joint.axis.tolist()), pinocchio.SE3(joint_to_carrier), joint.name)
            add_link(joint.child, added, np.eye(4))

    base = model.addJoint(0, pinocchio.JointModelFreeFlyer(), pinocchio.SE3.Identity(), "floating base")
    add_link(urdf.root, base, np.eye(4))
    return model


def placeholder_inertias(urdf: Urdf) -> list[str]:
    """Return the moving links whose inertia is the same about every axis, and far too large for their mass."""
    links = []
    for link, (mass, _, inertia) in _inertials(urdf).items():
        is_large = inertia[0, 0] >= max(mass * WIDEST_GYRATION**2, LEAST_PLACEHOLDER)
        if is_large and np.allclose(inertia, inertia[0, 0] * np.eye(3)) and urdf.chain(link):
            links.append(link)
    return links


def _inertials(urdf: Urdf) -> dict[str, tuple[float, Array, Array]]:
    elements = {link.attrib["name"]: link.find("inertial") for link in xml.fromstring(urdf.text).findall("link")}
    return {link: _mass_centre_and_inertia(element, link) for link, element in elements.items() if element is not None}


def _mass_centre_and_inertia(inertial: xml.Element, link: str) -> tuple[float, Array, Array]:
    """The centre (3,) and the inertia (3, 3) about it are in the link's frame."""

    def numbers(tag: str, key: str, default: str) -> list[float]:
        element = inertial.find(tag)
        return [float(word) for word in (default if element is None else element.get(key, default)).split()]

    damaged = BallError(f"the <inertial> of the link {link} is damaged; correct it")
    try:
        (mass,) = numbers("mass", "value", "0")
        centre = np.reshape(numbers("origin", "xyz", "0 0 0"), 3)
        roll_pitch_yaw = np.reshape(numbers("origin", "rpy", "0 0 0"), 3)
        inertia = np.reshape([numbers("inertia", key, "0") for row in _INERTIA_KEYS for key in row], (3, 3))
    except ValueError:
        raise damaged from None
    if mass < 0 or not np.isfinite([mass, *centre, *roll_pitch_yaw, *inertia.ravel()]).all():
        raise damaged
    inertial_to_link = rot.to_matrix(rot.from_euler("zyx", roll_pitch_yaw[::-1]))
    moments, axes = np.linalg.eigh(inertial_to_link @ inertia @ inertial_to_link.T)
    inertia = axes * np.maximum(moments, LEAST_MOMENT) @ axes.T
    return mass, centre, (inertia + inertia.T) / 2
