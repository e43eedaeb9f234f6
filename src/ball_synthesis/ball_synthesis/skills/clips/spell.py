"""One spell with the ball: which clip comes next on the timeline, and when its contact lands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_analysis.clips import Clip
from ball_character import Request
from ball_character.skill import Selection
from ball_synthesis.skills.clips import cues
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.sequencer import Choice, Sequencer, kind_of, names_of
from ball_synthesis.skills.clips.timeline import SPARE_FRAMES, Timeline

FETCH = "fetch"
DROP = "drop"
CHOOSE_AHEAD = 2 / FPS
"""Seconds before the timeline needs its next clip at which that is chosen, so that it can be prepared in between."""
DECIDE_AHEAD = 0.14
"""Only requests that are this much older count for it, so that one which is slow to arrive changes nothing."""
FLIGHTS_TO_JUDGE = 3
MOST_TRIES = 8
"""A clip that comes out flawed is passed over for another, until this many have been tried. Then the best plays."""
FLAW_WORTH_A_LINK = 1.3
"""A move that was asked for is played at once, unless it has a greater flaw."""


@dataclass(frozen=True)
class Ending:
    """The ball is let fall, unless the spell `hands_over`.

    Then the body first turns to any `target` (x + iy), and the ball is ready for the next skill at any second `at`.
    """

    hands_over: bool = False
    target: complex | None = None
    at: float | None = None


class Spell:
    """`plainest` is a clip of the kind that the ball is let go from."""

    def __init__(self, timeline: Timeline, plainest: Clip) -> None:
        self.timeline = timeline
        self.waiting: list[Request] = []
        """Those that have been taken, and have no clip yet."""
        self.playing: list[tuple[float, Request]] = []
        """Those that have a clip, each with the second at which it has been played."""
        self.landed: list[tuple[Request, float]] = []
        """The seconds of contacts that have not been told yet."""
        self.chosen: Choice | Ending | None = None
        """What comes next, until it is on the timeline."""
        self.offered: Choice | None = None
        """Another node's choice for it."""
        self.touched_for: Request | None = None
        """A fetch or a drop whose own touch is on the timeline."""
        self.selection: Selection | None = None
        self.rise_ratios: list[float] = []
        self.has_changed = True
        self.hands_over = False
        self._sequencer = Sequencer(timeline.library, timeline.seed)
        self._plain = kind_of(plainest.move)
        self._wanted: list[Request] = []  # What the spell's own choice answers or leads to, if anything.
        self._schedule: cues.Schedule | None = None
        self._put_off: Request | None = None  # It had to wait for a link, since its clip did not fit. Once is enough.
        self._is_idle = False  # The last clip may make way for a request.
        self._passed_over: list[Clip] = []  # After it has, these would not reach the ball.

    @property
    def decide_time(self) -> float:
        """Requests up to this second count for the next clip."""
        return max(self.timeline.settled - DECIDE_AHEAD, 0)

    def must_choose(self, time: float) -> bool:
        is_open = not self.timeline.is_finished and not self.chosen
        return is_open and time >= self.timeline.settled - CHOOSE_AHEAD - 1e-9

    def make_way_for(self, request: Request, time: float) -> None:
        """Cut idle play short for a move, if that can still reach the ball, and nothing has to be on time."""
        settled = time + CHOOSE_AHEAD
        if not self._is_idle or self.offered or self.timeline.beat or request.at is not None:
            return
        if request.name in (FETCH, DROP) or request.time > settled - DECIDE_AHEAD:
            return
        cut = self.timeline.cut_short(round(settled * FPS) + SPARE_FRAMES)
        if cut is None:
            return
        self._is_idle = False  # What is out of reach on this tick is so on every later one.
        passed_over: list[Clip] = []
        while choice := self._sequencer.instead_of(passed_over, cut.next_number, cut.slots[-1].like, [request]):
            if passed_over and choice.link:
                return
            if cut.can_reach(choice.clip):
                self.timeline = cut
                self._passed_over = passed_over
                return
            passed_over.append(choice.clip)

    def choose(self, requests: Sequence[Request], ending: Ending | None, time: float) -> list[Request]:
        """Set `chosen`. With no request due, the spell goes toward any `ending`. Gives the requests that it takes."""
        timeline = self.timeline
        self._schedule = None
        due = self.waiting + [request for request in requests if request.time <= self.decide_time + 1e-9]
        answered = []
        while due and due[0].name == FETCH and not self._needs_a_touch(due[0]):
            answered.append(due.pop(0))
            self.playing.append((timeline.slots[-1].end if timeline.slots else time, answered[-1]))
            self.landed.append((answered[-1], timeline.landed))

        request = due[0] if due else None
        if timeline.is_receiving:
            self._link_to_plain()
        elif request and self._needs_a_touch(request):
            if self._link_to_plain(request.at):
                self.touched_for = request
        elif request and request.name == DROP:
            if self._go_to_end(Ending()):
                answered.append(request)
                self.landed.append((request, timeline.landed))
        elif ending and not request:
            self._go_to_end(ending)
        else:
            self.chosen = choice = self._choice_for(request)
            if request and choice.request is request:
                answered.append(request)
        taken = [request for request in answered if request not in self.waiting]
        self.waiting = [request for request in self.waiting if request not in answered]
        return taken

    def prepare(self) -> None:
        """Put what was chosen on the timeline."""
        timeline = self.timeline
        choice = self.chosen
        self.chosen = None
        if choice is None:
            return
        self.has_changed = True
        self._is_idle = not (self._wanted or self.offered or self._schedule)
        if isinstance(choice, Ending):
            self.hands_over = choice.hands_over
            if choice.hands_over:
                timeline.hand_over(choice.at)
            else:
                timeline.finish()
            return
        follows_a_clip = bool(timeline.slots) and timeline.slots[-1].clip is timeline.slots[-1].like
        choice, timeline = self._without_flaw(choice)
        self.timeline = timeline
        # A spare move, and a trick in idle play, take the height that it needs, which nobody has to be warned of.
        newest = [slot.clip for slot in timeline.slots[-2:]]
        if any(clip.move in timeline.library.spare_moves for clip in newest):
            self.rise_ratios = []
        elif follows_a_clip and (choice.request or all(map(self._is_plain, newest))):
            self.rise_ratios = [*self.rise_ratios, timeline.rise_ratio][-FLIGHTS_TO_JUDGE:]
        slot = timeline.slots[-1]
        request = choice.request
        if request:
            self.playing.append((slot.end, request))
            self.landed.append((request, timeline.landed))
        asked = request.name if request else ""
        self.selection = Selection(
            slot.number, slot.clip.move, slot.clip.name, slot.start, choice.power, asked, choice.link
        )

    @property
    def _after(self) -> Clip | None:
        return self.timeline.slots[-1].like if self.timeline.slots else None

    def _is_plain(self, clip: Clip) -> bool:
        return kind_of(clip.move) == self._plain

    def _needs_a_touch(self, request: Request) -> bool:
        """With the ball in play, a fetch or a drop has no contact to put on its cue, so it gets a plain one."""
        return request.name in (FETCH, DROP) and request.at is not None and request is not self.touched_for

    def _choice_for(self, request: Request | None, *, fewest: int = 1) -> Choice:
        """The clip that answers a request or leads to it, or with none, idle play."""
        timeline = self.timeline
        self._wanted = [request] if request else []
        if request and request.at is not None:
            self.offered = None  # Its clip might leave no time for the cue.
            wanted = self._sequencer.matching(self._sequencer.name_for(request))
            plain = self._sequencer.matching(self._plain)
            self._schedule = cues.toward_cue(timeline, request.at, wanted, plain, fewest=fewest)
            if not self._schedule.meets_cue:
                self._wanted = []
        elif timeline.beat and not timeline.is_receiving:
            self._schedule = cues.on_the_beat(timeline, is_idle=not (request or self.offered))
        if self._schedule:
            self._passed_over = [clip for clip, fits in zip(timeline.library.clips, self._schedule.allowed) if not fits]
        return self.offered or self._sequencer.choose(
            timeline.next_number, self._after, self._wanted, self._passed_over
        )

    def _link_to_plain(self, cue: float | None = None, *, fewest: int = 1) -> bool:
        """Choose a clip that is plain, or leads to one. True if it lands on the cue."""
        self.offered = None
        toward = self._choice_for(Request(self._plain, at=cue), fewest=fewest)
        self.chosen = Choice(toward.clip, link=True) if self._wanted else toward
        return bool(self._schedule and self._schedule.meets_cue)

    def _go_to_end(self, ending: Ending) -> bool:
        """Choose the ending itself, which gives True, or a clip on the way to it."""
        timeline = self.timeline
        turns = timeline.turns_left()
        last_touch = None if ending.at is None else ending.at - timeline.hand_over_seconds
        can_end = bool(timeline.slots) and self._is_plain(timeline.slots[-1].clip) and not turns
        if can_end and (last_touch is None or not self._has_time_for_plain(last_touch)):
            self.chosen = ending
            return True
        self._link_to_plain(last_touch, fewest=max(turns, 1))
        return False

    def _has_time_for_plain(self, cue: float) -> bool:
        earliest = cues.earliest_landings(self.timeline)
        return bool(earliest[self._sequencer.matching(self._plain)].min() <= cue + cues.TOLERANCE)

    def _followed_by(self, choice: Choice) -> Timeline:
        index = self.timeline.library.index[choice.clip.name]
        lands = self._schedule.landing(index, choice.power) if self._schedule else np.inf
        return self.timeline.followed_by(choice.clip, choice.power, lands if np.isfinite(lands) else None)

    def _without_flaw(self, choice: Choice) -> tuple[Choice, Timeline]:
        """A choice, or one in its place if it comes out flawed; and the timeline that goes on by it."""
        best = choice
        longer = self._followed_by(choice)
        tried = [*self._passed_over, choice.clip]
        self._passed_over = []
        tries = 1
        while longer.flaw > 1 and tries < MOST_TRIES and choice is not self.offered:
            tries += 1
            other = self._sequencer.instead_of(tried, self.timeline.next_number, self._after, self._wanted)
            if other is None:
                break
            if choice.link and other.link and self._wanted[0].name in names_of(choice.clip):
                break  # The ball is to be let go from this kind of clip, and no other kind will do.
            if not choice.request:  # No request has been taken for this place.
                other = replace(other, request=None, link=choice.link)
            elif not other.request and (longer.flaw < FLAW_WORTH_A_LINK or choice.request is self._put_off):
                break
            tried.append(other.clip)
            if (trial := self._followed_by(other)).flaw < longer.flaw:
                best, longer = other, trial

        self.offered = None
        if choice.request and not best.request:
            self._put_off = choice.request
            self.waiting.insert(0, choice.request)
        return best, longer
