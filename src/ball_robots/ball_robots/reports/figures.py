"""The sections of a report, as plain data. Lengths are in metres, times in seconds, and shares from 0 to 1."""

from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_robots.clearance import NO_GAP, UPRIGHT, Clearance, Gap
from ball_robots.reports.demands import BOUNDS, SATURATION, effort_shares, rated_joints, top_speed_shares
from ball_robots.reports.dynamics import Loads
from ball_robots.retargeter import Retargeter
from ball_robots.trace import Trace

Section = dict[str, Any]

RANGE_TOLERANCE = 0.002
"""The share of its range within which a joint is at an end. It brakes before the end, and may never quite touch it."""
SAMPLES_A_SECOND = 10.0
FEWEST_SAMPLES = 200
"""Clearance costs about as much as a step of the robot does, so only so many of the frames are measured."""
DEEPEST_OVERLAP = 0.02
"""Metres. Hulls are fatter than the links in them, so a shallower overlap is often no contact."""


def error_figures(errors: Array, times: Array) -> Section | None:
    """Return the figures of errors (frames, limbs), or None if there is no such limb."""
    if not errors.size:
        return None
    return {
        "mean": float(errors.mean()),
        "p95": float(np.percentile(errors, 95)),
        "worst": float(errors.max()),
        "worst_at": float(times[errors.max(axis=1).argmax()]),
    }


def limit_figures(retargeter: Retargeter, trace: Trace) -> Section:
    """The shares of the time for which joints are at an end of their range, and at their top speed."""
    solver = retargeter.body.solver
    names = [retargeter.urdf.names[index] for index in solver.free]
    angles = trace.motion.angles[:, solver.free]
    lower, upper = solver.limits
    at_end = np.minimum(angles - lower, upper - angles) < RANGE_TOLERANCE * (upper - lower)
    at_top_speed = top_speed_shares(retargeter, trace) > SATURATION.limit
    return {"range": _time_shares(at_end, names), "speed": _time_shares(at_top_speed, names)}


def _time_shares(happens: Array, names: list[str]) -> Section:
    shares = happens.mean(axis=0)
    return {
        "share": float(happens.any(axis=1).mean()),
        "joints": {names[index]: float(shares[index]) for index in np.argsort(-shares, kind="stable") if shares[index]},
    }


def torque_figures(retargeter: Retargeter, trace: Trace, moving: Loads, still: Loads) -> Section:
    """Each joint's peak, the most loaded first. `gravity_peak` is that of standing still in the same poses."""
    urdf = retargeter.urdf
    rated = rated_joints(retargeter)
    if not rated:
        raise BallError("the URDF states no joint's effort; give each <limit> one")
    shares = effort_shares(retargeter, moving)
    joints = {}
    for column in np.argsort(-shares.max(axis=0), kind="stable"):
        index = rated[column]
        joints[urdf.names[index]] = {
            "effort": urdf.moving[index].effort,
            "peak": float(abs(moving.torques[:, index]).max()),
            "peak_at": float(trace.motion.times[shares[:, column].argmax()]),
            "gravity_peak": float(abs(still.torques[:, index]).max()),
            "share_over": float((shares[:, column] > 1).mean()),
        }
    return {
        "share_over": float((shares > 1).any(axis=1).mean()),
        "gravity_share_over": float((effort_shares(retargeter, still) > 1).any(axis=1).mean()),
        "joints": joints,
        "without_effort": [urdf.names[index] for index in retargeter.body.solver.free if index not in rated],
    }


def balance_figures(trace: Trace, moving: Loads, still: Loads) -> Section:
    """The zero-moment point of standing still lies under the centre of mass."""
    tolerance = BOUNDS["balance"].limit
    is_outside = moving.outside > tolerance
    return {
        "seconds_outside": float(is_outside.sum() / trace.take.fps),
        "share_outside": float(is_outside.mean()),
        "mass_share_outside": float((still.outside > tolerance).mean()),
        "seconds_airborne": float((~trace.planted.any(axis=1)).sum() / trace.take.fps),
    }


def clearance_figures(retargeter: Retargeter, trace: Trace) -> Section:
    """The least gaps to the floor and between links, by convex hulls on evenly spaced frames."""
    motion = trace.motion
    clearance = Clearance(retargeter.urdf, free=retargeter.body.solver.free)
    count = max(round(motion.times[-1] * SAMPLES_A_SECOND), FEWEST_SAMPLES)
    frames = np.unique(np.linspace(0, len(motion.times) - 1, count).round().astype(int))
    bases = np.column_stack([motion.base_positions, motion.base_rotations])

    floor_gaps = []
    self_gaps = []
    least = np.inf
    for frame in frames:
        angles = motion.angles[frame]
        floor_gaps.append(_floor_gap(retargeter, clearance, angles, bases[frame]))
        self_gaps.append(clearance.between_links(angles, within=max(least, 0.0)))
        least = min(least, self_gaps[-1].metres)

    times = motion.times[frames]
    return {
        "floor": _least_gap(floor_gaps, times),
        "self": _least_gap(self_gaps, times),
        "frames_measured": len(frames),
        "notes": list(clearance.warnings),
    }


def _floor_gap(retargeter: Retargeter, clearance: Clearance, angles: Array, base: Array) -> Gap:
    """Of a robot that stands upright and still, only the links that can sink are counted."""
    if not np.isfinite(retargeter.floor):
        return NO_GAP
    is_upright = rot.rotate(base[3:], rot.UP)[2] > UPRIGHT
    if is_upright and retargeter.kind != "humanoid":
        return clearance.above_floor(angles, floor=retargeter.floor - base[2])
    return clearance.above_floor(angles, base, floor=retargeter.floor)


def _least_gap(gaps: list[Gap], times: Array) -> Section | None:
    metres = np.array([gap.metres for gap in gaps])
    index = int(metres.argmin())
    if not gaps[index].links:
        return None
    return {
        "least": float(metres[index]),
        "least_at": float(times[index]),
        "links": list(gaps[index].links),
        "share_overlapping": float((metres < -DEEPEST_OVERLAP).mean()),
    }
