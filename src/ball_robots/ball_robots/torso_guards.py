"""Keeping two arms out of each other, their torso, and whatever it stands on. Positions are in the world."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.collisions import Clearances
from ball_robots.sites import BodySites
from ball_robots.tree import Tree

TRUNK_RADIUS = 0.62
"""As a share of the way from the chest to a shoulder."""
HEAD_RADIUS = 0.7
"""As a share of the trunk's radius."""
ARM_RADIUS = 0.08
"""As a share of the arm's length."""
LEDGE_DEPTH = 0.4
"""As a share of the arm's length. What juts out further under the shoulders than this is a base, and not a chest."""
BRAKING = 0.1
"""How hard a site can brake, in m/s^2 for each rad/s^2 of the slowest joint's acceleration."""
CLOSING_SHARE = 0.5
"""The share of a gap that one step may close."""


class TorsoGuards:
    """`ledge` is the height that the hands stay above: the floor, or the top of a base that juts out under them."""

    def __init__(self, tree: Tree, sites: BodySites, root_to_world: Array, positions: Array) -> None:
        names = list(sites.by_name)
        trunk_radius = TRUNK_RADIUS * sites.distance("l_shoulder", "chest")
        arm_radius = ARM_RADIUS * sites.arm_length
        guards = [
            (f"{side}_{part}", start, end, radius + arm_radius)
            for side, other in zip(SIDES, reversed(SIDES))
            for part in ("elbow", "forearm", "hand")
            for start, end, radius in (
                ("pelvis", "chest", trunk_radius),
                ("chest", "head", HEAD_RADIUS * trunk_radius),
                (f"{other}_elbow", f"{other}_hand", arm_radius),
            )
        ]
        self._sites = np.array([[names.index(name) for name in guard[:3]] for guard in guards]).T
        self._distances = np.array([guard[3] for guard in guards])

        chest = positions[names.index("chest")]
        base = tree.outline(tree.links_fixed_to(tree.urdf.root)) @ root_to_world[:3, :3].T + root_to_world[:3, 3]
        juts_out = base[:, 0] > chest[0] + trunk_radius + arm_radius
        is_low = base[:, 2] < chest[2] - LEDGE_DEPTH * sites.arm_length
        self.ledge = float(base[juts_out & is_low, 2].max(initial=0.0))
        self._low_sites = np.array(
            [names.index(f"{side}_{part}") for side in SIDES for part in ("elbow", "hand", "tip")]
        )
        self._lowest = self.ledge + arm_radius

    def clearances(self, positions: Array) -> Clearances:
        points, starts, ends = positions[self._sites]
        axes = ends - starts
        offsets = points - starts
        along = (rot.dot(offsets, axes) / (rot.dot(axes, axes) + 1e-12)).clip(0, 1)
        outward = offsets - axes * along[:, None]
        distances = rot.norm(outward)
        return Clearances(distances - self._distances, outward / (distances[:, None] + 1e-9), along)

    def constraints(
        self, positions: Array, jacobians: Array, seconds: float, acceleration: float
    ) -> tuple[Array, Array]:
        """Return `rows` and `least`, such that after a step x with `rows @ x >= least` each site can stop in time."""
        gaps, outward, along = self.clearances(positions)
        point, start, end = jacobians[self._sites]
        parting = (outward[:, None] @ (point - start - (end - start) * along[:, None, None]))[:, 0]
        gaps = np.append(gaps, positions[self._low_sites, 2] - self._lowest)
        stoppable = seconds * np.sqrt(2 * BRAKING * acceleration * abs(gaps))
        closing = np.sign(gaps) * np.minimum(CLOSING_SHARE * abs(gaps), stoppable)
        return np.vstack([parting, jacobians[self._low_sites, 2]]), -closing
