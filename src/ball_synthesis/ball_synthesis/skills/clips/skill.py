"""A ball skill that chains a library's clips. It fetches its ball, plays what is asked, and lets the ball go."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
from ball_synthesis.skills.clips.sequencer import Choice, Sequencer, kind_of, names_of
from ball_synthesis.skills.clips.timeline import AREA, HEIGHT, SPARE_FRAMES, Timeline
from ball_synthesis.skills.fetching import entry_for
from ball_synthesis.takes import TAKE_ARGUMENTS, listed, reading_options, warnings_of

FETCH = "fetch"
DROP = "drop"
CHOOSE_AHEAD = 2 / FPS
"""Seconds before the timeline needs its next clip at which that is chosen, so that it can be prepared in between."""
DECIDE_AHEAD = 0.14
"""Only requests that are this much older count for it, so that one which is slow to arrive changes nothing."""
MOST_CLIPS_A_SECOND = 4
"""Clips are numbered by this from the time of a fetch, so that numbers rise through the whole scene."""
FLIGHTS_TO_JUDGE = 3
MOST_TRIES = 8
"""A clip that comes out flawed is passed over for another, until this many have been tried. Then the best plays."""
FLAW_WORTH_A_LINK = 1.3
"""A move that was asked for is played at once, unless it has a greater flaw."""
CLIP_ARGUMENTS = (
    *TAKE_ARGUMENTS,
    Argument("bones", "", "The interaction bones, such as feet,knees,head. Empty for the sport's own"),
    Argument("contacts", "", "Corrected contacts for the takes, from `ball analyze -o`, parted by commas"),
    Argument("area", AREA, "Metres from its spot that the avatar stays within", within=(1.5, 100.0), live=True),
)


@dataclass
class _Run:
    """One spell with the ball. `waiting` requests have no clip yet, and each `playing` one is played at its second.

    `chosen` is the next clip, or DROP, until it is on the timeline. `offered` is another node's choice for it.
    `wanted` is the request that the skill's own choice answers or leads to, if any. `heard` is the newest request.
    `put_off` is one that has had to wait for a link, since its clip did not fit. It is not put off twice.
    `is_idle` says that the last clip may make way for a request. After it has, clips that are `passed_over` would not
    reach the ball.
    """

    timeline: Timeline
    sequencer: Sequencer
    ball_number: int
    waiting: list[Request] = field(default_factory=list)
    playing: list[tuple[float, Request]] = field(default_factory=list)
    chosen: Choice | str | None = None
    offered: Choice | None = None
    wanted: list[Request] = field(default_factory=list)
    heard: Request | None = None
    put_off: Request | None = None
    is_idle: bool = False
    passed_over: list[Clip] = field(default_factory=list)
    selection: Selection | None = None
    rise_ratios: list[float] = field(default_factory=list)
    judged_height: float = 0.0
    has_changed: bool = True


class ClipSkill(Skill):
    """`clip` takes the choices of a selector of the user's own, which come before the skill's."""

    sport: str
    timeline_class: type[Timeline]
    inputs = {"clip": "ball_msgs/msg/ClipSelection"}  # noqa: RUF012
    joins_itself = True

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
        self.warnings = warnings_of(self.library.takes)
        self.moves = [*self.library.moves, FETCH, DROP]
        others = {name for clip in self.library.clips for name in names_of(clip)} - set(self.moves)
        self.aliases = {name: name for name in sorted(others, key=lambda name: (name.isupper(), name))}

    @property
    @abstractmethod
    def plainest(self) -> Clip:
        """The clip that is most like the end of a fetch. The ball is also let go from one of its kind."""

    @abstractmethod
    def _fetch(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        """Open the timeline with the motion that gets a lying ball into play."""

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request and request.name == DROP:
            raise BallError("the avatar has no ball in play")
        return entry_for(self._ball_in(world), body)

    def begin(self, world: WorldState) -> bool:
        in_play = [state for state in world.balls_for_me(self.library.ball.kind) if state.holder]
        if in_play:
            self._start(in_play[0], Placement(world.home, world.home_heading), world)
        return bool(in_play)

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        ball = self._ball_in(world)
        # It plays on the spot, and only drifts back if that lies outside its area.
        away = body.place - world.home
        spot = world.home + away * min(1, self.options["area"] / (abs(away) + 1e-9))
        self._start(ball, Placement(world.home if self.library.travels else spot, body.heading), world)
        self._fetch(self._run.timeline, body, ball, world.time)
        self._run.waiting += [request] if request else []

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        run = self._run
        self.prepare()
        warnings = self._take_offers(inputs)
        for request in inputs.cancelled:
            if request in run.waiting:
                run.waiting.remove(request)
        if run.is_idle and not run.offered and inputs.requests:
            self._make_way_for(inputs.requests[0], time)
        taken = []
        while not run.timeline.is_finished and not run.chosen and time >= run.timeline.settled - CHOOSE_AHEAD - 1e-9:
            taken += self._choose([request for request in inputs.requests if request not in taken], inputs.leave, time)
            if time >= run.timeline.settled:
                self.prepare()

        timeline = run.timeline
        frame = round(time * FPS)
        if inputs.requests and inputs.requests[-1] is not run.heard:
            run.heard = inputs.requests[-1]
            timeline.acknowledge(frame)
        intent = Intent(timeline.pose(frame), taken=taken, warnings=warnings)
        intent.done = timeline.is_finished and frame >= timeline.last_frame
        if run.playing and run.playing[0][0] <= time:
            intent.played = [request for end, request in run.playing if end <= time]
            run.playing = [(end, request) for end, request in run.playing if end > time]
        has_moved_on = len(timeline.slots) > 1 and time >= timeline.slots[1].start
        if has_moved_on:
            timeline.forget(time)
        if has_moved_on or run.has_changed:
            intent.activity = self._activity()
        if run.has_changed:
            intent.contacts = {run.ball_number: list(timeline.contacts)}
            intent.reports = {"clip": run.selection} if run.selection else {}
            intent.warnings = [*warnings, *self._height_warnings()]
            run.has_changed = False
            run.selection = None
        return intent

    def prepare(self) -> None:
        run = self._run
        timeline = self._run.timeline
        choice = run.chosen
        run.chosen = None
        if choice is None:
            return
        run.has_changed = True
        run.is_idle = not (run.wanted or run.offered)
        if not isinstance(choice, Choice):
            timeline.finish()
            return
        follows_a_clip = bool(timeline.slots) and timeline.slots[-1].clip is timeline.slots[-1].like
        choice, timeline = self._without_flaw(choice)
        run.timeline = timeline
        # A trick in idle play takes the height that it needs, which nobody has to be warned of.
        if follows_a_clip and (choice.request or all(self._is_plain(slot.clip) for slot in timeline.slots[-2:])):
            run.rise_ratios = [*run.rise_ratios, timeline.rise_ratio][-FLIGHTS_TO_JUDGE:]
        slot = timeline.slots[-1]
        request = choice.request
        if request:
            run.playing.append((slot.end, request))
        asked = request.name if request else ""
        run.selection = Selection(
            slot.number, slot.clip.move, slot.clip.name, slot.start, choice.power, asked, choice.link
        )

    def _without_flaw(self, choice: Choice) -> tuple[Choice, Timeline]:
        """A choice, or one in its place if it comes out flawed; and the timeline that goes on by it."""
        run = self._run
        timeline = run.timeline
        after = timeline.slots[-1].like if timeline.slots else None
        best = choice
        longer = timeline.followed_by(choice.clip, choice.power)
        tried = [*run.passed_over, choice.clip]
        run.passed_over = []
        tries = 1
        while longer.flaw > 1 and tries < MOST_TRIES and choice is not run.offered:
            tries += 1
            other = run.sequencer.instead_of(tried, timeline.next_number, after, run.wanted)
            if other is None:
                break
            if choice.link and other.link and run.wanted[0].name in names_of(choice.clip):
                break  # The ball is to be let go from this kind of clip, and no other kind will do.
            if not choice.request:  # No request has been taken for this place.
                other = replace(other, request=None, link=choice.link)
            elif not other.request and (longer.flaw < FLAW_WORTH_A_LINK or choice.request is run.put_off):
                break
            tried.append(other.clip)
            if (trial := timeline.followed_by(other.clip, other.power)).flaw < longer.flaw:
                best, longer = other, trial

        run.offered = None
        if choice.request and not best.request:
            run.put_off = choice.request
            run.waiting.insert(0, choice.request)
        return best, longer

    def _ball_in(self, world: WorldState) -> BallState:
        kind = self.library.ball.kind
        if not (balls := world.balls_for_me(kind)):
            raise BallError(f"there is no {kind} to play with")
        return balls[0]

    def _start(self, ball: BallState, home: Placement, world: WorldState) -> None:
        timeline = self.timeline_class(
            self.library,
            seed=world.seed,
            home=home,
            first_frame=round(world.time * FPS),
            first_number=ceil(world.time * MOST_CLIPS_A_SECOND),
        )
        self._run = _Run(timeline, Sequencer(self.library, world.seed), ball.number)

    def _make_way_for(self, request: Request, time: float) -> None:
        """Cut idle play short for a move, if that can still reach the ball."""
        run = self._run
        settled = time + CHOOSE_AHEAD
        if request.name in (FETCH, DROP) or request.time > settled - DECIDE_AHEAD:
            return
        cut = run.timeline.cut_short(round(settled * FPS) + SPARE_FRAMES)
        if cut is None:
            return
        run.is_idle = False  # What is out of reach on this tick is so on every later one.
        passed_over: list[Clip] = []
        while choice := run.sequencer.instead_of(passed_over, cut.next_number, cut.slots[-1].like, [request]):
            if passed_over and choice.link:
                return
            if cut.can_reach(choice.clip):
                run.timeline = cut
                run.passed_over = passed_over
                return
            passed_over.append(choice.clip)

    def _decide_time(self) -> float:
        return max(self._run.timeline.settled - DECIDE_AHEAD, 0)

    def _choose(self, requests: list[Request], leave: bool, time: float) -> list[Request]:
        """Set the run's `chosen`. Gives the requests that this takes from the character's queue."""
        run = self._run
        timeline = self._run.timeline
        timeline.height = self.options.get("height", HEIGHT)
        timeline.area = self.options["area"]
        due = run.waiting + [request for request in requests if request.time <= self._decide_time() + 1e-9]
        answered = []
        while due and due[0].name == FETCH:  # The ball is in play by the end of the last clip.
            answered.append(due.pop(0))
            run.playing.append((timeline.slots[-1].end if timeline.slots else time, answered[-1]))

        after = timeline.slots[-1].like if timeline.slots else None
        lets_go = due[0].name == DROP if due else leave
        if lets_go and self._can_let_go():
            run.chosen = DROP
            answered += due[:1]
        elif lets_go:
            run.wanted = [Request(kind_of(self.plainest.move))]
            toward = run.sequencer.choose(timeline.next_number, after, run.wanted)
            run.chosen = Choice(toward.clip, link=True)
        else:
            run.wanted = due[:1]
            run.chosen = choice = run.offered or run.sequencer.choose(timeline.next_number, after, due, run.passed_over)
            answered += due[:1] if due and choice.request is due[0] else []
        taken = [request for request in answered if request not in run.waiting]
        run.waiting = [request for request in run.waiting if request not in answered]
        return taken

    def _can_let_go(self) -> bool:
        slots = self._run.timeline.slots
        return bool(slots) and self._is_plain(slots[-1].clip)

    def _is_plain(self, clip: Clip) -> bool:
        return kind_of(clip.move) == kind_of(self.plainest.move)

    def _take_offers(self, inputs: Inputs) -> list[str]:
        """Gives what is wrong with them."""
        library = self.library
        timeline = self._run.timeline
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
                self._run.offered = Choice(clip, Request(offer.request, offer.power), power=offer.power)
        return warnings

    def _activity(self) -> Activity:
        timeline = self._run.timeline
        playing = timeline.slots[0]
        last = timeline.slots[-1]
        opening = Opening(timeline.next_number, last.like.name, last.end, self._decide_time())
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
        run = self._run
        height = self._run.timeline.height
        misses = [height_warnings(1, ratio) for ratio in run.rise_ratios]
        if height == HEIGHT or len(misses) < FLIGHTS_TO_JUDGE or not all(misses) or run.judged_height == height:
            return ()
        run.judged_height = height
        return height_warnings(height, height * median(run.rise_ratios))
