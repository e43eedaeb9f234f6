"""Finding when and where a body can meet a ball with a stroke, and making the motion that does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, radians

import numpy as np

from ball_character import Placement, WorldState
from ball_character.state import FPS
from ball_motion.body import part_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES
from ball_motion.take import on_floor
from ball_physics.balls import FOOTBALL, Contact
from ball_synthesis.skills.kicking import steps, ways
from ball_synthesis.skills.kicking.aiming import Swing
from ball_synthesis.skills.kicking.forecast import Forecast
from ball_synthesis.skills.kicking.motion import Motion, PlacedClip, Start, compose, frames_needed
from ball_synthesis.skills.kicking.repertoire import Clip
from ball_synthesis.skills.kicking.steps import Step
from ball_synthesis.skills.kicking.ways import State
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.footprints import OUTWARD
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.stepping import wrapped

SIGHT_SECONDS = 14.0
"""A meeting is looked for this far ahead, and as much further as it takes to run to where the ball comes to rest."""
SLOW_RUN = 2.0
"""m/s, for that."""
WEAKER_FOOT_METRES = 0.3
"""The foot that a take does not show is used where it saves this much of the way."""
REACH_METRES = 0.16
REACH_RADIANS = radians(30)
"""A standing foot that is this near to where a stroke wants it stays put, and the other foot reaches."""
BALL_ROOM = 0.34
"""Metres from the pelvis within which the ball would be among the legs."""
HEAD_HEIGHT = 1.9
PROP_ROOM = 0.22
"""Metres from the pelvis to a prop or a player, all through a stroke."""
NEARBY_METRES = 2.0
DEEPEST_OVERLAP = 0.009
"""Metres of the ball in the drawn body. A motion with more is made anew for a later meeting, up to MOST_TRIES times."""
MOST_TRIES = 5
WORST_OVERLAP = 0.05
"""If all have more than these metres, there is no meeting."""
JOINING_FRAMES = 14
"""A body may still be coming to its place this far into a stroke that is played from a stand."""

_ABOVE_SHOES = tuple(index for joint, index in INDEX.items() if not joint.endswith(("ankle", "toe")))


@dataclass(frozen=True, eq=False)
class Scene:
    """What a plan is made from: the body, the ball, and what there is to go round."""

    start: Start
    forecast: Forecast
    obstacles: Obstacles
    world: WorldState
    effort: float = 1.0
    """The share of all that it can do with which the body gets to the ball."""

    @cached_property
    def _ball(self) -> tuple[Array, Array]:
        resting = complex(on_floor(self.forecast.contacts[-1].centre))
        frames = round((SIGHT_SECONDS + abs(resting - self.start.state.place) / SLOW_RUN) * FPS)
        motion = self.forecast.motion(self.start.tick, frames + max(self.forecast.free_from - self.start.tick, 0))
        return motion.track.centres, motion.velocities

    @property
    def centres(self) -> Array:
        """Of the ball, from the start's tick on: (frames, 3)."""
        return self._ball[0]

    @property
    def velocities(self) -> Array:
        return self._ball[1]

    @cached_property
    def is_free(self) -> Array:
        """By frame: whether no other player has the ball."""
        return self.start.tick + np.arange(len(self.centres)) > self.forecast.free_from

    @cached_property
    def is_on_beat(self) -> Array:
        """By frame. With no beat, every frame is."""
        ticks = self.start.tick + np.arange(len(self.centres))
        beat = self.world.beat * FPS
        return abs(ticks - np.round(ticks / beat) * beat) <= 0.5 + 1e-6 if beat else np.ones(len(ticks), dtype=bool)

    @cached_property
    def origin(self) -> complex:
        """About where the ball will be played: where it comes to rest, or a fast one, where it comes nearest."""
        places = on_floor(self.centres)
        if abs(places[-1] - places[0]) < NEARBY_METRES:
            return complex(places[-1])
        return complex(places[abs(places - self.start.state.place).argmin()])


@dataclass(frozen=True, eq=False)
class Meeting:
    """A stroke that a body can get to in time, by the `course` up to its foot's landing, and the `fixed` steps."""

    stroke: PlacedClip
    course: Course
    fixed: Sequence[Step]

    @property
    def tick(self) -> int:
        return self.stroke.tick


@dataclass(frozen=True, eq=False)
class Ending:
    """Where a body goes after a stroke: to a `place`, or with none, to a stop. It then faces `watching`, if given."""

    place: complex | None = None
    watching: complex | None = None


@dataclass(frozen=True, eq=False)
class Action:
    """A `motion` with the `contacts` that it makes, and the ball's `forecast` with them."""

    motion: Motion
    contacts: Sequence[Contact]
    forecast: Forecast
    commit_tick: int
    free_tick: int
    """From the one to the other, a foot is in its swing, and no other action can take over."""
    clip: str = ""

    @property
    def tick(self) -> int:
        """Of its first contact."""
        return round(self.contacts[0].time * FPS)


Striking = Callable[[Swing, State], Sequence[Contact]]
"""Gives the contacts of a swing. It is told the state in which the body will end."""


def meetings(
    scene: Scene, clips: Sequence[Clip], frames: Iterable[int], headings: Array, *, across: float = 0.0
) -> Iterator[Meeting]:
    """Those that are possible, of some frames in their order. `headings` (frames,) are the stroke's for each frame.

    The foot swings outward of that heading by the radians `across`.
    """
    here = scene.start.state.place
    for frame in frames:
        place = complex(on_floor(scene.centres[frame]))
        placements = [Placement(place, float(headings[frame]) + OUTWARD[clip.foot] * across) for clip in clips]
        strokes = [PlacedClip(*pair, scene.start.tick + frame) for pair in zip(clips, placements)]
        metres = [float(abs(stroke.place(stroke.clip.places[0]) - here)) for stroke in strokes]
        stroke = strokes[int(metres[1] + WEAKER_FOOT_METRES * min(metres[0], 0.5) < metres[0])]
        if meeting := _meeting(scene, stroke):
            yield meeting


def soonest_frames(scene: Scene, clip: Clip, suits: Array, headings: Array) -> Array:
    """The frames at which the ball `suits` a clip, without those that are plainly too soon."""
    entries = on_floor(scene.centres) + clip.places[0] * np.exp(1j * headings)
    metres = np.maximum(abs(entries - scene.start.state.place) - 0.5, 0)
    frames = np.arange(len(metres))
    is_in_time = frames > clip.contact + metres / ways.FASTEST * FPS
    return frames[suits & scene.is_free & is_in_time]


def thinned(frames: Array) -> Iterator[int]:
    """Of rising frames, the first of each run, and then ever fewer, since each costs a try."""
    due = 0
    last = -2
    for frame in frames.tolist():
        if frame >= due or frame > last + 1:
            due = frame + max(3, ceil((frame - frames[0]) * 0.08))
            yield frame
        last = frame


def first_clear(scene: Scene, found: Iterable[Meeting], striking: Striking, ending: Ending) -> Action | None:
    """The action of the first meeting that keeps the ball out of the body, or else of the one that comes nearest."""
    tried = []
    for _, meeting in zip(range(MOST_TRIES), found):
        if action := act(scene, meeting, striking, ending):
            if (depth := overlap(action)) <= DEEPEST_OVERLAP:
                return action
            tried.append((depth, action))
    depth, action = min(tried, key=lambda pair: pair[0], default=(0.0, None))
    return action if depth <= WORST_OVERLAP else None


def overlap(action: Action) -> float:
    """The most metres by which the ball is inside the body, without the shoes, until the stroke is over."""
    motion = action.motion
    poses = motion.take[: action.free_tick - motion.first]
    body = part_of(poses.skeleton, _ABOVE_SHOES)
    gaps, _ = body.gaps(body.axes(poses), action.forecast.centres(motion.first, len(poses)))
    return float(FOOTBALL.radius - gaps[1:].min())


def act(scene: Scene, meeting: Meeting, striking: Striking, ending: Ending) -> Action | None:
    start = scene.start
    stroke = meeting.stroke
    clip = stroke.clip
    landed = State.at(meeting.course, len(meeting.course) - 1)
    stop = landed.place if ending.place is None else ending.place
    heading = stroke.placement.heading
    if ending.watching is not None:
        heading = ways.toward(stop, ending.watching, heading)
    leaving = ways.to_stand(landed, ending.place, heading, scene.obstacles)
    course = ways.joined(meeting.course, leaving)
    timed = steps.timed(course, start.tick, start.begun, meeting.fixed, start.skeleton.scale)
    if timed is None:
        return None

    swing = Swing(
        scene.forecast.at(stroke.tick), f"{SIDES[clip.foot]}_ankle", stroke.placement.vector(clip.foot_velocity)
    )
    contacts = striking(swing, State.at(course, len(course) - 1))
    forecast = scene.forecast.then(contacts, drag=scene.world.drag and contacts[-1].joint == "")
    balls = forecast.centres(start.tick, frames_needed(start, course, timed))
    motion = compose(start, course, timed, balls, contacts[:1], stroke)
    return Action(motion, contacts, forecast, stroke.first + clip.lifted, stroke.first + clip.landed, clip.name)


def _meeting(scene: Scene, stroke: PlacedClip) -> Meeting | None:
    start = scene.start
    clip = stroke.clip
    frames = stroke.first - start.tick
    if frames < 1 or any(step.foot == clip.foot and step.landed > stroke.first + clip.lifted for step in start.begun):
        return None
    ball = Obstacles(np.array([stroke.placement.place]), np.array([FOOTBALL.radius]))
    if scene.obstacles.room_at(stroke.place(clip.places[: clip.contact : 4])).min() < PROP_ROOM:
        return None
    joining = min(JOINING_FRAMES, clip.contact // 2) if clip.planted is None else 0
    stays = _without_a_step(start, stroke)
    for option, steps_in in [(stays, False), (stroke, True)] if stays else [(stroke, True)]:
        rest = slice(joining, clip.landed + 1)
        own = ways.course_of(option.place(clip.places[rest]), clip.headings[rest] + option.placement.heading)
        approach = ways.between(start.state, State.at(own, 0), frames + joining, scene.obstacles + ball, scene.effort)
        if not (approach and has_room(scene, approach)):
            continue
        landing = option.step(clip.foot, clip.landed, clip.landing)
        fixed = [replace(landing, lifted=option.first + clip.lifted, plays=True)]
        if steps_in:
            fixed.insert(0, option.step(1 - clip.foot, clip.planted or clip.lifted, clip.support))
        course = ways.joined(approach, own)
        if steps.timed(course, start.tick, start.begun, fixed, start.skeleton.scale) is not None:
            return Meeting(option, course, fixed)
    return None


def _without_a_step(start: Start, stroke: PlacedClip) -> PlacedClip | None:
    """The stroke, moved to where its standing foot is already, if that is near enough."""
    clip = stroke.clip
    wanted = stroke.step(1 - clip.foot, 0, clip.support)
    standing = [step for step in start.begun if step.foot == wanted.foot][-1]
    assert standing.toe is not None and wanted.toe is not None
    shift = standing.toe - wanted.toe
    if clip.planted is not None or standing.landed > stroke.first + clip.lifted:
        return None
    if abs(shift) > REACH_METRES or abs(wrapped(standing.yaw - wanted.yaw)) > REACH_RADIANS:
        return None
    return replace(stroke, placement=replace(stroke.placement, place=stroke.placement.place + shift))


def has_room(scene: Scene, approach: Course) -> bool:
    """Whether the ball stays clear of the legs on the way. One that starts among them may not come any nearer."""
    centres = scene.centres[: len(approach)]
    gaps = abs(on_floor(centres) - approach.places)[centres[:, 2] < HEAD_HEIGHT]
    return not len(gaps) or bool(gaps.min() >= min(BALL_ROOM * scene.start.skeleton.scale, 0.6 * gaps[0]))
