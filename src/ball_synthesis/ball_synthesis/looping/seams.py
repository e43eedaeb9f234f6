"""Finding two moments of a play that are so alike that the later can lead into the earlier."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ball_character.balls import STILL_SPEED
from ball_character.state import FPS
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.performance import BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, both
from ball_motion.take import Take, on_floor

COMPARED_JOINTS = [INDEX["head"], *both("wrist"), *both("knee"), *feet.ANKLES, *feet.TOES]
COMPARED_FRAMES = (0, 6, 15)
"""Poses are compared these many frames after each moment, so that they also move alike."""

# Each of these is a difference that costs 1. Costs grow with its square.
JOINT_METRES = 0.07
BALL_METRES = 0.1
BALL_SPEED = 0.6
DRIFT_METRES = 0.08
DRIFT_RADIANS = 0.12
WALKED_SHARE = 0.012
"""A drift is taken out while the feet move. Each metre that they go allows this many more metres, and radians."""
WIDEST_DRIFT = 0.4
WIDEST_TURN = 0.25

RETIMING = 0.05
MOST_RETIMING = 0.08
"""Shares by which play is slowed or hurried to last as long as was asked: one that costs 1, and the limit."""
OTHER_LENGTH_COST = 3.0
LENGTH_COST = 5.0
"""A loop of another length than was asked costs the first, and the second for each factor of e."""
WORST_MISMATCH = 12.0
SHORTEST_SECONDS = 1.0
LEAST_LIVELINESS = 0.7
"""The share of the play's usual amount of motion that a loop must have."""
SAME_SEAM_FRAMES = 12


@dataclass(frozen=True)
class Bounds:
    """A loop starts by the second `first`, and ends after `last`. With no `first`, it may be any stretch of the play.

    `seconds` is the length that was asked for, or None for the shortest. It is a whole number of any `beat`.
    With `keeps_seconds`, as with cues, each moment must keep its second in the output.
    """

    seconds: float | None
    first: float | None = None
    last: float = 0.0
    beat: float = 0.0
    keeps_seconds: bool = False

    @property
    def can_retime(self) -> bool:
        return not (self.beat or self.keeps_seconds)


@dataclass(frozen=True)
class Seam:
    """The frame `end` is like the frame `start`, and is left out. The loop is played in so many `seconds`.

    Its `cost` says how unlike they are, and how far the loop is from the length that was asked for.
    """

    start: int
    end: int
    seconds: float
    cost: float


def seams_in(played: Performance, bounds: Bounds, latest_start: float) -> Iterator[Seam]:
    """Those whose frames are alike enough, the cheapest first. `played` has a frame for each tick."""
    usable = len(played.take) - COMPARED_FRAMES[-1] - 1
    by = latest_start if bounds.first is None else bounds.first
    starts = np.arange(min(round(by * FPS), usable) + 1)[-round(latest_start * FPS) :]
    shortest = max(SHORTEST_SECONDS, (bounds.seconds or 0) - latest_start, (bounds.seconds or 0) / 2)
    ends = np.arange(round(max(bounds.last, shortest) * FPS), usable)
    frames = ends - starts[:, None]

    mismatch = np.zeros(frames.shape)
    for take in played.takes.values():
        mismatch += _body_costs(take, starts, ends)
    for ball in played.balls:
        mismatch += _ball_costs(ball, played, starts, ends)
    is_allowed = (mismatch <= WORST_MISMATCH) & (frames >= shortest * FPS)
    if bounds.first is None:
        is_allowed &= _is_lively(played, starts, ends)
    if bounds.keeps_seconds:
        is_allowed &= frames >= bounds.last * FPS
    if bounds.beat:
        beats = frames / (bounds.beat * FPS)
        is_allowed &= abs(beats - beats.round()) * bounds.beat * FPS <= 0.5

    rows, columns = np.nonzero(is_allowed)
    pairs = np.stack([starts[rows], ends[columns]], axis=1)
    seconds, length_costs = _lengths(frames[rows, columns] / FPS, bounds)
    costs = mismatch[rows, columns] + length_costs
    while np.isfinite(costs).any():
        best = int(costs.argmin())
        yield Seam(int(pairs[best, 0]), int(pairs[best, 1]), float(seconds[best]), float(costs[best]))
        costs[abs(pairs - pairs[best]).max(axis=1) < SAME_SEAM_FRAMES] = np.inf


def _is_lively(played: Performance, starts: Array, ends: Array) -> Array:
    """(starts, ends). A pause in the play loops best of all, but is not what is wanted."""
    joints = np.concatenate([take.positions()[:, COMPARED_JOINTS] for take in played.takes.values()], axis=1)
    metres = np.append(0, rot.norm(np.diff(joints, axis=0)).sum(axis=1).cumsum())
    usual_step = metres[-1] / len(metres)
    return metres[ends] - metres[starts, None] >= LEAST_LIVELINESS * usual_step * (ends - starts[:, None])


def walked(take: Take) -> Array:
    """The metres that the feet have moved by each frame."""
    toes = take.positions()[:, feet.TOES]
    return np.append(0, rot.norm(np.diff(toes, axis=0)).sum(axis=1).cumsum())


def _lengths(found: Array, bounds: Bounds) -> tuple[Array, Array]:
    """For loops of so many seconds: how long each would be played, and what its length costs."""
    if bounds.beat:
        found = (found / bounds.beat).round() * bounds.beat
    asked = bounds.seconds or max(bounds.last - (bounds.first or 0.0), SHORTEST_SECONDS)
    off = abs(np.log(found / asked))
    if bounds.seconds is None:
        return found, LENGTH_COST * off
    fits = off <= MOST_RETIMING if bounds.can_retime else abs(found - asked) <= max(bounds.beat, 1 / FPS) / 2
    costs = np.where(fits, (off / RETIMING) ** 2 * bounds.can_retime, OTHER_LENGTH_COST + LENGTH_COST * off)
    return np.where(fits & bounds.can_retime, asked, found), costs


def _body_costs(take: Take, starts: Array, ends: Array) -> Array:
    """(starts, ends): how unlike a player's poses are, and how far it has drifted between them."""
    joints = take.positions()[:, COMPARED_JOINTS]
    frames = np.arange(len(take))
    coming = np.concatenate([joints[np.minimum(frames + later, frames[-1])] for later in COMPARED_FRAMES], axis=1)
    poses = _as_seen(take, coming).reshape(len(take), -1) / (JOINT_METRES * np.sqrt(coming.shape[1]))
    costs = _squared_distances(poses[starts], poses[ends])

    metres = walked(take)
    allowance = WALKED_SHARE * abs(metres[ends] - metres[starts, None])
    places = on_floor(take.root)
    facings = np.exp(1j * rot.heading(take.rotations[:, 0]))
    costs += (abs(places[ends] - places[starts, None]) / np.minimum(DRIFT_METRES + allowance, WIDEST_DRIFT)) ** 2
    costs += (abs(facings[ends] - facings[starts, None]) / np.minimum(DRIFT_RADIANS + allowance, WIDEST_TURN)) ** 2
    return costs


def _ball_costs(ball: BallTrack, played: Performance, starts: Array, ends: Array) -> Array:
    """(starts, ends). A ball in play drifts with the nearest player. One that lies must lie in the same place."""
    takes = list(played.takes.values())
    frames = np.arange(len(ball.centres))
    nearest = np.argmin([abs(on_floor(ball.centres - take.root)) for take in takes], axis=0)
    velocities = curves.rate_of(ball.centres, FPS)
    points = np.stack([ball.centres, ball.centres + velocities], axis=1)
    seen = np.array([_as_seen(take, points) for take in takes])[nearest, frames]
    is_lying = (rot.norm(velocities) < STILL_SPEED) & (ball.centres[:, 2] < ball.radius * 1.1)
    seen[is_lying] = points[is_lying]
    states = np.concatenate([seen[:, 0] / BALL_METRES, (seen[:, 1] - seen[:, 0]) / BALL_SPEED], axis=1)
    costs = _squared_distances(states[starts], states[ends])

    # A contact between two frames would fall on the wrong side of the seam, so both lie clear of any.
    labels = np.unique(ball.contacts.astype(str), return_inverse=True)[1]
    is_steady = (labels == np.roll(labels, 1)) & (labels == np.roll(labels, -1))
    is_steady[0] = labels[0] == labels[1]
    is_alike = is_steady[starts, None] & is_steady[ends]
    for kinds in (labels, is_lying, np.where(is_lying, 0, nearest)):
        is_alike &= kinds[starts, None] == kinds[ends]
    return np.where(is_alike, costs, np.inf)


def _as_seen(take: Take, points: Array) -> Array:
    """Points (frames, n, 3) in the frame of the player's place on the floor and its heading."""
    yaw = rot.about(rot.UP, rot.heading(take.rotations[:, 0]))
    return rot.unrotate(yaw[:, None], points - take.root[:, None] * [1, 1, 0])


def _squared_distances(some: Array, others: Array) -> Array:
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    return np.maximum(squares - 2 * some @ others.T, 0)
