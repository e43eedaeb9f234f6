"""A robot at one instant, and where its links then are."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf, Visual


@dataclass(frozen=True, eq=False)
class RobotPose:
    """The root link's `position` and `rotation` in the world, and the `angles` of the URDF's moving joints."""

    urdf: Urdf
    position: Array
    rotation: Array
    angles: Array

    def links_to_world(self) -> dict[str, Array]:
        """Return each link's transform (4, 4)."""
        base_to_world = np.eye(4)
        base_to_world[:3, :3] = rot.to_matrix(self.rotation)
        base_to_world[:3, 3] = self.position
        return {link: base_to_world @ link_to_base for link, link_to_base in self.urdf.link_poses(self.angles).items()}

    def corners(self, bounds: Mapping[Visual, Array]) -> Array:
        """Return those (n, 3) of a box round each visual, in the world. Its `bounds` (2, 3) are in its link's frame."""
        links_to_world = self.links_to_world()
        corners = [
            links_to_world[visual.link] @ [*corner, 1] for visual, box in bounds.items() for corner in product(*box.T)
        ]
        return np.array(corners).reshape(-1, 4)[:, :3]
