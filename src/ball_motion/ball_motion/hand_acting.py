"""What the fingers do, given what the body and the balls do.

Each frame wants a shape: relaxed, and over that a fist, a hand on the floor, a hand for a ball, and a grip on a held
thing. A spring eases towards it, and the fingers then stop at the ball. Only the present and the past
are looked at, so one piece of code serves a whole performance and a live pose.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ball_motion import boxing, curves
from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.body import PALM_RADIUS
from ball_motion.finger_reach import kept_out
from ball_motion.hand_shapes import ANGLES, FINGER_JOINTS, PALM, from_angles, relaxed
from ball_motion.held import Prop
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, both
from ball_motion.take import Take

EASING_SECONDS = 0.028
"""The time constant of the critically damped spring. A hand is nine tenths closed after four of these."""
FASTEST_GIVING = np.radians(600)
"""rad/s at which a ball pushes a joint open. One that grazes a finger for a frame would otherwise flick it."""
SETTLED = np.radians(0.3)
"""Live fingers are given anew only once a joint has turned by this much."""
LONGEST_STEP = 0.5
"""Seconds. After a longer gap between live poses, or a step back in time, the hands start afresh."""

GUARD_SECONDS = 0.1
"""Hands that pass through a guard for less time than this make no fists."""
FIST_SECONDS = 1.0
"""Fists stay closed for this long after a guard or a punch, which bridges a kick."""
BALL_IN_PLAY = 0.45
"""Metres. With a ball this near a hand, raised arms are catching or passing, and not boxing."""

LOOK_AHEAD_SECONDS = 0.15
"""A hand gets ready for what it will meet within this time."""
READY_GAPS = (0.08, 0.25)
"""Metres from the palm to a coming ball, at which the hand is wide open, and at which it begins to open."""
TOUCH_GAPS = (0.01, 0.05)
"""The same, for closing on a ball."""
THROW_SPEEDS = (0.2, 1.2)
"""m/s out of the palm, at which the hand begins to let go of a small ball, and at which it is open."""
BALL_SIZES = (0.05, 0.09)
"""Metres of radius. A ball up to the first is gripped, and from the second on, the hand spreads over it."""
FLOOR_HEIGHTS = (0.1, 0.25)
"""Metres of a hand above the floor, at which it is flat, and at which it begins to flatten."""
MOST_DROP = 0.2
"""Metres that a falling hand is expected to go on. One that swings down from higher up is not about to land."""
PALM_UP = (-0.2, 0.6)
"""The sine of a palm's slope upwards, at which the floor begins to leave the hand relaxed, and at which it does."""
FLOOR_RADIUS = 100.0
"""Metres. To the fingers, the floor is the top of a sphere this large."""

_HANDS = both("hand")
_AS_LEFT = np.array([[1.0, 1, 1], [1, -1, 1]])


class _Balls(NamedTuple):
    """`centres` and `velocities` (frames, balls, 3) are in the world. `radii` are (balls,)."""

    centres: Array
    velocities: Array
    radii: Array


def fingers_of(performance: Performance, who: str = "") -> Array:
    """Return a player's fingers (frames, 2, 15, 4): the take's own if it has any, and otherwise generated ones."""
    if who in performance.fingers:
        return performance.fingers[who]
    take = performance.takes[who]
    centres = np.zeros((len(take), len(performance.balls), 3))
    for number, ball in enumerate(performance.balls):
        centres[:, number] = ball.centres
    velocities = curves.rate_of(centres, take.fps)
    radii = np.array([ball.radius for ball in performance.balls])
    holds = np.zeros((len(take), len(SIDES)), dtype=bool)
    for held in performance.held:
        if held.who == who:
            holds |= np.outer(held.is_held, _holding_hands([held.prop]))

    actor = _Actor()
    fingers = np.empty((len(take), len(SIDES), len(FINGER_JOINTS), 4), dtype=np.float32)
    for frames in blocks(len(take)):
        balls = _Balls(centres[frames], velocities[frames], radii)
        fingers[frames] = from_angles(actor.act(take[frames], 1 / take.fps, balls, holds[frames]))
    return fingers


class LiveFingers:
    """One player's fingers, a pose at a time."""

    def __init__(self) -> None:
        self._actor = _Actor()
        self._time = -np.inf
        self._angles = ANGLES["relaxed"]
        self._fingers = relaxed()

    def step(
        self, time: float, pose: Take, balls: Sequence[tuple[Array, Array, float]] = (), held: Sequence[Prop] = ()
    ) -> Array:
        """Return the fingers (1, 2, 15, 4) of a pose at a second. It is the same array for as long as they are still.

        Each ball is its centre, its velocity and its radius, in the world.
        """
        seconds = time - self._time
        if seconds == 0:
            return self._fingers
        if not 0 < seconds <= LONGEST_STEP:
            self._actor = _Actor()
            seconds = LONGEST_STEP
        self._time = time
        states = np.array([(centre, velocity) for centre, velocity, _ in balls]).reshape(1, -1, 2, 3)
        in_play = _Balls(states[:, :, 0], states[:, :, 1], np.array([radius for *_, radius in balls]))
        angles = self._actor.act(pose, seconds, in_play, _holding_hands(held)[None])
        if abs(angles - self._angles).max() > SETTLED:
            self._angles = angles
            self._fingers = from_angles(angles)
        return self._fingers


def _holding_hands(props: Sequence[Prop]) -> Array:
    return np.array([any(prop.joint in (f"{side}_hand", f"{side}_wrist") for prop in props) for side in SIDES])


class _Actor:
    """It is given a take's frames in order, any number at a time, and remembers what it needs of the last."""

    def __init__(self) -> None:
        self._last: dict[str, Array] = {}
        self._guarded_seconds = GUARD_SECONDS  # A take that opens in a guard opens with fists.
        self._fist_seconds = 0.0
        self._spring: tuple[Array, Array] | None = None
        self._opening = np.zeros(1)

    def act(self, take: Take, seconds: float, balls: _Balls, holds: Array) -> Array:
        """Return the angles (frames, 2, 5, 4) of frames that are `seconds` apart. `holds` are (frames, 2)."""
        positions = take.positions()
        hands = positions[:, _HANDS]
        velocities = self._rate("hands", hands, seconds)
        # Times these (frames, 2, 3, 3), a vector of the world is in the hand's frame, mirrored if it is a right hand.
        to_hands = rot.to_matrix(take.rotations[:, _HANDS]) * _AS_LEFT[:, None]
        scale = take.skeleton.scale
        ball = _NextBall(balls, hands, velocities, to_hands)

        wanted = np.broadcast_to(ANGLES["relaxed"], (*holds.shape, *ANGLES["relaxed"].shape))
        fists = self._fists(take, positions, seconds, has_ball=ball.gap.min(axis=1) < BALL_IN_PLAY)
        wanted = _towards(wanted, ANGLES["fist"], fists[:, None])
        heights = hands[..., 2]
        coming_heights = heights - np.minimum(LOOK_AHEAD_SECONDS * -velocities[..., 2], MOST_DROP).clip(0)
        wanted = _on_floor(wanted, coming_heights, to_hands[:, :, 2], scale)
        if ball.readiness.any():
            wanted = _towards(wanted, ball.shape(scale), ball.readiness)
        wanted = _towards(wanted, ANGLES["handle"], holds)

        angles = self._eased(wanted, seconds)
        openings = np.zeros_like(angles)
        if (ball.gap < BALL_IN_PLAY).any():
            openings = (kept_out(angles, ball.centre, ball.radius, scale) - angles) * ~holds[..., None, None]
        return angles + self._given_way(openings, seconds)

    def _rate(self, name: str, values: Array, seconds: float) -> Array:
        """Return the change per second since each frame before."""
        before = np.concatenate([self._last.get(name, values[:1]), values[:-1]])
        self._last[name] = values[-1:]
        return (values - before) / seconds

    def _fists(self, take: Take, positions: Array, seconds: float, *, has_ball: Array) -> Array:
        """Return in which frames the hands are fists."""
        arms = boxing.arms_of(take.skeleton, positions)
        guards = boxing.guards(take.skeleton, positions, take.rotations)
        punches = boxing.punches(arms, self._rate("arms", arms, seconds), take.rotations)
        fists = []
        for is_guarding, is_punching, is_playing in zip(guards.tolist(), punches.tolist(), has_ball.tolist()):
            self._guarded_seconds = self._guarded_seconds + seconds if is_guarding else 0.0
            self._fist_seconds -= seconds
            if is_playing:
                self._fist_seconds = 0.0
            elif is_punching or self._guarded_seconds > GUARD_SECONDS:
                self._fist_seconds = FIST_SECONDS
            fists.append(self._fist_seconds > 0)
        return np.array(fists)

    def _eased(self, wanted: Array, seconds: float) -> Array:
        """Follow `wanted` by a critically damped spring. Its step is in closed form, so it holds at any frame rate."""
        angles, pull = self._spring or (wanted[0], wanted[0])  # The angles lag behind `pull` as that does behind them.
        steps = seconds / EASING_SECONDS
        decay = np.exp(-steps)
        eased = np.empty(wanted.shape)
        for frame, goal in enumerate(wanted):
            lag = (pull - goal) * decay
            angles = eased[frame] = goal + (angles - goal) * decay + lag * steps
            pull = goal + lag
        self._spring = angles, pull
        return eased

    def _given_way(self, openings: Array, seconds: float) -> Array:
        """Return the angles by which a ball pushes the fingers open, changing no faster than they can give way."""
        if not (openings.any() or self._opening.any()):
            return openings
        most = FASTEST_GIVING * seconds
        given = np.empty_like(openings)
        for frame, opening in enumerate(openings):
            given[frame] = np.minimum(np.maximum(opening, self._opening - most), self._opening + most)
            self._opening = given[frame]
        return given


class _NextBall:
    """For each frame and hand (frames, 2), the ball that it touches or will meet first, in that hand's frame.

    `gap` is in metres from the palm to the ball's surface. `readiness`, from 0 to 1, is how far the hand is set for it.
    """

    def __init__(self, balls: _Balls, hands: Array, hand_velocities: Array, to_hands: Array) -> None:
        self.gap = np.full(hands.shape[:2], np.inf)
        self.readiness = np.zeros(hands.shape[:2])
        if not len(balls.radii):
            return
        # These are (frames, 2, balls, ...). A ball that is not there, whose centre is not a number, is far away.
        centres = np.nan_to_num(balls.centres[:, None] - hands[:, :, None], nan=FLOOR_RADIUS) @ to_hands
        velocities = np.nan_to_num(balls.velocities[:, None]) @ to_hands
        closing = velocities - hand_velocities[:, :, None] @ to_hands
        nearest_in = -rot.dot(centres, closing) / np.maximum(rot.dot(closing, closing), 1e-9)
        coming = centres + closing * np.clip(nearest_in, 0, LOOK_AHEAD_SECONDS)[..., None]
        gaps = rot.norm(centres) - balls.radii - PALM_RADIUS
        coming_gaps = rot.norm(coming) - balls.radii - PALM_RADIUS

        frames, sides = np.indices(self.gap.shape)
        numbers = (gaps + coming_gaps).argmin(axis=2)
        chosen = frames, sides, numbers
        self.centre = centres[chosen]
        self.radius = balls.radii[numbers]
        self.gap = gaps[chosen]
        self._outward_speed = velocities[chosen] @ PALM
        before_palm = curves.ease(1 + 2 * rot.unit(self.centre) @ PALM)
        self.readiness = _within(coming_gaps[chosen], READY_GAPS) * before_palm

    def shape(self, scale: float) -> Array:
        """Return the angles that are open for the ball, and close round it while it lies in the palm."""
        is_small = _within(self.radius, BALL_SIZES)
        closed = _towards(ANGLES["spread"], ANGLES["grip"], is_small)
        in_palm = PALM * (self.radius + PALM_RADIUS)[..., None]
        letting_go = is_small * (1 - _within(self._outward_speed, THROW_SPEEDS))
        closing = _within(self.gap, TOUCH_GAPS) * (1 - letting_go)
        return kept_out(_towards(ANGLES["open"], closed, closing), in_palm, self.radius, scale)


def _on_floor(angles: Array, heights: Array, ups: Array, scale: float) -> Array:
    """Flatten hands that are low, unless their palms are up. `ups` (frames, 2, 3) are in each hand's frame."""
    nearness = _within(heights / scale, FLOOR_HEIGHTS)
    if not nearness.any():
        return angles
    flattened = _towards(angles, ANGLES["planted"], nearness * _within(ups @ PALM, PALM_UP))
    centres = -ups * (np.maximum(heights, PALM_RADIUS) + FLOOR_RADIUS)[..., None]
    return kept_out(flattened, centres, np.full(heights.shape, FLOOR_RADIUS), scale)


def _within(values: Array, limits: tuple[float, float]) -> Array:
    """Return 1 up to the first limit, easing to 0 at the second."""
    near, far = limits
    return curves.ease((far - values) / (far - near))


def _towards(angles: Array, others: Array, weights: Array) -> Array:
    return angles + (others - angles) * weights[..., None, None]
