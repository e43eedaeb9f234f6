"""The default recogniser: a few left-to-right HMMs for each gesture, with a state a frame and skips.

States differ only in their means, and emit with a Laplace density of one fixed width. So one example is enough,
nothing is divided by a variance, and all chains are scored together, in one pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_analysis.gestures.stroke import FRAMES, features, size_of
from ball_motion import rotations as rot
from ball_motion.rotations import Array

MOST_CHAINS = 14
"""For each gesture. It bounds the time that scoring takes."""
TILTS = rot.about(np.array([rot.LEFT, -rot.LEFT, rot.FORWARD, -rot.FORWARD]), np.radians(20))
"""Where a gesture has few examples, each is also learnt pitched and rolled, as the swing of the arm makes it seem."""
STAY_OR_SKIP = 0.15
"""The cost of either, over that of a step to the next state. Costs are in widths of the density."""
NO_GESTURE = 1.02
"""The mean cost of a frame under the rival of every gesture: that the movement is none."""
SHARPNESS = 22.0
"""The log odds that a unit of mean cost is worth."""


@dataclass(frozen=True, eq=False)
class Chains:
    """`means` is (chains, FRAMES, 6). `owners` (chains,) index the gestures. `priors` (chains,) are costs a frame."""

    means: Array
    owners: Array
    priors: Array

    @classmethod
    def empty(cls) -> "Chains":
        return cls.of([])

    @classmethod
    def of(cls, examples: Sequence[tuple[int, Array]]) -> "Chains":
        """One chain for each pair of a gesture's index and a stroke's features."""
        means = np.reshape([frames for _, frames in examples], (-1, FRAMES, 6))
        return cls(means, np.array([index for index, _ in examples], dtype=int), np.zeros(len(examples)))

    @classmethod
    def trained(cls, signals: Sequence[Sequence[Array]]) -> "Chains":
        """Train on each gesture's levelled signals. A few are varied by tilting, and many are merged by likeness."""
        means = []
        for own in signals:
            examples = np.array([features(signal) for signal in own])
            if (1 + len(TILTS)) * len(own) <= MOST_CHAINS:
                examples = np.concatenate([examples, *(turned(examples, tilt) for tilt in TILTS)])
            means.append(_merged(examples) if len(examples) > MOST_CHAINS else examples)
        owners = np.repeat(np.arange(len(means)), [len(own) for own in means])
        return cls(np.concatenate(means), owners, np.zeros(len(owners)))

    def joined(self, other: "Chains", owners: Array) -> "Chains":
        """Return these chains together with another's, whose gestures have these indices here."""
        return self.with_own(replace(other, owners=owners[other.owners]))

    def with_own(self, examples: "Chains") -> "Chains":
        """Return a copy with more chains, whose gestures are numbered as here."""
        return Chains(
            np.concatenate([self.means, examples.means]),
            np.concatenate([self.owners, examples.owners]),
            np.concatenate([self.priors, examples.priors]),
        )

    def only(self, is_kept: Array) -> "Chains":
        return Chains(self.means[is_kept], self.owners[is_kept], self.priors[is_kept])

    def log_odds(self, signal: Array) -> Array:
        """Return the log odds of each gesture against none, for a levelled signal."""
        return self.log_odds_of_frames(features(signal))

    def log_odds_of_frames(self, frames: Array, fewest: int = 0) -> Array:
        return SHARPNESS * (NO_GESTURE - self.costs(frames, fewest))

    def costs(self, frames: Array, fewest: int = 0) -> Array:
        """The mean cost of a frame for each gesture, of `fewest` or more. It is infinite for one with no chain."""
        costs = np.full(self.owners.max(initial=fewest - 1) + 1, np.inf)
        if len(self.owners):
            np.minimum.at(costs, self.owners, self._viterbi(frames) + self.priors)
        return costs

    @cached_property
    def _table(self) -> Array:
        """A matrix such that [x, |x|^2, 1] times it is the squared distance from x to every state of every chain."""
        states = self.means.swapaxes(0, 1).reshape(-1, 6)
        squares = (states**2).sum(axis=1) + 1e-4  # Keeps rounding from making a square negative.
        return np.vstack([-2 * states.T, np.ones(len(states)), squares]).astype(np.float32)

    def _viterbi(self, frames: Array) -> Array:
        """The mean cost of a frame along each chain's best path.

        `best` is the least cost so far of being in each state. It is flat, by state and then by chain, so that a
        range of states is one slice. Two dummy states come first, from which a step or a skip can start.
        """
        chains = len(self.owners)
        rows = np.column_stack([frames, (frames**2).sum(axis=1), np.ones(FRAMES)]).astype(np.float32)
        best = np.full((FRAMES + 2) * chains, np.inf, dtype=np.float32)
        entrance = best[chains : 2 * chains]
        entrance[:] = 0
        for frame, row in enumerate(rows):
            # Only these states can be reached by now, and still reach the last one in time.
            low = max(2 * frame - FRAMES + 1, 0) * chains
            high = min(2 * frame + 1, FRAMES) * chains
            skipping = best[low:high]
            stepping = best[low + chains : high + chains]
            staying = best[low + 2 * chains : high + 2 * chains]
            cost = np.minimum(skipping, staying)
            cost += np.float32(STAY_OR_SKIP)
            np.minimum(cost, stepping, out=cost)
            distances = np.sqrt(row @ self._table[:, low:high])
            np.add(cost, distances, out=staying)  # This writes into `best`.
            if frame == 0:
                entrance[:] = np.inf
        return best[-chains:] / FRAMES


def turned(means: Array, rotation: Array) -> Array:
    """Features (..., 6), as a device would feel them that is held turned by a quaternion."""
    return (means.reshape(-1, 3) @ rot.to_matrix(rotation)).reshape(means.shape)


def _merged(examples: Array) -> Array:
    """The means of groups of like examples, by Ward's clustering."""
    from scipy.cluster.hierarchy import fcluster, ward

    groups = fcluster(ward(examples.reshape(len(examples), -1)), MOST_CHAINS, "maxclust")
    means = np.array([examples[groups == group].mean(axis=0) for group in np.unique(groups)])
    # Averaging shrinks the features, whose size is the root of 2. This takes them halfway back.
    return np.array([mean / (size_of(mean) / np.sqrt(2) + 1e-6) ** 0.5 for mean in means])
