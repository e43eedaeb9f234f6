"""Play from clips: a siteswap sets each throw and catch, and a clip gives the hands' way between them.

The clip is a right hand's. The left hand plays it mirrored, a beat later, which is half its cycle.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from ball_analysis.hands.cycles import SAMPLES, USUAL, Cycle
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands import figure, siteswap
from ball_synthesis.skills.hands.figure import BALL, HANDS, HOME
from ball_synthesis.skills.hands.settings import Settings, Tally

DWELL = 1.3
"""Beats that a ball stays in a hand. One that is passed straight across stays for half a beat."""
BEAT_SECONDS = (0.2, 0.6)
SCOOP = 0.08
FASTEST_HAND = 2.6
STEP = 1 / 240
_DETOURS = np.array([(x, y, 0) for y in (0, 0.05, -0.04) for x in (0, 0.06, -0.05, 0.11)])
_STARTS = np.outer([0, -0.06, 0.08], rot.FORWARD)


@dataclass(frozen=True, eq=False)
class _Key:
    """Where a hand's cup is at a time, and its velocity."""

    time: float
    place: Array
    velocity: Array


class ScriptedPlay:
    """Beats are numbered from 0, and the right hand throws on the even ones. `cycle` is the clip to go on with."""

    def __init__(
        self, pattern: siteswap.Pattern, settings: Settings, tally: Tally, places: list[Array], time: float
    ) -> None:
        self.pattern, self.settings, self.tally, self.places, self.cycle = pattern, settings, tally, places, USUAL
        self.contacts: list[list[Contact]] = [[Contact(Kind.SERVE, time, "", place)] for place in places]
        self.changed = True
        self._idle = list(range(len(places)))
        self._beat, self._beats = 0, {0: time + 1.2}
        self._due: dict[int, int] = {}
        self._catches: dict[int, _Key] = {}
        self._playing, self._phase = siteswap.Pattern(), 0
        self._now = self._counted = time
        self._keys = [_Key(time, self._spot(side, 0), np.zeros(3)) for side in (0, 1)]
        self._cycles = [USUAL, USUAL]
        self._tracks = [np.array([[time - 1, *key.place, 0, 0, 0]]) for key in self._keys]
        self._gaze = np.array([[time, *HOME + 0.3 * rot.UP]])

    def extend(self, now: float, until: float) -> None:
        """Plan both hands' ways at least this far."""
        self._now = now
        while min(key.time for key in self._keys) < until + 0.35:
            self._throw()
            self.changed = True

    def poses(self, times: Array) -> Take:
        both = np.stack(
            [
                curves.linear(t[:, 0], t[:, 1:], np.concatenate([times, times - 0.03, times - 0.08, times - 0.13]))
                for t in self._tracks
            ],
            axis=1,
        )
        now, *before = both.reshape(4, len(times), 2, 6)
        gaze = sum(
            curves.linear(self._gaze[:, 0], self._gaze[:, 1:], times + shift) for shift in (-0.3, -0.1, 0.1, 0.3)
        )
        take = figure.trunk(times, np.mean(before, axis=0)[..., :3], np.asarray(gaze) / 4)
        figure.reach_with(take, now[..., :3], figure.hand_turns(now[..., :3], now[..., 3:]))
        return take

    def pose(self, time: float) -> Take:
        self.extend(time, time)
        return self.poses(np.array([time]))

    def play(self, time: float, _: Take) -> None:
        """Count what has happened, and forget it."""
        for contacts in self.contacts:
            for contact in contacts:
                if self._counted < contact.time <= time and contact.joint:
                    self.tally.throws += contact.kind == Kind.RELEASE
                    self.tally.catch(counts=contact.kind == Kind.CATCH)
            while len(contacts) > 1 and contacts[1].time < time - 0.3:
                del contacts[0]
        self._counted = time
        self._tracks = [track[max(np.searchsorted(track[:, 0], time - 0.5) - 1, 0) :] for track in self._tracks]
        self._gaze = self._gaze[-20:]

    @property
    def height_reached(self) -> float:
        """The settings' height, as far as the hands can keep its beat."""
        wanted = self._wanted_beat()
        return self.settings.height * float(np.clip(wanted, *BEAT_SECONDS) / wanted) ** 2

    def _wanted_beat(self) -> float:
        """In seconds. Higher patterns go faster, to stay in view."""
        top = max(*self.pattern, 3)
        seconds = flight.hang_time(self.settings.height * (top / 3) ** 1.4) / (top - DWELL)
        return seconds * self.cycle.seconds / USUAL.seconds

    def _time_of(self, beat: int) -> float:
        """A beat's time is fixed when a ball is first thrown at it."""
        seconds = float(np.clip(self._wanted_beat(), *BEAT_SECONDS))
        while beat not in self._beats:
            last = max(self._beats)
            self._beats[last + 1] = self._beats[last] + seconds
        return self._beats[beat]

    def _spot(self, side: int, outward: float) -> Array:
        half = self.settings.spacing / 2
        return HOME + rot.LEFT * SIGNS[side] * max(half + outward * min(SCOOP, 0.4 * half), 0.085)

    def _next_throw(self) -> int | None:
        """None lets a spare ball go."""
        balls = sum(self.pattern) // len(self.pattern)
        while len(self._due) < balls:
            self._bring_in()
        state = frozenset(beat - self._beat for beat in self._due)
        if len(state) > balls:
            return None if 0 in state else 0
        if self._playing != self.pattern or state != siteswap.state_of(self.pattern, self._phase):
            way, self._phase = siteswap.way_into(state, self.pattern)
            self._playing = self.pattern
            if way:
                return way[0]
        self._phase += 1
        return self.pattern[(self._phase - 1) % len(self.pattern)]

    def _throw(self) -> None:
        throw, beat = self._next_throw(), self._beat
        side, time, number = 1 - beat % 2, self._time_of(beat), self._due.pop(beat, None)
        key = _Key(time, self._spot(side, 0) - 0.03 * rot.UP, np.zeros(3))
        if number is not None and throw == 2:  # It just stays in the hand.
            self._due[beat + 2] = number
        elif number is not None:
            start = self._spot(side, -1) + 0.02 * rot.UP
            if throw:
                start, velocity = self._aim(time, start + _STARTS, beat + throw, DWELL if throw > 1 else 0.5)
            else:
                velocity = np.array([1.2, 0.8 * SIGNS[side], 1.5])
            key = _Key(time, start, velocity * min(0.85, FASTEST_HAND / rot.norm(velocity)))
            held, turn = self.contacts[number][-1], figure.hand_turns(np.array([start, start]))[side]
            rotation = rot.multiply(turn, held.grip_rotation)
            self.contacts[number].append(
                replace(
                    held,
                    kind=Kind.RELEASE,
                    time=time,
                    centre=start,
                    rotation=rotation,
                    velocity=velocity,
                    spin=-5 * rot.LEFT,
                    limb_velocity=key.velocity,
                )
            )
            if throw:
                self._expect(number, beat + throw)
            else:
                self.contacts[number].append(
                    Contact(
                        Kind.SERVE,
                        time + 0.3,
                        "",
                        flight.fly(start, velocity, 0.3),
                        rotation,
                        flight.arrival(self.contacts[number][-1], time + 0.3)[0],
                    )
                )
                self._idle.append(number)
        self._move(side, self._catches.pop(beat, None), key)
        self._gaze = np.vstack(
            [
                self._gaze,
                [
                    time,
                    HOME[0],
                    -0.04 * SIGNS[side],
                    HOME[2] + self.settings.height * (max(*self.pattern, 3) / 3) ** 1.4,
                ],
            ]
        )
        self._beat += 1
        self._beats.pop(beat - 3, None)

    def _aim(self, time: float, starts: Array, beat: int, dwell: float) -> tuple[Array, Array]:
        """Choose the catch for a beat, a little aside if the ball would meet another. Gives its start and velocity."""
        lands = float(
            np.interp(
                -dwell, [-2, -1, 0], [self._time_of(max(beat - n, 0)) - 0.4 * max(n - beat, 0) for n in (2, 1, 0)]
            )
        )
        ends = self._spot(1 - beat % 2, 1 if dwell > 1 else 0) + _DETOURS
        starts, ends = np.repeat(starts, len(ends), axis=0), np.tile(ends, (len(starts), 1))
        velocities, times = flight.launch_velocity(starts, ends, lands - time), np.arange(time, lands, STEP)
        paths, room = (
            flight.fly(starts[:, None], velocities[:, None], times - time),
            np.full(len(ends), 2.4 * BALL.radius),
        )
        for contacts in self.contacts:
            for leaving, arriving in zip(contacts[-4:], contacts[-4:][1:]):
                if leaving.kind != Kind.CATCH and (during := (leaving.time <= times) & (times <= arriving.time)).any():
                    other = flight.fly(leaving.centre, leaving.velocity, times[during] - leaving.time)
                    room = np.minimum(room, rot.norm(paths[:, during] - other).min(axis=1))
        best = int(room.argmax())
        falling = velocities[best] - rot.UP * GRAVITY * (lands - time)
        self._catches[beat] = _Key(lands, ends[best], falling * min(0.25, 0.9 / rot.norm(falling)))
        return starts[best], velocities[best]

    def _expect(self, number: int, beat: int) -> None:
        key, side = self._catches[beat], 1 - beat % 2
        rotation, turn = (
            flight.arrival(self.contacts[number][-1], key.time)[1],
            figure.hand_turns(np.array([key.place] * 2))[side],
        )
        self.contacts[number].append(
            Contact(
                Kind.CATCH,
                key.time,
                HANDS[side],
                key.place,
                rotation,
                key.velocity,
                normal=rot.UP,
                limb_velocity=key.velocity,
                grip=figure.grip(side),
                grip_rotation=rot.multiply(rot.inverse(turn), rotation),
            )
        )
        self._due[beat] = number

    def _bring_in(self) -> None:
        """A ball hops in, from where it lies or from the floor ahead, for the first beat that is free."""
        beat = next(
            beat
            for beat in range(self._beat, self._beat + 20)
            if beat not in self._due and self._time_of(beat) > self._now + 1.1
        )
        resting = [number for number in self._idle if self.contacts[number][-1].time <= self._now]
        number = resting[0] if resting else len(self.contacts)
        self._idle = [other for other in self._idle if other != number]
        start = (
            self.places[number]
            if resting and number < len(self.places)
            else np.array([1.0, 0.2 * (number % 5 - 2), BALL.radius])
        )
        self.contacts[number : number + 1] = [[]]
        self.contacts[number].append(
            Contact(Kind.RELEASE, self._now, "", start, velocity=self._aim(self._now, start[None], beat, DWELL)[1])
        )
        self._expect(number, beat)

    def _move(self, side: int, catch: _Key | None, throw: _Key) -> None:
        """A hand's way from its last throw to this one: the clip, warped in time and bent to meet the keys."""
        keys = [self._keys[side], *filter(None, [catch]), throw]
        key_times, places, velocities = (
            np.array([getattr(key, name) for key in keys]) for name in ("time", "place", "velocity")
        )
        times = np.linspace(key_times[0], key_times[-1], round((key_times[-1] - key_times[0]) / STEP) + 1)

        def played(cycle: Cycle) -> Array:
            _, caught, _, thrown, _ = cycle.marks / (SAMPLES - 1)
            shares = np.array([thrown, *[caught + 1] * bool(catch), thrown + 1])[:, None]
            pace = np.full_like(shares, np.min(np.diff(shares[:, 0]) / np.diff(key_times)))
            points = cycle.looped(curves.hermite(key_times, shares, pace, times)[:, 0]) * [1, -SIGNS[side], 1]
            return np.hstack([points[:, 1], 0.7 * rot.unit(points[:, 2] - points[:, 0])])

        # Equation 12 blends the clips over the first section. A hand with nothing to do hardly moves.
        old, new = played(self._cycles[side]), played(self.cycle)
        way = old + (new - old) * curves.ease((times - times[0]) / (key_times[1] - times[0]))[:, None]
        way *= (0.7 if catch else 0.15) * sqrt(min((times[-1] - times[0]) / USUAL.seconds, 1))
        lacking = np.pad(places, ((0, 0), (0, 3))) - curves.linear(times, way, key_times)
        slopes = np.pad(velocities, ((0, 0), (0, 3))) - curves.linear(
            times, curves.rate_of(way, 1 / (times[1] - times[0])), key_times
        )
        way += curves.hermite(key_times, lacking, 0 * slopes, times)
        for place, (time, slope) in enumerate(zip(key_times, slopes)):  # Each key's speed is gained and lost near it.
            room = np.where(
                times < time, time - key_times[max(place - 1, 0)], key_times[min(place + 1, len(keys) - 1)] - time
            )
            reach = np.clip(room, 1e-6, np.where(times < time, 0.26, 0.2))
            way += ((times - time) * np.cos(np.pi / 2 * np.clip((times - time) / reach, -1, 1)) ** 2)[:, None] * slope
        self._tracks[side] = np.vstack([self._tracks[side], np.column_stack([times, way])[1:]])
        self._keys[side], self._cycles[side] = throw, self.cycle
