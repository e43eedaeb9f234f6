"""The avatar's solid body: capsules fixed to its joints. What is drawn is what a ball touches."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.fixed_points import FixedPoints
from ball_motion.rotations import FORWARD, LEFT, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, SIDES, TOE_HEIGHT, Skeleton
from ball_motion.take import Take

PALM_RADIUS = 0.018
SHOE_RADIUS = 0.038
"""Metres. These two do not scale with the skeleton."""
LONGEST_WAIST = 0.14
"""Metres from the hips to the spine, on the standard avatar, beyond which the belly reaches down to meet them."""
COLOURS = {
    "skin": (0.87, 0.66, 0.52),
    "shirt": (0.13, 0.42, 0.78),
    "shorts": (0.13, 0.16, 0.24),
    "sock": (0.93, 0.94, 0.96),
    "shoe": (0.86, 0.24, 0.20),
    "hair": (0.20, 0.14, 0.11),
}


@dataclass(frozen=True, eq=False)
class Body:
    """For each capsule: its joint's index, its axis `ends` (2, 3) in that joint's frame, its radius and material."""

    skeleton: Skeleton
    joints: Array
    ends: Array
    radii: Array
    materials: tuple[str, ...]

    def axes(self, take: Take) -> Array:
        """Return the capsules' ends in the world: (frames, capsules, 2, 3)."""
        return self._fixed_ends.in_world(take.root, take.rotations).reshape(len(take.root), -1, 2, 3)

    @cached_property
    def _fixed_ends(self) -> FixedPoints:
        # The indices are the capsule c, its end e, the joint j, and the coordinate x.
        is_on_joint = np.eye(len(JOINTS))[self.joints]
        from_joint = np.einsum("cj,cex->cejx", is_on_joint, self.ends)
        to_joint = self.skeleton.levers[self.joints, None]
        return FixedPoints((to_joint + from_joint).reshape(-1, len(JOINTS), 3))

    def gaps(self, axes: Array, points: Array) -> tuple[Array, Array]:
        """Return each capsule's gap (..., capsules) to points (..., 3), and the nearest point of its axis."""
        start = np.ascontiguousarray(axes[..., 0, :])
        along = axes[..., 1, :] - start
        offset = points[..., None, :] - start
        share = rot.dot(offset, along) / np.maximum(rot.dot(along, along), 1e-12)
        share = np.minimum(np.maximum(share, 0), 1)
        nearest = share.repeat(3).reshape(offset.shape) * along  # This is faster than broadcasting a short axis.
        return rot.norm(offset - nearest) - self.radii, start + nearest


def palm_normal(side: str) -> Array:
    """Return the direction out of the palm, in the hand's frame."""
    return -SIDE_SIGN[side] * LEFT


@lru_cache(maxsize=128)
def part_of(skeleton: Skeleton, joints: tuple[int, ...]) -> Body:
    """Return a body with only the capsules of some joints."""
    body = body_of(skeleton)
    kept = np.flatnonzero(np.isin(body.joints, joints))
    materials = tuple(body.materials[capsule] for capsule in kept)
    return Body(skeleton, body.joints[kept], body.ends[kept], body.radii[kept], materials)


@lru_cache(maxsize=64)  # More than a scene has players, or each tick would build every body anew.
def body_of(skeleton: Skeleton) -> Body:
    """Return a mannequin of the skeleton's proportions, with any capsules that the skeleton has had measured."""
    capsules = _middle(skeleton)
    for side in SIDES:
        capsules += _flank(skeleton, side) + _arm(skeleton, side) + _leg(skeleton, side)
    ends, radii = skeleton.capsules or (
        np.array([(capsule.start, capsule.end) for capsule in capsules]),
        np.array([capsule.radius for capsule in capsules]),
    )
    return Body(
        skeleton,
        joints=np.array([INDEX[capsule.joint] for capsule in capsules]),
        ends=ends,
        radii=radii,
        materials=tuple(capsule.material for capsule in capsules),
    )


class _Capsule(NamedTuple):
    """Its ends are in its joint's frame. The figures below are metres on the standard avatar."""

    joint: str
    start: Array
    end: Array
    radius: float
    material: str


_AT_JOINT = np.zeros(3)


def _bone(skeleton: Skeleton, end: str) -> Array:
    return skeleton.offsets[INDEX[end]]


def _left_shoulder(skeleton: Skeleton) -> Array:
    """Return the left shoulder in the chest's frame."""
    return _bone(skeleton, "l_clavicle") + _bone(skeleton, "l_shoulder")


def _middle(skeleton: Skeleton) -> list[_Capsule]:
    """Return the hips, the shoulder line, the neck, the face, the hair and the nose."""
    size = skeleton.scale
    left_hip, right_hip = (_bone(skeleton, f"{side}_hip") * 0.65 + UP * 0.02 for side in SIDES)
    shoulder = _left_shoulder(skeleton) - LEFT * 0.04
    collar = _left_shoulder(skeleton) * [1, 0, 1]
    return [
        _Capsule("pelvis", left_hip, right_hip, 0.098 * size, "shorts"),
        _Capsule("chest", shoulder, shoulder * [1, -1, 1], 0.058 * size, "shirt"),
        _Capsule("chest", collar, _bone(skeleton, "neck"), 0.046 * size, "skin"),
        _Capsule("neck", _AT_JOINT, _bone(skeleton, "head"), 0.044 * size, "skin"),
        _Capsule("head", np.array([0.025, 0, 0.035]) * size, np.array([0.015, 0, 0.085]) * size, 0.079 * size, "skin"),
        _Capsule("head", np.array([-0.008, 0, 0.092]) * size, np.array([0.015, 0, 0.104]) * size, 0.081 * size, "hair"),
        _Capsule("head", np.array([0.101, 0, 0.04]) * size, np.array([0.092, 0, 0.062]) * size, 0.012 * size, "skin"),
    ]


def _flank(skeleton: Skeleton, side: str) -> list[_Capsule]:
    """Return one eye, and one side of the belly and of the chest."""
    size = skeleton.scale
    outward = SIDE_SIGN[side] * LEFT * size
    eye = np.array([0.087, 0, 0.07]) * size + 0.03 * outward
    collar = _left_shoulder(skeleton) * [1, 0, 1]
    waist = 0.035 * outward - UP * max(_bone(skeleton, "spine")[2] - LONGEST_WAIST * size, 0.0)
    return [
        _Capsule("head", eye, eye + UP * 0.004, 0.01 * size, "hair"),
        _Capsule("spine", waist, _bone(skeleton, "chest") + 0.04 * outward, 0.09 * size, "shirt"),
        _Capsule("chest", 0.042 * outward, collar - UP * 0.05 * size + 0.06 * outward, 0.096 * size, "shirt"),
    ]


def _arm(skeleton: Skeleton, side: str) -> list[_Capsule]:
    """Each bone is two capsules, so that it tapers. The palm is three side by side, and the thumb a fourth."""
    size = skeleton.scale
    upper_arm = _bone(skeleton, f"{side}_elbow")
    forearm = _bone(skeleton, f"{side}_wrist")
    across = FORWARD * 0.02 * size
    return [
        _Capsule(f"{side}_shoulder", _AT_JOINT, upper_arm * 0.35, 0.052 * size, "shirt"),
        _Capsule(f"{side}_shoulder", upper_arm * 0.35, upper_arm, 0.041 * size, "skin"),
        _Capsule(f"{side}_elbow", _AT_JOINT, forearm * 0.45, 0.037 * size, "skin"),
        _Capsule(f"{side}_elbow", forearm * 0.45, forearm * 0.97, 0.028 * size, "skin"),
        _Capsule(f"{side}_hand", UP * 0.055 * size + across / 2, -UP * 0.075 * size + across, PALM_RADIUS, "skin"),
        _Capsule(f"{side}_hand", UP * 0.07 * size, -UP * 0.085 * size, PALM_RADIUS, "skin"),
        _Capsule(f"{side}_hand", UP * 0.055 * size - across / 2, -UP * 0.065 * size - across, PALM_RADIUS, "skin"),
        _Capsule(f"{side}_hand", UP * 0.05 * size + across, across * 3.2, 0.013, "skin"),
    ]


def _leg(skeleton: Skeleton, side: str) -> list[_Capsule]:
    """Each bone is two capsules, so that it tapers. The shoe is a sole, an instep and a toe cap."""
    size = skeleton.scale
    thigh = _bone(skeleton, f"{side}_knee")
    shin = _bone(skeleton, f"{side}_ankle")
    foot = _bone(skeleton, f"{side}_toe")
    heel = np.array([-0.03 * size, 0, SHOE_RADIUS - skeleton.ankle_height])
    ball_of_foot = UP * (SHOE_RADIUS - TOE_HEIGHT)
    return [
        _Capsule(f"{side}_hip", _AT_JOINT, thigh * 0.5, 0.078 * size, "shorts"),
        _Capsule(f"{side}_hip", thigh * 0.5, thigh * 0.97, 0.06 * size, "skin"),
        _Capsule(f"{side}_knee", shin * 0.03, shin * 0.45, 0.053 * size, "skin"),
        _Capsule(f"{side}_knee", shin * 0.45, shin, 0.039 * size, "sock"),
        _Capsule(f"{side}_ankle", heel, foot + ball_of_foot, SHOE_RADIUS, "shoe"),
        _Capsule(f"{side}_ankle", UP * -0.012, foot * 0.8 + ball_of_foot, SHOE_RADIUS, "shoe"),
        _Capsule(f"{side}_toe", UP * 0.007, UP * 0.007 + FORWARD * 0.04 * size, 0.032, "shoe"),
    ]
