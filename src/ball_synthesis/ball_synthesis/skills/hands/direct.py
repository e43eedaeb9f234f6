"""Direct play: the arms follow tracked hands, which throw and catch."""

from dataclasses import dataclass, field, replace
from math import dist, exp, sqrt

import numpy as np

from ball_analysis.hands.throws import ThrowDetector
from ball_analysis.hands.tracking import Tracker
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS, USUAL_SPACING
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands import figure
from ball_synthesis.skills.hands.figure import HANDS, HOME
from ball_synthesis.skills.hands.settings import Settings, Tally

USUAL_THROW = 1.0
"""m/s of a hand whose assisted throw rises by the `height` that is set."""
CATCH_RADIUS = 0.11
LOCK_OUT_SECONDS = 0.15
SETTLE_SECONDS = 0.09
FURTHEST_PULL = 0.22
"""Metres that an assisted hand goes out of its way to meet a ball."""
LOST_HEIGHT = 0.7
AWAY_SECONDS = 3.0
RETURN_SECONDS = 0.9
_LOWEST, _HIGHEST = np.array([0.2, -0.7, 0.85]), np.array([0.65, 0.7, 1.9])


@dataclass
class _Ball:
    """`hand` holds it in its `place`, or is the one that it flies to. A ball that is `fetched` does not count."""

    contacts: list[Contact] = field(default_factory=list)
    hand: int = 0
    place: int = 0
    fetched: bool = True

    @property
    def held(self) -> bool:
        return self.contacts[-1].kind == Kind.CATCH

    @property
    def lost(self) -> bool:
        return self.contacts[-1].kind == Kind.SERVE and len(self.contacts) > 1

    def at(self, time: float) -> tuple[Array, Array]:
        last = self.contacts[-1]
        return flight.fly(last.centre, last.velocity, time - last.time), last.velocity - rot.UP * (
            GRAVITY * (time - last.time)
        )


class DirectPlay:
    """Call `pose` and then `play` at each time. `places` says where each ball was last seen, for fetching it."""

    def __init__(self, tracker: Tracker, settings: Settings, tally: Tally, places: list[Array], time: float) -> None:
        self.tracker, self.settings, self.tally, self.places = tracker, settings, tally, places
        self.changed, self._time, self._balls = True, time, list[_Ball]()
        self._seen = [time, time]
        self._detectors = [ThrowDetector(), ThrowDetector()]
        self._spacing, self._pulls = settings.spacing, np.zeros((2, 3))
        self._cups = self._usual = self._lagging = self._tracked(time)
        self._watched, self._trunk_time = HOME + 0.3 * rot.UP, time
        self._trunk = figure.trunk(np.array([time]), self._lagging[None], self._watched[None])

    @property
    def contacts(self) -> list[list[Contact]]:
        return [ball.contacts for ball in self._balls]

    def pose(self, time: float) -> Take:
        """Only the arms are solved here, so that a tracked hand is answered at once."""
        self._cups = self._tracked(time) + self._pulls
        fingers, normals, elbows = np.array([track.axes for track in self.tracker.tracks]).swapaxes(0, 1)
        # A tracker sees palms from below, and a ball needs them up: only their tilt is kept.
        normals = normals * np.where(normals[:, 2:] < 0, -0.4, 0.4)
        pose = self._trunk.copy()
        figure.reach_with(
            pose, self._cups[None], figure.hand_turns(self._cups, 0.6 * fingers, normals)[None], 1.5 * elbows
        )
        return pose

    def play(self, time: float, pose: Take) -> None:
        step, self._time = time - self._time, time
        self._count_balls(time, pose)
        for side, (track, detector) in enumerate(zip(self.tracker.tracks, self._detectors)):
            if (
                track.seen > self._seen[side]
                and (velocity := detector.feed(self._cups[side, 2], track.velocity)) is not None
            ):
                self._throw(time, pose, side, velocity)
        self._seen = [track.seen for track in self.tracker.tracks]
        wanted, flying = np.zeros((2, 3)), []
        for number, ball in enumerate(self._balls[: self.settings.balls]):
            if ball.lost and time > ball.contacts[-1].time + AWAY_SECONDS:
                self._fetch(time, number)
            elif not (ball.held or ball.lost):
                flying.append(self._fly(time, pose, ball, wanted))
        self._pulls += (wanted - self._pulls) * np.where(
            wanted.any(axis=1), 1 - exp(-step / 0.04), 1 - exp(-step / 0.12)
        )[:, None]
        self._spacing += (self.settings.spacing - self._spacing) * (1 - exp(-step / 0.3))
        self._usual = self._usual + (self._cups - self._pulls - self._usual) * (1 - exp(-step / 0.7))
        self._lagging = self._lagging + (self._cups - self._lagging) * (1 - exp(-step / 0.08))
        highest = max(flying, key=lambda centre: centre[2], default=self._cups.mean(axis=0) + 0.25 * rot.UP)
        self._watched = self._watched + (highest - self._watched) * (1 - exp(-step / 0.3))
        if time > self._trunk_time + 0.012:
            self._trunk, self._trunk_time = (
                figure.trunk(np.array([time]), self._lagging[None], self._watched[None]),
                time,
            )

    def _tracked(self, time: float) -> Array:
        cups = np.array([track.palm(time) for track in self.tracker.tracks]) + HOME
        cups[:, 1] += SIGNS * (self._spacing - USUAL_SPACING) / 2
        return np.minimum(np.maximum(cups, _LOWEST), _HIGHEST)

    def _held_by(self, side: int) -> list[_Ball]:
        return sorted(
            (b for b in self._balls if b.contacts and b.held and b.hand == side), key=lambda b: b.contacts[0].time
        )

    def _count_balls(self, time: float, pose: Take) -> None:
        while len(self._balls) < self.settings.balls:
            self._balls.append(ball := _Ball(hand=1 - len(self._balls) % 2))
            if len(self.places) >= len(self._balls):
                self._fetch(time, len(self._balls) - 1)
            else:
                self._hold(time, pose, ball, ball.hand, None)
        for ball in self._balls[self.settings.balls :]:
            if not ball.lost:
                centre = figure.ball_in(pose, ball.hand, ball.contacts[-1].grip)[0] if ball.held else ball.at(time)[0]
                self._lose(time, ball, centre, np.array([0.8, 0, 0.5]))

    def _hold(self, time: float, pose: Take, ball: _Ball, side: int, centre: Array | None) -> None:
        """It is caught where it is, and settles into a free place in the hand."""
        taken = {other.place for other in self._held_by(side)}
        ball.hand, ball.place = side, min(set(range(6)) - taken)
        grip = figure.grip(side, ball.place)
        home, turn = figure.ball_in(pose, side, grip)
        rotation = flight.arrival(ball.contacts[-1], time)[1] if ball.contacts else rot.IDENTITY
        settled = Contact(
            Kind.CATCH,
            time,
            HANDS[side],
            home,
            rotation,
            normal=rot.UP,
            grip=grip,
            grip_rotation=rot.multiply(rot.inverse(turn), rotation),
        )
        ball.contacts, self.changed = [settled], True
        if centre is not None:
            caught = replace(settled, centre=centre, grip=grip + rot.unrotate(turn, centre - home))
            ball.contacts = [caught, replace(settled, time=time + SETTLE_SECONDS)]

    def _throw(self, time: float, pose: Take, side: int, hand_velocity: Array) -> None:
        if not (held := self._held_by(side)):
            return
        ball, last, settings = held[0], held[0].contacts[-1], self.settings
        centre, turn = figure.ball_in(pose, side, last.grip)
        ball.hand = 1 - side if self.tracker.tracks[1 - side].is_live(time) else side
        target = self._usual[ball.hand] + 0.05 * SIGNS[ball.hand] * rot.LEFT
        rise = max(settings.height * np.clip(hand_velocity[2] / USUAL_THROW, 0.4, 2.5), target[2] - centre[2] + 0.1)
        seconds = sqrt(2 * rise / GRAVITY) + sqrt(2 * (centre[2] + rise - target[2]) / GRAVITY)
        velocity = hand_velocity + (flight.launch_velocity(centre, target, seconds) - hand_velocity) * settings.assist
        rotation = rot.multiply(turn, last.grip_rotation)
        ball.contacts = [
            replace(
                last,
                kind=Kind.RELEASE,
                time=time,
                centre=centre,
                rotation=rotation,
                velocity=velocity,
                spin=-5 * rot.LEFT,
                limb_velocity=hand_velocity,
            )
        ]
        ball.fetched, self.changed = False, True
        self.tally.throws += 1

    def _fly(self, time: float, pose: Take, ball: _Ball, pulls: Array) -> Array:
        (centre, velocity), last = ball.at(time), ball.contacts[-1]
        for side in sorted((0, 1), key=lambda side: dist(centre, self._cups[side])):
            above = centre[2] - self._cups[side, 2]
            locked = last.joint == HANDS[side] and time < last.time + LOCK_OUT_SECONDS
            if (
                not locked
                and velocity[2] < 0
                and -0.2 < above < 0.03
                and dist(centre[:2], self._cups[side, :2]) < CATCH_RADIUS
            ):
                self.tally.catch(counts=not ball.fetched)
                self._hold(time, pose, ball, side, centre)
                return centre
        above, help_given = centre[2] - self._cups[ball.hand, 2], max(self.settings.assist, ball.fetched)
        until = (velocity[2] + sqrt(max(velocity[2] ** 2 + 2 * GRAVITY * above, 0))) / GRAVITY
        if until < 0.22 and above > -0.2 and not pulls[ball.hand].any():
            miss = (centre + velocity * max(until, 0) - self._cups[ball.hand] + self._pulls[ball.hand]) * [1, 1, 0]
            pulls[ball.hand] = miss * min(FURTHEST_PULL * help_given / (rot.norm(miss) + 1e-9), 1)
        if centre[2] < LOST_HEIGHT and velocity[2] < 0:
            self.tally.drop(counts=not ball.fetched)
            self._lose(time, ball, centre, velocity)
        return centre

    def _lose(self, time: float, ball: _Ball, centre: Array, velocity: Array) -> None:
        last = ball.contacts[-1]
        ball.contacts = [last, Contact(Kind.SERVE, time, "", centre, last.rotation, velocity, last.spin)]
        self.changed = True

    def _fetch(self, time: float, number: int) -> None:
        """It hops back from where it lies, to the hand that has fewer."""
        ball = self._balls[number]
        others = [other.hand for other in self._balls if other is not ball and other.contacts and not other.lost]
        ball.hand = min((1, 0), key=lambda side: (not self.tracker.tracks[side].is_live(time), others.count(side)))
        start = self.places[number] if number < len(self.places) else HOME + rot.UP
        velocity = flight.launch_velocity(start, self._usual[ball.hand], RETURN_SECONDS + 0.1 * number)
        ball.contacts, ball.fetched, self.changed = (
            [Contact(Kind.RELEASE, time, "", start, velocity=velocity)],
            True,
            True,
        )
