"""The avatar's solid body: capsules fixed to its joints. What is drawn is what a ball touches."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import FORWARD, LEFT, UP, Array
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, SIDES, TOE_HEIGHT, Skeleton
from ball_motion.take import Take

PALM_RADIUS = 0.018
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
        """The capsules' ends in the world: (frames, capsules, 2, 3)."""
        carriers, table = self._axes_table
        terms = np.hstack([rot.squares(take.rotations[:, carriers]).reshape(len(take), -1), take.root])
        return (terms @ table).reshape(len(take), -1, 2, 3)

    @cached_property
    def _axes_table(self) -> tuple[Array, Array]:
        """The joints that move any capsule, and the ends as linear in their `rotations.squares` and the root."""
        own = np.einsum("cj,cetx->jtcex", np.eye(len(JOINTS))[self.joints], rot.rotation_table(self.ends))
        table = own + self.skeleton.fk_table.reshape(len(JOINTS), 10, -1, 3)[:, :, self.joints, None]
        carriers = np.flatnonzero(table.any(axis=(1, 2, 3, 4)))
        rows = table[carriers].reshape(-1, self.ends.size)
        return carriers, np.vstack([rows, np.tile(np.eye(3), 2 * len(self.joints))])

    def gaps(self, axes: Array, points: Array) -> tuple[Array, Array]:
        """From each capsule's surface to points (..., 3): the gap (..., capsules), and the axis's nearest point."""
        start = np.ascontiguousarray(axes[..., 0, :])
        along, offset = axes[..., 1, :] - start, points[..., None, :] - start
        share = np.minimum(np.maximum(rot.dot(offset, along) / np.maximum(rot.dot(along, along), 1e-12), 0), 1)
        nearest = share.repeat(3).reshape(offset.shape) * along
        return rot.norm(offset - nearest) - self.radii, start + nearest


def palm_normal(side: str) -> Array:
    """Out of the palm, in the hand's frame."""
    return -SIDE_SIGN[side] * LEFT


@lru_cache(maxsize=32)
def part_of(skeleton: Skeleton, joints: tuple[int, ...]) -> Body:
    """Only the capsules of some joints."""
    body = body_of(skeleton)
    kept = np.flatnonzero(np.isin(body.joints, joints))
    return Body(skeleton, body.joints[kept], body.ends[kept], body.radii[kept], tuple(body.materials[n] for n in kept))


@lru_cache(maxsize=16)
def body_of(skeleton: Skeleton) -> Body:
    """A mannequin of the skeleton's proportions."""
    size, zero = skeleton.scale, np.zeros(3)
    parts: list[tuple[str, Array, Array, float, str]] = []

    def bone(child: str) -> Array:
        return skeleton.offsets[INDEX[child]]

    shoulder = bone("l_clavicle") + bone("l_shoulder")
    collar = shoulder * [1, 0, 1]
    parts += [
        ("pelvis", bone("l_hip") * 0.65 + UP * 0.02, bone("r_hip") * 0.65 + UP * 0.02, 0.098 * size, "shorts"),
        ("chest", shoulder - LEFT * 0.04, (shoulder - LEFT * 0.04) * [1, -1, 1], 0.058 * size, "shirt"),
        ("chest", collar, bone("neck"), 0.046 * size, "skin"),
        ("neck", zero, bone("head"), 0.044 * size, "skin"),
        ("head", np.array([0.025, 0, 0.035]) * size, np.array([0.015, 0, 0.085]) * size, 0.079 * size, "skin"),
        ("head", np.array([-0.008, 0, 0.092]) * size, np.array([0.015, 0, 0.104]) * size, 0.081 * size, "hair"),
        ("head", np.array([0.101, 0, 0.04]) * size, np.array([0.092, 0, 0.062]) * size, 0.012 * size, "skin"),
    ]
    for side in SIDES:
        out = SIDE_SIGN[side] * LEFT * size
        eye = np.array([0.087, 0, 0.07]) * size + 0.03 * out
        upper_arm, forearm = bone(f"{side}_elbow"), bone(f"{side}_wrist")
        thigh, shin, foot = bone(f"{side}_knee"), bone(f"{side}_ankle"), bone(f"{side}_toe")
        heel = np.array([-0.03 * size, 0, 0.038 - skeleton.ankle_height])
        ball_of_foot = UP * (0.038 - TOE_HEIGHT)
        across = FORWARD * 0.02 * size
        parts += [
            ("head", eye, eye + UP * 0.004, 0.01 * size, "hair"),
            ("spine", 0.035 * out, bone("chest") + 0.04 * out, 0.09 * size, "shirt"),
            ("chest", 0.042 * out, collar - UP * 0.05 * size + 0.06 * out, 0.096 * size, "shirt"),
            (f"{side}_shoulder", zero, upper_arm * 0.35, 0.052 * size, "shirt"),
            (f"{side}_shoulder", upper_arm * 0.35, upper_arm, 0.041 * size, "skin"),
            (f"{side}_elbow", zero, forearm * 0.45, 0.037 * size, "skin"),
            (f"{side}_elbow", forearm * 0.45, forearm * 0.97, 0.028 * size, "skin"),
            (f"{side}_hand", UP * 0.055 * size + across / 2, -UP * 0.075 * size + across, PALM_RADIUS, "skin"),
            (f"{side}_hand", UP * 0.07 * size, -UP * 0.085 * size, PALM_RADIUS, "skin"),
            (f"{side}_hand", UP * 0.055 * size - across / 2, -UP * 0.065 * size - across, PALM_RADIUS, "skin"),
            (f"{side}_hand", UP * 0.05 * size + across, across * 3.2, 0.013, "skin"),
            (f"{side}_hip", zero, thigh * 0.5, 0.078 * size, "shorts"),
            (f"{side}_hip", thigh * 0.5, thigh * 0.97, 0.06 * size, "skin"),
            (f"{side}_knee", shin * 0.03, shin * 0.45, 0.053 * size, "skin"),
            (f"{side}_knee", shin * 0.45, shin, 0.039 * size, "sock"),
            (f"{side}_ankle", heel, foot + ball_of_foot, 0.038, "shoe"),
            (f"{side}_ankle", UP * -0.012, foot * 0.8 + ball_of_foot, 0.038, "shoe"),
            (f"{side}_toe", UP * 0.007, UP * 0.007 + FORWARD * 0.04 * size, 0.032, "shoe"),
        ]
    joints, starts, ends, radii, materials = zip(*parts)
    return Body(
        skeleton, np.array([INDEX[joint] for joint in joints]), np.stack([starts, ends], 1), np.array(radii), materials
    )
