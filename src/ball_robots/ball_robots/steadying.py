"""Taking a tracker's noise out of the avatar's pose. It uses only the past, so it works live."""

from collections import deque

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS
from ball_motion.take import Take

NOISE_MEMORY = 0.5
"""Seconds over which the noise is averaged."""
LARGEST_JOLT = 0.05
"""Metres, or parts of a quaternion. A second difference counts for no more than this, so that a jump is not noise."""
USUAL_ACCELERATION = 8.0
"""How hard a body's parts accelerate, in m/s^2 or parts of a quaternion per s^2. Less smooths more, and lags more."""
SPEED_SECONDS = 0.033
"""The time over which a foot's speed is measured. Over one frame at 120 Hz, a centimetre of noise is a brisk step."""
FIRST_SPEED_SECONDS = 0.15
"""The same at the start, while the noise is not yet known. The avatar is taken to have stood still before."""


class Steadier:
    """An alpha-beta filter on the root and on each joint's rotation, with gains that follow the noise in each.

    White noise of variance s gives successive second differences a mean product of -4 s, and smooth motion gives them
    a positive one. A clean take therefore passes unchanged.
    """

    def __init__(self) -> None:
        self._frames = 0
        # In these arrays the first row is the root, padded with a zero, and the others are the joints' quaternions.
        self._raw = np.zeros((1 + len(JOINTS), 4))
        self._raw_step = np.zeros_like(self._raw)
        self._jolt = np.zeros_like(self._raw)
        self._estimate = np.zeros_like(self._raw)
        self._step = np.zeros_like(self._raw)
        self._variance = np.zeros(len(self._raw))

    def steady(self, pose: Take, seconds: float) -> Take:
        """Return a one-frame take, which comes so many seconds after the last, with less noise."""
        raw = np.zeros_like(self._raw)
        raw[0, :3] = pose.root[0]
        raw[1:] = pose.rotations[0] * np.copysign(1.0, rot.dot(pose.rotations[0], self._raw[1:]))[:, None]
        self._measure_noise(raw, seconds)

        # The position's gain is Kalman's for this tracking index, and the step's gain damps the filter critically.
        index = USUAL_ACCELERATION * seconds**2 / np.sqrt(np.maximum(self._variance, 1e-30))[:, None]
        kept = 4 / (4 + index + np.sqrt(index * (index + 8)))
        # At first the gains are no less than those of a line fitted to all the frames so far.
        count = self._frames
        position_gain = np.maximum(1 - kept**2, (4 * count - 2) / (count * (count + 1)))
        step_gain = np.maximum((1 - kept) ** 2, 6 / (count * (count + 1))) if count > 1 else 0.0

        surprise = raw - self._estimate - self._step
        self._estimate = raw - (1 - position_gain) * surprise
        self._step += step_gain * surprise
        return pose.with_motion(self._estimate[:1, :3], rot.unit(self._estimate[None, 1:]))

    def _measure_noise(self, raw: Array, seconds: float) -> None:
        step = raw - self._raw
        jolt = (step - self._raw_step).clip(-LARGEST_JOLT, LARGEST_JOLT)
        self._frames += 1
        samples = self._frames - 3  # Two second differences take four frames.
        if samples > 0:
            variance = -rot.dot(jolt, self._jolt) / (4 * 3)  # It is shared among three axes.
            self._variance += (variance - self._variance) * max(1 / samples, min(seconds / NOISE_MEMORY, 1))
        self._raw = raw
        self._raw_step = step
        self._jolt = jolt


class FootSpeeds:
    """The speeds of the avatar's feet, over the last few frames."""

    def __init__(self) -> None:
        self._time = 0.0
        self._past: deque[tuple[float, Array]] = deque()

    def measure(self, joints: Array, seconds: float) -> Array:
        """Return each foot's m/s (2,): that of the slower of its ankle and toe, so that a pivot counts as still."""
        self._time += seconds
        points = joints[feet.ANKLES + feet.TOES]
        self._past.append((self._time, points))
        while len(self._past) > 2 and self._time - self._past[1][0] >= SPEED_SECONDS:
            self._past.popleft()
        then, earlier_points = self._past[0]
        span = max(self._time - then, FIRST_SPEED_SECONDS - self._time, SPEED_SECONDS)
        return rot.norm(points - earlier_points).reshape(2, 2).min(axis=0) / span
