"""The default recogniser: a few left-to-right HMMs for each gesture, with a state a frame and skips.

States differ only in their means, and emit with a Laplace density of one fixed width. So one example is enough,
nothing is divided by a variance, and all chains are scored together, in one pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_analysis.gestures.stroke import FRAMES, features, size_of
from ball_motion import rotations as rot
from ball_motion.rotations import Array

MOST_CHAINS = 14
TILT = np.radians(20)
STAY_OR_SKIP = 0.15
"""The cost of either, over that of a step to the next state. Costs are in widths of the density."""
NO_GESTURE = 1.02
"""The mean cost of a frame under the rival of every gesture: that the movement is none."""
SHARPNESS = 22.0


@dataclass(frozen=True, eq=False)
class Chains:
    """`means` is (chains, FRAMES, 6). `owners` (chains,) index the gestures. `priors` (chains,) are costs a frame."""

    means: Array
    owners: Array
    priors: Array

    @classmethod
    def trained(cls, signals: Sequence[Sequence[Array]], *, tilted: bool = True) -> "Chains":
        """From each gesture's levelled signals. A few are varied by tilting, and many are merged by likeness."""
        means = []
        for own in signals:
            examples = np.array([features(signal) for signal in own])
            if tilted and 5 * len(own) <= MOST_CHAINS:
                tilts = rot.about(np.array([rot.FORWARD, -rot.FORWARD, rot.LEFT, -rot.LEFT]), TILT)
                examples = np.concatenate([examples, *(turned(examples, tilt) for tilt in tilts)])
            means.append(_merged(examples) if len(examples) > MOST_CHAINS else examples)
        owners = np.repeat(np.arange(len(means)), [len(own) for own in means])
        return cls(np.concatenate(means), owners, np.zeros(len(owners)))

    def joined(self, other: "Chains", owners: Array) -> "Chains":
        """With another's chains, whose gestures have these indices here."""
        return Chains(
            np.concatenate([self.means, other.means]),
            np.concatenate([self.owners, owners[other.owners]]),
            np.concatenate([self.priors, other.priors]),
        )

    def log_odds(self, signal: Array) -> Array:
        """Of each gesture against none, for a levelled signal."""
        costs = np.full(self.owners.max() + 1, np.inf)
        np.minimum.at(costs, self.owners, self._viterbi(features(signal)) + self.priors)
        return SHARPNESS * (NO_GESTURE - costs)

    @cached_property
    def _table(self) -> Array:
        """Such that [x, |x|^2, 1] times it is the squared distance from x to every state of every chain."""
        states = self.means.swapaxes(0, 1).reshape(-1, 6)
        squares = (states**2).sum(axis=1) + 1e-4  # Keeps rounding from making a square negative.
        return np.vstack([-2 * states.T, np.ones(len(states)), squares]).astype(np.float32)

    def _viterbi(self, frames: Array) -> Array:
        """The mean cost of a frame along each chain's best path."""
        chains = len(self.owners)
        rows = np.column_stack([frames, (frames**2).sum(axis=1), np.ones(FRAMES)]).astype(np.float32)
        best = np.full((FRAMES + 2) * chains, np.inf, dtype=np.float32)
        best[chains : 2 * chains] = 0
        for frame, row in enumerate(rows):
            # Only these states can be reached by now, and still reach the last one in time.
            low, high = max(2 * frame - FRAMES + 1, 0) * chains, min(2 * frame + 1, FRAMES) * chains
            cost = np.minimum(best[low:high], best[low + 2 * chains : high + 2 * chains])
            cost += np.float32(STAY_OR_SKIP)
            np.minimum(cost, best[low + chains : high + chains], out=cost)
            np.add(cost, np.sqrt(row @ self._table[:, low:high]), out=best[low + 2 * chains : high + 2 * chains])
            if frame == 0:
                best[chains : 2 * chains] = np.inf
        return best[-chains:] / FRAMES


def turned(means: Array, rotation: Array) -> Array:
    return (means.reshape(-1, 3) @ rot.to_matrix(rotation)).reshape(means.shape)


def _merged(examples: Array) -> Array:
    """The means of groups of like examples, by Ward's clustering."""
    from scipy.cluster.hierarchy import fcluster, ward

    groups = fcluster(ward(examples.reshape(len(examples), -1)), MOST_CHAINS, "maxclust")
    means = np.array([examples[groups == group].mean(axis=0) for group in np.unique(groups)])
    return np.array([mean / (size_of(mean) / np.sqrt(2) + 1e-6) ** 0.5 for mean in means])
