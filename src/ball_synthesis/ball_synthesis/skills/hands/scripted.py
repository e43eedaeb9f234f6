"""Play from clips: a siteswap sets each throw and catch, and a clip gives the hands' way between them.

All is in the frame of the juggler's figure. Beats are numbered from 0, and the right hand throws on the even ones.
"""

import heapq
from dataclasses import replace
from itertools import count
from math import ceil

import numpy as np

from ball_analysis.hands.cycles import USUAL
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands import figure, siteswap, tempo, throwing
from ball_synthesis.skills.hands.figure import BALL, HANDS, LEFT, RIGHT
from ball_synthesis.skills.hands.gaze import Gaze
from ball_synthesis.skills.hands.hand_track import HandTrack, Key
from ball_synthesis.skills.hands.own_balls import OwnBalls
from ball_synthesis.skills.hands.settings import Settings, Tally
from ball_synthesis.skills.hands.throwing import DWELL_BEATS, side_of

BEAT_SECONDS = (0.2, 0.6)
"""The quickest and the slowest beat that the hands can keep."""
HIGHEST_TEMPO_THROW = 4.0
"""Metres. A tempo so slow that the throws would rise further is divided."""
PASS_DWELL_BEATS = 0.5
"""How long a ball stays in a hand after it was passed straight across."""
HEIGHT_EXPONENT = 1.4
"""At one beat, height would grow with the square of the throw. Higher patterns go faster instead, to stay in view."""
HOLD = 2
"""The throw that just keeps a ball in the hand."""

FIRST_BEAT_SECONDS = 1.2
HOP_SECONDS = 1.1
"""A ball that hops in is thrown no sooner than this."""
AHEAD_SECONDS = 0.35
"""The hands' ways are planned at least this far ahead, so that the gaze can lead them."""
KEPT_SECONDS = 0.5

THROW_SHARE = 0.85
FASTEST_THROW = 2.6
"""A throwing hand has this share of the ball's velocity, up to so many m/s."""
TOSS_AWAY_SECONDS = 0.3
"""A spare ball is left to free physics once it is clear of the hand."""


class ScriptedPlay:
    """Balls that are in the hands start from there, and the others hop in. `cycle` is the clip to go on with.

    `in_pattern_since` is the second of the first throw of the pattern itself, and infinite until that is planned.
    """

    def __init__(self, pattern: siteswap.Pattern, settings: Settings, tally: Tally, own: OwnBalls, time: float) -> None:
        self.cycle = USUAL
        self.in_pattern_since = np.inf
        self._pattern = pattern
        self._phase: int | None = None
        self._settings = settings
        self._tally = tally
        self._own = own
        self._now = time

        self._beat = 0
        self._beat_times = {0: own.world.on_beat(time + FIRST_BEAT_SECONDS)}
        self._due: dict[int, int] = {}
        """The index of the ball that is thrown on each coming beat."""
        self._catches: dict[int, Key] = {}
        self._to_count: list[tuple[float, Kind]] = []

        self._contacts: list[list[Contact]] = []
        self._changed: set[int] = set()
        self._spare: list[int] = []
        self._take_over_balls()

        self._tracks = [HandTrack(side, Key(time, self._spot(side), np.zeros(3))) for side in (LEFT, RIGHT)]
        self._gaze = Gaze()
        self._poses: Take | None = None
        self._poses_began = time

    def play(self, pattern: siteswap.Pattern) -> None:
        """Go into a pattern by the fewest throws."""
        if pattern != self._pattern:
            self._pattern = pattern
            self._phase = None
            self.in_pattern_since = np.inf

    def skip_to(self, time: float) -> None:
        """Play unseen, and uncounted, until a second."""
        self._plan_until(time)
        self._to_count = sorted(event for event in self._to_count if event[0] > time)

    def step(self, time: float) -> tuple[Take, dict[int, list[Contact]]]:
        """The pose, and by index each ball's plan that has changed."""
        self._now = time
        frames = (time - self._poses_began) * FPS
        frame = round(frames)
        if self._poses is None or frame >= len(self._poses) or abs(frames - frame) > 1e-3:
            self._poses = self._poses_from(time)
            self._poses_began = time
            frame = 0

        while self._to_count and self._to_count[0][0] <= time:
            if heapq.heappop(self._to_count)[1] == Kind.CATCH:
                self._tally.count_catch()
            else:
                self._tally.throws += 1
        plans = {index: self._contacts[index] for index in self._changed}
        self._changed.clear()
        return self._poses[frame : frame + 1], plans

    @property
    def height_reached(self) -> float:
        """The settings' height, as far as the hands can keep its beat."""
        wanted = self._wanted_beat()
        return self._settings.height * float(np.clip(wanted, *BEAT_SECONDS) / wanted) ** 2

    @property
    def beat_range(self) -> tuple[float, float]:
        """The quickest and the slowest beat, in seconds, at which the pattern can follow a tempo."""
        quickest, slowest = BEAT_SECONDS
        return quickest, min(slowest, flight.hang_time(HIGHEST_TEMPO_THROW) / self._beats_in_air())

    def _take_over_balls(self) -> None:
        found = [self._own.find(index) for index in range(len(self._own))]
        self._contacts = [[contact] for contact in found]
        self._changed = {index for index in range(len(found)) if not self._own.is_loose(index)}
        self._spare = [index for index, contact in enumerate(found) if contact.kind != Kind.CATCH]
        for first_beat in (0, 1):
            side = side_of(first_beat)
            held = [index for index, contact in enumerate(found) if contact.joint == HANDS[side]]
            held.sort(key=lambda index: figure.slot_of(side, found[index].grip))
            for beat, index in zip(count(first_beat, 2), held):
                self._due[beat] = index
                if beat > first_beat:  # It keeps its slot until the ball before it has gone.
                    self._contacts[index].append(replace(found[index], time=self._time_of(beat - 2)))

    def _poses_from(self, time: float) -> Take:
        """Every tick until another throw has to be planned, in one batch."""
        self._forget_before(time - KEPT_SECONDS)
        planned = self._plan_until(time)
        times = time + np.arange(int((planned - time) * FPS) + 1) / FPS
        return throwing.poses_along(self._tracks, self._gaze, times)

    def _plan_until(self, time: float) -> float:
        """Gives the second up to which poses can now be made."""
        while (planned := min(track.last.time for track in self._tracks) - AHEAD_SECONDS) < time:
            self._plan_beat()
        return planned

    def _forget_before(self, time: float) -> None:
        for contacts in self._contacts:
            while len(contacts) > 1 and contacts[1].time < time:
                del contacts[0]
        for track in self._tracks:
            track.forget_before(time)
        self._gaze.forget_before(time)

    def _top_height(self) -> float:
        """Metres that the pattern's highest throw should rise."""
        return self._settings.height * (max(*self._pattern, 3) / 3) ** HEIGHT_EXPONENT

    def _wanted_beat(self) -> float:
        """In seconds."""
        return flight.hang_time(self._top_height()) / self._beats_in_air() * self.cycle.seconds / USUAL.seconds

    def _beats_in_air(self) -> float:
        """Of the pattern's highest throw."""
        return max(*self._pattern, 3) - DWELL_BEATS

    def _beat_after(self, time: float) -> float:
        """The second of the next throw."""
        if not (music := self._own.world.beat):
            return time + float(np.clip(self._wanted_beat(), *BEAT_SECONDS))
        beat = tempo.beat_for(music, *self.beat_range)
        grid = min(beat, music)
        return ceil((time + beat) / grid - 1e-6) * grid  # A new pattern may divide the music's beat in another way.

    def _time_of(self, beat: int) -> float:
        """A beat's time is fixed when a ball is first thrown at it."""
        while beat not in self._beat_times:
            last = max(self._beat_times)
            self._beat_times[last + 1] = self._beat_after(self._beat_times[last])
        return self._beat_times[beat]

    def _spot(self, side: int, outward: float = 0.0) -> Array:
        return throwing.spot(side, self._settings.spacing, outward)

    def _next_throw(self) -> int:
        """The digit of the coming beat. A ball that is due on a 0 is one too many."""
        balls = siteswap.ball_count(self._pattern)
        while len(self._due) < balls:
            self._bring_in()
        state = frozenset(beat - self._beat for beat in self._due)
        if len(state) > balls:
            return 0
        if self._phase is None or state != siteswap.state_of(self._pattern, self._phase):
            way, self._phase = siteswap.way_into(state, self._pattern)
            if way:
                return way[0]
        self.in_pattern_since = min(self.in_pattern_since, self._time_of(self._beat))
        throw = self._pattern[self._phase % len(self._pattern)]
        self._phase += 1
        return throw

    def _plan_beat(self) -> None:
        throw = self._next_throw()
        beat = self._beat
        side = side_of(beat)
        time = self._time_of(beat)
        index = self._due.pop(beat, None)

        key = Key(time, self._spot(side) - throwing.EMPTY_DIP * rot.UP, np.zeros(3))
        if index is not None and throw == HOLD:
            self._due[beat + HOLD] = index
        elif index is not None:
            key = self._throw(index, throw) if throw else self._toss_away(index)
        catches = [self._catches.pop(beat)] if beat in self._catches else []
        self._tracks[side].extend(catches, key, self.cycle)
        self._beat += 1
        self._beat_times.pop(beat - 3, None)

    def _throwing_spot(self) -> Array:
        return self._spot(side_of(self._beat), -1) + throwing.THROW_LIFT * rot.UP

    def _throw(self, index: int, throw: int) -> Key:
        dwell = DWELL_BEATS if throw > 1 else PASS_DWELL_BEATS
        starts = self._throwing_spot() + throwing.THROW_DETOURS
        key = self._release(index, *self._aim(self._time_of(self._beat), starts, self._beat + throw, dwell))
        self._gaze.expect(self._contacts[index][-1], self._catches[self._beat + throw].time)
        self._expect(index, self._beat + throw)
        return key

    def _toss_away(self, index: int) -> Key:
        outward = SIGNS[side_of(self._beat)]
        key = self._release(index, self._throwing_spot(), np.array([1.2, 0.8 * outward, 1.5]))
        release = self._contacts[index][-1]
        time = release.time + TOSS_AWAY_SECONDS
        velocity, rotation = flight.arrival(release, time)
        centre = flight.fly(release.centre, release.velocity, TOSS_AWAY_SECONDS)
        self._contacts[index].append(Contact(Kind.SERVE, time, "", centre, rotation, velocity))
        self._spare.append(index)
        return key

    def _release(self, index: int, centre: Array, velocity: Array) -> Key:
        """Let a ball go on the coming beat. Gives the hand's key."""
        side = side_of(self._beat)
        key = Key(self._time_of(self._beat), centre, velocity * min(THROW_SHARE, FASTEST_THROW / rot.norm(velocity)))
        self._add(index, throwing.released(self._contacts[index][-1], side, key, velocity))
        return key

    def _add(self, index: int, contact: Contact) -> None:
        self._contacts[index].append(contact)
        self._changed.add(index)
        heapq.heappush(self._to_count, (contact.time, contact.kind))

    def _aim(self, time: float, starts: Array, beat: int, dwell: float) -> tuple[Array, Array]:
        """Choose the catch for a beat, a little aside if the ball would meet another. Gives its start and velocity."""
        beats = np.array([beat - 2, beat - 1, beat])
        # Before the first beat there are none, so ordinary ones are assumed.
        beat_times = [self._time_of(max(own, 0)) + USUAL.seconds / 2 * min(own, 0) for own in beats.tolist()]
        lands = float(np.interp(beat - dwell, beats, beat_times))
        spots = self._spot(side_of(beat), 1 if dwell == DWELL_BEATS else 0) + throwing.CATCH_DETOURS
        plans = [contacts[-4:] for contacts in self._contacts]
        start, end, velocity = throwing.clearest_flight(starts, spots, time, lands, plans)
        self._catches[beat] = throwing.catching_key(lands, end, velocity - rot.UP * GRAVITY * (lands - time))
        return start, velocity

    def _expect(self, index: int, beat: int) -> None:
        """Add the catch that `_aim` chose."""
        self._add(index, throwing.caught(self._contacts[index][-1], side_of(beat), self._catches[beat]))
        self._due[beat] = index

    def _bring_in(self) -> None:
        """A spare ball hops in from where it is, or a new one from the floor ahead, for the first beat that is free."""
        free_beats = (beat for beat in count(self._beat) if beat not in self._due)
        beat = next(beat for beat in free_beats if self._time_of(beat) > self._now + HOP_SECONDS)
        index = next((index for index in self._spare if self._contacts[index][-1].time <= self._now), None)
        if index is None:
            index = len(self._contacts)
            start = Contact(Kind.SERVE, self._now, "", np.array([1.0, 0.2 * (index % 5 - 2), BALL.radius]))
            self._contacts.append([])
        else:
            start = self._own.find(index)
            self._spare.remove(index)
            self._contacts[index] = []
        _, velocity = self._aim(start.time, start.centre[None], beat, DWELL_BEATS)
        self._contacts[index].append(Contact(Kind.RELEASE, start.time, "", start.centre, start.rotation, velocity))
        self._expect(index, beat)
