"""When and where a footballer's feet come down along a course, and how they swing between.

Times are the world's ticks, and places are x + iy. Lengths are metres on the standard body.
"""

from cmath import phase, rect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, inf, radians

import numpy as np

from ball_character.state import FPS
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import TOE_HEIGHT, Skeleton
from ball_motion.take import from_floor, on_floor
from ball_physics.balls import FOOTBALL
from ball_synthesis.skills.kicking.shoe import TOUCHING_DISTANCE, FootTrack
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.footprints import OUTWARD
from ball_synthesis.skills.locomotion.stepping import wrapped

# What one unhurried step does, and how fast the steps come when more is needed.
STEP_AHEAD = 0.32
STEP_ASIDE = 0.2
STEP_TURN = radians(38)
FASTEST_CADENCE = 3.2
"""Steps a second."""
SHORTEST_STEP_TICKS = 13
FIRST_STEP_TICKS = 15
"""A standing body needs this long to set a foot down elsewhere."""
CLOSING_TICKS = 20
SHORTEST_STANCE_TICKS = 9
RESTED_TICKS = 14
"""After so long on both feet, either may step."""
WALKING_SWING = 0.86
RUNNING_SWING = 1.3
"""A swing's time, as a share of that between two landings. Over 1, both feet are in the air for a moment."""
RUNNING_SPEEDS = (0.9, 2.4)
"""m/s between which a walk turns into a run."""
SWING_TICKS = (11, 21)
"""The limits of a walking swing."""

TOE_AHEAD = 0.11
TOE_BACK_A_SPEED = 0.035
"""A runner's feet land further back, by so many metres for each m/s."""
HALF_WIDTHS = (0.125, 0.075)
"""From the course to each foot, standing and running."""
SIDESTEP_SECONDS = 0.13
"""A body that goes sideways widens its stance by what it covers in this time, so that its legs do not cross."""
TOE_OUT = radians(8)
LONGEST_HALF_STANCE_TICKS = 16
NEEDLESS_METRES = 0.05
NEEDLESS_RADIANS = radians(16)
"""A smaller step is left out."""

LIFT = 0.03
LIFT_A_METRE = 0.035
RUNNING_LIFT_A_METRE = 0.06
HIGHEST_HEEL = radians(62)
HEEL_OFF_METRES = (0.05, 0.62)
"""The heel rises while the toe goes from the first to the second distance behind the pelvis."""
SOLE = np.linspace(-0.165, 0.04, 5)
"""Metres ahead of the toe, of the points of a shoe that are kept off the ball."""
BALL_ROOM = TOUCHING_DISTANCE + 0.025


@dataclass(frozen=True)
class Step:
    """A `foot` leaves the floor at the tick `lifted`, and stands from `landed` with its `toe` and `yaw`.

    What is None is for `fill_in` to choose. A step that `plays` the ball does not keep away from it.
    """

    foot: int
    landed: int
    lifted: int | None = None
    toe: complex | None = None
    yaw: float = 0.0
    plays: bool = False


def running_share(speeds: Array) -> Array:
    """From 0 in a walk to 1 in a run."""
    slow, fast = RUNNING_SPEEDS
    return curves.ease((speeds - slow) / (fast - slow))


def cadences(course: Course, scale: float) -> Array:
    """The steps a second (frames,) that suit a course."""
    velocities = course.velocities / scale
    lengthwise = np.hypot(velocities.real / STEP_AHEAD, velocities.imag / STEP_ASIDE)
    return FASTEST_CADENCE * np.tanh(np.hypot(lengthwise, course.turn_rates / STEP_TURN) / FASTEST_CADENCE)


def timed(course: Course, first: int, begun: Sequence[Step], fixed: Sequence[Step], scale: float) -> list[Step] | None:
    """The steps that have `begun`, those that are `fixed`, and what is needed between and after. None if no time is.

    The course starts at the tick `first`.
    """
    phases = np.cumsum(cadences(course, scale) + 1e-6) / FPS
    ticks = first + np.arange(len(course))
    steps = list(begun)
    for goal in fixed:
        last = steps[-1]
        is_rested = last.landed < first - RESTED_TICKS
        start = max(last.landed, first)
        latest = goal.landed - SHORTEST_STEP_TICKS
        if goal.lifted is not None:  # Its own swing is under way, so only the other foot could step meanwhile.
            steps.append(goal)
            continue
        following = next((step for step in fixed if step.lifted is not None and step.landed > goal.landed), None)
        if following and following.lifted is not None:
            latest = min(latest, following.lifted - SHORTEST_STANCE_TICKS)
        earliest = max(last.landed + SHORTEST_STEP_TICKS, first + FIRST_STEP_TICKS)
        most = max((latest - earliest) // SHORTEST_STEP_TICKS + 2, 1) if goal.landed >= earliest else 0
        span = np.interp([start, goal.landed], ticks, phases)
        needed = span[1] - span[0] + (0.4 if is_rested else 0.0)
        counts = [count for count in range(1, most + 1) if is_rested or count % 2 == (goal.foot != last.foot)]
        count = min(counts, key=lambda count: abs(count - needed), default=0)
        if not count or needed - count > 1:
            return None
        landings = np.interp(np.linspace(span[0], span[1], count + 1)[1:-1], phases, ticks)
        for index, landed in enumerate(_spaced(landings, earliest, latest)):
            steps.append(Step((goal.foot + count - 1 - index) % 2, landed))
        steps.append(goal)
    return steps + _closing(steps[-1], course, ticks, phases)


def _spaced(landings: Array, earliest: float, latest: float) -> list[int]:
    """The same ticks, moved as little as gives every step its time within two limits."""
    spacing = SHORTEST_STEP_TICKS * np.arange(len(landings))
    slack = np.maximum.accumulate(np.maximum(landings - spacing, earliest))
    return (np.minimum(slack, latest - spacing[-1:]) + spacing).round().astype(int).tolist()


def _closing(last: Step, course: Course, ticks: Array, phases: Array) -> list[Step]:
    """The steps along the rest of a course, and two that bring the feet side by side."""
    start = max(last.landed, ticks[0])
    reached = float(np.interp(start, ticks, phases))
    count = ceil(phases[-1] - reached - 0.3)
    foot = 1 - last.foot
    if last.landed < ticks[0] - RESTED_TICKS:  # The foot on the side of the first move leads.
        early = slice(0, 2 * FIRST_STEP_TICKS)
        foot = int((course.velocities.imag / STEP_ASIDE + course.turn_rates / STEP_TURN)[early].sum() < 0)
    landings = np.interp(np.linspace(reached, phases[-1], max(count, 1) + 1)[1:-1], phases, ticks)
    landed = _spaced(landings, start + FIRST_STEP_TICKS, inf)
    for _ in range(2):
        landed.append((landed[-1] if landed else start) + CLOSING_TICKS)
    return [Step((foot + index) % 2, int(tick)) for index, tick in enumerate(landed)]


def fill_in(steps: Sequence[Step], course: Course, first: int, balls: Array, scale: float) -> list[Step]:
    """The steps with all their times and places. They keep off a ball at `balls` (frames, 3)."""
    velocities = course.velocities
    running = running_share(abs(velocities) / scale)

    def frame_of(tick: float) -> int:
        return int(min(max(tick - first, 0), len(course) - 1))

    lifted: list[Step] = []
    for step in steps:
        if step.lifted is None:
            own = max(other.landed for other in lifted[-3:] if other.foot == step.foot) if _has(lifted, step) else first
            interval = step.landed - max(other.landed for other in lifted[-2:] if other.landed < step.landed)
            share = WALKING_SWING + (RUNNING_SWING - WALKING_SWING) * running[frame_of(step.landed - interval / 2)]
            swing = round(np.clip(interval * WALKING_SWING, *SWING_TICKS) * share / WALKING_SWING)
            step = replace(step, lifted=max(step.landed - swing, own + SHORTEST_STANCE_TICKS, first + 1))
        lifted.append(step)

    placed: list[Step] = []
    standing: dict[int, Step] = {}
    for index, step in enumerate(lifted):
        if step.toe is None:
            leaves = next((other.lifted for other in lifted[index + 1 : index + 4] if other.foot == step.foot), None)
            middle = len(course) - 1
            if leaves is not None:
                middle = frame_of(step.landed + min((leaves - step.landed) / 2, LONGEST_HALF_STANCE_TICKS))
            step = _under(step, course, middle, velocities[middle] / scale, scale)
            stands = slice(frame_of(step.landed - 2), frame_of(inf if leaves is None else leaves + 2) + 1)
            step = _off_ball(step, balls[stands], scale)
            if _is_needless(step, standing[step.foot]):
                continue
        standing[step.foot] = step
        placed.append(step)
    return placed


def _has(steps: Sequence[Step], step: Step) -> bool:
    return any(other.foot == step.foot for other in steps[-3:])


def _under(step: Step, course: Course, frame: int, velocity: complex, scale: float) -> Step:
    """The step, set where the body passes over it at a frame."""
    heading = float(course.headings[frame])
    half_width = np.interp(running_share(np.array(velocity.real)), (0, 1), HALF_WIDTHS)
    half_width += SIDESTEP_SECONDS * abs(velocity.imag)
    offset = complex(TOE_AHEAD - TOE_BACK_A_SPEED * max(velocity.real, 0), OUTWARD[step.foot] * half_width)
    toe = complex(course.places[frame] + offset * rect(scale, heading))
    return replace(step, toe=toe, yaw=heading + OUTWARD[step.foot] * TOE_OUT)


def _off_ball(step: Step, balls: Array, scale: float) -> Step:
    """The step, moved away from a ball that would touch the foot as it stands."""
    places = on_floor(balls[balls[:, 2] < 3 * FOOTBALL.radius])
    toe = step.toe
    assert toe is not None
    for _ in range(3 if len(places) else 0):
        offsets = (toe + SOLE * rect(scale, step.yaw) - places[:, None]).ravel()
        nearest = complex(offsets[abs(offsets).argmin()])
        if abs(nearest) >= BALL_ROOM:
            break
        toe += rect(BALL_ROOM - abs(nearest), phase(nearest))
    return replace(step, toe=toe)


def _is_needless(step: Step, before: Step) -> bool:
    assert step.toe is not None and before.toe is not None
    is_near = abs(step.toe - before.toe) < NEEDLESS_METRES and abs(wrapped(step.yaw - before.yaw)) < NEEDLESS_RADIANS
    return is_near and not step.plays


def foot_track(
    steps: Sequence[Step], course: Course, first: int, balls: Array, skeleton: Skeleton
) -> tuple[FootTrack, Array]:
    """How one foot goes through its steps, and how firmly it stands (frames,). The first step is where it starts."""
    scale = skeleton.scale
    ticks = first + np.arange(len(course))
    running = running_share(abs(course.velocities) / scale)
    places = np.full(len(ticks), steps[0].toe)
    yaws = np.full(len(ticks), steps[0].yaw)
    heights = np.full(len(ticks), TOE_HEIGHT)
    planted = np.ones(len(ticks))
    for before, step in zip(steps, steps[1:]):
        assert step.lifted is not None and step.toe is not None and before.toe is not None
        swing = slice(max(step.lifted - first, 0), max(step.landed - first, 0))
        share = (ticks[swing] - step.lifted) / (step.landed - step.lifted)
        shift = step.toe - before.toe
        yaw = yaws[-1]
        turn = wrapped(step.yaw - yaw)
        places[swing] = before.toe + shift * curves.ease(share)
        yaws[swing] = yaw + turn * curves.ease(share)
        places[swing.stop :] = step.toe
        yaws[swing.stop :] = yaw + turn
        lift = LIFT * scale + abs(shift) * (LIFT_A_METRE + RUNNING_LIFT_A_METRE * running[swing])
        heights[swing] += lift * _arch(share)
        planted[swing] = 1 - curves.ease(8 * np.minimum(share, 1 - share))
        if len(share) and not step.plays:
            places[swing] += _swerve(places[swing], yaws[swing], share, shift, balls[swing], scale)

    behind = ((course.places - places) * np.exp(-1j * yaws)).real / scale
    near, far = HEEL_OFF_METRES
    pitches = HIGHEST_HEEL * curves.ease((curves.smooth(behind, 1.5) - near) / (far - near))
    pitches += 2.5 * (heights - TOE_HEIGHT) / scale
    rotations = rot.from_euler("zy", np.column_stack([yaws, pitches]))
    return FootTrack(from_floor(places) + rot.UP * heights[:, None], rotations, skeleton), planted


def _arch(share: Array) -> Array:
    """A foot's height through a swing, from 0 to 1. It is highest a little before the middle."""
    return np.sin(np.pi * share**0.85) ** 1.3


def _swerve(places: Array, yaws: Array, share: Array, shift: complex, balls: Array, scale: float) -> Array:
    """What to add to the places of a swing, so that it goes round the ball and not through it."""
    along = rect(1, phase(shift))
    offsets = (places[:, None] + np.outer(np.exp(1j * yaws), SOLE * scale) - on_floor(balls)[:, None]) / along
    is_near = (np.abs(offsets) < BALL_ROOM) & (balls[:, 2:] < 3 * FOOTBALL.radius)
    if not is_near.any():
        return np.zeros_like(places)
    side = np.sign(offsets.imag[is_near].mean())
    lacking = (np.sqrt(np.maximum(BALL_ROOM**2 - offsets.real**2, 0)) - side * offsets.imag) * is_near
    worst = np.clip(share[lacking.max(axis=1).argmax()], 0.35, 0.65)
    return 1j * along * side * lacking.max() * curves.bump(share, 0, worst, 1)
