"""How well a method or a model does on a set of examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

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
Change = Callable[[Stroke], Stroke]


def rescaled(stroke: Stroke, *, size: float = 1.0, speed: float = 1.0) -> Stroke:
    """Made larger or faster. Gravity, which does not grow, is taken to turn evenly from the first rest to the last."""
    ends = np.median([stroke.accelerations[:3], stroke.accelerations[-3:]], axis=1)
    gravity = curves.linear(stroke.times[[0, -1]], ends, stroke.times)
    moved = gravity + (stroke.accelerations - gravity) * size * speed**2
    return Stroke(stroke.times / speed, moved, None if stroke.rates is None else stroke.rates * speed)


def at_rate(stroke: Stroke, rate: float, noise: float = 0.1) -> Stroke:
    """As a device with another rate, and that much noise in m/s^2, would give it."""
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
    def _models(self) -> list[tuple[GestureModel, Array, Array]]:
        """Each with the examples to try of the same user, and of the others."""
        random, models = np.random.default_rng(self.seed), []
        for user in list(dict.fromkeys(self.users)) * self.draws:
            own = self.users == user
            taught = [random.choice(np.flatnonzero(own & (self.labels == g))) for g in dict.fromkeys(self.labels[own])]
            same, other = np.setdiff1d(np.flatnonzero(own), taught), np.flatnonzero(~own)
            same, other = (random.permutation(part)[: self.tried] for part in (same, other))
            models.append((self._trained(taught), same, other))
        if not any(len(same) + len(other) for _, same, other in models):
            raise BallError(f"{self.examples.path}: nothing is left to try; give two or more examples of each gesture")
        return models

    def same_user(self, change: Change | None = None) -> Array:
        """Pairs (n, 2) of the true label and the one given."""
        return np.concatenate([self.named_by(model, same, change) for model, same, _ in self._models])

    def other_user(self) -> Array:
        return np.concatenate([self.named_by(model, other) for model, _, other in self._models])

    def left_out(self, users: Sequence[str]) -> Array:
        """For each of these users, by a model of all the others' examples."""
        return np.concatenate([
            self.named_by(self._trained(np.flatnonzero(self.users != user)), np.flatnonzero(self.users == user))
            for user in users
        ])  # fmt: skip

    def in_a_stream(self) -> Array:
        """The same user's examples, strung together between rests, with no button. A miss has an empty label."""
        pairs = []
        for model, same, _ in self._models:
            found = spotted(model, [self.examples.strokes[place] for place in same[: self.tried // 4]])
            pairs += [(self.labels[place], " ".join(labels)) for place, labels in zip(same, found)]
        return np.array(pairs, dtype=object).reshape(-1, 2)

    def named_by(self, model: GestureModel, places: Sequence[int] | Array, change: Change | None = None) -> Array:
        strokes = (self.examples.strokes[place] for place in places)
        given = [model.classify(change(stroke) if change else stroke, reject=False).label for stroke in strokes]
        return np.array([*zip(self.labels[places], given)], dtype=object).reshape(-1, 2)

    def _trained(self, places: Sequence[int] | Array) -> GestureModel:
        return self.train([(str(self.labels[place]), self.examples.strokes[place]) for place in places])


def accuracy(pairs: Array) -> float:
    """Percent."""
    return 100 * float(np.mean(pairs[:, 0] == pairs[:, 1]))


def numbered_like(model: GestureModel, labels: Sequence[str]) -> GestureModel:
    """For a set that numbers its gestures from 1, where the model names them."""
    numbers = tuple(str(number + 1) for number in range(len(model.labels)))
    return replace(model, labels=numbers) if set(labels) <= set(numbers) - set(model.labels) else model


def spotted(model: GestureModel, strokes: Sequence[Stroke]) -> Iterator[list[str]]:
    """The labels that each stroke sets off in one stream, where the hand rests, and drifts to the next start."""
    spotter, random, now = Spotter(), np.random.default_rng(0), 0.0
    for stroke, following in zip(strokes, [*strokes[1:], *strokes[-1:]]):
        step, times, values = np.median(np.diff(stroke.times)), stroke.times - stroke.times[0], stroke.accelerations
        rest = np.arange(step, 3 * REST_SECONDS, step)
        still = np.median(values[-3:], axis=0)
        drift = still + (following.accelerations[0] - still) * curves.ease(rest / REST_SECONDS - 1)[:, None]
        samples = np.vstack([values, drift + random.normal(0, 0.08, drift.shape)])
        clock = now + np.concatenate([times, times[-1] + rest])
        if not now:
            spotter.feed(-step, values[0])
        cut = [spotter.feed(time, sample) for time, sample in zip(clock.tolist(), samples.tolist())]
        yield [label for part in cut if part and (label := model.classify(part).label)]
        now = clock[-1] + step
