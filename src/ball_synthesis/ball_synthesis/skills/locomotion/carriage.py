"""How a body carries itself along a course that is not the one that its frames were captured on.

It takes smaller steps where it goes more slowly, leans into each push of its feet, and looks into a turn.
"""

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, below, both
from ball_motion.take import Take, from_floor
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.footprints import OUTWARD
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.stepping import stand_at
from ball_synthesis.skills.locomotion.track import AHEAD, FPS, PLANTED, ROOT, ROTATIONS, TURN

SMALLEST_SWING = 0.2
SMALLEST_ARM_SWING = 0.3
"""The share of its swing that a leg, and an arm, keeps in a step on the spot."""
STANDING_SPEED = 0.3
"""m/s. Frames that are slower have no stride to shorten."""
JOGGING_SHARE = 0.6
JOGGING_FRAMES = 5
"""A runner who has lost that share of his speed stays on each foot for this much longer, at both ends."""

LEG_LEAN = 0.8
"""The share of the whole lean, atan(push / g), that the line from the feet to the pelvis takes."""
TRUNK_LEANS = {"pelvis": 0.5, "spine": 0.5, "chest": 0.45, "neck": 0.35, "head": 0.2}
"""The trunk leans less, and the eyes stay nearly level."""
KNEE_GIVE = 0.004
"""Metres that the pelvis sinks for each m/s^2, since a straight leg cannot push."""
LOOKS_AHEAD = {"spine": 0.04, "chest": 0.09, "neck": 0.17, "head": 0.25}
"""Seconds by which each leads the pelvis into a turn."""
TURN_BLUR_FRAMES = 6
WIDENING_SECONDS = 0.025
MOST_WIDENING = 0.045
"""Each foot steps that many metres wider for each rad/s of a turn, up to this many, so that the legs do not cross."""

_LEGS = np.concatenate([[0], below("l_hip"), below("r_hip")])
_ARMS = np.concatenate([below("l_clavicle"), below("r_clavicle")])


def carried_along(graph: MotionGraph, sources: Array, course: Course) -> Array:
    """The rows of the graph's frames `sources`, fitted to a course of as many frames."""
    rows = graph.rows[sources]
    at_origin = np.zeros(len(rows))
    take = track.take_of(rows, at_origin, at_origin, graph.skeleton)
    own_speeds = abs(rows[:, AHEAD]) * FPS
    shares = np.minimum(abs(course.velocities) / np.maximum(own_speeds, 1e-9), 1)
    shares[(own_speeds < STANDING_SPEED) | graph.is_in("rest", sources)] = 1

    take = _with_shorter_strides(take, shares, swings_arms=graph.swings_arms)
    turn_rates = curves.smooth(course.turn_rates, TURN_BLUR_FRAMES)
    widenings = np.minimum(WIDENING_SECONDS * abs(turn_rates), MOST_WIDENING)
    _lean(take, course.pushes - shares * graph.pushes[sources], widenings)
    _look_ahead(take, turn_rates, shares * rows[:, TURN] * FPS)
    is_running = graph.is_in("run", sources)
    rows[:, PLANTED] = _with_longer_stances(rows[:, PLANTED], curves.ease((1 - shares) / JOGGING_SHARE) * is_running)
    rows[:, ROOT] = take.root
    rows[:, ROTATIONS] = take.rotations.reshape(len(rows), -1)
    return rows


def _with_shorter_strides(take: Take, shares: Array, *, swings_arms: bool) -> Take:
    """A stride is shortened to a share of its length by a blend toward the stand."""
    stand = stand_at(take.skeleton, 0j, 0.0)
    blends = np.full(len(JOINTS), 1 - SMALLEST_SWING if swings_arms else 0.0)
    blends[_LEGS] = 1 - SMALLEST_SWING
    blends[_ARMS] = 1 - SMALLEST_ARM_SWING if swings_arms else 0.0
    weights = np.outer(1 - shares, blends)
    weights[:, _ARMS] *= 1 - shares[:, None]  # A runner's elbows stay bent until he has all but stopped.
    root = take.root + (stand.root - take.root) * weights[:, :1]
    return take.with_motion(root, rot.blend(take.rotations, stand.rotations, weights))


def _with_longer_stances(planted: Array, weights: Array) -> Array:
    """A slow run has hardly any flight."""
    frames = np.arange(len(planted))
    extra = JOGGING_FRAMES * weights
    earlier, later = (curves.linear(frames, planted, frames + sign * extra) for sign in (-1, 1))
    return np.maximum.reduce([earlier, planted, later])


def _lean(take: Take, pushes: Array, widenings: Array) -> None:
    """Tip the trunk toward each frame's m/s^2, x + iy, and set the feet the other way. It edits the take in place."""
    leans = np.arctan(abs(pushes) / GRAVITY) * np.exp(1j * np.angle(pushes))
    height = take.skeleton.leg_length
    ankles = take.positions()[:, feet.ANKLES] - from_floor(height * LEG_LEAN * leans)[:, None]
    ankles[..., 1] += np.outer(widenings, OUTWARD)
    take.root[:, 2] -= height * (1 - np.cos(LEG_LEAN * abs(leans))) + KNEE_GIVE * abs(pushes)

    shares = _by_joint(TRUNK_LEANS)
    tips = rot.from_rotvec(from_floor(1j * np.outer(leans, shares)))
    take.rotations[:] = rot.multiply(tips, take.rotations)
    ik.reach_legs(take, ankles - take.positions()[:, both("hip")])


def _look_ahead(take: Take, turn_rates: Array, own_turn_rates: Array) -> None:
    """Frames that turn by themselves lead with the head already. It edits the take in place."""
    frames = np.arange(len(take))
    coming = np.interp(frames + LOOKS_AHEAD["head"] * FPS, frames, turn_rates)
    yaws = np.outer(coming - own_turn_rates, _by_joint(LOOKS_AHEAD))
    take.rotations[:] = rot.multiply(rot.about(rot.UP, yaws), take.rotations)


def _by_joint(trunk: dict[str, float]) -> Array:
    """A value for every joint: the arms have the chest's, and any that is not named has 0."""
    values = np.zeros(len(JOINTS))
    values[[INDEX[joint] for joint in trunk]] = list(trunk.values())
    values[_ARMS] = trunk["chest"]
    return values
