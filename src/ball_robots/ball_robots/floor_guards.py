"""Keeping a humanoid above the floor: the corners of its soles, and the outermost points of its other parts."""

from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.sites import BodySites
from ball_robots.solver import Solver
from ball_robots.tree import Tree

MARGIN = 0.0003
"""Metres above the floor at which a step stops a sole, since no step lands exactly where it aims."""
PADDING = 0.01
"""Metres that are added round the other parts, whose shapes bulge between their outermost points."""
NEAR_SOLE, NEAR_PART = 0.2, 0.08
"""Metres. What is higher has time to brake, and is left out of the solver's problem. A foot comes down fastest."""
USUAL_RADII = {"knee": 0.07, "elbow": 0.06, "hand": 0.11, "pelvis": 0.13, "chest": 0.13, "head": 0.13}
"""The parts that are guarded, and the size of one that has no shape, as a share of the hips' height."""
KNEE_REACH, LONGEST_REACH = 0.17, 0.7
"""How far from its site a point counts, as a share of the hips' height. The first leaves out the low end of a shin,
which the sole guards. A mesh beyond the second is misplaced."""
_DIRECTIONS = rot.unit(np.array([way for way in product(range(-2, 3), repeat=3) if 2 in map(abs, way)], float))


class FloorGuards:
    """`corners` names the sites on the soles. `outlines` has the points (n, 3) of each other part, about its site."""

    def __init__(self, tree: Tree, sites: BodySites) -> None:
        names = list(sites.by_name)
        self.corners = [name for name in names if "corner" in name]
        self.outlines = {name: _outline(tree, sites, name) for name in names if name.split("_")[-1] in USUAL_RADII}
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


def _outline(tree: Tree, sites: BodySites, name: str) -> Array:
    """Return a part's furthest point in each of the directions, in its site's frame."""
    site = sites.by_name[name]
    part = name.split("_")[-1]
    chain = tree.urdf.chain(site.link)
    if part == "hand":
        links = tree.links_from(site.link)  # The fingers are at rest, and so move as one with it.
    else:
        links = [link for link in tree.poses if tree.urdf.chain(link) == chain]
    site_to_root = tree.poses[site.link] @ site.transform
    points = (tree.outline(links) - site_to_root[:3, 3]) @ site_to_root[:3, :3]
    points = points[rot.norm(points) < (KNEE_REACH if part == "knee" else LONGEST_REACH) * sites.hip_height]
    if not len(points):
        return _DIRECTIONS * USUAL_RADII[part] * sites.hip_height
    return points[(_DIRECTIONS @ points.T).argmax(axis=1)] + PADDING * _DIRECTIONS
