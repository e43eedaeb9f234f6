"""One movement of a device, and what a recogniser sees of it.

The settings that cut and smooth a stroke are shares of its own length or size, so they suit any rate and speed.
Only the hand's tremor and ringing are blurred by a time in seconds, since they are no quicker in a quick stroke.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

FRAMES = 32
"""A recogniser sees a stroke as this many frames."""
FINE = 128
"""Until then, it is worked on as this many even samples."""
KNOCK = 3.0
"""A lone sample that is this many times the stroke's size away from its neighbours is a knock on the device."""
ACTIVE_SHARE = 0.35
"""A stroke is under way where its signal changes by more than this share of its usual pace."""
USUAL_RANK = FINE * 4 // 5
"""The usual pace is the one at this rank among the samples, so that a long rest does not lower it."""
MARGIN = 0.25
"""This share of the active part's length is kept at either end of it."""
NOISE_BLUR = 0.012
OUTLINE_BLUR = 0.03
ACTIVITY_BLUR = 0.04
FEATURE_BLUR = 0.025
"""The widths of four Gaussian blurs, as shares of the stroke's length."""
TREMOR_SECONDS = 0.06
"""The width of a blur that leaves a sixth of a tremor at 5 Hz, and nine tenths of a line that is drawn in 0.8 s."""
WIDEST_BLUR = 0.08
"""It is at most this share of the stroke's length, so that a flick is not blurred away."""
SOFTENING_POWER = -0.4
SOFTENING_FLOOR = 0.1
"""A vector is scaled by its relative length, plus the floor, to this power, so that peaks do not outweigh the shape."""
LEAST_GRAVITY = 0.3 * GRAVITY
"""m/s^2. A signal with a smaller mean has had its gravity taken out, and is taken to be level."""
END_SAMPLES = 10
"""So many of the FINE samples show whether the hand is at rest at an end of the stroke."""

# When a gyroscope's signal is believed to show the arm.
LEAST_TURN_RATE = 0.2  # rad/s.
WORST_ARM_MISFIT = 0.35  # The share of the signal that the swing leaves unexplained.
ARM_METRES = (0.15, 1.5)
SECOND_AXIS_SHARE = 0.03  # A stroke with less of its turning about a second axis is straight.
RIDGE = 1e-3  # Keeps the least squares solvable.

# What a stroke must have, to be learnt as a gesture.
FEWEST_SAMPLES = 4
SHORTEST_SECONDS = 0.25
LEAST_STRENGTH = 0.5  # m/s^2. A hand that is held still has up to 0.3, and a gentle line 1.
LEAST_DETOUR = 1.2  # Its signal goes at least this many times as far as from its start to its end.
DETOUR_BLUR_SAMPLES = 3  # It is smoothed first, since noise lengthens the way.

BY_ARC = 0.45
"""How far frames are spaced by change in the signal, rather than by time."""
_STEPS = np.arange(FINE)


@dataclass(frozen=True, eq=False)
class Stroke:
    """`times` (n,) rise, in seconds. `accelerations` (n, 3) are in m/s^2 with gravity, and `rates` (n, 3) in rad/s,
    both in the device's frame: x forward, y left, z up."""

    times: Array
    accelerations: Array
    rates: Array | None = None

    def turned(self, rotation: Array) -> "Stroke":
        """Return the stroke as it is felt by a device that is held turned by a quaternion."""
        matrix = rot.to_matrix(rotation)
        return Stroke(self.times, self.accelerations @ matrix, None if self.rates is None else self.rates @ matrix)


def size_of(vectors: Array) -> float:
    """The root of their mean square."""
    return float(np.sqrt(np.vdot(vectors, vectors) / len(vectors))) + 1e-9


def strength_of(signal: Array) -> float:
    """The paper's power: the mean acceleration, in m/s^2, here without gravity."""
    return float(rot.norm(signal - signal.mean(axis=0)).mean())


def unrest_of(signal: Array) -> float:
    """How fast a signal (FINE, 3) changes at its calmer end, as a share of its mean pace.

    A gesture starts and ends at rest, though a button may cut off one end. Waving goes on through both.
    """
    steps = rot.norm(np.diff(signal, axis=0))
    calmer = min(steps[:END_SAMPLES].mean(), steps[-END_SAMPLES:].mean())
    return float(calmer / (steps.mean() + 1e-9))


def only_tilts(stroke: Stroke) -> bool:
    """Whether the device was only tilted, as when the hand moves to where a gesture starts.

    The signal then goes straight from one rest to the other.
    """
    path = evenly(stroke.times, stroke.accelerations, stroke.times[0], stroke.times[-1])
    path = curves.smooth(path, DETOUR_BLUR_SAMPLES)
    length = rot.norm(np.diff(path, axis=0)).sum()
    return bool(length < LEAST_DETOUR * rot.norm(path[-1] - path[0]))


def why_no_gesture(stroke: Stroke) -> str:
    """Why a stroke cannot be an example of any gesture, in words for the person who made it. Empty if it can."""
    if len(stroke.times) < FEWEST_SAMPLES or stroke.times[-1] - stroke.times[0] < SHORTEST_SECONDS:
        return "that was too short"
    if strength_of(levelled(stroke)) < LEAST_STRENGTH:
        return "it hardly moved"
    if only_tilts(stroke):
        return "it only tilted"
    return ""


def evenly(times: Array, values: Array, first: float, last: float) -> Array:
    """(FINE, columns), each the mean over its share of the time, so that a fast stream is not aliased."""
    if len(times) <= FINE or last <= first:
        return curves.linear(times, values, first + _STEPS * (last - first) / (FINE - 1))
    areas = np.cumsum((values[1:] + values[:-1]) / 2 * np.diff(times)[:, None], axis=0)
    areas = np.vstack([np.zeros_like(areas[:1]), areas])
    at_edges = curves.linear(times, areas, np.linspace(first, last, FINE + 1))
    return np.diff(at_edges, axis=0) * FINE / (last - first)


def active_part(stroke: Stroke) -> tuple[Array, Array | None, float]:
    """Accelerations and rates (FINE, 3) without knocks or the rest at either end, and the seconds that they span."""
    times = stroke.times
    values = _without_knocks(stroke.accelerations)
    outline_blur = max(OUTLINE_BLUR, _tremor_share(stroke, times[-1] - times[0]))
    smoothed = _blur(outline_blur) @ evenly(times, values, times[0], times[-1])
    activity = _blur(ACTIVITY_BLUR) @ rot.norm(_slope(FINE) @ smoothed)
    usual = np.partition(activity, USUAL_RANK)[USUAL_RANK] + 1e-9

    # The stretch whose activity most exceeds the threshold, in sum, so that a pause within it does not cut it.
    gain = np.concatenate([[0], np.cumsum(np.minimum(activity / usual, 1) - ACTIVE_SHARE)])
    end = int((gain - np.minimum.accumulate(gain)).argmax())
    start = int(gain[: end + 1].argmin())
    margin = MARGIN * (end - start)
    shares = np.clip(np.array([start - margin, end + margin]) / FINE, 0, 1)

    first, last = times[0] + shares * (times[-1] - times[0])
    rates = None if stroke.rates is None else evenly(times, stroke.rates, first, last)
    return evenly(times, values, first, last), rates, float(last - first)


def levelled(stroke: Stroke) -> Array:
    """The active part, (FINE, 3), without tremor, with z up and x where the arm points, however the device is held."""
    return measured(stroke)[0]


def measured(stroke: Stroke) -> tuple[Array, float]:
    """The levelled signal, and the stroke's strength. That is taken before the blur, which weakens a quick stroke."""
    signal, rates, seconds = active_part(stroke)
    mean = signal.mean(axis=0)
    up = rot.unit(mean) if mean @ mean > LEAST_GRAVITY**2 else rot.UP
    # A device that points straight up or down is taken to have got there by pitching.
    ahead = rot.FORWARD + up[0] ** 4 * rot.cross(rot.LEFT, up)
    if rates is not None and (arm := _arm(signal, rates, seconds)) is not None:
        ahead = arm
    left = rot.unit(rot.cross(up, ahead))
    steady = _blur(_tremor_share(stroke, seconds)) @ signal
    return steady @ np.array([rot.cross(left, up), left, up]).T, strength_of(signal)


def features(signal: Array) -> Array:
    """Return the features (FRAMES, 6) of a levelled signal.

    They are its value and its change, each of unit size with its peaks softened.
    """
    signal = _blur(FEATURE_BLUR) @ signal
    steps = rot.norm(np.diff(signal, axis=0))
    along = np.concatenate([[0], np.cumsum(BY_ARC * steps / (steps.mean() + 1e-9) + 1 - BY_ARC)])
    values = curves.linear(along, signal, np.arange(FRAMES) * along[-1] / (FRAMES - 1))
    values = _softened(values - values.mean(axis=0))
    return np.hstack([values, _softened(_slope(FRAMES) @ values)])


def _tremor_share(stroke: Stroke, seconds: float) -> float:
    """The width of the blur against tremor, as a share of so many seconds. Rounded, so that few are cached.

    A slow sensor has lost the detail within its period already, so that much less is blurred.
    """
    period = (stroke.times[-1] - stroke.times[0]) / max(len(stroke.times) - 1, 1)
    width = float(np.sqrt(max(TREMOR_SECONDS**2 - period**2, 0)))
    share = min(width / max(seconds, 1e-9), WIDEST_BLUR)
    return max(round(share * 200), 1) / 200


def _softened(vectors: Array) -> Array:
    relative_lengths = rot.norm(vectors)[:, None] / size_of(vectors)
    vectors = vectors * (relative_lengths + SOFTENING_FLOOR) ** SOFTENING_POWER
    return vectors / (size_of(vectors) + 1e-6)


def _without_knocks(values: Array) -> Array:
    """The values, with each lone spike drawn in to the median of itself and its two neighbours."""
    if len(values) < 3:
        return values
    before = np.vstack([values[1], values[:-1]])
    after = np.vstack([values[1:], values[-2]])
    median = np.clip(values, np.minimum(before, after), np.maximum(before, after))
    share = rot.norm(values - median) / (KNOCK * size_of(median - median.mean(axis=0))) - 1
    return values + (median - values) * np.clip(share, 0, 1)[:, None]


def _arm(signal: Array, rates: Array, seconds: float) -> Array | None:
    """Return the vector from the elbow or shoulder to the device, in its frame.

    It is None unless swinging about one explains the signal.

    With W the cross product by the rate, a = R^T g + (dW/dt + W W) r, which is linear in gravity g and the arm r.
    """
    step = seconds / (FINE - 1)
    rates = _blur(NOISE_BLUR) @ rates
    signal = _blur(NOISE_BLUR) @ signal
    if step <= 0 or size_of(rates) < LEAST_TURN_RATE:
        return None

    spin = rot.cross(rot.AXES, rates[:, None])
    spin_change = rot.cross(rot.AXES, (_slope(FINE) @ rates / step)[:, None])
    start_to_device = _orientations(rates, step).swapaxes(1, 2)
    design = np.concatenate([start_to_device, spin_change + spin @ spin], axis=2).reshape(-1, 6)
    solution = np.linalg.solve(design.T @ design + RIDGE * np.eye(6), design.T @ signal.ravel())
    explained = (design @ solution).reshape(-1, 3)
    misfit = size_of(signal - explained) / size_of(signal - signal.mean(axis=0))
    arm = solution[3:]

    # A straight stroke turns about one axis, and says nothing of the arm along it: that part comes out as noise.
    sizes, axes = np.linalg.eigh(rates.T @ rates)
    if sizes[1] < SECOND_AXIS_SHARE * sizes[2]:
        arm = rot.reject(arm, axes[:, 2])
    if misfit < WORST_ARM_MISFIT and ARM_METRES[0] < rot.norm(arm) < ARM_METRES[1]:
        return rot.unit(arm)
    return None


def _orientations(rates: Array, step: float) -> Array:
    """The matrices (FINE, 3, 3) from the device's frame at each sample to its frame at the start."""
    matrices = rot.to_matrix(rot.from_rotvec(rates * step))
    span = 1
    while span < FINE:  # A running product, by doubling.
        matrices[span:] = matrices[:-span] @ matrices[span:]
        span *= 2
    return matrices


@cache
def _blur(share: float) -> Array:
    """The matrix that blurs FINE samples by a Gaussian, whose sigma is this share of their length."""
    weights = np.exp(-0.5 * ((_STEPS[:, None] - _STEPS) / (share * FINE)) ** 2)
    weights[weights < 1e-9] = 0  # Denormal numbers are slow.
    return weights / weights.sum(axis=1, keepdims=True)


@cache
def _slope(count: int) -> Array:
    """The matrix that gives the change per sample of so many samples."""
    return np.array(np.gradient(np.eye(count), axis=0))
