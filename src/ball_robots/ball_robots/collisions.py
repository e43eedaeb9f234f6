"""Keeping a humanoid's limbs out of each other and its trunk.

Its solid parts are capsules, sized from its proportions. Each guard keeps one site out of one capsule.
"""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.sites import BodySites

NEAR = 0.06
"""Metres. A wider gap cannot close in one step, and is left out of the solver's problem."""
CLOSING_SHARE = 0.5
"""The share of a gap that one step may close."""
THIGH_RADIUS, ARM_RADIUS = 0.07, 0.045
"""As shares of the hips' height."""
WIDEST_THIGH = 0.8
"""The largest radius of a thigh, as a share of the way from its hip to the body's middle."""
LEG_SPACING = 1.6
"""The least distance between the axes of the two legs, in radii of a thigh."""
TRUNK_RADIUS = 0.62
"""As a share of the way from the chest to a shoulder."""
HEAD_RADIUS = 0.7
"""As a share of the trunk's radius."""


class Guard(NamedTuple):
    """The site `point` stays `distance` metres from the line between the sites `start` and `end`."""

    point: str
    start: str
    end: str
    distance: float


class Clearances(NamedTuple):
    """For each guard: the gap in metres, the unit vector out of the capsule, and the share of the way along it."""

    gaps: Array
    outward: Array
    along: Array


class Collisions:
    """The `guards` of one robot. Its methods take the positions (sites, 3) of the sites `names`, in the world."""

    def __init__(self, sites: BodySites, names: list[str]) -> None:
        thigh_radius = min(THIGH_RADIUS * sites.hip_height, WIDEST_THIGH * sites.distance("l_hip", "pelvis"))
        guards = []
        for side, other in zip(SIDES, reversed(SIDES)):
            guards += _leg_guards(side, other, thigh_radius)
            if sites.arm_length:
                guards += _arm_guards(side, other, thigh_radius, sites)
        self.guards = guards
        self._distances = np.array([guard.distance for guard in guards])
        # These take the sites to each guard's point, and to its capsule's end, both from the capsule's start.
        indices = np.array([[names.index(name) for name in guard[:3]] for guard in guards])
        points, starts, ends = np.eye(len(names))[indices.T]
        self._to_offsets = points - starts
        self._to_axes = ends - starts

    def clearances(self, positions: Array) -> Clearances:
        axes = self._to_axes @ positions
        offsets = self._to_offsets @ positions
        along = np.minimum(np.maximum(rot.dot(offsets, axes) / (rot.dot(axes, axes) + 1e-12), 0), 1)
        outward = offsets - axes * along[:, None]
        distances = rot.norm(outward)
        return Clearances(distances - self._distances, outward / (distances[:, None] + 1e-9), along)

    def constraints(self, positions: Array, jacobians: Array) -> tuple[Array, Array]:
        """Return `rows` and `least`, such that a step x with `rows @ x >= least` makes no collision.

        `jacobians` (sites, 3, unknowns) are those of the positions.
        """
        gaps, outward, along = self.clearances(positions)
        (near,) = (gaps < NEAR).nonzero()
        if not len(near):
            return jacobians[:0, 0], np.zeros(0)
        shares = (self._to_offsets - self._to_axes * along[:, None]).take(near, axis=0)
        relative = (shares @ jacobians.reshape(len(jacobians), -1)).reshape(len(near), 3, -1)
        parting = (outward.take(near, axis=0)[:, None] @ relative)[:, 0]
        return parting, -CLOSING_SHARE * gaps[near]


def _leg_guards(side: str, other: str, thigh_radius: float) -> list[Guard]:
    """Keep the lower leg of one side out of the whole leg of the other."""
    return [
        Guard(f"{side}_{part}", f"{other}_{start}", f"{other}_{end}", LEG_SPACING * thigh_radius)
        for part in ("knee", "shin", "ankle", "toe")
        for start, end in (("hip", "knee"), ("knee", "ankle"), ("ankle", "toe"))
    ]


def _arm_guards(side: str, other: str, thigh_radius: float, sites: BodySites) -> list[Guard]:
    """Keep the forearm of one side out of the trunk, the head, the other forearm and both thighs."""
    trunk_radius = TRUNK_RADIUS * sites.distance("l_shoulder", "chest")
    arm_radius = ARM_RADIUS * sites.hip_height
    capsules = [
        ("pelvis", "chest", trunk_radius),
        ("chest", "head", HEAD_RADIUS * trunk_radius),
        (f"{other}_elbow", f"{other}_hand", arm_radius),
        ("l_hip", "l_knee", thigh_radius),
        ("r_hip", "r_knee", thigh_radius),
    ]
    return [
        Guard(f"{side}_{part}", start, end, radius + arm_radius)
        for part in ("elbow", "forearm", "hand")
        for start, end, radius in capsules
    ]
