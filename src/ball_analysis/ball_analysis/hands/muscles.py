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
FOREARM_KG = 1.04
HAND_KG = 0.39
"""These two are Dempster's shares of 65.1 kg."""
FOREARM_CENTRE = 0.43
"""The forearm's centre of mass is this share of the way from the elbow to the wrist."""
STRENGTHS = np.array([55.0, -40.0])
"""N m that a biceps and a triceps can give, about."""
BANDWIDTH = 45.0
"""rad/s, of the filter that takes accelerations from positions."""
LONGEST_STEP_SECONDS = 0.25
"""After a longer gap between poses, the filter starts again."""
LEAST_REPETITION = np.radians(8)
"""An elbow must bend by this much for a repetition to count."""
_JOINTS = np.array([both(part) for part in ("shoulder", "elbow", "wrist", "hand")])


def activations(bends: Array) -> Array:
    """The paper's, in the order of NAMES: the biceps grows with the elbow's bend, and the triceps falls."""
    share = np.clip(bends / FULLEST_BEND, 0, 1)
    return np.column_stack([share, 1 - share]).ravel()


def efforts(torques: Array) -> Array:
    """The share of its strength that each muscle uses, in the order of NAMES, for the two elbows' torques in N m."""
    return np.clip(torques[:, None] / STRENGTHS, 0, 1).ravel()


class Elbows:
    """Inverse dynamics of the forearm, the hand and what it holds, as three point masses."""

    def __init__(self) -> None:
        self._time = -np.inf
        # These are by point (forearm, hand), side and axis.
        self._positions = np.zeros((2, 2, 3))
        self._velocities = np.zeros((2, 2, 3))
        self._accelerations = np.zeros((2, 2, 3))

    def feed(self, time: float, positions: Array, held_kg: Array) -> tuple[Array, Array]:
        """Bends in radians and torques in N m, left and right, from joint positions (joints, 3)."""
        shoulder, elbow, wrist, hand = positions[_JOINTS]
        points = np.array([elbow + FOREARM_CENTRE * (wrist - elbow), hand])
        self._follow(time, points)
        masses = np.array([[FOREARM_KG, FOREARM_KG], HAND_KG + held_kg])
        forces = (self._accelerations + GRAVITY * rot.UP) * masses[..., None]
        moments = rot.cross(points - elbow, forces).sum(axis=0)

        upper_arm = rot.unit(elbow - shoulder)
        forearm = rot.unit(wrist - elbow)
        hinge = rot.unit(rot.cross(upper_arm, forearm))
        bends = np.arccos(np.clip(rot.dot(upper_arm, forearm), -1, 1))
        return bends, rot.dot(moments, hinge)

    def _follow(self, time: float, points: Array) -> None:
        """One step of an alpha-beta-gamma filter with three equal poles."""
        step = time - self._time
        self._time = time
        if not 0 < step < LONGEST_STEP_SECONDS:
            self._positions = points
            self._velocities[:] = 0
            self._accelerations[:] = 0
            return
        pole = exp(-BANDWIDTH * step)
        expected = self._positions + self._velocities * step + self._accelerations * step * step / 2
        miss = points - expected
        self._positions = expected + miss * (1 - pole**3)
        self._velocities += self._accelerations * step + miss * 1.5 * (1 - pole) ** 2 * (1 + pole) / step
        self._accelerations += miss * (1 - pole) ** 3 / step**2


def _repetitions(bends: Array) -> int:
    """How many times one elbow bends."""
    extremes = bends[curves.swings(bends, LEAST_REPETITION)]
    return int(np.count_nonzero(np.diff(extremes) > 0))


def summary(bends: Array, torques: Array) -> dict[str, Array]:
    """Each figure for the left and right arm, from (samples, 2) of each."""
    work = np.diff(bends, axis=0) * (torques[1:] + torques[:-1]) / 2
    repetitions = [_repetitions(arm) for arm in bends.T]
    return {
        "repetitions": np.array(repetitions, dtype=float),
        "least_bend_deg": np.degrees(bends.min(axis=0)),
        "most_bend_deg": np.degrees(bends.max(axis=0)),
        "range_deg": np.degrees(np.ptp(bends, axis=0)),
        "work_j": np.maximum(work, 0).sum(axis=0),
        "mean_torque_nm": torques.mean(axis=0),
        "peak_torque_nm": abs(torques).max(axis=0),
    }
