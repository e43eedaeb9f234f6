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
"""How much a pose's distance from rest counts, against its distance from the rays."""
LEAST_SPACING, LONGEST_MOVE = 0.03, 0.1
"""Metres that some joint moves between two kept poses, and the most that one frame counts for."""
STANDING_SOLE, LOWEST_PELVIS, LEAST_HEAD_RISE = 0.04, 0.35, 0.1
"""Metres, of a pose that stands upright: a sole's height, the pelvis's, and the head's above that."""
LIFTED_FOOT = 0.3
"""Metres of lift over which a foot counts for less and less in where the body stands."""


def states_of(take: Take) -> Array:
    """A pose as one row: the pelvis's position, then every joint's rotation vector."""
    return np.hstack([take.root, limits.joint_vectors(take.rotations).reshape(len(take), -1)])


def pose_of(state: Array, skeleton: Skeleton) -> Take:
    return Take(skeleton, state[None, :3].copy(), to_world(rot.from_rotvec(state[3:].reshape(-1, 3)))[None], 60.0)


def centred(take: Take) -> Take:
    """Its frames that stand upright on a foot, each facing +x with its feet about the origin."""
    positions = take.positions()
    soles = feet.sole_heights(take, positions)
    pelvis_heights = take.root[:, 2]
    is_upright = (positions[:, INDEX["head"], 2] > pelvis_heights + LEAST_HEAD_RISE) & (pelvis_heights > LOWEST_PELVIS)
    kept = is_upright & (soles.min(axis=1) < STANDING_SOLE)
    take = take[kept]

    lifts = soles[kept] - soles[kept].min(axis=1, keepdims=True)
    weights = np.exp(-lifts / LIFTED_FOOT)[..., None]
    middle = (positions[kept][:, feet.ANKLES] * weights).sum(axis=1) / weights.sum(axis=1) * [1, 1, 0]
    to_forward = rot.about(rot.UP, -rot.heading(take.rotations[:, 0]))
    root = rot.rotate(to_forward, take.root - middle)
    return take.with_motion(root, rot.multiply(to_forward[:, None], take.rotations))


@dataclass(frozen=True, eq=False)
class StyleModel:
    """`states` (poses, 72) and their joint `positions` (joints, poses, 3)."""

    states: Array
    positions: Array

    @classmethod
    def trained(cls, takes: Sequence[Take]) -> "StyleModel":
        """Poses are thinned evenly by how far they move, so that standing about does not crowd the rest out."""
        standing = [take for take in map(centred, takes) if len(take)]
        states = np.concatenate([states_of(take) for take in standing])
        positions = np.concatenate([take.positions() for take in standing])
        moves = rot.norm(np.diff(positions, axis=0, prepend=positions[:1])).max(axis=1)
        moved = np.cumsum(np.minimum(moves, LONGEST_MOVE))
        spacing = max(moved[-1] / MOST_POSES, LEAST_SPACING)
        _, kept = np.unique(moved // spacing, return_index=True)
        return cls(states[kept], np.ascontiguousarray(positions[kept].swapaxes(0, 1)))

    def likeliest(self, fingers: Sequence[Finger], rest: Array | None = None) -> Array:
        """A state. Where the rays leave it open, it keeps near the joint positions `rest`."""
        misses = np.hstack([(self.positions[INDEX[own.joint]] - own.origin) @ own.across for own in fingers])
        costs = np.einsum("pc,pc->p", misses, misses)
        if rest is not None:
            from_rest = self.positions[::2] - rest[::2, None]  # Every other joint is enough, and twice as quick.
            costs = costs + REST_PULL * rot.dot(from_rest, from_rest).sum(axis=0)

        count = min(NEIGHBOURS, len(costs) - 1)
        near = np.argpartition(costs, count)[: count + 1]
        costs = costs[near] - costs[near].min()
        weights = (1 - costs / (costs.max() + 1e-9)) ** 2  # A pose's weight is zero as it joins or leaves.
        weights /= weights.sum()

        # The Gaussian over the neighbours' states and misses, conditioned on no miss.
        mean_miss = weights @ misses[near]
        mean_state = weights @ self.states[near]
        deviations = misses[near] - mean_miss
        weighted = deviations * weights[:, None]
        gain = np.linalg.solve(weighted.T @ deviations + NOISE**2 * np.eye(len(mean_miss)), mean_miss)
        return mean_state - (weighted @ gain) @ (self.states[near] - mean_state)
