"""Keeping a ball out of a body that must stay as it was captured. The body is the capsules that are drawn."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Ball, Contact
from ball_physics.plan import with_free_bounces

SOFT_METRES = 0.008
"""A ball may press this far into the body, as it does into skin and cloth."""
TOLERATED_METRES = 0.012
"""A ball that is no deeper than this is left where it is."""
CHUNK_FRAMES = 2000
"""A long take is measured in parts of this size, to bound the memory."""

# A flight.
SAMPLE_RATE = 120.0  # Hz at which it is checked, whatever the take's rate.
CHANGE_COST = 0.012  # Metres of depth in one sample that are as bad as one change at its limit.
MOST_STEPS = 12  # Of the least-squares solver.
RETRY_SHARE = 0.7  # A limb that the ball crosses has two ways round it, so further tries start this far out.

# A ball in a hand.
SEARCH_RATE = 20.0  # Hz at which a place round the hand is chosen.
SHIFT_METRES = (0.04, 0.08, 0.13, 0.19)  # How far those places are from the usual one.
DEPTH_WEIGHT = 30.0  # Of the squared depth in the body, against 1 for the squared shift.
LOOSE_WEIGHT = 6.0  # Of the squared gap to the hand.
MOVE_WEIGHT = 3.0  # Of the squared change of shift between two choices.
SETTLING_BLURS = (0.03,) * 8 + (0.015,) * 8 + (0.006,) * 6  # Seconds over which each push out of the body is spread.

_DIRECTIONS = rot.unit(np.array([step for step in product((-1.0, 0.0, 1.0), repeat=3) if any(step)]))
_SHIFTS = np.vstack([np.zeros(3), *(metres * _DIRECTIONS for metres in SHIFT_METRES)])


def depths(radius: float, poses: Take, centres: Array) -> Array:
    """The metres (frames,) by which a ball at `centres` (frames, 3) is inside the body. They are negative outside."""
    body = body_of(poses.skeleton)
    parts = [slice(start, start + CHUNK_FRAMES) for start in range(0, len(poses), CHUNK_FRAMES)]
    return radius - np.concatenate([body.gaps(body.axes(poses[part]), centres[part])[0].min(axis=1) for part in parts])


class Airspace:
    """The body between two seconds of a take, as an obstacle to a flying ball."""

    def __init__(self, ball: Ball, take: Take, start: float, end: float) -> None:
        self._ball = ball
        self._times = np.linspace(start, end, max(round((end - start) * SAMPLE_RATE), 1) + 1)
        self._body = body_of(take.skeleton)
        self._axes = self._body.axes(take.at(self._times * take.fps))

    def depths(self, contacts: Sequence[Contact]) -> Array:
        """The metres (samples,) by which a ball that flies from each contact to the next is inside the body."""
        contacts = with_free_bounces(self._ball, contacts, self._times[-1])
        latest = np.maximum(np.searchsorted([contact.time for contact in contacts], self._times, "right") - 1, 0)
        starts = np.array([contact.centre for contact in contacts])[latest]
        velocities = np.array([contact.velocity for contact in contacts])[latest]
        since = self._times - np.array([contact.time for contact in contacts])[latest]
        centres = flight.fly(starts, velocities, since)
        return self._ball.radius - self._body.gaps(self._axes, centres)[0].min(axis=1)

    def least_changes(self, plan: Callable[[Array], list[Contact]], limits: Array) -> Array:
        """The changes, within plus and minus `limits`, of which `plan` makes contacts that best miss the body."""

        def depth_of(shares: Array) -> float:
            return float(self.depths(plan(shares * limits)).max())

        def residuals(shares: Array) -> Array:
            excess = np.maximum(self.depths(plan(shares * limits)) - SOFT_METRES, 0)
            return np.concatenate([excess, CHANGE_COST * shares])

        best = np.zeros(len(limits))
        least_depth = depth_of(best)
        widest = RETRY_SHARE * np.eye(len(limits))[limits == limits.max()]
        for start in (best, *widest, *-widest):
            if least_depth < TOLERATED_METRES:
                break
            from scipy.optimize import least_squares  # It is slow to import, and most flights need no change.

            shares = least_squares(residuals, start, bounds=(-1, 1), max_nfev=MOST_STEPS, ftol=0.01).x
            depth = depth_of(shares)
            if depth < least_depth:
                best = shares
                least_depth = depth
        return best * limits


def cleared_hold(radius: float, poses: Take, centres: Array, joint: str, freedom: Array) -> Array:
    """The centres (frames, 3) of a ball that a joint holds, rolled round that joint and out of the rest of the body.

    `freedom` (frames, 1) is the share of such a shift that each frame may take.
    """
    if depths(radius, poses, centres).max() < TOLERATED_METRES:
        return centres
    shifts = _shifts_round_limb(radius, poses, centres, joint, freedom)
    return _settled(radius, poses, centres + freedom * shifts, freedom)


def _shifts_round_limb(radius: float, poses: Take, centres: Array, joint: str, freedom: Array) -> Array:
    """The shifts (frames, 3) that best keep a ball on a joint and out of the body, by Viterbi's algorithm."""
    body = body_of(poses.skeleton)
    is_holder = body.joints == INDEX[joint]
    count = min(round(len(poses) / poses.fps * SEARCH_RATE) + 2, len(poses))
    keys = np.linspace(0, len(poses) - 1, count).round().astype(int)
    shift_costs = rot.dot(_SHIFTS, _SHIFTS)
    move_costs = MOVE_WEIGHT * rot.norm(_SHIFTS[:, None] - _SHIFTS) ** 2

    totals = np.zeros(len(_SHIFTS))
    came_from = []
    for key, axes in zip(keys, body.axes(poses[keys])):
        places = centres[key] + _SHIFTS
        gaps = body.gaps(axes, places)[0] - radius
        depth = np.maximum(-gaps.min(axis=1) - SOFT_METRES, radius - places[:, 2]).clip(min=0)
        looseness = gaps[:, is_holder].min(axis=1).clip(min=0)
        costs = DEPTH_WEIGHT * depth**2 + LOOSE_WEIGHT * looseness**2 + shift_costs / max(freedom[key, 0] ** 2, 1e-3)
        ways = totals[:, None] + move_costs
        came_from.append(ways.argmin(axis=0))
        totals = ways.min(axis=0) + costs

    chosen = [totals.argmin()]
    for origins in came_from[:0:-1]:
        chosen.append(origins[chosen[-1]])
    shifts = curves.linear(keys, _SHIFTS[chosen[::-1]], np.arange(len(poses)))
    return curves.smooth(shifts, poses.fps / SEARCH_RATE / 2)


def _settled(radius: float, poses: Take, centres: Array, freedom: Array) -> Array:
    """The centres (frames, 3) after gentle pushes out of the body and the floor."""
    body = body_of(poses.skeleton)
    axes = body.axes(poses)
    for blur_seconds in SETTLING_BLURS:
        gaps, nearest = body.gaps(axes, centres)
        excess = np.maximum(radius - SOFT_METRES - gaps, 0)
        # Capsules that overlap would each push the whole way, so the deepest count most.
        weights = excess / np.maximum(excess.sum(axis=1, keepdims=True), 1e-9)
        pushes = (rot.unit(centres[:, None] - nearest) * (excess * weights)[..., None]).sum(axis=1)
        centres = centres + freedom * curves.smooth(pushes, blur_seconds * poses.fps)
        centres[:, 2] = np.maximum(centres[:, 2], radius)
    return centres
