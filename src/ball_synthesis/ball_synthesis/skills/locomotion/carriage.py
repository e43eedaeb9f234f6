"""How a body carries itself along a course that is not the one that its frames were captured on.

It takes smaller steps where it goes more slowly, leans into each push of its feet, and looks into a turn.
"""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, below, both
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
UPRIGHT_BRAKING = 3.0
"""m/s^2 of braking at which a runner has given up all the forward lean of his take."""
STRAIGHTENING = {"pelvis": 0.6, "spine": 1.0, "chest": 1.0, "neck": 0.7, "head": 0.4}
KNEE_GIVE = 0.004
"""Metres that the pelvis sinks for each m/s^2, since a straight leg cannot push."""
LOOKS_AHEAD = {"spine": 0.04, "chest": 0.09, "neck": 0.17, "head": 0.25}
"""Seconds by which each leads the pelvis into a turn."""
TURN_BLUR_FRAMES = 6
WIDENING_SECONDS = 0.025
MOST_WIDENING = 0.045
"""Each foot steps that many metres wider for each rad/s of a turn, up to this many, so that the legs do not cross."""

_LEGS = np.concatenate([[0], below("l_hip"), below("r_hip")])
_CLAVICLES = np.array(both("clavicle"))
_ARMS = np.concatenate([below("l_clavicle"), below("r_clavicle")])


def carried_along(graph: MotionGraph, sources: Array, course: Course) -> Array:
    """The rows of the graph's frames `sources`, fitted to a course of as many frames."""
    rows = graph.rows[sources]
    at_origin = np.zeros(len(rows))
    take = track.take_of(rows, at_origin, at_origin, graph.skeleton)
    own_speeds = abs(rows[:, AHEAD]) * FPS
    shares = np.minimum(abs(course.velocities) / np.maximum(own_speeds, 1e-9), 1)
    is_resting = graph.is_in("rest", sources)
    shares[(own_speeds < STANDING_SPEED) | is_resting] = 1

    if is_resting.any():
        take.root[is_resting] += _onto_the_spot(take[is_resting])
    _shorten_strides(take, shares, swings_arms=graph.swings_arms)
    turn_rates = curves.smooth(course.turn_rates, TURN_BLUR_FRAMES)
    widenings = np.minimum(WIDENING_SECONDS * abs(turn_rates), MOST_WIDENING)
    pushes = course.pushes
    is_running = graph.is_in("run", sources)
    _straighten_up(take, curves.ease(-pushes.real / UPRIGHT_BRAKING) * is_running)
    _lean(take, pushes - shares * graph.pushes[sources], widenings)
    _look_ahead(take, turn_rates, shares * rows[:, TURN] * FPS)
    rows[:, PLANTED] = _with_longer_stances(rows[:, PLANTED], curves.ease((1 - shares) / JOGGING_SHARE) * is_running)
    rows[:, ROOT] = take.root
    rows[:, ROTATIONS] = take.rotations.reshape(len(rows), -1)
    return rows


def _onto_the_spot(take: Take) -> Array:
    """The shifts that keep the feet's middle where the stand has it, so that a body sways but never drifts."""
    spot = _both(stand_at(take.skeleton, 0j, 0.0), "ankle").mean(axis=1)
    return (spot - _both(take, "ankle").mean(axis=1)) * [1, 1, 0]


def _shorten_strides(take: Take, shares: Array, *, swings_arms: bool) -> None:
    """To a share of their length in each frame, by a blend toward the stand. It edits the take in place."""
    stand = stand_at(take.skeleton, 0j, 0.0)
    blends = np.full(len(JOINTS), 1 - SMALLEST_SWING if swings_arms else 0.0)
    blends[_LEGS] = 1 - SMALLEST_SWING
    blends[_ARMS] = 1 - SMALLEST_ARM_SWING if swings_arms else 0.0
    weights = np.outer(1 - shares, blends)
    weights[:, _ARMS] *= 1 - shares[:, None]  # A runner's elbows stay bent until he has all but stopped.
    take.root[:] += (stand.root - take.root) * weights[:, :1]
    shortened = shares < 1
    take.rotations[shortened] = rot.blend(take.rotations[shortened], stand.rotations, weights[shortened])


def _with_longer_stances(planted: Array, weights: Array) -> Array:
    """A slow run has hardly any flight."""
    frames = np.arange(len(planted))
    extra = JOGGING_FRAMES * weights
    earlier, later = (curves.linear(frames, planted, frames + sign * extra) for sign in (-1, 1))
    return np.maximum.reduce([earlier, planted, later])


def _straighten_up(take: Take, shares: Array) -> None:
    """Take a share of any forward lean out of the trunk, in place. The arms hang as they did."""
    trunk = take.position("neck") - take.root
    pitches = np.maximum(np.arctan2(trunk[:, 0], trunk[:, 2]), 0)
    _turn_trunk(take, STRAIGHTENING, np.outer(-shares * pitches, rot.LEFT), _CLAVICLES)


def _lean(take: Take, pushes: Array, widenings: Array) -> None:
    """Tip the trunk toward each frame's m/s^2, x + iy, and set the feet the other way. It edits the take in place.

    Each foot also goes outward by the metres `widenings`.
    """
    leans = np.arctan(abs(pushes) / GRAVITY) * np.exp(1j * np.angle(pushes))
    height = take.skeleton.leg_length
    ankles = _both(take, "ankle") - from_floor(height * LEG_LEAN * leans)[:, None]
    ankles[..., 1] += np.outer(widenings, OUTWARD)
    take.root[:, 2] -= height * (1 - np.cos(LEG_LEAN * abs(leans))) + KNEE_GIVE * abs(pushes)

    _turn_trunk(take, TRUNK_LEANS, from_floor(1j * leans))
    ik.reach_legs(take, ankles - _both(take, "hip"))


def _look_ahead(take: Take, turn_rates: Array, own_turn_rates: Array) -> None:
    """Frames that turn by themselves lead with the head already. It edits the take in place."""
    frames = np.arange(len(take))
    coming = np.interp(frames + LOOKS_AHEAD["head"] * FPS, frames, turn_rates)
    _turn_trunk(take, LOOKS_AHEAD, np.outer(coming - own_turn_rates, rot.UP))


def _turn_trunk(take: Take, shares: dict[str, float], turns: Array, carried: Array = _ARMS) -> None:
    """Turn each named joint by its share of the rotation vectors (frames, 3). Those `carried` go with the chest."""
    joints = [INDEX[joint] for joint in shares]
    rotations = rot.from_rotvec(turns[:, None] * np.array([*shares.values()])[:, None])
    take.rotations[:, joints] = rot.multiply(rotations, take.rotations[:, joints])
    chest = rotations[:, [joints.index(INDEX["chest"])]]
    take.rotations[:, carried] = rot.multiply(chest, take.rotations[:, carried])


def _both(take: Take, part: str) -> Array:
    """Where a part's left and right joint are: (frames, 2, 3)."""
    return np.stack([take.position(f"{side}_{part}") for side in SIDES], axis=1)
