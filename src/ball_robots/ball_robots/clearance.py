"""How far a robot's links are from each other and from the floor. Distances are in metres, and negative in overlap.

They are measured between convex hulls, by coal. It comes with Pinocchio, in the extra `robot`, so it is imported only
when it is needed.
"""

import importlib
import importlib.util
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Joint, Urdf
from ball_robots.hulls import Hull, link_hulls

NEIGHBOUR_JOINTS = 2
"""Links that are no more joints apart than this nest in each other, so only their joints' ranges part them."""
UPRIGHT = 0.9999
"""The upward part of an axis beyond which turning about it changes no height."""


class Gap(NamedTuple):
    """`links` are the two that are nearest each other, or the one that is nearest the floor.

    Where there is nothing to measure, the distance is infinite and there are no links.
    """

    metres: float
    links: tuple[str, ...]


NO_GAP = Gap(np.inf, ())


class Clearance:
    """Measures poses of one robot. Arrays of angles are over the URDF's moving joints.

    Pairs of links are left out if they are neighbours, or overlap in the zero pose or in the `rest` pose. `free` has
    the indices of the joints that will move, by default all. What those cannot bring closer is left out too.
    `warnings` say which shapes could not be used.
    """

    def __init__(self, urdf: Urdf, rest: Array | None = None, *, free: Iterable[int] | None = None) -> None:
        self._urdf = urdf
        hulls, self.warnings = link_hulls(urdf)
        self._hulls = hulls
        self._request = _coal().DistanceRequest()
        self._result = _coal().DistanceResult()
        self._convexes = [_convex(hull) for hull in hulls]

        # Each hull's bounding box, in its link's frame, tells cheaply which pairs cannot be the nearest.
        lows = np.array([hull.corners.min(axis=0) for hull in hulls]).reshape(-1, 3)
        highs = np.array([hull.corners.max(axis=0) for hull in hulls]).reshape(-1, 3)
        self._box_centres = (lows + highs) / 2
        self._box_halves = (highs - lows) / 2

        free_names = set(urdf.names if free is None else (urdf.names[index] for index in free))
        movers = {joint for joint in urdf.moving if (joint.mimic[0] if joint.mimic else joint.name) in free_names}
        zero = urdf.with_mimics(np.zeros(len(urdf.names)))
        self._pairs = self._pairs_that_can_meet(movers)
        for angles in (zero, zero if rest is None else rest):
            self._leave_out(np.ones(len(self._pairs), dtype=bool), angles, within=0.0)
        self._can_sink = self._hulls_that_can_sink(movers, zero)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Clearance":
        """coal's objects cannot be copied. Measuring changes nothing, so the copies of an owner can share this."""
        return self

    def between_links(self, angles: Array, *, within: float = np.inf) -> Gap:
        """Return the least gap between two links. It is quicker to look only for one that is `within` a distance."""
        link_to_root = self._placed(angles)
        bounds = self._least_possible_gaps(link_to_root)
        transforms: dict[int, Any] = {}
        least = NO_GAP
        for index in np.argsort(bounds).tolist():
            if bounds[index] >= min(least.metres, within):
                break
            one, other = self._pairs[index].tolist()
            metres = self._distance(one, other, link_to_root, transforms)
            if metres < min(least.metres, within):
                least = Gap(metres, (self._hulls[one].link, self._hulls[other].link))
        return least

    def above_floor(
        self, angles: Array, base: Array | None = None, *, floor: float = 0.0, is_fixed: bool = False
    ) -> Gap:
        """Return the least height of a link above a level floor, which is at the height `floor`.

        `base` (7,) is the root link's position and quaternion. Without it, the root link is fixed at the origin. Of a
        robot whose base `is_fixed`, only links count whose height the free joints can change.
        """
        link_to_world = self._placed(angles)
        counted = self._can_sink if is_fixed or base is None else np.arange(len(self._hulls))
        if base is not None:
            root_to_world = np.eye(4)
            root_to_world[:3, :3] = rot.to_matrix(base[3:])
            root_to_world[:3, 3] = base[:3]
            link_to_world = root_to_world @ link_to_world

        ups = link_to_world[:, 2, :3]  # The world's vertical, in each link's frame.
        heights = link_to_world[:, 2, 3] - floor
        bounds = heights + (ups * self._box_centres).sum(axis=1) - (abs(ups) * self._box_halves).sum(axis=1)
        least = NO_GAP
        for index in counted[np.argsort(bounds[counted])].tolist():
            if bounds[index] >= least.metres:
                break
            hull = self._hulls[index]
            metres = float(heights[index] + (hull.corners @ ups[index]).min())
            if metres < least.metres:
                least = Gap(metres, (hull.link,))
        return least

    def leave_out_nested(self, angles: Array, within: float) -> None:
        """Leave out the links that are all but neighbours, and `within` a distance of each other in a pose.

        Such a link sits in a hollow of the other, as an upper arm does in an armpit, and a hull fills that hollow.
        """
        chains = [set(self._urdf.chain(hull.link)) for hull in self._hulls]
        is_near = [len(chains[one] ^ chains[other]) == NEIGHBOUR_JOINTS + 1 for one, other in self._pairs.tolist()]
        self._leave_out(np.array(is_near, dtype=bool), angles, within)

    def _pairs_that_can_meet(self, movers: set[Joint]) -> Array:
        chains = [set(self._urdf.chain(hull.link)) for hull in self._hulls]
        pairs = []
        for one, other in combinations(range(len(chains)), 2):
            joints_between = chains[one] ^ chains[other]
            if len(joints_between) > NEIGHBOUR_JOINTS and joints_between & movers:
                pairs.append((one, other))
        return np.array(pairs, dtype=int).reshape(-1, 2)

    def _leave_out(self, is_candidate: Array, angles: Array, within: float) -> None:
        """Leave out each two links of which a candidate pair of hulls is `within` a distance in a pose."""
        link_to_root = self._placed(angles)
        transforms: dict[int, Any] = {}
        links = [hull.link for hull in self._hulls]
        too_near = {
            frozenset([links[one], links[other]])
            for one, other in self._pairs[is_candidate & (self._least_possible_gaps(link_to_root) <= within)].tolist()
            if self._distance(one, other, link_to_root, transforms) <= within
        }
        is_kept = [frozenset([links[one], links[other]]) not in too_near for one, other in self._pairs.tolist()]
        self._pairs = self._pairs[np.array(is_kept, dtype=bool)]

    def _hulls_that_can_sink(self, movers: set[Joint], zero: Array) -> Array:
        link_to_root = self._urdf.link_poses(zero)
        lifters = set()
        for joint in movers:
            is_upright = abs(link_to_root[joint.child][2, :3] @ joint.axis) > UPRIGHT
            if joint.kind == "prismatic" or not is_upright:
                lifters.add(joint)
        return np.flatnonzero([bool(lifters.intersection(self._urdf.chain(hull.link))) for hull in self._hulls])

    def _placed(self, angles: Array) -> Array:
        """Return the transform (hulls, 4, 4) from each hull's link to the root."""
        link_to_root = self._urdf.link_poses(angles)
        return np.array([link_to_root[hull.link] for hull in self._hulls]).reshape(-1, 4, 4)

    def _least_possible_gaps(self, link_to_root: Array) -> Array:
        """Return, for each pair, the gap between its two boxes along the line through their centres."""
        rotations = link_to_root[:, :3, :3]
        centres = link_to_root[:, :3, 3] + np.einsum("hij,hj->hi", rotations, self._box_centres)
        half_edges = rotations * self._box_halves[:, None]
        ones, others = self._pairs.T
        offsets = centres[others] - centres[ones]
        directions = rot.unit(offsets)[:, None]
        extents = abs(directions @ half_edges[ones]) + abs(directions @ half_edges[others])
        return rot.norm(offsets) - extents.sum(axis=(1, 2))

    def _distance(self, one: int, other: int, link_to_root: Array, transforms: dict[int, Any]) -> float:
        """`transforms` keeps coal's form of `link_to_root`, for the hulls that have needed it."""
        for index in (one, other):
            if index not in transforms:
                transforms[index] = _transform(link_to_root[index])
        self._result.clear()
        convexes = self._convexes
        return _coal().distance(
            convexes[one], transforms[one], convexes[other], transforms[other], self._request, self._result
        )


@cache
def _coal() -> Any:
    """It is named hppfcl beside Pinocchio 2, the last that runs on the numpy of ROS 2 Jazzy."""
    return importlib.import_module("coal" if importlib.util.find_spec("coal") else "hppfcl")


def _transform(matrix: Array) -> Any:
    coal = _coal()
    kind = coal.Transform3s if hasattr(coal, "Transform3s") else coal.Transform3f
    return kind(matrix[:3, :3].copy(), matrix[:3, 3].copy())


def _convex(hull: Hull) -> Any:
    coal = _coal()
    corners = coal.StdVec_Vec3s() if hasattr(coal, "StdVec_Vec3s") else coal.StdVec_Vec3f()
    corners.extend(list(hull.corners))
    faces = coal.StdVec_Triangle()
    faces.extend([coal.Triangle(*face) for face in hull.faces.tolist()])
    return coal.Convex(corners, faces)
