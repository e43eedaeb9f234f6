"""How well a method or a model does on a set of examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ball_analysis.gestures.model import GestureModel, train_gestures
from ball_analysis.gestures.sets import GestureSet
from ball_analysis.gestures.spotting import Spotter
from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array

REST_SECONDS = 1.5
"""Between two strokes of a stream, the hand rests, drifts to the next start and rests again, each for this long."""
REST_NOISE = 0.08
"""m/s^2 that a resting hand trembles by."""
STREAM_DIVISOR = 4
"""A stream is slow to play, so it holds only one in so many of the examples that are tried."""
Change = Callable[[Stroke], Stroke]


def rescaled(stroke: Stroke, *, size: float = 1.0, speed: float = 1.0) -> Stroke:
    """Made larger or faster. Gravity, which does not grow, is taken to turn evenly from the first rest to the last."""
    ends = np.median([stroke.accelerations[:3], stroke.accelerations[-3:]], axis=1)
    gravity = curves.linear(stroke.times[[0, -1]], ends, stroke.times)
    moved = gravity + (stroke.accelerations - gravity) * size * speed**2
    return Stroke(stroke.times / speed, moved, None if stroke.rates is None else stroke.rates * speed)


def at_rate(stroke: Stroke, rate: float, noise: float = 0.1) -> Stroke:
    """Return a stroke as a device with another rate, and that much noise in m/s^2, would give it."""
    times = np.arange(stroke.times[0], stroke.times[-1] + 1e-9, 1 / rate)
    values = curves.linear(stroke.times, stroke.accelerations, times)
    return Stroke(times, values + np.random.default_rng(len(times)).normal(0, noise, values.shape))


CHANGES: dict[str, Change] = {
    "half speed": partial(rescaled, speed=0.5),
    "double speed": partial(rescaled, speed=2),
    "half size": partial(rescaled, size=0.5),
    "double size": partial(rescaled, size=2),
    "rolled 45 degrees": partial(Stroke.turned, rotation=rot.about(rot.FORWARD, np.pi / 4)),
    "at 100 Hz": partial(at_rate, rate=100),
}


class _Draw(NamedTuple):
    """A model of one user's examples, and the indices of those to try it on: that user's, and the others'."""

    model: GestureModel
    same_user: Array
    other_users: Array


@dataclass(frozen=True, eq=False)
class Trials:
    """`draws` models for each user, from one of their examples a gesture. Each is tried on `tried` examples."""

    examples: GestureSet
    train: Callable[[Sequence[tuple[str, Stroke]]], GestureModel] = train_gestures
    draws: int = 5
    seed: int = 0
    tried: int = 200

    @cached_property
    def users(self) -> Array:
        return np.array(self.examples.column("user"))

    @cached_property
    def labels(self) -> Array:
        return np.array(self.examples.labels)

    @cached_property
    def _drawn(self) -> list[_Draw]:
        random = np.random.default_rng(self.seed)
        drawn = []
        for user in list(dict.fromkeys(self.users)) * self.draws:
            is_own = self.users == user
            gestures = dict.fromkeys(self.labels[is_own])
            taught = [random.choice(np.flatnonzero(is_own & (self.labels == label))) for label in gestures]
            untaught = np.setdiff1d(np.flatnonzero(is_own), taught)
            same_user = random.permutation(untaught)[: self.tried]
            other_users = random.permutation(np.flatnonzero(~is_own))[: self.tried]
            drawn.append(_Draw(self._trained(taught), same_user, other_users))
        if not any(len(draw.same_user) or len(draw.other_users) for draw in drawn):
            raise BallError(f"{self.examples.path}: nothing is left to try; give two or more examples of each gesture")
        return drawn

    def same_user(self, change: Change | None = None) -> Array:
        """Pairs (n, 2) of the true label and the one given, for examples by the user who taught the model."""
        return np.concatenate([self.named_by(draw.model, draw.same_user, change) for draw in self._drawn])

    def other_user(self) -> Array:
        """The same pairs, for examples by the other users."""
        return np.concatenate([self.named_by(draw.model, draw.other_users) for draw in self._drawn])

    def left_out(self, users: Sequence[str]) -> Array:
        """The same pairs for each of these users, by a model of all the others' examples."""
        pairs = []
        for user in users:
            model = self._trained(np.flatnonzero(self.users != user))
            pairs.append(self.named_by(model, np.flatnonzero(self.users == user)))
        return np.concatenate(pairs)

    def in_a_stream(self) -> Array:
        """The same user's examples, strung together between rests, with no button. A miss has an empty label."""
        pairs = []
        for draw in self._drawn:
            indices = draw.same_user[: self.tried // STREAM_DIVISOR]
            found = spotted(draw.model, [self.examples.strokes[index] for index in indices])
            pairs += [(self.labels[index], " ".join(labels)) for index, labels in zip(indices, found)]
        return np.array(pairs, dtype=object).reshape(-1, 2)

    def named_by(self, model: GestureModel, indices: Sequence[int] | Array, change: Change | None = None) -> Array:
        """Pairs (n, 2) of the true label and the one that a model gives, for the examples at these indices."""
        strokes = [self.examples.strokes[index] for index in indices]
        if change:
            strokes = [change(stroke) for stroke in strokes]
        given = [model.classify(stroke, reject=False).label for stroke in strokes]
        return np.array(list(zip(self.labels[indices], given)), dtype=object).reshape(-1, 2)

    def _trained(self, indices: Sequence[int] | Array) -> GestureModel:
        return self.train([(str(self.labels[index]), self.examples.strokes[index]) for index in indices])


def accuracy(pairs: Array) -> float:
    """The percentage of pairs (n, 2) whose two labels agree."""
    return 100 * float(np.mean(pairs[:, 0] == pairs[:, 1]))


def numbered_like(model: GestureModel, labels: Sequence[str]) -> GestureModel:
    """Return the model with its gestures numbered from 1, if a set labels them so. Otherwise it is unchanged."""
    numbers = tuple(str(number + 1) for number in range(len(model.labels)))
    return replace(model, labels=numbers) if set(labels) <= set(numbers) - set(model.labels) else model


def spotted(model: GestureModel, strokes: Sequence[Stroke]) -> Iterator[list[str]]:
    """The labels that each stroke sets off in one stream, where the hand rests, and drifts to the next start."""
    spotter = Spotter()
    random = np.random.default_rng(0)
    now = 0.0
    for stroke, following in zip(strokes, [*strokes[1:], *strokes[-1:]]):
        step = np.median(np.diff(stroke.times))
        if now == 0:
            spotter.feed(-step, stroke.accelerations[0])

        pause_times = np.arange(step, 3 * REST_SECONDS, step)
        still = np.median(stroke.accelerations[-3:], axis=0)
        drifted = curves.ease(pause_times / REST_SECONDS - 1)[:, None]
        pause = still + (following.accelerations[0] - still) * drifted
        pause += random.normal(0, REST_NOISE, pause.shape)

        stroke_times = stroke.times - stroke.times[0]
        times = now + np.concatenate([stroke_times, stroke_times[-1] + pause_times])
        samples = np.vstack([stroke.accelerations, pause])
        found = [spotter.feed(time, sample) for time, sample in zip(times.tolist(), samples.tolist())]
        labels = [model.classify(part).label for part in found if part]
        yield [label for label in labels if label]
        now = times[-1] + step
