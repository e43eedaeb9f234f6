"""A footballer's whole body along a course: a generated gait, with a stroke blended in and each touch fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_character import BodyState, Placement
from ball_character.state import FPS, TICK
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, TOE_HEIGHT, Skeleton, both
from ball_motion.take import Take, from_floor, on_floor
from ball_motion.transition import coasted, decayed, started_as
from ball_physics.balls import Contact
from ball_synthesis.mime import figure
from ball_synthesis.skills.kicking import shoe, steps
from ball_synthesis.skills.kicking.repertoire import Clip, footprint
from ball_synthesis.skills.kicking.shoe import FootTrack
from ball_synthesis.skills.kicking.steps import Step
from ball_synthesis.skills.kicking.ways import State
from ball_synthesis.skills.locomotion import stepping
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.footprints import LEFT, OUTWARD, RIGHT

BODY_HALF_LIFE = 0.11
FOOT_HALF_LIFE = 0.06
"""Seconds, of the transition from the last pose."""
SETTLING_FRAMES = 34
"""A motion goes on for this long after its last step."""
AIRBORNE = 0.015
"""Metres. Another skill's foot that is higher than this is set down first."""
SETTING_DOWN_TICKS = 12
LONG_AGO = 1000

# The gait. Angles are degrees, and pairs are for a stand and for a run.
PELVIS_HEIGHTS = (0.885, 0.855)
CHEST_PITCHES = (7.0, 15.0)
ELBOW_BENDS = (34.0, 82.0)
ARMS_OUT = (13.0, 19.0)
BOB = 0.05
"""Metres by which a runner is higher in flight than on a foot."""
SWAY = 0.03
"""Metres that a walker's pelvis shifts over the standing foot."""
HIP_SWING_A_METRE = 13.0
CHEST_SWING_A_METRE = 12.0
ARM_SWING_A_METRE = 48.0
"""For each metre that one foot is ahead of the other."""
LEAN_SHARE = 0.55
"""Of the angle atan(push / g), which the chest takes."""
GAZE_SHARE = 0.6
WIDEST_GAZE = 55.0
"""The head turns by that share of the way to the ball, up to this far, and the eyes do the rest."""
EYE_HEIGHT = 1.6
LONGEST_LEG = 0.965
"""The share of a leg's length that is used before the pelvis sinks."""
DEEPEST_SINKING = 0.16

BLEND_FRAMES = 16
"""The trunk and arms go into a stroke, and out of it, over this long."""
FOOT_BLEND_FRAMES = 7


@dataclass(frozen=True, eq=False)
class Start:
    """The body at the `tick` that was last shown, with the steps that it has `begun`, in the order of their landing."""

    tick: int
    recent: Take
    state: State
    begun: Sequence[Step]

    @property
    def skeleton(self) -> Skeleton:
        return self.recent.skeleton

    @classmethod
    def of(cls, body: BodyState, tick: int) -> "Start":
        """From another skill's pose."""
        pose = body.pose
        heights = feet.sole_heights(pose, pose.positions())[0]
        toe_steps = on_floor(np.diff(body.recent.positions()[:, feet.TOES], axis=0))[0]
        standing = []
        swinging = []
        for foot in (LEFT, RIGHT):
            toe, yaw = footprint(pose, foot)
            standing.append(Step(foot, tick - LONG_AGO, tick - LONG_AGO, toe, yaw))
            if heights[foot] > AIRBORNE:
                ahead = toe_steps[foot] * SETTING_DOWN_TICKS / 3
                swinging.append(Step(foot, tick + SETTING_DOWN_TICKS + foot, tick, toe + ahead, yaw))
        state = State(body.place, body.heading, complex(on_floor(body.velocity)))
        return cls(tick, body.recent, state, standing + swinging)


@dataclass(frozen=True, eq=False)
class PlacedClip:
    """A stroke in the world, whose contact falls on a `tick`."""

    clip: Clip
    placement: Placement
    tick: int

    @property
    def first(self) -> int:
        return self.tick - self.clip.contact

    def place(self, own: Array | complex) -> Array:
        return self.placement.place + np.asarray(own) * np.exp(1j * self.placement.heading)

    def step(self, foot: int, landed: int, print_: tuple[complex, float]) -> Step:
        """One that ends at a frame of the clip, in one of its footprints."""
        toe, yaw = print_
        return Step(foot, self.first + landed, toe=complex(self.place(toe)), yaw=yaw + self.placement.heading)


@dataclass(frozen=True, eq=False)
class Motion:
    """Frame 0 of the `take`, the `course` and `planted` (frames, 2) is the tick `first`. Afterwards it stands."""

    first: int
    take: Take
    planted: Array
    course: Course
    steps: Sequence[Step]

    @cached_property
    def still_from(self) -> int:
        """The tick from which it only settles."""
        return self.first + len(self.take) - SETTLING_FRAMES

    def pose_at(self, tick: int) -> tuple[Take, Array]:
        """With how firmly each foot stands."""
        frame = tick - self.first
        if frame < len(self.take):
            return self.take[frame : frame + 1], self.planted[frame]
        frame = (frame - len(self.take) + 1) % len(self._breathing)
        return self._breathing[frame : frame + 1], self.planted[-1]

    def start_at(self, tick: int, body: BodyState) -> Start:
        """From which another motion can go on. A foot that is in the air lands as it was going to."""
        begun = [step for step in self.steps if step.lifted is not None and step.lifted < tick]
        kept = [step for foot in (LEFT, RIGHT) for step in [step for step in begun if step.foot == foot][-2:]]
        kept.sort(key=lambda step: step.landed)
        return Start(tick, body.recent, State.at(self.course, tick - self.first), kept)

    @cached_property
    def _breathing(self) -> Take:
        return stepping.breathing(self.take[-1:])


def frames_needed(start: Start, course: Course, timed: Sequence[Step]) -> int:
    """For a motion along a course with these steps."""
    return max(len(course), timed[-1].landed - start.tick) + SETTLING_FRAMES


def compose(
    start: Start,
    course: Course,
    timed: Sequence[Step],
    balls: Array,
    strikes: Sequence[Contact] = (),
    stroke: PlacedClip | None = None,
) -> Motion:
    """`balls` (frames, 3) is the ball in each of `frames_needed`. Each strike is made by a step that `plays`."""
    first = start.tick
    course = course.lasting(len(balls))
    placed = steps.fill_in(timed, course, first, balls, start.skeleton.scale)
    frames = max(placed[-1].landed - first, np.flatnonzero(np.append(1, abs(np.diff(course.places))))[-1], 1)
    course = course.lasting(min(frames + SETTLING_FRAMES, len(balls)))
    balls = balls[: len(course)]

    own_steps = [[step for step in placed if step.foot == foot] for foot in (LEFT, RIGHT)]
    tracks, footings = zip(*(steps.foot_track(own, course, first, balls, start.skeleton) for own in own_steps))
    planted = np.column_stack(footings)
    take = _gait(course, tracks, planted, balls)
    if stroke:
        _blend_in(take, tracks[stroke.clip.foot], course, stroke, stroke.first - first)
    old = start.recent.with_motion(*_followed_on(start.recent))
    take = started_as(take, old, BODY_HALF_LIFE)
    for foot, track in enumerate(tracks):
        _go_on_from(track, old, foot)
    playing = [step for step in placed if step.plays]
    for strike in strikes:
        tick = round(strike.time * FPS)
        step = next(step for step in playing if step.landed > tick and strike.joint[0] == SIDES[step.foot])
        lifted = max(step.lifted or 0, first)
        span = slice(lifted - first, step.landed - first + 1)
        swing = tracks[step.foot][span]
        shoe.meet(swing, tick - lifted, strike, with_tip=stroke is None)
        shoe.keep_off_ball(swing, tick - lifted, balls[span])
    _stand_on(take, tracks)
    return Motion(first, take, planted, course, placed)


def _followed_on(recent: Take) -> tuple[Array, Array]:
    """The last pose, and the one that would follow it."""
    coming = coasted(recent, 1)
    return np.concatenate([recent.root[1:], coming.root]), np.concatenate([recent.rotations[1:], coming.rotations])


def _gait(course: Course, tracks: Sequence[FootTrack], planted: Array, balls: Array) -> Take:
    """The body over its feet. It leans into each push, swings its arms against its legs, and watches the ball."""
    skeleton = tracks[0].skeleton
    scale = skeleton.scale
    forward = np.exp(1j * course.headings)
    running = steps.running_share(curves.smooth(abs(course.velocities), 6) / scale)
    onto_left = curves.smooth(planted[:, LEFT] - planted[:, RIGHT], 6) * (1 - 0.7 * running)
    left_ahead = curves.smooth((on_floor(tracks[LEFT].toes - tracks[RIGHT].toes) / forward).real, 3) / scale
    flying = curves.smooth(1 - planted.max(axis=1), 3.5)

    def by_pace(pair: tuple[float, float]) -> Array:
        return np.interp(running, (0, 1), pair)

    places = course.places + SWAY * scale * onto_left * 1j * forward
    pelvis = np.column_stack([places.real, places.imag, (by_pace(PELVIS_HEIGHTS) + 2 * BOB * flying) * scale])
    lean = np.degrees(LEAN_SHARE / GRAVITY) * course.pushes
    yaws = np.degrees(course.headings)
    to_ball = (on_floor(balls) - places) / forward
    aside = WIDEST_GAZE * np.sin(np.angle(to_ball)) * np.tanh(abs(to_ball) / 0.5)
    down = GAZE_SHARE * np.degrees(np.arctan2(EYE_HEIGHT * scale - balls[:, 2], abs(to_ball) + 0.2))
    aside, down = curves.smooth(aside, 7), curves.smooth(down, 7)
    pitches = by_pace(CHEST_PITCHES) + lean.real + down / 8

    hips = np.column_stack([-2.5 * onto_left - lean.imag / 2, pitches / 2, yaws - HIP_SWING_A_METRE * left_ahead])
    chest = np.column_stack([-onto_left - lean.imag, pitches, yaws + CHEST_SWING_A_METRE * left_ahead + aside / 5])
    head = np.column_stack([-lean.imag / 3, down, yaws + aside])
    take = replace(figure.trunk("generated", pelvis, hips, chest, head), skeleton=skeleton)
    for foot, side in enumerate(SIDES):
        track = tracks[foot]
        knee_toward = rot.cross(rot.rotate(track.rotations, rot.LEFT), rot.UP) * 1.5
        knee_toward[:, :2] += np.column_stack([forward.real, forward.imag])
        figure.place_leg(take, side, track.toes - rot.UP * TOE_HEIGHT, track.rotations, knee_toward)
        swing = -OUTWARD[foot] * ARM_SWING_A_METRE * left_ahead
        arm = [swing + 2 - 10 * running, by_pace(ARMS_OUT), np.full(len(swing), 14), by_pace(ELBOW_BENDS) + 0.3 * swing]
        figure.swing_arm(take, side, np.column_stack(arm))
    return take


def _blend_in(take: Take, track: FootTrack, course: Course, stroke: PlacedClip, at: int) -> None:
    """Put a stroke into a gait from the frame `at`, in place. The playing foot leaves from where the gait has it."""
    clip = stroke.clip
    own = stroke.placement.take(clip.take)[: len(take) - at]
    frames = np.arange(len(own))
    span = slice(at, at + len(own))
    weights = curves.ease(np.minimum(frames, len(clip.take) - 1 - frames) / BLEND_FRAMES)
    blended = take[span].blended(own, weights)
    off_course = course.places[span] - stroke.place(clip.places[: len(own)])
    take.root[span] = blended.root + from_floor(off_course * weights)
    take.rotations[span] = blended.rotations

    track = track[span]
    toes = own.positions()[:, feet.TOES[clip.foot]]
    from_ends = np.minimum(frames - clip.lifted, clip.landed - frames)
    still_off = 1 - curves.ease((frames - clip.lifted) / (clip.contact - clip.lifted))
    toes += np.outer(still_off, track.toes[clip.lifted] - toes[clip.lifted])
    track.toes[:] += (toes - track.toes) * curves.ease(from_ends / FOOT_BLEND_FRAMES)[:, None]
    turning = curves.ease((from_ends + 2) / (FOOT_BLEND_FRAMES + 3))
    track.rotations[:] = rot.blend(track.rotations, own.rotations[:, feet.ANKLES[clip.foot]], turning)


def _go_on_from(track: FootTrack, old: Take, foot: int) -> None:
    """Bend the start of a foot's track, in place, to follow on from two poses."""
    count = min(len(track.toes), round(6 * FOOT_HALF_LIFE * FPS))
    times = np.arange(count) * TICK
    shifts = old.positions()[:, feet.TOES[foot]] - track.toes[:2]
    turns = rot.to_rotvec(rot.multiply(old.rotations[:, feet.ANKLES[foot]], rot.inverse(track.rotations[:2])))
    track.toes[:count] += decayed(shifts[0], (shifts[1] - shifts[0]) * FPS, times, FOOT_HALF_LIFE)
    turn = rot.from_rotvec(decayed(turns[0], (turns[1] - turns[0]) * FPS, times, FOOT_HALF_LIFE))
    track.rotations[:count] = rot.multiply(turn, track.rotations[:count])
    shoe.keep_above_floor(track[1:count])


def _stand_on(take: Take, tracks: Sequence[FootTrack]) -> None:
    """Put the legs on their tracks, in place. The pelvis sinks where they would not reach."""
    ankles = np.stack([track.point(np.zeros(3)) for track in tracks], axis=1)
    legs = ankles - take.positions()[:, both("hip")]
    upright = np.sqrt(np.maximum((LONGEST_LEG * take.skeleton.leg_length) ** 2 - abs(on_floor(legs)) ** 2, 0.2))
    needed = (-legs[..., 2] - upright).max(axis=1).clip(0, DEEPEST_SINKING)
    frames = np.arange(len(take))
    widened = needed[(frames[:, None] + np.arange(-4, 5)).clip(0, frames[-1])].max(axis=1)
    sinking = curves.smooth(widened, 2.5) * curves.ease(frames / 10)
    take.root[:, 2] -= sinking
    legs[..., 2] += sinking[:, None]
    ik.reach_legs(take, legs)
    for foot, track in enumerate(tracks):
        take.rotations[:, feet.ANKLES[foot]] = track.rotations
        take.rotations[:, feet.TOES[foot]] = track.rotations
    feet.bend_toes(take)
