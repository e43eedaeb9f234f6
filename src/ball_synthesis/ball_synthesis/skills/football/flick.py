"""A generated flick-up: the right sole rolls the ball back, the toes slide under it, and the foot lifts it.

Places are in metres, for the standard avatar at the origin, facing +x. Angles are as `mime.figure` takes them.
"""

from dataclasses import replace
from math import exp

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.surfaces import Surface
from ball_analysis.touches import Touch
from ball_character import BodyState
from ball_character.balls import BallState
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton, below
from ball_motion.take import Take, from_floor
from ball_physics import planner
from ball_physics.balls import Contact, Kind
from ball_physics.plan import ROLL_SECONDS
from ball_synthesis.mime import figure
from ball_synthesis.mime.figure import FPS
from ball_synthesis.skills.fetching import ball_at, from_the_body, stance_of

JOINT = "r_toe"
# The frames at which the right foot leaves the floor, is over the ball, has it under the sole, starts to roll it,
# leaves it, is down behind it, meets it, has it on the instep, lets it go, is at its highest, and lands. Then the clip
# ends.
LIFT = 14
OVER = 30
SOLE = 41
ROLL = 46
LEAVE = 52
DOWN = 66
MEET = 70
ON_TOP = 79
RELEASE = 90
TOP = 97
LAND = 115
END = 132
TOE = 0.10 + 0.115j
"""The ball of the left foot. The right one mirrors it."""
MEETING_PLACE = 0.33 - 0.12j
"""Where the rolling ball meets the toes."""
PELVIS_HEIGHT = 0.878
SOLE_GAP = 0.003
TOE_ROOM = 0.023
"""Metres from the tip of the toes to the side of the ball, as the ball reaches their upper curve."""
TOE_CAP = 0.04
"""Metres ahead of the toe joint. The ball leaves from there, so that it rises clear of the knee."""
RELEASE_VELOCITY = np.array([0.45, 0.0, 2.7])
READY_ARM = np.array([2.0, 20.0, 18.0, 46.0])
BALANCING_ARMS = {"l": np.array([16.0, 18.0, 0.0, 4.0]), "r": np.array([-20.0, 12.0, -6.0, -6.0])}
"""Added to the ready arms while the foot is up."""
_FOOT = tuple(below("r_ankle").tolist())


class Flick:
    """From the body's last pose, at a `time`. `contacts` end in the toes' catch, and the ball leaves from `surface`."""

    def __init__(self, body: BodyState, ball: BallState, time: float) -> None:
        skeleton = body.pose.skeleton
        radius = ball.ball.radius
        centre, rotation = ball_at(ball, body, time + ROLL / FPS)
        stance = stance_of(body, centre, TOE * skeleton.scale)
        lying = stance.inverse.point(centre)
        meeting = from_floor(MEETING_PLACE * skeleton.scale) + rot.UP * radius
        start = stance.inverse.point(body.pose.positions()[0, feet.TOES[1]]) * [1, 1, 0]

        planted = np.ones((END + 1, 2))
        frames = np.arange(END + 1)
        planted[:, 1] = 1 - curves.ease((frames - LIFT + 2) / 4) * curves.ease((LAND + 2 - frames) / 4)
        take = from_the_body(stance.take(_figure(skeleton, start, lying, meeting, radius)), planted, body)

        met = stance.point(meeting)
        rolled_share = 1 - exp(-(MEET - ROLL) / FPS / ROLL_SECONDS)
        velocity = (met - centre) / (ROLL_SECONDS * rolled_share)
        spin = rot.cross(rot.UP, velocity) / radius
        rolling = Contact(Kind.BOUNCE, time + ROLL / FPS, FLOOR, centre, rotation, velocity, spin, rot.UP)
        grip = rot.unrotate(take.rotations[MEET, INDEX[JOINT]], met - take.position(JOINT)[MEET])
        caught = planner.catch(rolling, time + MEET / FPS, planner.Limb(take, MEET, JOINT, grip))
        self.contacts = [ball.contacts[-1], rolling, caught]

        on_top = _resting_on(take[[RELEASE]], radius)
        self.surface = Surface(on_top, rot.unit(on_top), float(rot.norm(on_top)), JOINT)
        touch = Touch(JOINT, MEET, RELEASE, "fetch")
        self.clip = Clip("generated/flick", "fetch", take, planted, (touch,), 0, LAND + 2, 0.0)


def _figure(skeleton: Skeleton, start: Array, lying: Array, meeting: Array, radius: float) -> Take:
    frames = np.arange(END + 1.0)[:, None]
    on_one_foot = curves.ease(frames / (LIFT + 8)) * curves.ease((END - 4 - frames) / 26)
    reaching = curves.bump(frames, 0, SOLE, DOWN + 8)
    scooping = curves.bump(frames, ROLL, ON_TOP - 3, TOP)
    flicking = curves.bump(frames, MEET, TOP - 2, END - 8)

    pelvis = rot.UP * PELVIS_HEIGHT + on_one_foot * [0, 0.085, 0] + reaching * [0.02, 0, -0.008]
    pelvis += scooping * [0.01, 0, -0.04] + flicking * [-0.05, 0, 0.0]
    hips = np.array([0, 3, 0]) + on_one_foot * [-3, 0, 0] + reaching * [0, -5, 6] + flicking * [0, -11, 6]
    chest = np.array([0, 9, 0]) + reaching * [2, 2, -7] + scooping * [0, 10, 0] + flicking * [2, -2, -8]
    head = np.array([0, 16, 0]) + curves.ease(frames / OVER) * curves.ease((END - frames) / 40) * [0, 30, -8]
    take = replace(figure.trunk("generated", pelvis * skeleton.scale, hips, chest, head), skeleton=skeleton)

    standing = np.tile(from_floor(TOE * skeleton.scale), (len(frames), 1))
    figure.place_leg(take, "l", standing, figure.turned(0 * standing + [0, 0, 9]), np.array([1, 0.15, 0]))
    toes, pitches = _right_foot(skeleton, start, lying, meeting, radius)
    foot = figure.turned(np.hstack([0 * pitches, pitches, 7 * on_one_foot - 9]))
    figure.place_leg(take, "r", toes, foot, np.array([1, -0.1, 0.3]))
    ik.loosen(take, "r_ankle", curves.bump(frames[:, 0], MEET, RELEASE - 4, LAND - 6))
    for side in SIDES:
        swing = 0.7 * curves.bump(frames, 4, SOLE + 4, DOWN + 12) + curves.bump(frames, DOWN - 6, TOP + 2, END)
        figure.swing_arm(take, side, READY_ARM + BALANCING_ARMS[side] * swing)
    return take


def _right_foot(skeleton: Skeleton, start: Array, lying: Array, meeting: Array, radius: float) -> tuple[Array, Array]:
    """The ball of the foot (frames, 3), where height 0 is on the floor, and its pitch in degrees (frames, 1)."""
    rolling = (meeting - lying) / ((MEET - ROLL) / FPS)
    on_ball = lying + rot.UP * (radius + SOLE_GAP)
    behind = meeting * [1, 1, 0] - rot.FORWARD * (radius + TOE_ROOM + 0.04 * skeleton.scale)
    lifted = behind + np.array([0.36, 0, 0.16])
    home = from_floor(np.conj(TOE) * skeleton.scale)
    still = np.zeros(3)
    # Each key is a frame, a place, a velocity and a pitch. The top of a rolling ball goes twice as fast as its centre.
    keys = [
        (LIFT, start, still, 0),
        (OVER, on_ball + np.array([-0.2, 0, 0.035]), np.array([1.3, 0, 0.7]), 2),
        (SOLE, on_ball, still, -14),
        (ROLL, on_ball + 0.02 * rolling, 1.4 * rolling, -12),
        (LEAVE, on_ball + 0.2 * rolling + [-0.03, 0, 0.004], 2 * rolling + [-0.9, 0, -0.1], 2),
        (LEAVE + 7, behind + np.array([-0.01, 0, 0.135]), np.array([-1.0, 0, -1.5]), 16),
        (DOWN, behind + np.array([-0.03, 0, 0.008]), np.array([0.15, 0, -0.2]), 6),
        (MEET, behind + np.array([0, 0, 0.004]), np.array([0.6, 0, 0]), 2),
        (ON_TOP, behind + np.array([0.13, 0, 0.02]), np.array([1.1, 0, 0.3]), -4),
        (RELEASE, lifted, RELEASE_VELOCITY, -12),
        (TOP, lifted + np.array([0.04, 0, 0.07]), still, -8),
        (LAND - 6, home + np.array([0.07, 0, 0.06]), np.array([-1.3, 0, -1.0]), 12),
        (LAND, home, still, 0),
    ]
    key_frames, places, velocities, pitches = map(np.array, zip(*keys))
    times = np.arange(END + 1) / FPS
    toes = curves.hermite(key_frames / FPS, places, velocities, times)
    toes[:, 2] = np.maximum(toes[:, 2], 0)
    return toes, curves.smooth(curves.linear(key_frames / FPS, pitches[:, None] * 1.0, times), 2)


def _resting_on(pose: Take, radius: float) -> Array:
    """The centre of a ball that lies on the toe cap, in the toe joint's frame."""
    foot = part_of(pose.skeleton, _FOOT)
    toe_cap = rot.rotate(pose.rotations[0, INDEX[JOINT]], TOE_CAP * rot.FORWARD)
    above = toe_cap + rot.UP * np.arange(radius, radius + 0.15, 0.001)[:, None]
    gaps = foot.gaps(foot.axes(pose), pose.position(JOINT) + above)[0].min(axis=1)
    return rot.unrotate(pose.rotations[0, INDEX[JOINT]], above[np.argmax(gaps >= radius)])
