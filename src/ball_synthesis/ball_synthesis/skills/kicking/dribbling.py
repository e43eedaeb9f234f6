"""Running with the ball along a path. The ball only rolls from one touch to the next. Places are x + iy."""

from cmath import phase, rect
from dataclasses import dataclass
from math import exp

import numpy as np

from ball_character.state import FPS
from ball_motion import curves
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import from_floor, on_floor
from ball_physics.balls import FOOTBALL, Contact
from ball_physics.plan import ROLL_SECONDS
from ball_synthesis.skills.kicking import steps, ways
from ball_synthesis.skills.kicking.aiming import Swing
from ball_synthesis.skills.kicking.forecast import Forecast
from ball_synthesis.skills.kicking.meeting import PROP_ROOM, Action, Scene, has_room, thinned
from ball_synthesis.skills.kicking.motion import compose, frames_needed
from ball_synthesis.skills.kicking.moves import from_cue, is_settled
from ball_synthesis.skills.kicking.steps import Step
from ball_synthesis.skills.kicking.ways import State
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.detours import round_props
from ball_synthesis.skills.locomotion.footprints import LEFT, OUTWARD, RIGHT
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.route import Route

LONGEST_PATH = 300.0
"""Metres. A run is planned whole."""
ROUNDING = 0.33
CONE_ROOM = 0.45
"""Metres over which corners are rounded, and from the pelvis to a cone."""
SAMPLE_METRES = 0.04
PATH_SIGHT = 2.5
"""A ball that lies beside the first so many metres of a path joins it there, and is not taken back to its start."""
JOINING_METRES = 0.8
SHORTEST_RUN = 0.4
SHARPEST_TURN = 2.7
LOOP_METRES = 0.45
"""A corner of more than those radians is widened by these metres."""

RUNNING_SPEED = 2.6
FASTEST = 3.4
FIRST_SPEED = 0.9
LAST_SPEED = 0.3
KICKING_SPEED = 1.5
"""m/s: at power 1, at most, at the first touch, at the end, and at the end of a run that goes on into a kick."""
PUSH = 1.6
TURNING_PUSH = 1.9
"""m/s^2 along and across the path."""
FASTEST_TURN = 1.5
"""rad/s."""
SLOWING = 0.8 / ROLL_SECONDS
"""m/s for each metre. A touch from behind cannot slow a ball, so the body may only slow less than the ball does."""

BALL_AHEAD = 0.47
BALL_AHEAD_A_SPEED = 0.065
"""Metres along the path by which the ball leads the pelvis at a touch, and how many more for each m/s."""
BALL_ASIDE = 0.07
"""Metres toward the side of the foot that plays."""
RESTING_AHEAD = 0.8
"""Metres beyond the path's end at which the ball comes to rest."""
LAST_TOUCH_METRES = 0.9
"""From the end, within which a body that is stopping plays no more."""
LANDING_TICKS = 7
"""A foot lands this long after its touch."""
BEND_METRES = 0.35
LEAST_BEND = 0.35
"""The path bends at a touch if it turns by these radians, from those metres before it to as many after."""
LONGEST_CHORD = 0.05
"""Metres by which the ball's straight roll may cut a bend. On a straight it is played every second stride."""


@dataclass(frozen=True, eq=False)
class _Run:
    """The rounded path as `places` at even `metres`, and the `course` along it, whose frame 0 is the first touch."""

    metres: Array
    places: Array
    headings: Array
    course: Course

    def ball_at(self, frame: int, foot: int, scale: float) -> complex:
        """Where a foot plays the ball at a frame of the course."""
        course = self.course
        speed = (course.progress[frame] - course.progress[frame - 1]) * FPS
        ahead = course.progress[frame] + (BALL_AHEAD + BALL_AHEAD_A_SPEED * speed) * scale
        aside = rect(BALL_ASIDE * scale * OUTWARD[foot], np.interp(ahead, self.metres, self.headings)) * 1j
        return complex(np.interp(ahead, self.metres, self.places) + aside)


def check_length(path: Array) -> None:
    if not abs(np.diff(path)).sum() <= LONGEST_PATH or not np.isfinite(path).all() or not len(path):
        raise BallError(f"a dribble's path must be finite and at most {LONGEST_PATH:g} m long; give a shorter one")


def dribble(scene: Scene, path: Array, power: float, cue: int | None, *, goes_on: bool) -> Action | None:
    """The run whose first touch is as soon as it can be, from the frame `cue` on. One that `goes_on` ends at a pace."""
    start = scene.start
    scale = start.skeleton.scale
    cruise = min(RUNNING_SPEED * power, FASTEST) * scale**0.5
    run = None
    planned_from = None
    for frame in thinned(from_cue(np.flatnonzero(is_settled(scene) & scene.is_on_beat & scene.is_free), cue)):
        ball = complex(on_floor(scene.centres[frame]))
        if run is None or planned_from is None or abs(ball - planned_from) > 0.01:
            run = _run(scene, ball, path, cruise, float(abs(on_floor(scene.velocities[frame]))), goes_on)
            planned_from = ball
        if frame < abs(run.course.places[0] - start.state.place) / ways.FASTEST * FPS + steps.FIRST_STEP_TICKS:
            continue
        if scene.obstacles.room_at(run.course.places[:1])[0] < PROP_ROOM:
            continue
        obstacles = scene.obstacles + Obstacles(np.array([ball]), np.array([FOOTBALL.radius]))
        approach = ways.between(start.state, State.at(run.course, 0), frame, obstacles, scene.effort)
        if not (approach and has_room(scene, approach)):
            continue
        if action := _action(scene, run, approach, goes_on):
            return action
    return None


def _run(scene: Scene, ball: complex, path: Array, cruise: float, ball_speed: float, goes_on: bool) -> _Run:
    world = scene.world
    scale = scene.start.skeleton.scale
    others = [body.place for name, body in world.bodies.items() if name != world.me]
    points = round_props(_from_ball(ball, path, scene), world.props.values(), others, room=CONE_ROOM, rounding=ROUNDING)
    rounded = Route(points, ROUNDING).stretch(0, abs(np.diff(points)).sum() + 1).places

    # The body starts behind the ball, and the ball ends ahead of the body.
    behind = (BALL_AHEAD + BALL_AHEAD_A_SPEED * FIRST_SPEED) * scale
    first = rounded[0] - rect(behind, phase(rounded[1] - rounded[0]))
    last = rounded[-1] + rect(RESTING_AHEAD * scale, phase(rounded[-1] - rounded[-2]))
    rounded = np.concatenate([[first], rounded, [last]])
    along = np.concatenate([[0], np.cumsum(abs(np.diff(rounded)))])
    metres = np.linspace(0, along[-1], round(along[-1] / SAMPLE_METRES))
    places = curves.smooth(np.interp(metres, along, rounded), 2)
    headings = curves.smooth(np.unwrap(np.angle(np.gradient(places))), 2)

    own = metres <= along[-2]
    bends = abs(np.gradient(headings, metres)) + 1e-6
    bends = np.maximum(bends, np.interp(metres + behind, metres, bends))[own]  # The ball takes each bend first.
    speeds = np.minimum(np.minimum(np.sqrt(TURNING_PUSH / bends), FASTEST_TURN / bends).clip(0.45), cruise)
    speeds[0] = min(speeds[0], max(FIRST_SPEED, ball_speed + 0.3))
    speeds[-1] = min(speeds[-1], KICKING_SPEED if goes_on else LAST_SPEED)
    gone = metres[own]
    speeds = np.minimum.accumulate((speeds + SLOWING * gone)[::-1])[::-1] - SLOWING * gone
    speeds = np.sqrt(np.minimum.accumulate(speeds**2 - 2 * PUSH * gone) + 2 * PUSH * gone)
    seconds = np.concatenate([[0], np.cumsum(2 * np.diff(gone) / (speeds[1:] + speeds[:-1]))])
    progress = curves.smooth(np.interp(np.arange(0, seconds[-1], 1 / FPS), seconds, gone), 8)
    facing = curves.smooth(np.interp(progress + behind / 2, metres, headings), 4)
    return _Run(
        metres, places, headings, Course(curves.smooth(np.interp(progress, metres, places), 3), facing, progress)
    )


def _from_ball(ball: complex, path: Array, scene: Scene) -> Array:
    """The ball's place, and the path from a little beyond where it is nearest to the ball."""
    along = np.concatenate([[0], np.cumsum(abs(np.diff(path)))])
    early = np.linspace(0, min(along[-1], max(PATH_SIGHT, along[-1] / 3)), 100)
    gaps = abs(np.interp(early, along, path) - ball)
    joining = early[gaps.argmin()] + JOINING_METRES if gaps.min() < JOINING_METRES or gaps.argmin() else 0.0
    points = np.concatenate([[ball, np.interp(joining, along, path)], path[along > joining + 0.05]])
    if abs(np.diff(points)).sum() < SHORTEST_RUN:
        return np.array([ball, ball + rect(SHORTEST_RUN, phase(ball - scene.start.state.place))])
    return _without_reversals(points)


def _without_reversals(points: Array) -> Array:
    """A ball cannot be turned on the spot, so a path that doubles back gets a loop."""
    points = points[np.append(True, abs(np.diff(points)) > 1e-6)]
    directions = np.exp(1j * np.angle(np.diff(points)))
    turns = np.angle(directions[1:] / directions[:-1])
    corners = np.flatnonzero(abs(turns) > SHARPEST_TURN)
    sides = np.where(abs(turns[corners]) < np.pi - 1e-3, np.sign(turns[corners]), 1)
    return np.insert(points, corners + 2, points[corners + 1] + 1j * sides * LOOP_METRES * directions[corners])


def _touches(scene: Scene, run: _Run, tick: int, goes_on: bool) -> list[tuple[int, int]]:
    """The frames of the run at which the ball is played, each with its foot. Frame 0 is a tick of the world."""
    course = run.course
    scale = scene.start.skeleton.scale
    step_frames = FPS / steps.cadences(course, scale).clip(2.2)
    last = int(np.searchsorted(course.progress, course.progress[-1] - (0.0 if goes_on else LAST_TOUCH_METRES)))

    def foot_for(frame: int) -> int | None:
        """The outer foot plays a bend, with its inside."""
        metres = course.progress[min(frame, len(course) - 1)] + BALL_AHEAD * scale
        before, after = np.interp([metres - BEND_METRES, metres + BEND_METRES], run.metres, run.headings)
        return None if abs(after - before) < LEAST_BEND else RIGHT if after > before else LEFT

    def frame_after(frame: int, count: int) -> int:
        coming = frame + round(
            count * step_frames[min(frame + count * steps.SHORTEST_STEP_TICKS // 2, len(course) - 1)]
        )
        if not scene.world.beat:
            return coming
        soonest = frame + max(0.8 * (coming - frame), count * steps.SHORTEST_STEP_TICKS + 4)
        return round(scene.world.on_beat((tick + soonest) / FPS) * FPS) - tick

    def suits(frame: int, foot: int, count: int) -> bool:
        coming = frame_after(frame, count)
        metres = course.progress[[frame, min(coming, len(course) - 1)]] + BALL_AHEAD * scale
        is_straight = _sag(np.interp(np.linspace(metres[0], metres[1], 12), run.metres, run.places)) < LONGEST_CHORD
        wanted = foot_for(coming)
        coming_foot = (foot + count) % 2
        if count == 2:
            return wanted in (None, foot)
        return coming < last and is_straight and (coming_foot == wanted or (wanted is None and coming_foot == RIGHT))

    touches = [(0, LEFT if foot_for(0) == LEFT else RIGHT)]
    while True:
        frame, foot = touches[-1]
        count = next((count for count in (4, 3, 2) if suits(frame, foot, count)), 1)
        coming = frame_after(frame, count)
        if scene.world.beat:
            count = max(round((coming - frame) / step_frames[frame]), 1)
        if coming >= last:
            return touches
        touches.append((coming, (foot + count) % 2))


def _sag(places: Array) -> float:
    """Metres by which a line strays from its chord."""
    return float(abs(((places - places[0]) * rect(1, -phase(places[-1] - places[0]))).imag).max())


def _action(scene: Scene, run: _Run, approach: Course, goes_on: bool) -> Action | None:
    start = scene.start
    scale = start.skeleton.scale
    tick = start.tick + len(approach) - 1
    touches = _touches(scene, run, tick, goes_on)
    end = State.at(run.course, len(run.course) - 1)
    course = ways.joined(approach, run.course, ways.to_stand(end, None, end.heading, scene.obstacles))
    fixed = [Step(foot, tick + frame + LANDING_TICKS, plays=True) for frame, foot in touches]
    timed = steps.timed(course, start.tick, start.begun, fixed, scale)
    if timed is None:
        return None

    contacts: list[Contact] = []
    ball = scene.forecast.at(tick)
    velocities = curves.rate_of(run.course.places, FPS)
    for (frame, foot), following in zip(touches, [*touches[1:], None]):
        swing = Swing(ball, f"{SIDES[foot]}_toe", from_floor(velocities[frame]))
        if following:
            rolled_seconds = ROLL_SECONDS * (1 - exp(-(following[0] - frame) / FPS / ROLL_SECONDS))
            velocity = (run.ball_at(*following, scale) - swing.place) / rolled_seconds
        else:
            velocity = _last_velocity(run, frame, swing, goes_on)
        touch = swing.nudge(velocity)
        if following:
            rolling = Forecast([]).then(touch, drag=False)
            ball = rolling.at(tick + following[0])
            touch = rolling.before(tick + following[0])
        contacts += touch

    forecast = scene.forecast.then(contacts, drag=False)
    balls = forecast.centres(start.tick, frames_needed(start, course, timed))
    strikes = [contact for contact in contacts if contact.joint.endswith("toe")]
    motion = compose(start, course, timed, balls, strikes)
    free_tick = fixed[-1].landed if goes_on else tick + len(run.course)
    return Action(motion, contacts, forecast, tick - LANDING_TICKS, free_tick, "generated")


def _last_velocity(run: _Run, frame: int, swing: Swing, goes_on: bool) -> complex:
    """The ball rolls to rest beyond the end of the path, or on into a run-up."""
    course = run.course
    line = complex(run.places[-1]) - swing.place
    speed = abs(line) / ROLL_SECONDS
    if goes_on:
        speed = max(speed, 1.5 * abs(course.velocities[frame]))
    incoming = (complex(on_floor(swing.ball.velocity)) * rect(1, -phase(line))).real
    return rect(max(speed, incoming + 0.2), phase(line))
