"""The hands of a dribble, keyed over a course that the legs already run. The ball stays on the outside of turns."""

from cmath import rect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, inf

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import below
from ball_motion.take import from_floor, on_floor
from ball_physics import flight, planner
from ball_physics.balls import BASKETBALL
from ball_synthesis.skills.court import poses
from ball_synthesis.skills.court.course import Post
from ball_synthesis.skills.court.draft import Bounce, Draft, tick_of
from ball_synthesis.skills.court.poses import OTHER, on_ball, sided, trunk
from ball_synthesis.skills.court.sheet import SHOULDER_LEVER, Sheet


@dataclass(frozen=True, eq=False)
class Stroke:
    """One dribble of the right hand, and how the body is carried meanwhile.

    `catch`, `top`, `release` and `follow` are its arm, in that order, and `guard` is the free arm, mirrored to the
    right. `height` is the pelvis's on the standard avatar, and `pace` is m/s on a straight.
    """

    catch: Array
    top: Array
    release: Array
    follow: Array
    guard: Array
    trunk: Array
    height: float
    pace: float
    hold_seconds: float
    flight_seconds: float


_ELBOW = (-1, -0.55, 0.1)
KEYED_STROKE = Stroke(
    catch=on_ball((0.29, -0.41, -0.05), fingers=(1, -0.15, -0.05), palm=(0, 0.1, -1), elbow=_ELBOW),
    top=on_ball((0.33, -0.41, 0.08), fingers=(1, -0.12, 0.3), palm=(0.3, 0.1, -1), elbow=_ELBOW),
    release=on_ball((0.43, -0.4, -0.08), fingers=(1, -0.1, 0), palm=(0.05, 0.05, -1), elbow=_ELBOW),
    follow=on_ball((0.36, -0.4, -0.22), fingers=(1, -0.1, -0.7), palm=(-0.6, 0.05, -1), elbow=_ELBOW),
    guard=poses.GUARDING,
    trunk=trunk(hips=(1, 22, -3), chest=(4, 30, -5), head=(0, 6, 0)),
    height=0.8,
    pace=2.9,
    hold_seconds=0.3,
    flight_seconds=0.34,
)

# A crossover is pushed from the side of the ball, low across the front of the knees.
CROSS_TOP = on_ball((0.46, -0.42, 0.07), fingers=(1, -0.3, 0.15), palm=(0.1, 0.5, -1), elbow=(-0.8, -0.8, 0))
CROSS_RELEASE = on_ball((0.56, -0.22, -0.06), fingers=(1, -0.1, -0.1), palm=(0.05, 0.6, -1), elbow=(-0.7, -0.9, 0))
CROSS_FOLLOW = on_ball((0.47, -0.05, -0.2), fingers=(1, 0.3, -0.5), palm=(-0.4, 0.6, -1), elbow=(-0.6, -0.9, 0))
CROSS_CATCH = on_ball((0.48, -0.34, -0.06), fingers=(1, -0.2, -0.1), palm=(0, 0.4, -1), elbow=(-0.8, -0.8, 0))
KNEE_ROOM = np.array([0.015, 0.0, 0.022])
"""Metres that it moves for each m/s, since a runner's knees come higher."""
CROSS_LEAD_SECONDS = 0.035
"""Its bounce is put ahead by the way that the body goes in this time, to pass before the swinging foot."""
PUSH_PULSE = trunk(hips=(0.5, 1, 1), chest=(3, 4, 4), head=(0, 1, 0))
"""The shoulder goes down and forward with each push."""
CROSS_PULSE = trunk(hips=(0, 3, 4), chest=(0, 9, 10), head=(0, 5, 3))
LEG_ROOM = 0.04
NEAR_TICKS = 3
MOST_SHIFTS = 3
"""At each key the ball keeps those metres from the legs, for that many ticks on both sides."""
_LEGS = (*below("l_hip"), *below("r_hip"))
KNEE_PULSE = 0.012
"""Metres that a standing player sinks with each push."""

PUSH_SECONDS = 0.15
FOLLOW_SECONDS = 0.1
WAITING_SECONDS = 0.14
"""A hand waits low for this long before a ball that comes across."""
GUARD_SECONDS = 0.36
"""An arm takes this long between its guard and the ball."""
SHORTEST_HOLD = 0.23
SHORTEST_CYCLE = 0.48
"""Seconds, from a catch to its push, and from one push to the next."""
GATHER_LEAD_SECONDS = 0.1
"""The last dribble of a run into a lay-up is caught this long before the first of its two steps."""
GIVE = 0.55
"""The share of a rising ball's speed that the hand has as it meets it."""
CROSSING_ACCELERATION = 0.7
"""m/s^2 toward the ball's side, from which a turn is worth a crossover."""
SHIELDED_METRES = 0.95
"""The ball is kept on the far side from a post that is passed this closely."""


def soonest_push(draft: Draft, stroke: Stroke) -> float:
    """The second by which the hand can have got on top of the ball, and pushed it."""
    arm = sided(draft.sheet.arms[draft.side].value, draft.side)
    turn = np.arccos(np.clip(rot.unit(arm[poses.PALM]) @ stroke.catch[poses.PALM], -1, 1))
    metres = min(rot.norm(poses.ball_of(arm) - poses.ball_of(pose)) for pose in (stroke.catch, CROSS_CATCH))
    return draft.time + stroke.hold_seconds + max(0.12 * float(turn) + 0.4 * float(metres) - 0.08, 0)


def fall_seconds(stroke: Stroke, size: float) -> float:
    """From a push to its bounce."""
    drop, rise = (
        stroke.height * size + poses.ball_of(arm)[2] - BASKETBALL.radius for arm in (stroke.release, stroke.catch)
    )
    return flight.time_to_floor(drop, rise, stroke.flight_seconds, BASKETBALL.restitution)


def in_time(stroke: Stroke, beat: float) -> Stroke:
    """The stroke, made quicker if it must be to last for whole beats."""
    if not beat:
        return stroke
    period = period_of(stroke, beat)
    flying = min(stroke.flight_seconds, tick_of(period - SHORTEST_HOLD - 2 * TICK) / FPS)
    return replace(stroke, flight_seconds=flying, hold_seconds=min(stroke.hold_seconds, period - flying - 2 * TICK))


def period_of(stroke: Stroke, beat: float) -> float:
    """The seconds from one push to the next, which are whole beats if there is a beat."""
    return beat * ceil(SHORTEST_CYCLE / beat) if beat else stroke.hold_seconds + stroke.flight_seconds


def pushes_between(first: float, caught: float, stroke: Stroke, beat: float = 0.0) -> list[int]:
    """The ticks of pushes from the second `first`. The last is caught at the second `caught`, or on a beat sooner."""
    last = caught - stroke.flight_seconds
    if beat:
        return [tick_of(time) for time in np.arange(first, last + 1e-6, period_of(stroke, beat))]
    if last < first - 1e-6:
        return []
    count = round((last - first) / (stroke.hold_seconds + stroke.flight_seconds))
    if count and (last - first) / count < stroke.flight_seconds + SHORTEST_HOLD:
        count -= 1
    return [tick_of(time) for time in np.linspace(last, first, count + 1)[::-1]]


def dribble(
    draft: Draft, stroke: Stroke, pushes: Sequence[int], *, posts: Sequence[Post] = (), last_side: str = ""
) -> None:
    """Key a bounce for each of the ticks `pushes`. With a `last_side`, that hand catches the last."""
    flying = tick_of(stroke.flight_seconds)
    sides = [draft.side]
    for push in pushes:
        sides.append(_outer_side(draft.sheet, (push + flying) / FPS, posts) or sides[-1])
    sides[-1] = last_side or sides[-1]
    for push, catcher in zip(pushes, sides[1:]):
        free = OTHER[draft.side]
        needed = (push + flying) / FPS - WAITING_SECONDS if catcher == free else inf
        _guard(draft.sheet, stroke, free, needed)
        _key_bounce(draft, stroke, push, push + flying, catcher)
    _guard(draft.sheet, stroke, OTHER[draft.side], inf)


def _guard(sheet: Sheet, stroke: Stroke, side: str, needed: float) -> None:
    """Take a free arm to its guard, unless it is there, or is `needed` at the ball too soon for that."""
    arm = sheet.arms[side]
    guard = sided(stroke.guard, side)
    if needed > arm.end + 2 * GUARD_SECONDS and not np.array_equal(arm.value, guard):
        arm.key(arm.end + GUARD_SECONDS, guard)


def _outer_side(sheet: Sheet, time: float, posts: Sequence[Post]) -> str:
    """The side on which the ball is best for the dribble that follows a catch. Empty if either will do."""
    times = time + np.linspace(0, 0.6, 7)
    course = sheet.course.at(times)
    places = on_floor(course)
    for place, _ in sorted(posts, key=lambda post: abs(places - post[0]).min())[:1]:
        nearest = abs(places - place).argmin()
        if abs(places[nearest] - place) < SHIELDED_METRES:
            return "r" if ((place - places[nearest]) * rect(1, -course[nearest, 2])).imag > 0 else "l"
    seconds = times[-1] - times[0]
    leftward = abs(np.diff(places)).sum() * (course[-1, 2] - course[0, 2]) / seconds**2
    if abs(leftward) < CROSSING_ACCELERATION:
        return ""
    return "r" if leftward > 0 else "l"


def _crossing(sheet: Sheet, stroke: Stroke, time: float) -> Stroke:
    """The stroke of a crossover at a second. It is further out for a runner, and for one who leans back to brake."""
    (_, _, yaw), slope = sheet.course.state(time)
    braking = max(-(complex(*sheet.lean.state(time)[0]) * rect(1, -yaw)).real, 0)
    shift = abs(complex(*slope[:2])) * KNEE_ROOM + SHOULDER_LEVER * braking * rot.FORWARD
    top, release, follow, catch = (
        poses.moved(arm, shift) for arm in (CROSS_TOP, CROSS_RELEASE, CROSS_FOLLOW, CROSS_CATCH)
    )
    return replace(stroke, top=top, release=release, follow=follow, catch=catch)


def _off_the_legs(sheet: Sheet, tick: int, arm: Array) -> Array:
    """An arm whose ball is moved out of the way of the legs, as they swing around a tick."""
    legs = part_of(sheet.skeleton, _LEGS)
    ticks = np.arange(tick - NEAR_TICKS, tick + NEAR_TICKS + 1)
    axes = legs.axes(sheet.take(ticks[0], ticks[-1]))
    for _ in range(MOST_SHIFTS):
        centres = sheet.points(ticks / FPS, poses.ball_of(arm))
        gaps, nearest = legs.gaps(axes, centres)
        frame, capsule = np.unravel_index(gaps.argmin(), gaps.shape)
        lacking = BASKETBALL.radius + LEG_ROOM - gaps[frame, capsule]
        if lacking <= 0:
            break
        away = rot.unit(centres[frame] - nearest[frame, capsule])
        arm = poses.with_ball_at(arm, sheet.vector(ticks[frame] / FPS, centres[frame] + lacking * away))
    return arm


def _key_bounce(draft: Draft, stroke: Stroke, push: int, caught: int, catcher: str) -> None:
    sheet = draft.sheet
    side = draft.side
    crosses = catcher != side
    released, met = push / FPS, caught / FPS
    if crosses:
        stroke = _crossing(sheet, stroke, released)
    top = _off_the_legs(sheet, push - tick_of(PUSH_SECONDS), sided(stroke.top, side))
    release = _off_the_legs(sheet, push, sided(stroke.release, side))
    catch = _off_the_legs(sheet, caught, sided(stroke.catch, catcher))
    start = sheet.point(released, poses.ball_of(release))
    end = sheet.point(met, poses.ball_of(catch))
    travel = from_floor(complex(*sheet.course.state(released)[1][:2]))
    aside = CROSS_LEAD_SECONDS * travel * crosses
    velocity, _, fall = planner.bounce_pass(BASKETBALL, start, end, met - released, aside)

    arm = sheet.arms[side]
    arm.hold(released - PUSH_SECONDS - GUARD_SECONDS)
    arm.key(released - PUSH_SECONDS, top, poses.moving((0.3, 0, 0)))
    pushing = sheet.slope(released, poses.ball_of(release), velocity)
    snap = sided(stroke.follow - stroke.top, side) / (PUSH_SECONDS + FOLLOW_SECONDS)
    arm.key(released, release, poses.with_ball_at(snap, pushing))
    follow = sided(stroke.follow, side)
    follow = poses.moved(follow, release[poses.WRIST] + FOLLOW_SECONDS / 3 * pushing - follow[poses.WRIST])
    arm.key(released + FOLLOW_SECONDS, follow)

    bounce = flight.fly(start, velocity, fall)
    rising = met - released - fall
    arriving = flight.launch_velocity(bounce, end, rising) - rot.UP * GRAVITY * rising
    giving = GIVE * sheet.slope(met, poses.ball_of(catch), arriving)
    if crosses:
        sheet.arms[catcher].hold(met - WAITING_SECONDS - GUARD_SECONDS)
        sheet.arms[catcher].key(met - WAITING_SECONDS, poses.moved(catch, -0.35 * WAITING_SECONDS * giving))
    sheet.arms[catcher].key(met, catch, poses.moving(giving))

    pulse = CROSS_PULSE if crosses else PUSH_PULSE
    sheet.trunk.key(released + 0.05, sided(stroke.trunk + pulse, side))
    sheet.trunk.key(met + 0.08, sided(stroke.trunk - PUSH_PULSE, catcher))
    if sheet.height.end < released - 0.1:
        sheet.height.key(released + 0.05, stroke.height * sheet.size - KNEE_PULSE)
        sheet.height.key(met + 0.08, stroke.height * sheet.size + KNEE_PULSE)
    draft.touches.append(Bounce(push, caught, catcher, aside))
    draft.time = met
    draft.side = catcher
