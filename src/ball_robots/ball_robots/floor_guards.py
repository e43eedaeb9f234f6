"""Keeping a humanoid above the floor: the corners of its soles, and the outermost points of its other parts."""

from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.anatomy import Anatomy
from ball_robots.solver import Site, Solver
from ball_robots.tree import Tree

MARGIN = 0.0003
"""Metres above the floor at which a step stops a sole, since no step lands exactly where it aims."""
PADDING = 0.01
"""Metres that are added round the other parts, whose shapes bulge between their outermost points."""
NEAR_SOLE, NEAR_PART = 0.2, 0.08
"""Metres. What is higher has time to brake, and is left out of the solver's problem. A foot comes down fastest."""
USUAL_RADII = {
    "thigh": 0.07,
    "knee": 0.07,
    "upperarm": 0.05,
    "elbow": 0.06,
    "hand": 0.11,
    "pelvis": 0.13,
    "chest": 0.13,
    "head": 0.13,
}
"""The parts that are guarded, and the size of one that has no shape, as a share of the hips' height."""
KNEE_REACH, LONGEST_REACH = 0.17, 0.7
"""How far from its site a point counts, as a share of the hips' height. The first leaves out the low end of a shin,
which the sole guards. A mesh beyond the second is misplaced."""
_DIRECTIONS = rot.unit(np.array([way for way in product(range(-2, 3), repeat=3) if 2 in map(abs, way)], float))


def upper_limb_sites(tree: Tree, anatomy: Anatomy) -> dict[str, Site]:
    """Return a site half way along each thigh and upper arm, which carry no task but can touch the floor."""
    sites = {}
    for part, limbs in (("thigh", anatomy.legs), ("upperarm", anatomy.arms)):
        for side, limb in zip(SIDES, limbs):
            site_to_root = np.eye(4)
            site_to_root[:3, 3] = (limb.base + tree.position(limb.middle.child)) / 2
            link = limb.middle.parent
            sites[f"{side}_{part}"] = Site(link, np.linalg.inv(tree.poses[link]) @ site_to_root)
    return sites


class FloorGuards:
    """`corners` names the sites on the soles. `outlines` has the points (n, 3) of each other part, about its site."""

    def __init__(self, tree: Tree, sites: dict[str, Site], hip_height: float) -> None:
        names = list(sites)
        self.corners = [name for name in names if "corner" in name]
        parts = {name: name.rpartition("_")[2] for name in names}
        self.outlines = {
            name: _outline(tree, sites[name], part, hip_height) for name, part in parts.items() if part in USUAL_RADII
        }
        self._corner_sites = np.array([names.index(name) for name in self.corners])
        self._part_sites = np.array([names.index(name) for name in self.outlines])
        self._points = np.array(list(self.outlines.values()))
        self._near_heights = rot.norm(self._points).max(axis=1) + NEAR_PART

    def lowest(self, solver: Solver) -> float:
        """Return the height of the lowest guarded point."""
        heights = solver.positions[:, 2]
        lowest = heights.take(self._corner_sites).min()
        if self._has_low_part(heights):
            part_heights = heights[self._part_sites, None] + self._offsets(solver)[..., 2]
            return min(lowest, part_heights.min() + PADDING / 2)
        return lowest

    def constraints(self, solver: Solver, heights: Array, seconds: float, braking: float) -> tuple[Array, Array]:
        """Return `rows` and `least`, such that after a step x with `rows @ x >= least` every point can stop in time.

        `heights` are those of all the sites, and `braking` is in m/s^2.
        """
        linear, angular = solver.jacobians()
        corners = self._corner_sites[heights.take(self._corner_sites) < NEAR_SOLE]
        rows = linear[:, 2].take(corners, axis=0)
        room = heights.take(corners) - MARGIN
        if self._has_low_part(heights):
            offsets = self._offsets(solver)
            point_heights = heights[self._part_sites, None] + offsets[..., 2]
            parts, points = np.nonzero(point_heights < NEAR_PART)
            sites = self._part_sites[parts]
            x, y, _ = offsets[parts, points].T[..., None]
            rows = np.concatenate([rows, linear[sites, 2] + y * angular[sites, 0] - x * angular[sites, 1]])
            room = np.concatenate([room, point_heights[parts, points]])
        return rows, -np.minimum(room, np.sqrt(2 * braking * seconds**2 * abs(room)))

    def _has_low_part(self, heights: Array) -> bool:
        return bool((heights.take(self._part_sites) < self._near_heights).any())

    def _offsets(self, solver: Solver) -> Array:
        """Return the vectors (parts, points, 3) from each part's site to its points, in the world."""
        return self._points @ solver.rotations[self._part_sites].swapaxes(1, 2)


def _outline(tree: Tree, site: Site, part: str, hip_height: float) -> Array:
    """Return a part's furthest point in each of the directions, in its site's frame."""
    chain = tree.urdf.chain(site.link)
    if part == "hand":
        links = tree.links_from(site.link)  # The fingers are at rest, and so move as one with it.
    else:
        links = [link for link in tree.poses if tree.urdf.chain(link) == chain]
    site_to_root = tree.poses[site.link] @ site.transform
    points = (tree.outline(links) - site_to_root[:3, 3]) @ site_to_root[:3, :3]
    points = points[rot.norm(points) < (KNEE_REACH if part == "knee" else LONGEST_REACH) * hip_height]
    if not len(points):
        return _DIRECTIONS * USUAL_RADII[part] * hip_height
    return points[(_DIRECTIONS @ points.T).argmax(axis=1)] + PADDING * _DIRECTIONS
