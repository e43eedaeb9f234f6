"""Estimates of the elbows' work. They come from the avatar's pose, and are not medical measurements."""

from math import exp

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import both

NAMES = ("l_biceps", "l_triceps", "r_biceps", "r_triceps")
FULLEST_BEND = np.radians(150)
FOREARM_KG, HAND_KG = 1.04, 0.39
"""Dempster's shares of 65.1 kg."""
STRENGTHS = np.array([55.0, -40.0])
"""N m that a biceps and a triceps can give, about."""
BANDWIDTH = 45.0
LEAST_REPETITION = np.radians(8)
_JOINTS = np.array([both(part) for part in ("shoulder", "elbow", "wrist", "hand")])


def activations(bends: Array) -> Array:
    """The paper's, in the order of NAMES: the biceps grows with the elbow's bend, and the triceps falls."""
    share = np.clip(bends / FULLEST_BEND, 0, 1)
    return np.column_stack([share, 1 - share]).ravel()


def efforts(torques: Array) -> Array:
    return np.clip(torques[:, None] / STRENGTHS, 0, 1).ravel()


class Elbows:
    """Inverse dynamics of the forearm, the hand and what it holds, as three point masses."""

    def __init__(self) -> None:
        self._time, self._state = -np.inf, np.zeros((3, 2, 2, 3))

    def feed(self, time: float, positions: Array, held_kg: Array) -> tuple[Array, Array]:
        """Bends in radians and torques in N m, left and right, from joint positions (joints, 3)."""
        shoulder, elbow, wrist, hand = positions[_JOINTS]
        upper, fore = rot.unit(elbow - shoulder), rot.unit(wrist - elbow)
        points, step = np.array([0.57 * elbow + 0.43 * wrist, hand]), time - self._time
        place, velocity, acceleration = self._state
        if 0 < step < 0.25:  # An alpha-beta-gamma filter with three equal poles.
            keep, expected = exp(-BANDWIDTH * step), place + velocity * step + acceleration * step * step / 2
            miss = points - expected
            velocity += acceleration * step + miss * 1.5 * (1 - keep) ** 2 * (1 + keep) / step
            acceleration += miss * (1 - keep) ** 3 / step**2
            place[:] = expected + miss * (1 - keep**3)
        else:
            self._state[0], self._state[1:] = points, 0
        self._time = time
        forces = (acceleration + GRAVITY * rot.UP) * np.array([[FOREARM_KG] * 2, HAND_KG + held_kg])[..., None]
        torques = rot.dot(rot.cross(points - elbow, forces).sum(axis=0), rot.unit(rot.cross(upper, fore)))
        return np.arccos(np.clip(rot.dot(upper, fore), -1, 1)), torques


def summary(bends: Array, torques: Array) -> dict[str, Array]:
    """Each figure for the left and right arm, from (samples, 2) of each."""
    work = np.diff(bends, axis=0) * (torques[1:] + torques[:-1]) / 2
    repetitions = [(np.diff(own[curves.swings(own, LEAST_REPETITION)]) > 0).sum() for own in bends.T]
    return {
        "repetitions": np.array(repetitions, dtype=float),
        "least_bend_deg": np.degrees(bends.min(axis=0)),
        "most_bend_deg": np.degrees(bends.max(axis=0)),
        "range_deg": np.degrees(np.ptp(bends, axis=0)),
        "work_j": np.maximum(work, 0).sum(axis=0),
        "mean_torque_nm": torques.mean(axis=0),
        "peak_torque_nm": abs(torques).max(axis=0),
    }
