"""Generated motion for a short way: a few steps from a body as it is, and then a breathing stand. At 60 fps."""

from cmath import exp, phase
from dataclasses import dataclass
from functools import cache
from math import radians

import numpy as np

from ball_character.placement import Placement
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, Skeleton, both
from ball_motion.take import Take, from_floor, on_floor
from ball_motion.transition import inertialized, offset_between, with_offset
from ball_synthesis.mime import figure
from ball_synthesis.mime.figure import FPS
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.skills.locomotion.footprints import LEFT, OUTWARD, RIGHT, STANCE, Footprint, footprints_along

COURSE_SAMPLES = 80
HALF_LIFE = 0.14
"""Seconds, of the transition from the body's pose."""

WEIGHT_SHIFT_SECONDS = 0.2
"""Before the first step out of a stand."""
SWING_SECONDS = 0.3
SWING_SECONDS_A_METRE = 0.17
BOTH_DOWN_SECONDS = 0.07
SETTLING_SECONDS = 0.3
PLANTING_SECONDS = 0.04

# The ordinary stand, as `standing_take` has it. Angles are in degrees.
PELVIS_HEIGHT = 0.905
LEG_HEIGHT = 0.825
TOE_OUT = 8.0
CHEST_PITCH = 2.0
HANGING_ARM = np.array([-2.0, 8.0, 10.0, 18.0])

LIFT = 0.025
LIFT_A_METRE = 0.02
HEEL_OFF = 10.0
HEEL_OFF_A_METRE = 35.0
HEEL_STRIKE_A_METRE = 12.0
"""Degrees of the foot's pitch, for each metre that it swings ahead."""
SOLE_LENGTH = 0.16
"""Metres from the heel to the ball of the foot."""
SWAY = 0.04
"""Metres that the pelvis shifts over the standing foot."""
HIP_SWING_A_METRE = 12.0
ARM_SWING_A_METRE = 42.0
"""Degrees, for each metre that one foot is ahead of the other."""
HEAD_LEAD_FRAMES = 14
"""The head turns this long before the pelvis, and the chest half as long."""
COURSE_BLUR_FRAMES = 8


@dataclass(frozen=True, eq=False)
class _Feet:
    """By frame and foot, (frames, 2): as in a Footprint, then the toe's height, degrees of pitch, and footing."""

    places: Array
    yaws: Array
    lifts: Array
    pitches: Array
    planted: Array


def wrapped(angle: float) -> float:
    """The same angle, between -pi and pi."""
    return phase(exp(1j * angle))


def stand_at(skeleton: Skeleton, place: complex, heading: float) -> Take:
    """The ordinary stand, as one frame."""
    return _breathing_in_place(skeleton)[:1].placed(heading, place)


def breathing(pose: Take) -> Take:
    """A loop that starts at any standing pose, and sways and breathes with its feet still."""
    loop = _breathing_in_place(pose.skeleton)
    first = [0] * len(loop)
    facing = Placement(heading=float(rot.heading(pose.rotations[0, 0])))
    swaying = with_offset(pose[first], facing.vector(offset_between(loop, loop[first])))
    ik.reach_legs(swaying, pose.positions()[:, feet.ANKLES] - swaying.positions()[:, both("hip")])
    return swaying


def stand_over_feet(pose: Take) -> tuple[complex, float]:
    """The place and heading of the ordinary stand that is nearest to a pose's feet."""
    left, right = _footprints_of(pose)
    heading = (left.yaw + right.yaw) / 2
    place = (left.toe + right.toe) / 2 - complex(STANCE.mean()) * exp(1j * heading)
    return place * pose.skeleton.scale, heading


def steps_along(recent: Take, points: Array, heading: float, *, swinging: int | None = None) -> tuple[Take, Array]:
    """What follows two `recent` poses: steps by way of points x + iy, to a stand at the last that faces `heading`.

    A body that is walking names the foot that is just `swinging` off. Also gives the feet's footing, (frames, 2).
    """
    pose = recent[1:]
    start = _footprints_of(pose)
    places, tangents = _course(points / pose.skeleton.scale)
    plans = [footprints_along(places, yaws, start, swinging) for yaws in _ways_to_turn(pose, tangents, heading)]
    tracks = _foot_tracks(start, min(plans, key=len), WEIGHT_SHIFT_SECONDS if swinging is None else 0.0)
    take = inertialized(on_skeleton(_figure(tracks), pose.skeleton), recent, HALF_LIFE)
    plant_feet(take, tracks.planted, continues=True)
    return take, tracks.planted


@cache
def _breathing_in_place(skeleton: Skeleton) -> Take:
    return on_skeleton(standing_take(), skeleton)


def _footprints_of(pose: Take) -> list[Footprint]:
    """For a body of the standard size. They are measured against this skeleton's own stand."""
    scale = pose.skeleton.scale
    heading = float(rot.heading(pose.rotations[0, 0]))
    own_stance = on_floor(_breathing_in_place(pose.skeleton)[:1].positions()[0, feet.TOES])
    toes = on_floor(pose.positions()[0, feet.TOES])
    # A foot's sideways axis stays level while its heel lifts, so it gives the steadier yaw.
    sideways = on_floor(rot.rotate(pose.rotations[0, feet.ANKLES], rot.LEFT))
    footprints = []
    for foot in (LEFT, RIGHT):
        yaw = heading + wrapped(phase(sideways[foot] / 1j) - OUTWARD[foot] * radians(TOE_OUT) - heading)
        footprints.append(Footprint(foot, complex(toes[foot] - own_stance[foot] * exp(1j * yaw)) / scale, yaw))
    return footprints


def _course(points: Array) -> tuple[Array, Array]:
    """Even samples of the lines through some points, and the direction of travel at each."""
    along = np.concatenate([[0], np.cumsum(abs(np.diff(points)) + 1e-9)])
    places = np.interp(np.linspace(0, along[-1], COURSE_SAMPLES), along, points)
    return places, curves.smooth(np.unwrap(np.angle(np.gradient(places))), COURSE_SAMPLES / 10)


def _ways_to_turn(pose: Take, tangents: Array, heading: float) -> list[Array]:
    """Yaws along a course: turning evenly to the last heading, or facing the way in between."""
    share = np.linspace(0, 1, len(tangents))
    first = float(rot.heading(pose.rotations[0, 0]))
    evenly = first + wrapped(heading - first) * share

    tangents = tangents - tangents[0] + first + wrapped(tangents[0] - first)
    setting_out = (first - tangents[0]) * np.maximum(1 - 3 * share, 0)
    arriving = wrapped(heading - tangents[-1]) * np.maximum(3 * share - 2, 0)
    return [evenly, tangents + setting_out + arriving]


def _foot_tracks(start: list[Footprint], steps: list[Footprint], delay: float) -> _Feet:
    standing = list(start)
    swings = []
    lifted = delay
    for landing in steps:
        leaving = standing[landing.foot]
        landed = lifted + SWING_SECONDS + SWING_SECONDS_A_METRE * abs(landing.toe - leaving.toe)
        swings.append((leaving, landing, lifted, landed))
        standing[landing.foot] = landing
        lifted = landed + BOTH_DOWN_SECONDS

    times = np.arange(0, max(lifted + SETTLING_SECONDS, 5 * HALF_LIFE), 1 / FPS)
    shape = (len(times), 2)
    places = np.full(shape, [footprint.place for footprint in start])
    yaws = np.full(shape, [footprint.yaw for footprint in start])
    tracks = _Feet(places, yaws, lifts=np.zeros(shape), pitches=np.zeros(shape), planted=np.ones(shape))
    for swing in swings:
        _add_swing(tracks, times, *swing)
    return tracks


def _add_swing(
    tracks: _Feet, times: Array, leaving: Footprint, landing: Footprint, lifted: float, landed: float
) -> None:
    foot = landing.foot
    seconds = landed - lifted
    shift = landing.place - leaving.place
    ahead = max((shift * exp(-1j * landing.yaw)).real, 0)
    share = curves.ease((times - lifted) / seconds)
    tracks.places[:, foot] += shift * share
    tracks.yaws[:, foot] += (landing.yaw - leaving.yaw) * share

    heel_off = (HEEL_OFF + HEEL_OFF_A_METRE * ahead) * curves.bump(times, lifted - 0.16, lifted + 0.06, landed - 0.05)
    heel_strike = HEEL_STRIKE_A_METRE * ahead * curves.bump(times, landed - 0.2, landed - 0.04, landed + 0.1)
    highest = LIFT + LIFT_A_METRE * abs(shift)
    lift = highest * curves.bump(times, lifted - 0.04, lifted + 0.35 * seconds, landed + 0.04)
    tracks.pitches[:, foot] += heel_off - heel_strike
    tracks.lifts[:, foot] += lift + SOLE_LENGTH * np.sin(np.radians(np.maximum(heel_strike - heel_off, 0)))
    tracks.planted[:, foot] -= curves.ease(np.minimum(times - lifted, landed - times) / PLANTING_SECONDS + 1)


def _figure(tracks: _Feet) -> Take:
    """The body over its feet: it shifts its weight, sinks as they part, and looks into a turn."""
    heading = curves.smooth(tracks.yaws.mean(axis=1), COURSE_BLUR_FRAMES)
    forward = np.exp(1j * heading)
    onto_left = curves.smooth(tracks.planted[:, LEFT] - tracks.planted[:, RIGHT], COURSE_BLUR_FRAMES)
    course = curves.smooth(tracks.places.mean(axis=1), COURSE_BLUR_FRAMES) + SWAY * onto_left * 1j * forward
    spread = curves.smooth(abs(tracks.places - course[:, None]).max(axis=1), 4)
    sinking = LEG_HEIGHT - np.sqrt(np.maximum(LEG_HEIGHT**2 - spread**2, 0.4))
    pelvis = from_floor(course) + rot.UP * (PELVIS_HEIGHT - sinking)[:, None]
    left_ahead = curves.smooth(((tracks.places[:, LEFT] - tracks.places[:, RIGHT]) / forward).real, 4)

    def angles(roll: Array | float, pitch: float, yaw: Array | float, lead_frames: int = 0) -> Array:
        frames = np.arange(len(heading))
        leading = np.interp(frames + lead_frames * curves.ease(frames / (2 * HEAD_LEAD_FRAMES)), frames, heading)
        return np.column_stack(np.broadcast_arrays(roll, pitch, np.degrees(leading) + yaw))

    hips = angles(-2 * onto_left, 0, -HIP_SWING_A_METRE * left_ahead)
    chest = angles(-onto_left, CHEST_PITCH, HIP_SWING_A_METRE / 2 * left_ahead, HEAD_LEAD_FRAMES // 2)
    head = angles(0, CHEST_PITCH, 0, HEAD_LEAD_FRAMES)
    take = figure.trunk("generated", pelvis, hips, chest, head)
    for foot, side in enumerate(SIDES):
        _place_leg(take, foot, tracks)
        swing = -OUTWARD[foot] * ARM_SWING_A_METRE * left_ahead
        figure.swing_arm(take, side, HANGING_ARM + np.outer(swing, [1, 0, 0, 0.4]))
    return take


def _place_leg(take: Take, foot: int, tracks: _Feet) -> None:
    yaws = tracks.yaws[:, foot]
    toes = from_floor(tracks.places[:, foot] + STANCE[foot] * np.exp(1j * yaws))
    toes[:, 2] = tracks.lifts[:, foot]
    toed_out = yaws + OUTWARD[foot] * radians(TOE_OUT)
    rotations = figure.turned(np.column_stack([np.zeros(len(yaws)), tracks.pitches[:, foot], np.degrees(toed_out)]))
    figure.place_leg(take, SIDES[foot], toes, rotations, from_floor(np.exp(1j * toed_out)))
