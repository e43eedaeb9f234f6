"""The joints' motion between samples: each goes on at its rate, within its range, or eases to rest when unseen.

What a new sample corrects is inertialized, as in `ball_motion.transition`.
"""

from math import exp, log

import numpy as np

from ball_motion import limits
from ball_motion import rotations as rot
from ball_motion.following.sources import AHEAD_SECONDS, Sighting
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, both, to_local

CLEAN_HALF_LIFE = 0.026
ROUGH_HALF_LIFE = 0.038
"""Seconds in which half of a sample's correction is made, for a sensor with no noise and for a rough one."""
EASING_HALF_LIFE = 0.16
"""Seconds that are added for a joint that has just been lost or found."""
FINDING_SECONDS = 0.13
"""A joint that is found again goes from the one half-life to the other with this time constant."""
COASTING_SECONDS = 0.2
"""With no new sample, a joint's rate dies away with this time constant."""
SHARPEST_CORRECTION = 350.0
"""rad/s^2. A large correction, such as of a sensor's glitch, takes as long as this demands."""
TOP_RATE = 16.0
"""rad/s. No joint is predicted to go on faster."""
RANGE_SLACK = np.radians(10)
"""Supple people go this far past the usual ranges. Knees and elbows get none of it backwards."""

_REST_DEGREES = {
    "shoulder": (7, 2, -8),
    "elbow": (0, -16, 0),
    "hip": (2.5, -5, 5),
    "knee": (0, 9, 0),
    "ankle": (-2.5, -4, 0),
}
"""The left side's rotation vectors in an easy stance: soft knees, feet a little apart, arms clear of the hips."""


def _rest() -> Array:
    vectors = np.zeros((len(JOINTS), 3))
    for part, degrees in _REST_DEGREES.items():
        vectors[both(part)] = np.radians(degrees) * [[1, 1, 1], [-1, 1, -1]]
    return rot.from_rotvec(vectors)


def _ranges() -> tuple[Array, Array]:
    lowest = limits.LOWEST - RANGE_SLACK
    highest = limits.HIGHEST + RANGE_SLACK
    lowest[both("knee"), 1] += RANGE_SLACK
    highest[both("elbow"), 1] -= RANGE_SLACK
    return lowest, highest


_REST = _rest()
_LOWEST, _HIGHEST = _ranges()
_PELVIS = INDEX["pelvis"]
_HIPS = both("hip")


def _ancestor_jumps() -> list[Array]:
    """Return each joint's ancestor 1, 2 and 4 generations up. Past the pelvis is an extra row, for the world."""
    world = len(JOINTS)
    jumps = [np.array([world, *PARENTS[1:], world])]
    while (further := jumps[-1][jumps[-1]]).min() < world:
        jumps.append(further)
    return jumps


_JUMPS = _ancestor_jumps()


def _to_world(local: Array) -> Array:
    """Do `skeleton.to_world` for (poses, joints, 4) in three products, by doubling the chains."""
    chains = np.empty((len(local), len(JOINTS) + 1, 4))
    chains[:, :-1] = local
    chains[:, -1] = rot.IDENTITY
    for ancestors in _JUMPS:
        chains = rot.multiply(chains.take(ancestors, axis=1), chains)
    return chains[:, :-1]


class Joints:
    """All state is quaternions (joints, 4) in each parent's frame, and their rates."""

    def __init__(self) -> None:
        self.seen = np.zeros(len(JOINTS), dtype=bool)
        self._half_life = ROUGH_HALF_LIFE
        self._top_damping = np.full((len(JOINTS), 1), np.inf)
        self._target = _REST.copy()
        self._target_rate = np.zeros_like(_REST)
        self._offset = np.zeros_like(_REST)
        self._offset_rate = np.zeros_like(_REST)
        self._easing = np.ones((len(JOINTS), 1))
        """From 0 for a joint that is followed closely, to 1 for one that eases."""

    def advance(self, dt: float) -> None:
        kept = exp(-dt / COASTING_SECONDS)
        self._target += self._target_rate * (COASTING_SECONDS * (1 - kept))
        self._target_rate *= kept

        damping = np.minimum(2 * log(2) / (self._half_life + EASING_HALF_LIFE * self._easing), self._top_damping)
        decay = np.exp(-damping * dt)
        drift = (self._offset_rate + self._offset * damping) * dt
        self._offset = (self._offset + drift) * decay
        self._offset_rate = (self._offset_rate - drift * damping) * decay
        self._easing *= exp(-dt / FINDING_SECONDS)
        self._easing[~self.seen] = 1

    def aim(self, sighting: Sighting, ahead: float) -> None:
        """Head for what was seen `ahead` seconds from now, and for rest in the joints that were not seen."""
        vectors = rot.to_rotvec(to_local(sighting.rotations))
        local = rot.from_rotvec(np.minimum(np.maximum(vectors, _LOWEST), _HIGHEST))
        if not sighting.seen.all():
            local = np.where(sighting.seen[:, None], local, self._resting(local[0, _PELVIS], sighting.seen))
        self._half_life = CLEAN_HALF_LIFE + (ROUGH_HALF_LIFE - CLEAN_HALF_LIFE) * sighting.roughness
        self._retarget(local, sighting.seen, ahead)

    def rest(self) -> None:
        seen = np.zeros_like(self.seen)
        self._retarget(np.array([self._resting(rot.IDENTITY, seen)] * 2), seen, 0.0)

    def rotations(self) -> Array:
        """Return world rotations (2, joints, 4), now and AHEAD_SECONDS later."""
        now = self._target + self._offset
        return _to_world(rot.unit(np.array([now, now + AHEAD_SECONDS * self._target_rate])))

    def _resting(self, pelvis: Array, seen: Array) -> Array:
        """Legs at rest stand under the body however it leans. A body at rest faces the way that it last did."""
        local = _REST.copy()
        if seen[_PELVIS]:
            upright = rot.about(rot.UP, rot.heading(pelvis))
            local[_HIPS] = rot.multiply(rot.multiply(rot.inverse(pelvis), upright), _REST[_HIPS])
        else:
            local[_PELVIS] = rot.about(rot.UP, rot.heading(rot.unit(self._target[_PELVIS])))
        return local

    def _retarget(self, local: Array, seen: Array, ahead: float) -> None:
        """A quaternion's change is half of the angle that it turns by."""
        shown = self._target + self._offset
        shown_rate = self._target_rate + self._offset_rate
        first, second = local
        first = first * np.copysign(1.0, rot.dot(first, shown))[:, None]
        rate = (second * np.copysign(1.0, rot.dot(first, second))[:, None] - first) / AHEAD_SECONDS
        self._target_rate = rate / np.maximum(2 * rot.norm(rate) / TOP_RATE, 1)[:, None]
        self._target = first - self._target_rate * ahead
        self._offset = shown - self._target
        self._offset_rate = shown_rate - self._target_rate
        self._top_damping = np.sqrt(SHARPEST_CORRECTION / (2 * rot.norm(self._offset) + 1e-9))[:, None]
        self._easing[~seen] = 1
        self.seen = seen
