"""Direct play: the arms follow tracked hands, which throw and catch. All is in the frame of the juggler's figure."""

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
from ball_synthesis.skills.hands.figure import HANDS, HOME, LEFT, RIGHT
from ball_synthesis.skills.hands.own_balls import OwnBalls
from ball_synthesis.skills.hands.settings import Settings, Tally

LOWEST_CUP = np.array([0.2, -0.7, 0.85])
HIGHEST_CUP = np.array([0.65, 0.7, 1.9])
"""The corners of the box in which the arms can follow."""
# How much of each tracked direction bends the avatar's hand, or its elbow.
FINGER_GAIN = 0.6
PALM_GAIN = 0.4
ELBOW_GAIN = 1.5

USUAL_THROW = 1.0
"""m/s of a hand whose assisted throw rises by the `height` that is set."""
THROW_STRENGTHS = (0.4, 2.5)
"""The least and the most that an assisted throw rises, as shares of that height."""
LEAST_CLEARANCE = 0.1
"""Metres by which a throw rises above the hand that is to catch it."""
OUTSIDE = 0.05
"""Metres. A juggler catches further out than the hand's usual place."""

CATCH_RADIUS = 0.11
CATCH_HEIGHTS = (-0.2, 0.03)
"""Metres above the cup between which a falling ball is caught."""
LOCK_OUT_SECONDS = 0.15
"""A hand does not catch again what it threw this lately."""
SETTLE_SECONDS = 0.09
FURTHEST_PULL = 0.22
"""Metres that an assisted hand goes out of its way to meet a ball."""
PULL_AHEAD_SECONDS = 0.22

LOST_HEIGHT = 0.7
AWAY_SECONDS = 3.0
HOP_SECONDS = 0.9
HOP_STAGGER_SECONDS = 0.1
"""Each ball hops back this much more slowly than the one before, so that they do not land together."""
TOSS_AWAY = np.array([0.8, 0, 0.5])

# The seconds over which each of these follows its target.
PULL_LAG = 0.04
PULL_BACK_LAG = 0.12
SPACING_LAG = 0.3
USUAL_CUP_LAG = 0.7
TRUNK_LAG = 0.08
GAZE_LAG = 0.3
TRUNK_SECONDS = 0.012
"""The trunk is posed no more often than this, however fast the samples come."""


@dataclass
class OwnBall:
    """`side` holds it in a `slot`, or is the hand that it flies to. The tally counts it if it `was_thrown`."""

    index: int
    side: int
    contacts: list[Contact] = field(default_factory=list)
    slot: int = figure.PALM
    was_thrown: bool = False

    @property
    def is_held(self) -> bool:
        return bool(self.contacts) and self.contacts[-1].kind == Kind.CATCH

    @property
    def is_flying(self) -> bool:
        return bool(self.contacts) and self.contacts[-1].kind == Kind.RELEASE

    def flown(self, time: float) -> tuple[Array, Array]:
        """Its centre and velocity."""
        last = self.contacts[-1]
        seconds = time - last.time
        return flight.fly(last.centre, last.velocity, seconds), last.velocity - rot.UP * (GRAVITY * seconds)


def _share(seconds: float, lag: float) -> float:
    """Of the way to its target that a lagging value goes in some seconds."""
    return 1 - exp(-seconds / lag)


class DirectPlay:
    """Balls that are in the hands stay there, and the others hop in. No hand throws before `ready_at`."""

    def __init__(
        self, tracker: Tracker, settings: Settings, tally: Tally, own: OwnBalls, time: float, ready_at: float
    ) -> None:
        self._tracker = tracker
        self._settings = settings
        self._tally = tally
        self._own = own
        self._time = time
        self._ready_at = ready_at
        self._plans: dict[int, list[Contact]] = {}
        self._balls = [self._taken_over(index) for index in range(len(own))]

        self._seen = [time, time]
        self._detectors = [ThrowDetector(), ThrowDetector()]
        self._spacing = settings.spacing
        self._pulls = np.zeros((2, 3))
        self._cups = self._usual_cups = self._recent_cups = self._tracked_cups(time)
        self._watched = HOME + 0.3 * rot.UP
        self._trunk_time = -np.inf
        self.prepare()

    def step(self, time: float) -> tuple[Take, dict[int, list[Contact]]]:
        """The pose, and by index each ball's plan that has changed."""
        self.prepare()
        pose = self._pose(time)
        self._match_ball_count(time, pose)
        self._detect_throws(time, pose)

        pulls = np.zeros((2, 3))
        centres = []
        for ball in self._balls[: self._settings.balls]:
            if ball.is_flying:
                centres.append(self._fly(time, pose, ball, pulls))
            elif not ball.is_held and (not ball.contacts or time > ball.contacts[-1].time + AWAY_SECONDS):
                self._hop_back(time, ball)
        self._follow(time - self._time, pulls, centres)
        self._time = time
        plans = self._plans
        self._plans = {}
        return pose, plans

    def prepare(self) -> None:
        """Pose the trunk ahead, so that only the arms are left to solve when a tracked hand moves."""
        if self._time > self._trunk_time + TRUNK_SECONDS:
            self._trunk = figure.trunk(np.array([self._time]), self._recent_cups[None], self._watched[None])
            self._trunk_time = self._time

    def _taken_over(self, index: int) -> OwnBall:
        ball = OwnBall(index, side=RIGHT)
        found = self._own.find(index)
        if found.kind == Kind.CATCH:
            ball.side = HANDS.index(found.joint)
            ball.slot = figure.slot_of(ball.side, found.grip)
            self._replan(ball, [found])
        elif not self._own.is_loose(index):
            self._plans[index] = [found]  # It falls, unless it is wanted and so hops in.
        return ball

    def _replan(self, ball: OwnBall, contacts: list[Contact]) -> None:
        ball.contacts = self._plans[ball.index] = contacts

    def _pose(self, time: float) -> Take:
        self._cups = self._tracked_cups(time) + self._pulls
        fingers, normals, elbows = np.array([track.axes for track in self._tracker.tracks]).swapaxes(0, 1)
        # A tracker sees palms from below, and a ball needs them up: only their tilt is kept.
        normals = normals * np.where(normals[:, 2:] < 0, -PALM_GAIN, PALM_GAIN)
        rotations = figure.hand_rotations(self._cups, FINGER_GAIN * fingers, normals)
        pose = self._trunk.copy()
        figure.reach_with(pose, self._cups[None], rotations[None], ELBOW_GAIN * elbows)
        return pose

    def _tracked_cups(self, time: float) -> Array:
        cups = np.array([track.palm(time) for track in self._tracker.tracks]) + HOME
        cups[:, 1] += SIGNS * (self._spacing - USUAL_SPACING) / 2
        return np.minimum(np.maximum(cups, LOWEST_CUP), HIGHEST_CUP)

    def _follow(self, seconds: float, pulls: Array, flying_centres: list[Array]) -> None:
        """Move all that lags toward its target."""
        shares = np.where(pulls.any(axis=1), _share(seconds, PULL_LAG), _share(seconds, PULL_BACK_LAG))
        self._pulls += (pulls - self._pulls) * shares[:, None]
        self._spacing += (self._settings.spacing - self._spacing) * _share(seconds, SPACING_LAG)
        unpulled = self._cups - self._pulls
        self._usual_cups = self._usual_cups + (unpulled - self._usual_cups) * _share(seconds, USUAL_CUP_LAG)
        self._recent_cups = self._recent_cups + (self._cups - self._recent_cups) * _share(seconds, TRUNK_LAG)
        above_hands = self._cups.mean(axis=0) + 0.25 * rot.UP
        highest = max(flying_centres, key=lambda centre: centre[2], default=above_hands)
        self._watched = self._watched + (highest - self._watched) * _share(seconds, GAZE_LAG)

    def _held_by(self, side: int) -> list[OwnBall]:
        """The one that has been there longest comes first."""
        held = [ball for ball in self._balls if ball.is_held and ball.side == side]
        return sorted(held, key=lambda ball: ball.contacts[0].time)

    def _match_ball_count(self, time: float, pose: Take) -> None:
        while len(self._balls) < self._settings.balls:
            index = len(self._balls)
            self._balls.append(OwnBall(index, side=LEFT if index % 2 else RIGHT))
            self._hold(time, pose, self._balls[index], self._balls[index].side)
        for ball in self._balls[self._settings.balls :]:
            if ball.is_held and time >= self._ready_at:
                self._lose(time, ball, figure.ball_in(pose, ball.side, ball.contacts[-1].grip)[0], TOSS_AWAY)
            elif ball.is_flying:
                self._lose(time, ball, *ball.flown(time))

    def _detect_throws(self, time: float, pose: Take) -> None:
        for side, track in enumerate(self._tracker.tracks):
            if track.seen > self._seen[side]:
                velocity = self._detectors[side].feed(self._cups[side, 2], track.velocity)
                if velocity is not None and time >= self._ready_at and self._held_by(side):
                    self._throw(time, pose, side, velocity)
            self._seen[side] = track.seen

    def _hold(self, time: float, pose: Take, ball: OwnBall, side: int, caught_at: Array | None = None) -> None:
        """The ball settles into a free slot of the hand, from where it is caught."""
        taken = {other.slot for other in self._held_by(side)}
        ball.side = side
        ball.slot = min(set(range(len(taken) + 1)) - taken)
        grip = figure.grip(side, ball.slot)
        centre, hand_rotation = figure.ball_in(pose, side, grip)
        rotation = flight.arrival(ball.contacts[-1], time)[1] if ball.contacts else rot.IDENTITY
        grip_rotation = rot.multiply(rot.inverse(hand_rotation), rotation)
        settled = Contact(
            Kind.CATCH, time, HANDS[side], centre, rotation, normal=rot.UP, grip=grip, grip_rotation=grip_rotation
        )
        if caught_at is None:
            self._replan(ball, [settled])
            return
        caught = replace(settled, centre=caught_at, grip=grip + rot.unrotate(hand_rotation, caught_at - centre))
        self._replan(ball, [caught, replace(settled, time=time + SETTLE_SECONDS)])

    def _throw(self, time: float, pose: Take, side: int, hand_velocity: Array) -> None:
        ball = self._held_by(side)[0]
        held = ball.contacts[-1]
        centre, hand_rotation = figure.ball_in(pose, side, held.grip)
        ball.side = 1 - side if self._tracker.tracks[1 - side].is_live(time) else side
        ball.was_thrown = True

        target = self._usual_cups[ball.side] + OUTSIDE * SIGNS[ball.side] * rot.LEFT
        strength = np.clip(hand_velocity[2] / USUAL_THROW, *THROW_STRENGTHS)
        rise = max(self._settings.height * strength, target[2] - centre[2] + LEAST_CLEARANCE)
        fall = centre[2] + rise - target[2]
        aimed = self._aim(time, centre, target, sqrt(2 * rise / GRAVITY) + sqrt(2 * fall / GRAVITY))
        release = replace(
            held,
            kind=Kind.RELEASE,
            time=time,
            centre=centre,
            rotation=rot.multiply(hand_rotation, held.grip_rotation),
            velocity=hand_velocity + (aimed - hand_velocity) * self._settings.assist,
            spin=figure.THROW_SPIN,
            limb_velocity=hand_velocity,
        )
        self._replan(ball, [release])
        self._tally.throws += 1

    def _aim(self, time: float, start: Array, target: Array, seconds: float) -> Array:
        """The velocity of an assisted throw that is let go at a `time`."""
        return flight.launch_velocity(start, target, seconds)

    def _fly(self, time: float, pose: Take, ball: OwnBall, pulls: Array) -> Array:
        """Catch a flying ball, pull a hand toward it, or lose it. Gives its centre."""
        centre, velocity = ball.flown(time)
        is_falling = velocity[2] < 0
        for side in sorted((LEFT, RIGHT), key=lambda side: dist(centre, self._cups[side])):
            if is_falling and self._can_catch(time, side, ball, centre):
                if ball.was_thrown:
                    self._tally.count_catch()
                self._hold(time, pose, ball, side, centre)
                return centre
        if not pulls[ball.side].any():
            pulls[ball.side] = self._pull_toward(ball, centre, velocity)
        if is_falling and centre[2] < LOST_HEIGHT:
            if ball.was_thrown:
                self._tally.count_drop()
            self._lose(time, ball, centre, velocity)
        return centre

    def _can_catch(self, time: float, side: int, ball: OwnBall, centre: Array) -> bool:
        release = ball.contacts[-1]
        cup = self._cups[side]
        if release.joint == HANDS[side] and time < release.time + LOCK_OUT_SECONDS:
            return False
        return CATCH_HEIGHTS[0] < centre[2] - cup[2] < CATCH_HEIGHTS[1] and dist(centre[:2], cup[:2]) < CATCH_RADIUS

    def _pull_toward(self, ball: OwnBall, centre: Array, velocity: Array) -> Array:
        """The level shift that takes its hand toward where a ball is about to land."""
        above = centre[2] - self._cups[ball.side, 2]
        seconds = (velocity[2] + sqrt(max(velocity[2] ** 2 + 2 * GRAVITY * above, 0))) / GRAVITY
        if seconds >= PULL_AHEAD_SECONDS or above <= CATCH_HEIGHTS[0]:
            return np.zeros(3)
        landing = centre + velocity * max(seconds, 0)
        miss = (landing - self._cups[ball.side] + self._pulls[ball.side]) * [1, 1, 0]
        assist = self._settings.assist if ball.was_thrown else 1.0
        return miss * min(FURTHEST_PULL * assist / (rot.norm(miss) + 1e-9), 1)

    def _lose(self, time: float, ball: OwnBall, centre: Array, velocity: Array) -> None:
        last = ball.contacts[-1]
        self._replan(ball, [Contact(Kind.SERVE, time, "", centre, last.rotation, velocity, last.spin)])

    def _hop_back(self, time: float, ball: OwnBall) -> None:
        """From where it is, to a hand that is tracked, and by choice to the one that has fewer."""
        sides = [other.side for other in self._balls if other.is_held or other.is_flying]
        tracks = self._tracker.tracks
        ball.side = min((RIGHT, LEFT), key=lambda side: (not tracks[side].is_live(time), sides.count(side)))
        ball.was_thrown = False
        found = self._own.find(ball.index)
        seconds = HOP_SECONDS + HOP_STAGGER_SECONDS * ball.index
        velocity = flight.launch_velocity(found.centre, self._usual_cups[ball.side], seconds)
        self._replan(ball, [Contact(Kind.RELEASE, found.time, "", found.centre, found.rotation, velocity)])
