"""What each move does with a ball as it is: which stroke, at which moment, and where the ball goes."""

from cmath import phase, rect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import radians

import numpy as np

from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import from_floor, on_floor
from ball_physics import flight
from ball_physics.balls import FOOTBALL, Contact
from ball_physics.plan import ROLL_SECONDS
from ball_synthesis.skills import game
from ball_synthesis.skills.kicking import repertoire, steps, ways
from ball_synthesis.skills.kicking.aiming import Swing
from ball_synthesis.skills.kicking.forecast import Forecast
from ball_synthesis.skills.kicking.meeting import (
    Action,
    Ending,
    Scene,
    Striking,
    first_clear,
    meetings,
    soonest_frames,
    thinned,
)
from ball_synthesis.skills.kicking.motion import Motion, Start, compose, frames_needed
from ball_synthesis.skills.kicking.repertoire import Clip, Repertoire
from ball_synthesis.skills.kicking.ways import TURNING_SECONDS_A_RADIAN, State
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.stepping import wrapped

GROUND_HEIGHT = FOOTBALL.radius + 0.04
SETTLED_BOUNCE = 0.9
SETTLED_SPEED = 3.2
"""A ball is kicked off the ground while it is lower than that many metres, and bounces and rolls under these m/s."""
VOLLEY_HEIGHTS = (0.26, 0.6)
FALLING_SPEED = 1.5
"""A ball is volleyed or lifted between those metres, while it falls faster than these m/s."""
WIDEST_VOLLEY = radians(40)
"""Between the way that the foot swings and the push that the ball needs."""
HIGHEST_TRAP = 0.55
STEEPEST_RISE = 1.5
"""A ball is trapped under that many metres, unless it rises faster than these m/s."""
COMING_SPEED = 1.2
"""m/s. A slower ball is played from whichever side the body comes."""
CUSHIONED_SPEEDS = (0.32, 0.15)
"""m/s at which a trapped ball rolls on, and at which one goes on that was in the air and has yet to bounce."""
METRES_A_SECOND = 0.25
"""A receiver would rather go that much further than wait a second more."""
OFF_BEAT_METRES = 2.0
"""It would go this much further to be on the beat."""
PASSER_ROOM = 1.2
"""Metres from where it is kicked within which a pass is not met."""
MOST_TRAP_TRIES = 40
POP_SPEED = 0.4
HIGHEST_POP = 5.0
"""m/s forward, and at most upward, of a ball that rides up the shoe."""
SLOWEST_POP = 2.9
"""m/s. A rolling ball that is faster rides up the shoe, high enough for a second touch."""
CLEARING_METRES = 2.2
CLEARING_TURNS = np.radians([0, 55, -55, 90, -90])
"""A ball is knocked that far out of a corner, by a body that faces one of these ways from where it goes."""
MOST_CLEARING_TRIES = 8
HORIZON_METRES = 20.0
LIFT_SPEED = 2.3
"""m/s of the foot, about."""
LIFT_SECONDS = 0.42
"""From a lift until both feet stand, and the ball can be handed over."""


@dataclass(frozen=True, eq=False)
class Kick:
    """A kick by the stroke `name`, or by a volley, at about `speed` m/s.

    It is aimed at the place `target`. `contacts` gives those of a swing, which is a volley or is not.
    The foot swings `across` the line to the target by so many radians, outward.
    """

    name: str
    speed: float
    target: complex
    contacts: Callable[[Swing, bool], Sequence[Contact]]
    ending: Ending
    across: float = 0.0
    doubts: Sequence[str] = ()


def from_cue(frames: Array, cue: int | None) -> Array:
    """Those that are not before a frame."""
    return frames if cue is None else frames[frames >= cue]


def is_settled(scene: Scene) -> Array:
    """By frame: whether the ball is low and slow enough to be played along the ground."""
    is_low = (scene.centres[:, 2] < GROUND_HEIGHT) & (abs(scene.velocities[:, 2]) < SETTLED_BOUNCE)
    return is_low & (abs(on_floor(scene.velocities)) < SETTLED_SPEED)


def kick(scene: Scene, strokes: Repertoire, wanted: Kick, cue: int | None) -> Action | None:
    """Off the ground, as soon as it can be from the frame `cue` on."""
    clips = strokes.clips(wanted.name, wanted.speed / (1 + flight.LIMB_RESTITUTION))
    headings = _headings(scene, wanted)
    frames = from_cue(soonest_frames(scene, clips[0], is_settled(scene) & scene.is_on_beat, headings), cue)
    found = meetings(scene, clips, thinned(frames), headings, across=wanted.across)
    return first_clear(scene, found, lambda swing, _: wanted.contacts(swing, False), wanted.ending)


def volley(scene: Scene, strokes: Repertoire, wanted: Kick, cue: int | None) -> Action | None:
    """The same for a ball that is dropping. With a cue, only on that frame."""
    if not _is_dropping(scene).any():
        return None
    headings = _headings(scene, wanted)
    pushes = wanted.speed * np.exp(1j * headings) - on_floor(scene.velocities)
    suits = _is_dropping(scene) & scene.is_on_beat & (abs(np.angle(pushes * np.exp(-1j * headings))) < WIDEST_VOLLEY)
    clips = strokes.clips(repertoire.VOLLEY, wanted.speed / (1 + flight.LIMB_RESTITUTION))
    frames = _best_of_each_drop(scene, soonest_frames(scene, clips[0], suits, headings), cue)
    found = meetings(scene, clips, frames, headings)
    return first_clear(scene, found, lambda swing, _: wanted.contacts(swing, True), wanted.ending)


def trap(scene: Scene, strokes: Repertoire, cue: int | None, station: complex, *, pops: bool = False) -> Action | None:
    """Cushion the ball as near to a `station` as can be. One that `pops` sends a fast rolling ball up instead."""

    def striking(swing: Swing, end: State) -> Sequence[Contact]:
        incoming = complex(on_floor(swing.ball.velocity))
        forward = rect(1, end.heading)
        is_high = swing.ball.centre[2] > GROUND_HEIGHT
        if pops and not is_high and abs(incoming) > SLOWEST_POP:
            return [
                swing.strike(from_floor(POP_SPEED * forward) + rot.UP * min(abs(incoming) + POP_SPEED, HIGHEST_POP))
            ]
        speed = max(CUSHIONED_SPEEDS[int(is_high)], (incoming / forward).real + CUSHIONED_SPEEDS[1])
        return swing.nudge(speed * forward)

    suits = (scene.centres[:, 2] < HIGHEST_TRAP) & (scene.velocities[:, 2] < STEEPEST_RISE)
    return _receive(scene, strokes.clips(repertoire.TRAP), suits, striking, cue, station)


def lift(scene: Scene, strokes: Repertoire, cue: int | None, toward: complex | None = None) -> Action | None:
    """Send a dropping ball up, to come down where keep-ups begin, or where it can be volleyed `toward` a place."""
    scale = scene.start.skeleton.scale

    def striking(swing: Swing, end: State) -> Sequence[Contact]:
        heading = end.heading if toward is None else phase(toward - end.place)
        tee = from_floor(end.place + game.TEE_OFFSET * rect(scale, heading)) + rot.UP * game.TEE_HEIGHT
        turning_seconds = TURNING_SECONDS_A_RADIAN * abs(wrapped(heading - end.heading))
        falls_at = scene.world.on_beat(swing.ball.time + LIFT_SECONDS + game.TEE_SECONDS + turning_seconds)
        seconds = round(falls_at * FPS) / FPS - swing.ball.time
        return [swing.strike(flight.launch_velocity(swing.ball.centre, tee, seconds))]

    if not _is_dropping(scene).any():
        return None
    clips = strokes.clips(repertoire.LIFT, LIFT_SPEED)
    return _receive(scene, clips, _is_dropping(scene), striking, cue, scene.start.state.place)


def clear(scene: Scene, strokes: Repertoire) -> Action | None:
    """Knock a ball out into the open, from where a net, a cone or a player leaves no room to play it."""
    ball = scene.origin
    directions = np.exp(2j * np.pi * np.arange(24) / 24)
    rolls = ball + np.outer(directions, np.linspace(0, CLEARING_METRES, 16))
    rooms = scene.obstacles.room_at(rolls.ravel()).reshape(rolls.shape).clip(max=CLEARING_METRES)
    is_open = rooms.min(axis=1) > min(rooms[0, 0], 2 * FOOTBALL.radius) - 0.02
    clips = strokes.clips(repertoire.TRAP)
    for direction in directions[is_open][np.argsort(-rooms[is_open, -1])][:MOST_CLEARING_TRIES]:
        velocity = direction * CLEARING_METRES / ROLL_SECONDS
        for turn in CLEARING_TURNS:
            headings = np.full(len(scene.centres), phase(direction) + turn)
            frames = soonest_frames(scene, clips[0], is_settled(scene) & scene.is_on_beat, headings)
            found = meetings(scene, clips, thinned(frames), headings)
            if action := first_clear(scene, found, partial(_nudge, velocity), Ending()):
                return action
    return None


def _nudge(velocity: complex, swing: Swing, end: State) -> Sequence[Contact]:
    return swing.nudge(velocity)


def stand(start: Start, heading: float | None, ball: Forecast | None) -> Motion:
    """Come to a stand, with no stroke, and watch any ball."""
    course = ways.to_stand(start.state, None, start.state.heading if heading is None else heading, Obstacles.of([]))
    timed = steps.timed(course, start.tick, start.begun, [], start.skeleton.scale)
    assert timed is not None
    frames = frames_needed(start, course, timed)
    horizon = from_floor(start.state.place + rect(HORIZON_METRES, course.headings[-1]))
    return compose(start, course, timed, ball.centres(start.tick, frames) if ball else np.tile(horizon, (frames, 1)))


def _is_dropping(scene: Scene) -> Array:
    low, high = VOLLEY_HEIGHTS
    heights = scene.centres[:, 2]
    return (heights > low) & (heights < high) & (scene.velocities[:, 2] < -FALLING_SPEED)


def _best_of_each_drop(scene: Scene, frames: Array, cue: int | None) -> list[int]:
    """The frame of each run in which the ball is nearest to the height of the tee."""
    if cue is not None and cue in frames:
        return [cue]
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1) if len(frames) else []
    best = [int(run[abs(scene.centres[run, 2] - game.TEE_HEIGHT).argmin()]) for run in runs]
    return [frame for frame in best if cue is None or frame >= cue]


def _headings(scene: Scene, wanted: Kick) -> Array:
    return np.angle(wanted.target - on_floor(scene.centres))


def _receive(
    scene: Scene, clips: Sequence[Clip], suits: Array, striking: Striking, cue: int | None, station: complex
) -> Action | None:
    """The body faces a ball that comes at it. It goes straight to a slow one."""
    state = scene.start.state
    places = on_floor(scene.centres)
    velocities = on_floor(scene.velocities)
    to_ball = np.where(abs(places - state.place) > 1.0, np.angle(places - state.place), state.heading)
    headings = np.where(abs(velocities) > COMING_SPEED, np.angle(-velocities), to_ball)
    if (kicked := scene.forecast.free_from - scene.start.tick) > 0:
        suits = suits & ((abs(places - places[kicked]) > PASSER_ROOM) | (abs(velocities) < COMING_SPEED))
    frames = soonest_frames(scene, clips[0], suits, headings)
    entries = places[frames] + clips[0].places[0].real * np.exp(1j * headings[frames])
    costs = abs(entries - station) + METRES_A_SECOND * frames / FPS
    costs += OFF_BEAT_METRES * ~scene.is_on_beat[frames]
    if cue is not None:
        costs += np.where(frames < cue, 1e6, 100 * (frames - cue) / FPS)
    order = frames[costs.argsort()]
    tries = [*order[:6], *order[6 : 3 * MOST_TRAP_TRIES : 3], *thinned(np.sort(order[3 * MOST_TRAP_TRIES :]))]
    return first_clear(scene, meetings(scene, clips, map(int, tries), headings), striking, Ending())
