"""Where a robot's links are in the world."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf


def links_to_world(urdf: Urdf, base_position: Array, base_rotation: Array, angles: Array) -> dict[str, Array]:
    """Return each link's transform (4, 4), given the root link's pose and the angles of the moving joints."""
    base_to_world = np.eye(4)
    base_to_world[:3, :3] = rot.to_matrix(base_rotation)
    base_to_world[:3, 3] = base_position
    return {link: base_to_world @ link_to_base for link, link_to_base in urdf.link_poses(angles).items()}
