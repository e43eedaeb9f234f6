"""The shape of a humanoid's foot: the sole that it stands on, and the place on the instep that strikes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf, Visual

SOLE_THICKNESS = 0.002
"""Metres above a foot's lowest point within which its shapes count as the sole."""
INSTEP_SHARE = 0.8
"""How far from the ankle to the toes the strike lands. Nearer, the ball meets the shin; further, the ankle gives."""
INSTEP_PATCH = 3e-4
"""Metres. The facets that lie within this of the struck point give its normal together."""


@dataclass(frozen=True, eq=False)
class Foot:
    """The sole's frame is at its middle, with x toward the toes and z up, and so is level when the robot stands.

    `sole_to_link` (4, 4) places that frame in the `link`. `half_size` (2,) is that of the sole's rectangle, in
    metres. `instep` and its `normal` are in the sole's frame.
    """

    link: str
    sole_to_link: Array
    half_size: Array
    instep: Array
    normal: Array


def outer_shapes(urdf: Urdf, link: str) -> list[Visual]:
    """Return the shapes of a foot that a ball meets. They are the visual ones, as many feet collide only by studs."""
    return _on_body(urdf, link, urdf.visuals) or _on_body(urdf, link, urdf.collisions())


def standing_shapes(urdf: Urdf, link: str) -> list[Visual]:
    """Return the shapes of a foot that the floor meets."""
    return _on_body(urdf, link, urdf.collisions()) or _on_body(urdf, link, urdf.visuals)


def measure_foot(urdf: Urdf, link: str, facing: Array) -> Foot:
    """`facing` (3, 3) has the robot's forward, left and up as columns. Its soles are level when all joints are zero."""
    if not outer_shapes(urdf, link):
        raise BallError(f"{urdf.name}: the foot {link} has no shape; give it a <visual> or a <collision>")
    link_poses = urdf.link_poses(np.zeros(len(urdf.moving)))
    ankle = link_poses[link][:3, 3]

    def points(shapes: list[Visual]) -> Array:
        """Return their corners from the ankle, along the robot's forward, left and up."""
        corners = [shape.mesh().apply_transform(link_poses[shape.link]).vertices for shape in shapes]
        return (np.vstack(corners) - ankle) @ facing

    standing = points(standing_shapes(urdf, link))
    lowest = standing[:, 2].min()
    sole = standing[standing[:, 2] < lowest + SOLE_THICKNESS, :2]
    middle = np.append((sole.min(axis=0) + sole.max(axis=0)) / 2, lowest)
    level_to_link = link_poses[link][:3, :3].T @ facing
    sole_to_link = np.eye(4)
    sole_to_link[:3, :3] = level_to_link
    sole_to_link[:3, 3] = level_to_link @ middle

    outer = points(outer_shapes(urdf, link))
    instep, normal = _top_of_hull(outer, x=INSTEP_SHARE * outer[:, 0].max(), y=middle[1])
    return Foot(link, sole_to_link, np.ptp(sole, axis=0) / 2, instep - middle, normal)


def _on_body(urdf: Urdf, link: str, shapes: list[Visual]) -> list[Visual]:
    """Return those on a link, and on the links that are fixed to it."""
    return [shape for shape in shapes if urdf.chain(shape.link) == urdf.chain(link)]


def _top_of_hull(points: Array, *, x: float, y: float) -> tuple[Array, Array]:
    """Return the highest point of the convex hull above (x, y), and the normal there, which leans only forward."""
    planes = ConvexHull(points).equations
    planes = planes[planes[:, 2] > 0.1]
    heights = -(planes[:, 0] * x + planes[:, 1] * y + planes[:, 3]) / planes[:, 2]
    normal = planes[heights < heights.min() + INSTEP_PATCH, :3].mean(axis=0)
    return np.array([x, y, heights.min()]), rot.unit(normal * [1, 0, 1])
