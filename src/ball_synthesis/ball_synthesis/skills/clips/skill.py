"""A ball skill that chains a library's clips. It fetches its ball, plays what is asked, and lets the ball go."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from statistics import median
from typing import Any

import numpy as np

from ball_analysis.clips import Clip
from ball_character import Activity, Argument, BodyState, Entry, Inputs, Intent, Placement, Request, Skill, WorldState
from ball_character.balls import BallState
from ball_character.skill import Opening, Selection
from ball_motion.errors import BallError
from ball_motion.skeleton import Skeleton
from ball_synthesis.heights import height_warnings
from ball_synthesis.skills.clips.library import FPS, Library
from ball_synthesis.skills.clips.loading import load_library
from ball_synthesis.skills.clips.sequencer import Choice, kind_of, names_of
from ball_synthesis.skills.clips.spell import DROP, FETCH, FLIGHTS_TO_JUDGE, Ending, Spell
from ball_synthesis.skills.clips.timeline import AREA, HEIGHT, Timeline
from ball_synthesis.skills.fetching import entry_for
from ball_synthesis.skills.locomotion.standing_room import with_room
from ball_synthesis.takes import TAKE_ARGUMENTS, listed, reading_options, warnings_of

MOST_CLIPS_A_SECOND = 4
"""Clips are numbered by this from the time of a fetch, so that numbers rise through the whole scene."""
CLIP_ARGUMENTS = (
    *TAKE_ARGUMENTS,
    Argument("bones", "", "The interaction bones, such as feet,knees,head. Empty for the sport's own"),
    Argument("contacts", "", "Corrected contacts for the takes, from `ball analyze -o`, parted by commas"),
    Argument("area", AREA, "Metres from its spot that the avatar stays within", within=(1.5, 100.0), live=True),
)


class ClipSkill(Skill):
    """`clip` takes the choices of a selector of the user's own, which come before the skill's."""

    sport: str
    timeline_class: type[Timeline]
    inputs = {"clip": "ball_msgs/msg/ClipSelection"}  # noqa: RUF012
    fetch_seconds: float
    """From the start of a fetch to its contact."""
    joins_itself = True
    takes_over = True
    keeps_cues = True

    def __init__(
        self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None, library: Library | None = None
    ) -> None:
        super().__init__(options, skeleton)
        self.library = library or load_library(
            self.sport,
            listed(self.options["motion"]),
            bones=listed(self.options["bones"]),
            contacts=[file for text in listed(self.options["contacts"]) for file in text.split(",")],
            skeleton=skeleton,
            **reading_options(self.options),
        )
        self.skeleton = self.library.skeleton
        self.ball = self.library.ball
        self._heard: Request | None = None
        self.warnings = warnings_of(self.library.takes)
        self.moves = [*self.library.moves, *self.library.spare_moves, FETCH, DROP]
        others = {name for clip in self.library.own_clips for name in names_of(clip)}
        others = (others | {kind_of(move) for move in self.library.spare_moves}) - set(self.moves)
        self.aliases = {name: name for name in sorted(others, key=lambda name: (name.isupper(), name))}

    @property
    @abstractmethod
    def plainest(self) -> Clip:
        """The clip that is most like the end of a fetch. The ball is also let go from one of its kind."""

    @abstractmethod
    def _fetch(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        """Open the timeline with the motion that gets a lying ball into play."""

    @abstractmethod
    def _can_take_over(self, ball: BallState, body: BodyState) -> bool:
        """Whether a ball that the character has is as another skill hands it over."""

    @abstractmethod
    def _take_over(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        """Open the timeline with such a ball."""

    @abstractmethod
    def _ending_for(self, following: Request, world: WorldState) -> Ending:
        """How to end for another skill's request, if that skill can go on with the ball. BallError refuses it."""

    def suits(self, request: Request, world: WorldState) -> bool:
        """It plays on the spot, so a path or a target is for another skill."""
        return request.data is None and not request.target

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        ball = self._ball_in(world, request)
        if ball.holder and self._can_take_over(ball, body):
            return Entry()
        if request and request.name == DROP:
            raise BallError("the avatar has no ball in play")
        entry = with_room(entry_for(ball, body), ball.resting_place, world)
        cue = request.at if request and request.name == FETCH else None
        if cue is None and not world.beat:
            return entry
        half_a_tick = 0.5 / FPS
        soonest = world.on_beat(max(entry.not_before, world.time - half_a_tick) + self.fetch_seconds)
        contact = soonest if cue is None or cue < world.time + self.fetch_seconds - half_a_tick else cue
        return replace(entry, not_before=max(entry.not_before, contact - self.fetch_seconds - half_a_tick))

    def begin(self, world: WorldState) -> bool:
        in_play = [state for state in world.balls_for_me(self.library.ball.kind) if state.holder]
        if in_play:
            self._start(in_play[0], Placement(world.home, world.home_heading), world)
        return bool(in_play)

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        ball = self._ball_in(world, request)
        # It plays on the spot, and only drifts back if that lies outside its area.
        away = body.place - world.home
        spot = world.home + away * min(1, self.options["area"] / (abs(away) + 1e-9))
        if ball.holder and self._can_take_over(ball, body):
            self._start(ball, Placement(body.place, body.heading), world)
            self._take_over(self._spell.timeline, body, ball, world.time)
        else:
            self._start(ball, Placement(world.home if self.library.travels else spot, body.heading), world)
            self._fetch(self._spell.timeline, body, ball, world.time)
            self._spell.touched_for = request
        self._spell.waiting += [request] if request else []

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        spell = self._spell
        spell.prepare()
        warnings = self._take_offers(inputs)
        for request in inputs.cancelled:
            if request in spell.waiting:
                spell.waiting.remove(request)
        if inputs.requests:
            spell.make_way_for(inputs.requests[0], time)
        taken, refused = self._choose(time, inputs, world) if spell.must_choose(time) else ([], [])

        timeline = spell.timeline
        frame = round(time * FPS)
        if inputs.requests and inputs.requests[-1] is not self._heard:
            self._heard = inputs.requests[-1]
            timeline.acknowledge(frame)
        intent = Intent(timeline.pose(frame), taken=taken, refused=refused, warnings=warnings)
        intent.is_checked = timeline.is_checked(frame)
        intent.done = timeline.is_finished and frame >= timeline.last_frame
        intent.hands_over = intent.done and spell.hands_over
        if spell.landed:
            intent.landed = spell.landed
            spell.landed = []
        if spell.playing and spell.playing[0][0] <= time:
            intent.played = [request for end, request in spell.playing if end <= time]
            spell.playing = [(end, request) for end, request in spell.playing if end > time]
        has_moved_on = len(timeline.slots) > 1 and time >= timeline.slots[1].start
        if has_moved_on:
            timeline.forget(time)
        if has_moved_on or spell.has_changed:
            intent.activity = self._activity()
        if spell.has_changed:
            intent.contacts = {self._ball_number: list(timeline.contacts)}
            intent.reports = {"clip": spell.selection} if spell.selection else {}
            intent.warnings = [*warnings, *self._height_warnings()]
            spell.has_changed = False
            spell.selection = None
        return intent

    def prepare(self) -> None:
        self._spell.prepare()

    def _ball_in(self, world: WorldState, request: Request | None) -> BallState:
        kind = self.library.ball.kind
        if balls := world.balls_for_me(kind):
            return balls[0]
        if request and request.name == DROP:
            raise BallError("the avatar has no ball in play")
        if holders := [state.holder for state in world.balls if state.ball.kind == kind]:
            raise BallError(f"{holders[0]} has the {kind}; ask {holders[0]} to pass or drop it first")
        raise BallError(f"there is no {kind} to play with")

    def _start(self, ball: BallState, home: Placement, world: WorldState) -> None:
        timeline = self.timeline_class(
            self.library,
            seed=world.seed,
            home=home,
            first_frame=round(world.time * FPS),
            first_number=ceil(world.time * MOST_CLIPS_A_SECOND),
            beat=world.beat,
        )
        self._spell = Spell(timeline, self.plainest)
        self._ball_number = ball.number
        self._heard = None
        self._judged_height = 0.0

    def _choose(
        self, time: float, inputs: Inputs, world: WorldState
    ) -> tuple[list[Request], list[tuple[Request, str]]]:
        """Choose as many clips as are due. Gives the requests that this takes, and those that it refuses."""
        spell = self._spell
        ending = Ending()
        leave = inputs.leave
        refused = []
        if inputs.hand_over and inputs.following and world.me in world.bodies:  # The first tick has no bodies yet.
            try:
                ending = self._ending_for(inputs.following, world)
            except BallError as error:  # Its own skill would say the same, but by then the ball would be lost.
                refused.append((inputs.following, str(error)))
                leave = False
        taken: list[Request] = []
        while spell.must_choose(time):
            requests = [request for request in inputs.requests if request not in taken]
            is_dropped = any(request.name == DROP for request in (*spell.waiting, *requests))
            spell.timeline.height = self.options.get("height", HEIGHT)
            spell.timeline.area = self.options["area"]
            spell.timeline.target = None if is_dropped else ending.target
            taken += spell.choose(requests, ending if leave else None, time)
            if time >= spell.timeline.settled:
                spell.prepare()
        return taken, refused

    def _take_offers(self, inputs: Inputs) -> list[str]:
        """Gives what is wrong with them."""
        library = self.library
        timeline = self._spell.timeline
        warnings = []
        for sample in inputs.samples:
            offer: Selection = sample.value
            if offer.number != timeline.next_number or not timeline.slots:
                continue
            if offer.clip not in library.index:
                warnings.append(f"dropped a message on clip: there is no clip {offer.clip[:100]!r}")
            elif np.isinf(library.costs[library.index[timeline.slots[-1].like.name], library.index[offer.clip]]):
                warnings.append("dropped a message on clip: its clip starts with the ball in the other hand")
            else:
                clip = library.clips[library.index[offer.clip]]
                self._spell.offered = Choice(clip, Request(offer.request, offer.power), power=offer.power)
        return warnings

    def _activity(self) -> Activity:
        timeline = self._spell.timeline
        playing = timeline.slots[0]
        last = timeline.slots[-1]
        opening = Opening(timeline.next_number, last.like.name, last.end, self._spell.decide_time)
        return Activity(
            playing.clip.move,
            clip=playing.clip.name,
            number=playing.number,
            until=playing.end,
            next_move=timeline.slots[1].clip.move if len(timeline.slots) > 1 else "",
            opening=None if timeline.is_finished else opening,
        )

    def _height_warnings(self) -> tuple[str, ...]:
        """Of a height that the user has set, and that several flights in a row have missed. It is said once a spell."""
        ratios = self._spell.rise_ratios
        height = self._spell.timeline.height
        misses = [height_warnings(1, ratio) for ratio in ratios]
        if height == HEIGHT or len(misses) < FLIGHTS_TO_JUDGE or not all(misses) or self._judged_height == height:
            return ()
        self._judged_height = height
        return height_warnings(height, height * median(ratios))
