"""The style model: the likeliest pose that meets some rays.

Its latent space is local: the training poses near the rays span it, and a Gaussian over them is conditioned on the
rays. So training is only gathering poses, and the answer changes smoothly as the rays move.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ball_motion import feet, limits
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, Skeleton, to_world
from ball_motion.take import Take

MOST_POSES = 4000
NEIGHBOURS = 120
NOISE = 0.05
"""Metres by which the model may miss a ray. Plain IK closes the rest."""
REST_PULL = 0.1


def states_of(take: Take) -> Array:
    """A pose as one row: the pelvis's place, then every joint's rotation vector."""
    return np.hstack([take.root, limits.joint_vectors(take.rotations).reshape(len(take), -1)])


def pose_of(state: Array, skeleton: Skeleton) -> Take:
    return Take(skeleton, state[None, :3].copy(), to_world(rot.from_rotvec(state[3:].reshape(-1, 3)))[None], 60.0)


def centred(take: Take) -> Take:
    """Its frames that stand upright on a foot, each facing +x with its feet about the origin."""
    positions = take.positions()
    soles = feet.sole_heights(take, positions)
    kept = (
        (soles.min(axis=1) < 0.04) & (positions[:, INDEX["head"], 2] > take.root[:, 2] + 0.1) & (take.root[:, 2] > 0.35)
    )
    take, back = take[kept], rot.about(rot.UP, -rot.heading(take.rotations[kept, 0]))
    weights = np.exp(-(soles[kept] - soles[kept].min(axis=1, keepdims=True)) / 0.3)[..., None]
    middle = (positions[kept][:, feet.ANKLES] * weights).sum(axis=1) / weights.sum(axis=1) * [1, 1, 0]
    return take.with_motion(rot.rotate(back, take.root - middle), rot.multiply(back[:, None], take.rotations))


@dataclass(frozen=True, eq=False)
class StyleModel:
    """`states` (poses, 72) and their joint `positions` (joints, poses, 3)."""

    states: Array
    positions: Array

    @classmethod
    def trained(cls, takes: Sequence[Take]) -> "StyleModel":
        """Poses are thinned evenly by how far they move, so that standing about does not crowd the rest out."""
        standing = [own for take in takes if len(own := centred(take))]
        states, positions = (
            np.concatenate([*map(states_of, standing)]),
            np.concatenate([t.positions() for t in standing]),
        )
        moved = np.cumsum(np.minimum(rot.norm(np.diff(positions, axis=0, prepend=positions[:1])).max(axis=1), 0.1))
        kept = np.unique(moved // max(moved[-1] / MOST_POSES, 0.03), return_index=True)[1]
        return cls(states[kept], np.ascontiguousarray(positions[kept].swapaxes(0, 1)))

    def likeliest(self, fingers: Sequence[Finger], rest: Array | None = None) -> Array:
        """A state. Where the rays leave it open, it keeps near the joint positions `rest`."""
        misses = np.hstack([(self.positions[INDEX[f.joint]] - f.origin) @ f.across for f in fingers])
        costs = np.einsum("pc,pc->p", misses, misses)
        if rest is not None:
            costs = costs + REST_PULL * rot.dot(away := self.positions[::2] - rest[::2, None], away).sum(axis=0)
        near = np.argpartition(costs, count := min(NEIGHBOURS, len(costs) - 1))[: count + 1]
        costs = costs[near] - costs[near].min()
        weights = (1 - costs / (costs.max() + 1e-9)) ** 2  # A pose's weight is zero as it joins or leaves.
        weights /= weights.sum()
        miss, mean = weights @ misses[near], weights @ self.states[near]
        spread = (misses[near] - miss) * weights[:, None]
        gain = np.linalg.solve(spread.T @ (misses[near] - miss) + NOISE**2 * np.eye(len(miss)), miss)
        return mean - (spread @ gain) @ (self.states[near] - mean)
